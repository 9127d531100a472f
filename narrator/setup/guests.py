"""The evening's guests. Each has an identity, which owns a seat, a phone and a score under any name."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from narrator.engine.rules import MAX_PLAYERS
from narrator.errors import NarratorError
from narrator.language import text
from narrator.setup.names import same_name
from narrator.table import Player


@dataclass(frozen=True)
class Guest:
    name: str
    say: str = ""
    wins: int = 0
    # The token by which their phone is known.
    phone: str = ""
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    @property
    def player(self) -> Player:
        return Player(self.name, self.say, self.id)


@dataclass(frozen=True)
class Guests:
    """Any name may stand here. One that can't be played stops the start, and is mended in its seat."""

    seated: tuple[Guest, ...] = ()
    # Those who went home or were removed. They keep their score, should they come back.
    away: tuple[Guest, ...] = ()

    def __iter__(self) -> Iterator[Guest]:
        return iter((*self.seated, *self.away))

    @property
    def players(self) -> tuple[Player, ...]:
        return tuple(guest.player for guest in self.seated)

    @property
    def scores(self) -> dict[str, int]:
        return {guest.name: guest.wins for guest in self.seated}

    def get(self, guest_id: str) -> Guest | None:
        return next((guest for guest in self if guest.id == guest_id), None)

    def named(self, name: str) -> Guest | None:
        return _named(self, name)

    def with_phone(self, token: str) -> Guest | None:
        return next((guest for guest in self.seated if token and guest.phone == token), None)

    def add(self, players: Sequence[Player], at: int = MAX_PLAYERS) -> "Guests":
        """Seat them from seat `at` on. A name that is away belongs to a guest who has come back."""
        guests = self
        for seat, player in enumerate(players, at):
            known = _named(guests.away, player.name) or Guest(player.name)
            guests = guests.seat(replace(known, name=player.name, say=player.say or known.say), seat)
        return guests

    def seat(self, guest: Guest, at: int = MAX_PLAYERS) -> "Guests":
        """Move a guest to seat `at`, counted from 0, be they new, seated or away."""
        others = self.forget(guest)
        if len(others.seated) >= MAX_PLAYERS:
            raise NarratorError(text("setup.guests.full", most=MAX_PLAYERS))
        return Guests((*others.seated[:at], guest, *others.seated[at:]), others.away)

    def update(self, changed: Guest) -> "Guests":
        return self._each(lambda guest: changed if guest.id == changed.id else guest)

    def give_phone(self, owner: Guest, token: str) -> "Guests":
        """Whoever had that phone loses it."""
        freed = self._each(lambda guest: replace(guest, phone="") if guest.phone == token else guest)
        return freed.update(replace(owner, phone=token))

    def unseat(self, guest: Guest) -> "Guests":
        """Their phone is let go, or it would pass to the next guest of that name."""
        others = self.forget(guest)
        if not guest.wins and (not guest.name or others.named(guest.name)):
            return others
        return Guests(others.seated, (replace(guest, phone=""), *others.away))

    def unseat_all(self) -> "Guests":
        guests = self
        for guest in reversed(self.seated):
            guests = guests.unseat(guest)
        return guests

    def forget(self, gone: Guest) -> "Guests":
        return Guests(
            tuple(guest for guest in self.seated if guest.id != gone.id),
            tuple(guest for guest in self.away if guest.id != gone.id),
        )

    def without_scores(self) -> "Guests":
        return self._each(lambda guest: replace(guest, wins=0))

    def on_another_evening(self) -> "Guests":
        return Guests(tuple(replace(guest, wins=0, phone="") for guest in self.seated))

    def _each(self, change: Callable[[Guest], Guest]) -> "Guests":
        return Guests(tuple(map(change, self.seated)), tuple(map(change, self.away)))


def _named(guests: Iterable[Guest], name: str) -> Guest | None:
    return next((guest for guest in guests if same_name(guest.name, name)), None)
