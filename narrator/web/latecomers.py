"""The row on the pause and end screens: who joins the next game, and which phones ask for a seat."""

from narrator.engine.rules import MAX_PLAYERS
from narrator.screens import html
from narrator.setup.names import typed_guest
from narrator.setup.party import Party
from narrator.web.guest_list import GuestList
from narrator.web.seats import Seats
from narrator.web.sockets import Message


class Latecomers:
    def __init__(self, party: Party, guest_list: GuestList, seats: Seats) -> None:
        self._party, self._list, self._seats = party, guest_list, seats

    def take(self, message: Message) -> None:
        party = self._party
        latecomer = next((guest for guest in party.latecomers if guest.id == message.item), None)
        match message.action:
            case "add" if message.value.strip() and not self._full:
                party.guests = party.guests.add([typed_guest(message.value)])
            case "remove" | "cure" if latecomer:
                self._list.take(message)
            # A player's seat holds a secret, so the conductor moves it, and aloud.
            case "approve" if latecomer:
                self._seats.approve(latecomer.id)
                self._seats.admit(latecomer.id)
            case "refuse":
                self._seats.refuse(message.item)

    def render(self) -> str:
        requests = self._seats.requests
        return html.render(
            "latecomers",
            latecomers=self._party.latecomers,
            asked_for=[guest for guest in self._party.guests.seated if guest.id in requests],
            remarks=self._list.remarks if self._list.judged else {},
            full=self._full,
        )

    @property
    def _full(self) -> bool:
        return len(self._party.guests.seated) >= MAX_PLAYERS
