"""A rule set: house rules, cast, roles, timings and wording."""

from enum import StrEnum
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from narrator.engine.fields import Id, Number, Section, Title, Wordings
from narrator.engine.roles import Cast, Role
from narrator.errors import NarratorError

MIN_PLAYERS, MAX_PLAYERS = 5, 40
MAX_NAME = 24
PACES = {"relaxed": 1.4, "standard": 1.0, "brisk": 0.75}

Count = Annotated[int, Field(ge=0, le=MAX_PLAYERS), Number]
Seconds = Annotated[float, Field(ge=0.1, le=60), Number]
DaySeconds = Annotated[float, Field(ge=1, le=3600), Number]


class RulesError(NarratorError):
    pass


class Mode(StrEnum):
    """How a secret reaches the laptop at night."""

    HANDS_FREE = "hands-free"
    MODERATOR = "moderator"
    PHONES = "phones"


class Timings(Section):
    settle: Seconds
    deal: Seconds
    point: Seconds
    glance: Seconds
    choose: Seconds
    read: Seconds
    look: Seconds
    answer: Seconds
    correct: Seconds
    nod: Seconds
    tap: Seconds
    walk: Seconds
    patience: Seconds
    discussion: DaySeconds
    more_time: DaySeconds
    nominations: DaySeconds
    defence: DaySeconds
    last_words: DaySeconds


class Rules(Section):
    title: Title
    # The whole cast, by role. While it is empty, the next four keys make one.
    cast: dict[Id, Count]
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
    last_words: bool
    self_save: bool
    repeat_save: bool
    self_heal: bool
    saved_and_healed_lives: bool
    shot_after_poison: bool
    draw_after: Annotated[int, Field(ge=1, le=100), Number]
    pace: Literal["relaxed", "standard", "brisk"]
    roles: Annotated[dict[Id, Role], Field(max_length=60)]
    timings: Timings
    lines: dict[str, Wordings]

    @cached_property
    def paced(self) -> Timings:
        """The timings at this pace. `look` is left alone, as it limits how long a secret may stay up."""
        scaled = {key: seconds * PACES[self.pace] for key, seconds in self.timings if key != "look"}
        return self.timings.model_copy(update=scaled)

    @cached_property
    def chief_killer(self) -> str:
        """The role under whose name all the killers are called."""
        return next(key for key, role in self.roles.items() if role.is_killer)

    def killers_in(self, cast: Cast) -> int:
        return sum(count for key, count in cast.items() if self.roles[key].is_killer)

    def killers_have_won(self, killers: int, others: int) -> bool:
        parity = self.parity_win and killers >= others
        return killers > 0 and (not others or parity or (self.one_on_one_win and killers == others == 1))

    def called(self, role: str, count: int = 1) -> str:
        return self.roles[role].one if count == 1 else self.roles[role].many

    def describe(self, cast: Cast) -> str:
        return ", ".join(f"{count} {self.called(role, count)}" for role, count in cast.items())
