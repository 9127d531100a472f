"""The row on the pause and end screens: who joins the next game, and which phones ask for a seat."""

from narrator.errors import NarratorError
from narrator.screens import html
from narrator.setup.names import name_fault, typed_guest
from narrator.setup.party import Party
from narrator.web.seats import Seats
from narrator.web.sockets import Message


class Latecomers:
    def __init__(self, party: Party, seats: Seats) -> None:
        self._party, self._seats = party, seats
        self._refusal = ""

    def take(self, message: Message) -> None:
        party = self._party
        latecomer = next((guest for guest in party.latecomers if guest.id == message.item), None)
        self.dismiss()
        match message.action:
            case "add" if message.value.strip():
                self._add(message.value)
            case "remove" if latecomer:
                party.guests = party.guests.unseat(latecomer)
            # A player's seat holds a secret, so the conductor moves it, and aloud.
            case "approve" if latecomer:
                self._seats.approve(latecomer.id)
                self._seats.admit(latecomer.id)
            case "refuse":
                self._seats.refuse(message.item)

    def dismiss(self) -> None:
        self._refusal = ""

    def render(self) -> str:
        requests, latecomers = self._seats.requests, self._party.latecomers
        asked_for = [guest for guest in self._party.guests.seated if guest.id in requests]
        return html.render("latecomers", latecomers=latecomers, asked_for=asked_for, refusal=self._refusal)

    def _add(self, typed: str) -> None:
        guests, player = self._party.guests, typed_guest(typed)
        self._refusal = name_fault(player, guests.players)
        if not self._refusal:
            try:
                self._party.guests = guests.add([player])
            except NarratorError as error:
                self._refusal = str(error)
