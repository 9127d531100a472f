"""What a role is made of. The roles themselves are data, in presets/roles.toml or a host's own file."""

from collections import Counter
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from narrator.schema.fields import Id, Number, OneOrMore, Section, Title, Wording

# How many seats each role has at the start, by its id.
Cast = Counter[str]


class Side(StrEnum):
    TOWN = "town"
    KILLERS = "killers"
    ALONE = "alone"


class Effect(StrEnum):
    """In the order in which roles are called. outcome.py has the order in which they take effect."""

    LINK = "link"  # two players fall in love
    BLOCK = "block"
    KILL = "kill"  # the one attack that all the killers share
    ATTACK = "attack"
    SAVE = "save"
    GUARD = "guard"
    POISON = "poison"
    HEAL = "heal"
    CHECK = "check"
    INQUEST = "inquest"  # was the last player voted out a killer? It needs no choice


class Ability(Section):
    effect: Effect
    # How often each holder may use it in a game. None is every night.
    uses: Annotated[int, Field(ge=1, le=40), Number] | None = None
    nights: Literal["every", "first", "later"] = "every"
    # "self" is all who share the ability, "allies" those they know, and "repeat" last night's choice.
    barred: Annotated[tuple[Literal["self", "allies", "repeat"], ...], OneOrMore] = ("self",)


class Role(Section):
    one: Title
    many: Title
    card: Wording
    picture: Id = "unknown"
    side: Side = Side.TOWN
    # Without it, a check tells the truth.
    checks_as: Literal["killer", "innocent"] | None = None
    knows: Annotated[tuple[Literal["fellows", "killers"], ...], OneOrMore] = ()
    abilities: dict[Id, Ability] = Field(default_factory=dict, max_length=3)
    wins: Literal["with_side", "last_standing", "voted_out"] = "with_side"
    # When the killers' attack would kill: how many times it is outlived, or the role that it turns into.
    outlives: Annotated[int, Field(ge=0, le=9), Number] = 0
    becomes: Id | None = None
    last_shot: bool = False
    declared_votes: Annotated[int, Field(ge=1, le=9), Number] = 1

    @cached_property
    def acts(self) -> dict[Effect, str]:
        """The name of its ability with each effect that it has."""
        return {ability.effect: act for act, ability in self.abilities.items()}

    @cached_property
    def is_killer(self) -> bool:
        return Effect.KILL in self.acts
