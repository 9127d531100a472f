"""What screens are given: a public scene for all, and a look or a pad for one audience."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from narrator.commands import Command
from narrator.engine.public import Public

MomentKind = Literal["dawn", "verdict", "victory"]


class View(StrEnum):
    WELCOME = "welcome"
    LOBBY = "lobby"
    DARK = "dark"  # eyes are closed
    DAY = "day"
    PAUSE = "pause"
    END = "end"


class Mark(StrEnum):
    NONE = "none"
    ALLY = "ally"
    CHOSEN = "chosen"  # tonight
    BEFORE = "before"  # saved last night
    ATTACKED = "attacked"
    LOVER = "lover"
    GUILTY = "guilty"
    CLEARED = "cleared"


# Signs with about the same ink, as marks differ by role.
MARKS = {
    Mark.NONE: "○",
    Mark.ALLY: "◆",
    Mark.CHOSEN: "●",
    Mark.GUILTY: "✔",
    Mark.CLEARED: "✘",
    Mark.BEFORE: "◐",
    Mark.ATTACKED: "✚",
    Mark.LOVER: "♥",
}


@dataclass(frozen=True)
class Cell:
    """One place on a board. Its name is None for "nobody"."""

    name: str | None
    word: str = ""
    out: bool = False
    barred: bool = False
    picked: bool = False
    mark: Mark = Mark.NONE


@dataclass(frozen=True)
class Panel:
    """A board of names, or else one large card."""

    title: str
    note: str
    cells: tuple[Cell, ...] = ()
    card: str = ""
    # On a role card: the role's picture, and the code word that its holder says to go on.
    picture: str = ""
    word: str = ""


@dataclass(frozen=True)
class Moment:
    """News that takes over the public screen. It has no headline yet while the table holds its breath."""

    kind: MomentKind
    headline: str = ""
    detail: str = ""
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class PhoneView:
    """What one phone may know."""

    name: str
    role: Panel | None
    board: Panel | None
    may_tap: bool


@dataclass(frozen=True)
class Scene:
    public: Public
    view: View
    heading: str = ""
    caption: str = ""
    # What is going on, such as "vote", and the id of the line in the caption.
    step: str = ""
    line: str = ""
    hint: str = ""
    notice: str = ""
    # Whose turn it is.
    focus: str | None = None
    clock: float | None = None
    # An entry counts only for the prompt that it answered.
    prompt: int = 0
    keyed: tuple[Command, ...] = ()
    # What can be said, code words apart.
    spoken: tuple[Command, ...] = ()
    open_floor: bool = False
    can_hear: bool = False
    listening: bool = False
    # The practice board, which everyone may see.
    board: Panel | None = None
    moment: Moment | None = None
    online: frozenset[str] = frozenset()
    scores: tuple[tuple[str, int], ...] = ()
