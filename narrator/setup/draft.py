"""The next table, as the host is setting it up. It is remembered from one run to the next."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, ConfigDict

from narrator.engine.roles import Cast
from narrator.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Mode, Rules, RulesError
from narrator.errors import NarratorError
from narrator.presets import PRESETS, load_rules
from narrator.presets.casts import cast_for, cast_rule, ready_casts
from narrator.presets.keys import key_of
from narrator.setup.guests import Guest, Guests
from narrator.setup.names import name_faults
from narrator.setup.roster import Roster
from narrator.storage.remembered import Remembered, from_tonight
from narrator.table import Player, Table

# A named cast outranks these rules, so setting one of them drops it.
SHAPE_CLASSIC_CAST = ("killers", "medics", "police", "traditional_cast")


def _from_list(guests: object) -> object:
    """Narrator 0.1 saved the guests as the text that was typed."""
    if not isinstance(guests, str):
        return guests
    try:
        roster = Roster.parse(guests)
    except NarratorError:
        roster = Roster(tuple(Player(line.strip()) for line in guests.splitlines() if line.strip()))
    unsure = [Guest(each.name, each.say) for line in roster.left_out if line.unsure for each in line.guests]
    return replace(Guests().add(roster.players[:MAX_PLAYERS]), away=tuple(unsure))


class Draft(Remembered):
    file = "last-table.json"
    model_config = ConfigDict(frozen=True)

    guests: Annotated[Guests, BeforeValidator(_from_list)] = Guests()
    source: str = PRESETS[0]
    house_rules: tuple[str, ...] = ()
    # The ready cast that was last chosen. Until the cast is changed, it follows the table's size.
    ready_cast: str = ""
    mode: Mode = Mode.HANDS_FREE
    briefing: bool = True
    practice: bool = True
    own_cards: bool = False
    # The file of the last game whose result is in the guests' scores.
    counted: str = ""

    @classmethod
    def last(cls) -> Self:
        draft = super().last()
        return draft if from_tonight(cls.path()) else draft.but(guests=draft.guests.on_another_evening())

    def but(self, **changes: object) -> Self:
        return self.model_validate({**dict(self), **changes})

    def seating(self, players: Sequence[Player]) -> Self:
        """With just these players. One who is already seated keeps their score and their phone."""
        guests = self.guests.unseat_all().add(players)
        for guest, player in zip(guests.seated, players, strict=True):
            before = self.guests.get(guest.id) or guest
            guests = guests.update(replace(guest, say=player.say, phone=before.phone))
        return self.with_guests(guests)

    def with_guests(self, guests: Guests) -> Self:
        draft = self.but(guests=guests)
        if self.ready_cast and draft.size != self.size:
            # The page says what is wrong with rules that can no longer be read.
            with suppress(NarratorError):
                if self.with_ready_cast(self.ready_cast).rules() == self.rules():
                    return draft.with_ready_cast(self.ready_cast)
        return draft

    def with_ready_cast(self, cast_id: str) -> Self:
        plain = self.without_rule("cast")
        for ready in ready_casts(plain.rules(), self.size):
            if ready.id == cast_id:
                return plain.with_cast(ready.cast).but(ready_cast=cast_id)
        return self

    def with_cast(self, cast: Cast) -> Self:
        """The game's own cast is no house rule, so that it goes on growing with the table."""
        plain = self.without_rule("cast").but(ready_cast="")
        with suppress(NarratorError):
            if cast_for(plain.rules(), self.size) == +cast:
                return plain
        return plain.ruling(cast_rule(+cast))

    def ruling(self, rule: str) -> Self:
        """With one more house rule, in place of any earlier one for its key."""
        key = _key(rule)
        others = self.without_rule(key)
        if key in SHAPE_CLASSIC_CAST:
            others = others.without_rule("cast")
        draft = self.but(house_rules=(*others.house_rules, rule))
        draft.rules()
        return draft

    def without_rule(self, key: str) -> Self:
        kept = [rule for rule in self.house_rules if _key(rule) != key]
        return self.but(house_rules=kept)

    @property
    def size(self) -> int:
        """How many the cast is for. While guests are still arriving, that is the least that can play."""
        return max(len(self.guests.seated), MIN_PLAYERS)

    def players(self) -> tuple[Player, ...]:
        return self.guests.players

    def rules(self) -> Rules:
        edited = 0
        with suppress(OSError):
            edited = Path(self.source).stat().st_mtime_ns
        return _rules(self.source, self.house_rules, edited)

    def table(self) -> Table:
        players, rules, scores = self.players(), self.rules(), self.guests.scores
        return playable(
            Table(players, rules, self.mode, self.briefing, self.practice, self.own_cards, scores)
        )


def playable(table: Table) -> Table:
    """The table, if a new game can be dealt at it."""
    for fault in name_faults(table.players).values():
        raise RulesError(fault)
    table.new_game()
    return table


def _key(rule: str) -> str:
    return key_of(rule.partition("=")[0])


@lru_cache(8)
def _rules(source: str, house_rules: tuple[str, ...], edited: int) -> Rules:
    """`edited` is part of the cache's key, so a rules file is read again once it changes."""
    return load_rules(source, house_rules)
