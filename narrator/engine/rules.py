"""A rule set: house rules, cast, role names, timings and wording."""

import unicodedata
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from narrator.engine.roles import Cast, Role, Winner
from narrator.errors import NarratorError

MIN_PLAYERS, MAX_PLAYERS = 5, 40
MAX_NAME = 24


def _no_switch(value: object) -> object:
    """Pydantic would take true for 1."""
    if isinstance(value, bool):
        raise ValueError("It must be a number")
    return value


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if any(unicodedata.category(letter) == "Cc" for letter in line):
        raise ValueError("It holds a control character")
    if not any(letter.isalnum() for letter in line):
        raise ValueError("It holds nothing that can be said")
    return line


Count = Annotated[int, Field(ge=0, le=MAX_PLAYERS), BeforeValidator(_no_switch)]
Seconds = Annotated[float, Field(ge=0.1, le=60), BeforeValidator(_no_switch)]
DaySeconds = Annotated[float, Field(ge=1, le=3600), BeforeValidator(_no_switch)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=24), AfterValidator(_one_line)]
Wording = Annotated[str, StringConstraints(strip_whitespace=True, max_length=240), AfterValidator(_one_line)]


class RulesError(NarratorError):
    pass


class Mode(StrEnum):
    """How a secret reaches the laptop at night."""

    HANDS_FREE = "hands-free"
    MODERATOR = "moderator"
    PHONES = "phones"


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class RoleName(Section):
    one: Title
    many: Title


class Timings(Section):
    settle: Seconds
    deal: Seconds
    point: Seconds
    glance: Seconds
    choose: Seconds
    read: Seconds
    reread: Seconds
    answer: Seconds
    correct: Seconds
    card: Seconds
    nod: Seconds
    tap: Seconds
    walk: Seconds
    patience: Seconds
    discussion: DaySeconds
    more_time: DaySeconds
    nominations: DaySeconds
    defence: DaySeconds


class Rules(Section):
    title: Title
    # A number, or a table from the least number of players to the number at such a table.
    killers: Count | dict[int, Count]
    medics: Count | dict[int, Count]
    police: Count | dict[int, Count]
    traditional_cast: bool
    opening: Literal["night", "day", "quiet-night"]
    nominations: bool
    majority: bool
    abstain: bool
    tie: Literal["runoff", "lots", "nobody"]
    one_on_one_win: bool
    parity_win: bool
    reveal_on_death: bool
    self_save: bool
    repeat_save: bool
    draw_after: Annotated[int, Field(ge=1, le=100), BeforeValidator(_no_switch)]
    roles: dict[Role, RoleName]
    timings: Timings
    lines: dict[str, Wording]

    def winner(self, killers: int, others: int) -> Winner | None:
        """Who has won, with so many alive."""
        if not killers:
            return Winner.TOWN
        if not others or (self.parity_win and killers >= others):
            return Winner.KILLERS
        return Winner.KILLERS if self.one_on_one_win and killers == others == 1 else None

    def cast(self, players: int) -> Cast:
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise RulesError(f"A table holds {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
        killers, medics, police = (_at(players, row) for row in (self.killers, self.medics, self.police))
        if self.traditional_cast:
            killers = round(players * 2 / 5)
        if (town := players - killers - medics - police) < 0:
            raise RulesError(f"That cast has {players - town} roles to deal, but only {players} players.")
        if not killers:
            raise RulesError("With no killers the town has already won. Set killers to 1 or more.")
        if self.winner(killers, players - killers):
            raise RulesError(f"{killers} killers among {players} players have already won. Use fewer.")
        return Cast(killers, medics, police, town)

    def called(self, role: Role, count: int = 1) -> str:
        return self.roles[role].one if count == 1 else self.roles[role].many

    def describe(self, cast: Cast) -> str:
        counts = {role: cast.count(role) for role in Role}
        return ", ".join(f"{count} {self.called(role, count)}" for role, count in counts.items() if count)


def _at(players: int, row: int | dict[int, int]) -> int:
    if isinstance(row, int):
        return row
    return row[max(fits)] if (fits := [least for least in row if least <= players]) else 0
