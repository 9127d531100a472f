"""Where to sit so that everyone can see the screen: along a horseshoe whose open end faces it."""

import math

# How far round the circle the seats reach, on either side of the far end.
REACH = math.radians(118)


def horseshoe(players: int) -> list[tuple[float, float]]:
    """Each seat on a circle of radius 1, clockwise, with the screen at the top and y running down."""
    angles = (REACH * (1 - 2 * seat / (players - 1)) for seat in range(players))
    return [(math.sin(angle), math.cos(angle)) for angle in angles]
