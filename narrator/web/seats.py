"""Which phone belongs to which guest, and which phones are asking for a seat."""

from collections import defaultdict
from dataclasses import dataclass

from pydantic import Field

from narrator.conductor.room import Status
from narrator.engine.rules import Mode
from narrator.errors import NarratorError
from narrator.language import text
from narrator.setup.guests import Guest
from narrator.setup.names import typed_guest
from narrator.setup.party import Party
from narrator.storage.remembered import Remembered
from narrator.table import Table
from narrator.web.network import new_key


class SavedSeats(Remembered):
    """What lets phones find their way back after a restart."""

    file = "phones.json"

    # Part of the address in the QR code, so that only those in the room can reach the page.
    key: str = Field(default_factory=new_key)
    # Where the phones joined, and so where they will look again.
    address: str = ""
    port: int = 0
    # The phones that may see the last game's secrets, from token to player. A set-up never adds to them.
    owners: dict[str, str] = Field(default_factory=dict)


@dataclass
class Visit:
    """Where a phone that has no seat stands."""

    # The id of the guest whose name it gave, and whether its holder has said that they are that guest.
    guest: str = ""
    asking: bool = False
    message: str = ""


@dataclass(frozen=True)
class JoinView:
    """What a phone with no part in a game is shown."""

    state: str  # "join", "doubt", "asking" or "seated"
    game_is_on: bool
    name: str = ""
    message: str = ""
    # Each name, and whether it has a phone.
    seats: tuple[tuple[str, bool], ...] = ()


