"""What happened in secret. The table sees it only in the recap."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from narrator.engine.duties import Duty
from narrator.engine.moves import Choose


@dataclass(frozen=True)
class Finding:
    """The answer to "Is this a killer?". It is None if the asker was blocked."""

    about: str
    killer: bool | None


@dataclass(frozen=True)
class Outcome:
    """What a night's choices come to."""

    # The choices that named somebody and were not blocked.
    done: tuple[Choose, ...] = ()
    dead: frozenset[str] = frozenset()
    poisoned: frozenset[str] = frozenset()
    # Attacked, but saved, guarded or healed.
    rescued: frozenset[str] = frozenset()
    outlived: str | None = None
    turned: str | None = None
    lovers: tuple[str, ...] = ()
    findings: Mapping[Duty, Finding] = field(default_factory=dict)


@dataclass(frozen=True)
class Night:
    entries: tuple[tuple[Duty, Choose], ...] = ()
    suspects: Mapping[str, str | None] = field(default_factory=dict)
    told: Mapping[Duty, Finding] = field(default_factory=dict)
    victim_by_lot: bool = False
    # Empty until dawn.
    outcome: Outcome = Outcome()

    @property
    def choices(self) -> dict[Duty, Choose]:
        """The last entry for each duty."""
        return dict(self.entries)

    def target(self, duty: Duty) -> str | None:
        choice = self.choices.get(duty)
        return choice.target if choice else None


@dataclass(frozen=True)
class Ending:
    # "town", "killers", "lovers", "draw", or the id of a role that wins alone.
    winner: str
    winners: tuple[str, ...]
    dealt: Mapping[str, str]
    roles: Mapping[str, str]
    nights: tuple[Night, ...]
