"""What everyone at the table knows."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from narrator.engine.events import Ballots, Declared, Event, Left, Verdict
from narrator.engine.moves import IllegalMoveError
from narrator.engine.record import Ending
from narrator.engine.roles import Cast
from narrator.engine.rules import Mode, Rules


class Phase(StrEnum):
    DEAL = "deal"
    NIGHT = "night"
    SHOT = "shot"
    DISCUSSION = "discussion"
    NOMINATIONS = "nominations"
    VOTE = "vote"
    TALLY = "tally"
    LOTS = "lots"
    OVER = "over"


DAY = (Phase.DISCUSSION, Phase.NOMINATIONS, Phase.VOTE, Phase.TALLY)


@dataclass(frozen=True)
class Public:
    """The public view. Sound and public screens are made from this alone."""

    rules: Rules
    seats: tuple[str, ...]
    cast: Cast
    mode: Mode
    chair: str | None = None
    phase: Phase = Phase.DEAL
    dealt: bool = False
    night: int = 0
    # The steps of the deal, or of tonight, that are over.
    passed: tuple[str, ...] = ()
    out: tuple[str, ...] = ()
    events: tuple[Event, ...] = ()
    # Those who are out and still have a last shot.
    shooters: tuple[str, ...] = ()
    # The seat that votes first today.
    first_seat: int = -1
    candidates: tuple[str, ...] = ()
    ballots: Ballots = ()
    runoff: bool = False
    # Rounds running with nobody out, and how many were out when the last round ended.
    quiet_rounds: int = 0
    out_at_dusk: int = 0
    revealed: Mapping[str, str] = field(default_factory=dict)
    ending: Ending | None = None
    closed: bool = False

    @cached_property
    def living(self) -> tuple[str, ...]:
        return tuple(self.living_from(0))

    @property
    def winner(self) -> str | None:
        return self.ending.winner if self.ending else None

    @property
    def voter(self) -> str | None:
        """Whose turn it is to vote."""
        voted = dict(self.ballots)
        return next((name for name in self.living_from(self.first_seat) if name not in voted), None)

    @property
    def declared(self) -> dict[str, int]:
        """The votes of each player who has declared a role that has more than one."""
        claims = (event for event in self.events if isinstance(event, Declared))
        return {claim.name: self.rules.roles[claim.role].declared_votes for claim in claims if claim.role}

    @property
    def tally(self) -> list[tuple[str, int]]:
        votes: Counter[str] = Counter()
        declared = self.declared
        for voter, choice in self.ballots:
            if choice:
                votes[choice] += declared.get(voter, 1)
        return votes.most_common()

    @property
    def last_voted_out(self) -> str | None:
        verdicts = (event for event in reversed(self.events) if isinstance(event, Verdict))
        return next((verdict.out for verdict in verdicts if verdict.out), None)

    @property
    def truce(self) -> bool:
        """Tonight nobody can be harmed."""
        return self.night == 1 and self.rules.opening == "quiet-night"

    @property
    def stalemate(self) -> bool:
        return self.quiet_rounds > 0 and self.quiet_rounds % self.rules.draw_after == 0

    @property
    def leavers(self) -> set[str]:
        return {event.name for event in self.events if isinstance(event, Left)}

    def living_from(self, seat: int) -> list[str]:
        out = set(self.out)
        return [name for name in self.seats[seat:] + self.seats[:seat] if name not in out]

    def role_on_show(self, name: str) -> str:
        """The role beside a name in the circle. Those that only the game's end reveals wait for the recap."""
        return self.rules.called(self.revealed[name]) if name in self.revealed else ""

    def require_living(self, name: str) -> None:
        if name not in self.living:
            raise IllegalMoveError(f"{name} is not a living player.")
