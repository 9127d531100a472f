"""A rule set: the house rules and the roles. docs/rules.md explains each key."""

from enum import StrEnum
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from narrator.engine.roles import Cast, Role
from narrator.errors import NarratorError
from narrator.schema.fields import Id, Number
from narrator.schema.hosting import MOST_SEATS, Hosting

MIN_PLAYERS, MAX_PLAYERS, MAX_NAME = 5, MOST_SEATS, 24


class RulesError(NarratorError):
    pass


class Mode(StrEnum):
    """How a secret reaches the laptop at night."""

    HANDS_FREE = "hands-free"
    MODERATOR = "moderator"
    PHONES = "phones"


class Rules(Hosting):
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
    self_heal: bool
    saved_and_healed_lives: bool
    shot_after_poison: bool
    draw_after: Annotated[int, Field(ge=1, le=100), Number]
    roles: Annotated[dict[Id, Role], Field(max_length=60)]

    @cached_property
    def chief_killer(self) -> str:
        """The role under whose name all the killers are called."""
        return next(key for key, role in self.roles.items() if role.is_killer)

    def killers_in(self, cast: Cast) -> int:
        return sum(count for key, count in cast.items() if self.roles[key].is_killer)

    def killers_have_won(self, killers: int, others: int) -> bool:
        if self.parity_win or (self.one_on_one_win and killers == 1):
            return killers > 0 and killers >= others
        return killers > 0 and others == 0

    def called(self, role: str, count: int = 1) -> str:
        return self.roles[role].one if count == 1 else self.roles[role].many

    def describe(self, cast: Cast) -> str:
        return ", ".join(f"{count} {self.called(role, count)}" for role, count in cast.items())
