"""A game is what everyone knows, plus its secrets. Holders of a role are the living ones, in seat order."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from narrator.engine.duties import Duty
from narrator.engine.events import Event
from narrator.engine.public import Public
from narrator.engine.record import Night
from narrator.engine.roles import Effect, Role


@dataclass(frozen=True)
class Game:
    public: Public
    # Each player's role now, and as it was dealt.
    roles: Mapping[str, str] = field(default_factory=dict)
    dealt: Mapping[str, str] = field(default_factory=dict)
    nights: tuple[Night, ...] = ()

    @property
    def tonight(self) -> Night:
        return self.nights[-1]

    @property
    def lovers(self) -> tuple[str, ...]:
        return self.nights[0].outcome.lovers if self.nights else ()

    @cached_property
    def killers(self) -> tuple[str, ...]:
        return tuple(name for name in self.public.living if self.role_of(name).is_killer)

    def role_of(self, name: str) -> Role:
        return self.public.rules.roles[self.roles[name]]

    def holders(self, role: str) -> tuple[str, ...]:
        return tuple(name for name in self.public.living if self.roles[name] == role)

    def on_duty(self, duty: Duty) -> tuple[str, ...]:
        return self.killers if duty.effect(self.public.rules) is Effect.KILL else self.holders(duty.role)

    def with_public(self, public: Public) -> "Game":
        return replace(self, public=public)

    def with_tonight(self, night: Night) -> "Game":
        return replace(self, nights=(*self.nights[:-1], night))

    def announce(self, *events: Event) -> "Game":
        return self.with_public(replace(self.public, events=self.public.events + events))