class Seats:
    """A phone takes a free seat by naming it. One that has a phone, or holds a secret, needs approval."""

    def __init__(self, party: Party, saved: SavedSeats) -> None:
        self._party, self.saved = party, saved
        # The tokens of the phones that are connected.
        self.present: set[str] = set()
        self._visits: dict[str, Visit] = defaultdict(Visit)
        # From a guest's id to the phone that the host meant, while the move is being announced.
        self._approved: dict[str, str] = {}
        # The guests who typed their own name, and have not played yet.
        self._walked_in: set[str] = set()

    def begin(self, table: Table) -> None:
        """Call after `Party.begin`. Only a game that starts with phones takes them in unapproved."""
        seated = self._party.guests.seated if table.mode is Mode.PHONES else ()
        self.saved.owners = {guest.phone: guest.name for guest in seated if guest.phone}
        self.saved.remember()
        self._walked_in.clear()
        self.drop_requests()

    def resume(self, table: Table) -> None:
        """Call after `Party.resume`. Narrator 0.1 knew a phone only by its player's name."""
        unknown = {player.name for player in table.players if not player.guest}
        for token, name in self.saved.owners.items():
            if name in unknown and (guest := self._guest_playing(name)) and not guest.phone:
                self._party.guests = self._party.guests.give_phone(guest, token)

    def player(self, token: str) -> str:
        """The name whose secrets this phone may see, if any."""
        guest = self._party.guests.with_phone(token)
        name = self._party.playing.get(guest.id, "") if guest else ""
        return name if self.saved.owners.get(token) == name else ""

    @property
    def requests(self) -> dict[str, str]:
        """From a guest's id to the phone that asks for their seat. One that is asleep blocks nobody."""
        seated = {guest.id for guest in self._party.guests.seated}
        return {
            visit.guest: token
            for token, visit in self._visits.items()
            if visit.asking and token in self.present and visit.guest in seated
        }

    @property
    def status(self) -> Status:
        playing = self._party.playing
        seated = {token: name for token in self.saved.owners if (name := self.player(token))}
        return Status(
            seated=frozenset(seated.values()),
            online=frozenset(name for token, name in seated.items() if token in self.present),
            knocking=frozenset(playing[guest] for guest in self.requests if guest in playing),
        )

    def view(self, token: str) -> JoinView:
        guests, playing, visit = self._party.guests, self._party.playing, self._visits.get(token, Visit())
        if (own := guests.with_phone(token)) and (own.id not in playing or self.player(token)):
            return JoinView("seated", bool(playing) and own.id not in playing, own.name)
        if (named := guests.get(visit.guest)) and (named in guests.seated or not visit.asking):
            return JoinView("asking" if visit.asking else "doubt", named.id in playing, named.name)
        seats = tuple((guest.name, self._has_phone(guest)) for guest in guests.seated if guest.name)
        return JoinView("join", bool(playing), message=visit.message, seats=seats)

    def take(self, token: str, action: str, typed: str = "", fault: str = "") -> None:
        """A tap on the page for joining. One that was meant for another state of it does nothing.

        `fault` is what would be wrong with the `typed` name as a new guest's.
        """
        try:
            match self.view(token).state, action:
                case "join", "claim":
                    self._claim(token, typed, fault)
                case "doubt", "same":
                    self._insist(token)
                case "doubt", "other":
                    self._visits[token] = Visit(message=text("join.other_name", name=self.view(token).name))
                case "asking", "cancel":
                    del self._visits[token]
                case "seated", "release":
                    self._release(token)
        except NarratorError as error:
            self._visits[token] = Visit(message=str(error))

    def leave(self, token: str) -> None:
        """The phone has disconnected. A request outlasts that, since phones lock themselves."""
        self.present.discard(token)
        if not self._visits[token].asking:
            del self._visits[token]

    def approve(self, guest_id: str) -> None:
        """Note which phone the host meant, as another could ask while the move is being announced."""
        if token := self.requests.get(guest_id):
            self._approved[guest_id] = token

    def admit(self, guest_id: str) -> None:
        """Move a seat to the phone that was approved, if it still asks for it."""
        token, guest = self._approved.pop(guest_id, ""), self._party.guests.get(guest_id)
        if guest and self._visits.get(token) == Visit(guest_id, asking=True):
            if guest.phone:
                self._visits[guest.phone] = Visit(message=text("join.moved"))
            self._give(guest, token)

    def refuse(self, guest_id: str) -> None:
        if token := self.requests.get(guest_id):
            self._visits[token] = Visit(message=text("join.refused"))

    def drop_requests(self) -> None:
        for token, visit in self._visits.items():
            if visit.asking:
                self._visits[token] = Visit(message=text("join.refused"))

    def id_of(self, name: str) -> str:
        """The guest who has this name in the game that is on."""
        return next((guest for guest, own in self._party.playing.items() if own == name), "")

    def _guest_playing(self, name: str) -> Guest | None:
        return self._party.guests.get(self.id_of(name))

    def _has_phone(self, guest: Guest) -> bool:
        return bool(self.player(guest.phone) if guest.id in self._party.playing else guest.phone)

    def _claim(self, token: str, typed: str, fault: str) -> None:
        if not token:
            raise NarratorError(text("join.cookies"))
        guests, player = self._party.guests, typed_guest(typed)
        if not (guest := guests.named(player.name) if player.name else None):
            if fault:
                raise NarratorError(fault)
            self._give(guest := Guest(player.name, player.say), token)
            self._walked_in.add(guest.id)
        elif guest.wins or self._needs_approval(guest):
            self._visits[token] = Visit(guest.id)
        else:
            self._give(guest, token)

    def _insist(self, token: str) -> None:
        guest = self._party.guests.get(self._visits[token].guest)
        assert guest
        if not self._needs_approval(guest):
            self._give(guest, token)
        elif guest.id in self.requests:
            raise NarratorError(text("join.rival", name=guest.name))
        else:
            self._forget_claims(guest)
            self._visits[token] = Visit(guest.id, asking=True)

    def _needs_approval(self, guest: Guest) -> bool:
        return bool(guest.phone) or guest.id in self._party.playing

    def _give(self, guest: Guest, token: str) -> None:
        guests = self._party.guests
        self._party.guests = (guests if guest in guests.seated else guests.seat(guest)).give_phone(
            guest, token
        )
        self._forget_claims(guest)
        self._visits.pop(token, None)
        if name := self._party.playing.get(guest.id):
            others = {other: own for other, own in self.saved.owners.items() if own != name}
            self.saved.owners = {**others, token: name}
        self.saved.remember()

    def _forget_claims(self, guest: Guest) -> None:
        for token, visit in self._visits.items():
            if visit.asking and visit.guest == guest.id:
                self._visits[token] = Visit()

    def _release(self, token: str) -> None:
        guests = self._party.guests
        if (guest := guests.with_phone(token)) and guest.id not in self._party.playing:
            # A name that was mistyped on a phone leaves the table with it.
            mistyped = guest.id in self._walked_in
            self._party.guests = guests.forget(guest) if mistyped else guests.give_phone(guest, "")
