"""Where seats and board cells go, and how large their type can be. Lengths are % of screen height."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

# The part of a 16:10 screen that a board or the circle has, and the size of a cell or a seat in ems.
BOARD, CELL = (156, 76), (7.4, 2.75)
CIRCLE, SEAT = (156, 67), (6.4, 2.0)
# More players than this are drawn in rows, as a circle of them would need type too small to read.
MOST_IN_A_CIRCLE = 12
ROWS = (156, 52)
LARGEST_TYPE = 7.0
# Type of this size has capitals of 7 mm, which ordinary eyes read at 3 m.
LEGIBLE_MM = 10
LAPTOP_INCHES = 14


@dataclass(frozen=True)
class Grid:
    columns: int
    rows: int
    type_size: float

    @property
    def inches(self) -> int:
        """The diagonal of the smallest screen on which it can be read from 3 m."""
        return round(LEGIBLE_MM / self.type_size * 100 * math.hypot(1.6, 1) / 25.4)


@cache
def board(players: int) -> Grid:
    return _grid(players + 1, BOARD, CELL)


@cache
def rows(players: int) -> Grid:
    """The seats of a large table."""
    return _grid(players, ROWS, SEAT)


def _grid(count: int, area: tuple[float, float], each: tuple[float, float]) -> Grid:
    def split(columns: int) -> Grid:
        rows = math.ceil(count / columns)
        return Grid(columns, rows, min(LARGEST_TYPE, area[0] / columns / each[0], area[1] / rows / each[1]))

    return max(map(split, range(2, 9)), key=lambda grid: grid.type_size)


def leaders(tally: Sequence[tuple[str, int]]) -> list[tuple[str, int]]:
    """The top four of a tally, but never part of a tie. All who tie for the lead are listed."""
    fifth = tally[4][1] if len(tally) > 4 else 0
    return [(name, votes) for name, votes in tally if votes > fifth or votes == tally[0][1]]


@cache
def circle(players: int) -> tuple[float, list[tuple[float, float]]]:
    """The type size, and each seat's centre in % of the circle's box, clockwise from the top.

    Seats are wide and low, so they are spaced by how far one must move to clear the next.
    """
    angles = np.linspace(0, 2 * np.pi, 721)
    x, y = np.sin(angles), -np.cos(angles)
    for size in np.arange(5.6, 1, -0.1):
        reach = [(room - size * ems) / 2 / (size * ems) for room, ems in zip(CIRCLE, SEAT, strict=True)]
        steps = np.maximum(np.abs(np.diff(x)) * reach[0], np.abs(np.diff(y)) * reach[1])
        if steps.sum() > 1.08 * players:
            break
    places = np.searchsorted(np.cumsum(steps), np.arange(players) / players * steps.sum())
    return round(float(size), 1), [(round(50 + 50 * x[at], 1), round(50 + 50 * y[at], 1)) for at in places]
