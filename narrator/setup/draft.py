"""The table as the host is setting it up, and advice on it. The last one is remembered."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

from pydantic import ConfigDict

from narrator.engine.roles import Cast
from narrator.engine.rules import Mode, Rules
from narrator.errors import NarratorError
from narrator.presets import PRESETS, load_rules
from narrator.script.night import NightScript
from narrator.script.speech import Captions, Speech
from narrator.setup import odds
from narrator.setup.alike import alike_pairs
from narrator.setup.roster import RosterError, parse_roster
from narrator.storage.remembered import Remembered
from narrator.table import Player, Table

# Beyond this, the looks make a night drag.
MOST_FOR_LOOKS = 12


class Draft(Remembered):
    file = "last-table.json"
    model_config = ConfigDict(frozen=True)

    guests: str = ""
    source: str = PRESETS[0]
    house_rules: tuple[str, ...] = ()
    mode: Mode = Mode.HANDS_FREE
    briefing: bool = True
    practice: bool = True
    own_cards: bool = False

    def but(self, **changes: object) -> Self:
        return self.model_validate({**dict(self), **changes})

    def seating(self, players: Sequence[Player]) -> Self:
        """Written as plainly as will read back the same: "Smith, Ann" needs quotes."""
        lines = [f"{player.name} = {player.say}" if player.say else player.name for player in players]
        for form in (lines, map(_quoted, lines)):
            draft = self.but(guests="".join(f"{line}\n" for line in form))
            with suppress(NarratorError):
                if draft.players() == list(players):
                    return draft
        raise RosterError("A name would be read as a list's heading, or as NAME = SAY IT AS. Use another.")

    def ruling(self, rule: str) -> Self:
        """With one more house rule, in place of any earlier one for its key."""
        key = rule.partition("=")[0]
        draft = self.but(
            house_rules=(*(old for old in self.house_rules if old.partition("=")[0] != key), rule)
        )
        draft.rules()
        return draft

    def players(self) -> list[Player]:
        return parse_roster(self.guests) if self.guests.strip() else []

    def rules(self) -> Rules:
        return load_rules(self.source, self.house_rules)

    def table(self) -> Table:
        table = Table(
            tuple(self.players()), self.rules(), self.mode, self.briefing, self.practice, self.own_cards
        )
        table.new_game()
        return table


@dataclass
class Advice:
    """As much as can be said of a draft so far. `problem` is what stops it from starting."""

    rules: Rules
    players: Sequence[Player] = ()
    problem: str = ""
    alike: list[tuple[str, str]] = field(default_factory=list)
    cast: Cast | None = None
    town_chance: float = 0
    # With police who tell what they find, and are believed.
    believed_chance: float = 0
    fairer: tuple[Cast, float] | None = None
    night_seconds: dict[Mode, float] = field(default_factory=dict)

    @property
    def recommended(self) -> Mode:
        return Mode.HANDS_FREE if len(self.players) <= MOST_FOR_LOOKS else Mode.PHONES


@lru_cache(1)
def advise(draft: Draft) -> Advice:
    advice = Advice(load_rules())
    try:
        rules = advice.rules = draft.rules()
        players = advice.players = draft.players()
        advice.alike = alike_pairs([player.spoken for player in players])
        advice.cast = rules.cast(len(players))
    except NarratorError as error:
        advice.problem = str(error)
        return advice
    advice.town_chance, advice.believed_chance, advice.fairer = _odds(draft.but(guests=""), len(players))
    script = NightScript(Speech(rules, advice.cast, {}, Captions()))
    advice.night_seconds = {mode: script.seconds(mode, [player.name for player in players]) for mode in Mode}
    return advice


@lru_cache(64)
def _odds(draft: Draft, players: int) -> tuple[float, float, tuple[Cast, float] | None]:
    """Cached, since most keystrokes in a list of names leave their number as it was."""
    rules = draft.rules()
    believed = odds.town_chance(rules, players, believed=True)
    return odds.town_chance(rules, players), believed, odds.fairer(rules, players)


def _quoted(line: str) -> str:
    return '"{}"'.format(line.replace('"', '""'))
