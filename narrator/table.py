"""A table: who plays, and by which rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from narrator.engine.game import new_game
from narrator.engine.rules import Mode, Rules
from narrator.engine.state import Game
from narrator.language.names import as_said
from narrator.presets.casts import cast_for


@dataclass(frozen=True)
class Player:
    name: str
    say: str = ""
    # Which of the evening's guests this is, whatever they are called later.
    guest: str = field(default="", compare=False)

    @property
    def spoken(self) -> str:
        """The spelling that the voice reads and the recogniser listens for."""
        return as_said(self.say or self.name)


@dataclass(frozen=True)
class Table:
    """All that is settled before the deal."""

    players: tuple[Player, ...]
    rules: Rules
    mode: Mode = Mode.HANDS_FREE
    briefing: bool = True
    practice: bool = True
    own_cards: bool = False
    # Games won earlier this evening.
    scores: Mapping[str, int] = field(default_factory=dict)

    def new_game(self) -> Game:
        seats = [player.name for player in self.players]
        return new_game(self.rules, seats, cast_for(self.rules, len(seats)), self.mode)
