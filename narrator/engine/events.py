"""What the whole table learns."""

from dataclasses import dataclass
from typing import Literal

Ballots = tuple[tuple[str, str | None], ...]


@dataclass(frozen=True)
class Dawn:
    """The dead, in seat order and without causes. A save and a night with no kill are the same event."""

    dead: tuple[str, ...] = ()


@dataclass(frozen=True)
class Counted:
    """A confirmed tally. `tied` lists the leaders, if there are several."""

    ballots: Ballots
    tally: tuple[tuple[str, int], ...]
    tied: tuple[str, ...]
    runoff: bool


@dataclass(frozen=True)
class Verdict:
    out: str | None
    by_lot: bool = False
    # Why nobody is out.
    reason: Literal["no_nominee", "no_votes", "no_majority", "tie", None] = None


@dataclass(frozen=True)
class Shot:
    by: str
    target: str | None


@dataclass(frozen=True)
class Grief:
    """By day, a lover has followed the other."""

    name: str


@dataclass(frozen=True)
class Declared:
    """A player has claimed extra votes. `role` is None if they had no right to them."""

    name: str
    role: str | None


@dataclass(frozen=True)
class Left:
    name: str
    # False for somebody who was out already, or whose game was over.
    was_playing: bool = True


Event = Dawn | Counted | Verdict | Shot | Grief | Declared | Left
