"""Everything that can change a game. The journal stores these, so their names and fields are a format."""

from collections.abc import Mapping
from dataclasses import dataclass

from narrator.engine.duties import Duty
from narrator.engine.rules import Mode
from narrator.errors import NarratorError


class IllegalMoveError(NarratorError):
    pass


@dataclass(frozen=True)
class Deal:
    """Until the game begins, a later deal replaces an earlier one."""

    roles: Mapping[str, str]


@dataclass(frozen=True)
class Begin:
    """Everyone knows their role."""


@dataclass(frozen=True)
class Choose:
    """A role's choice. `by` is None when a moderator enters it. The last one for a duty counts."""

    role: str
    act: str
    target: str | None
    by: str | None = None
    slot: int = 0


@dataclass(frozen=True)
class Retract:
    """A player takes back their own choice, which leaves any that a fellow made."""

    duty: Duty
    by: str


@dataclass(frozen=True)
class DrawVictim:
    """If no killer has made any choice, `lot`, from 0 up to 1, picks the victim."""

    lot: float


@dataclass(frozen=True)
class Tell:
    """A role gets its answer, which makes the answer and the choice final."""

    duty: Duty


@dataclass(frozen=True)
class Pass:
    """A step of the deal or the night is over, and need not be repeated after an interruption."""

    step: str


@dataclass(frozen=True)
class Suspect:
    by: str
    target: str | None


@dataclass(frozen=True)
class Wake:
    pass


@dataclass(frozen=True)
class EndDiscussion:
    pass


@dataclass(frozen=True)
class Nominate:
    name: str


@dataclass(frozen=True)
class EndNominations:
    """With no nominee, the table has agreed to put nobody out."""


@dataclass(frozen=True)
class Vote:
    voter: str
    choice: str | None


@dataclass(frozen=True)
class Undo:
    """Take back one voter's ballot, or else the day's last step."""

    voter: str | None = None


@dataclass(frozen=True)
class ConfirmTally:
    pass


@dataclass(frozen=True)
class DrawLots:
    drawn: str


@dataclass(frozen=True)
class Shoot:
    """The last shot of the player who has just gone out."""

    target: str | None


@dataclass(frozen=True)
class Declare:
    name: str


@dataclass(frozen=True)
class Leave:
    name: str


@dataclass(frozen=True)
class AgreeDraw:
    pass


@dataclass(frozen=True)
class SetMode:
    mode: Mode
    # The player who is out, and has taken the moderator's chair.
    chair: str | None = None


@dataclass(frozen=True)
class Close:
    """The table has been shown the ending."""


NightMove = Choose | Retract | Suspect | DrawVictim | Tell | Pass | Wake
VoteMove = EndDiscussion | Nominate | EndNominations | Vote | Undo | ConfirmTally | DrawLots
Move = Deal | Begin | NightMove | VoteMove | Shoot | Declare | Leave | AgreeDraw | SetMode | Close
