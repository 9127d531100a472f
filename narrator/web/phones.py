"""The phones that are connected, and what each is sent."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from aiohttp import web

from narrator.commands import Command, pick
from narrator.conductor.room import Status
from narrator.engine.rules import MAX_NAME
from narrator.screens import html
from narrator.screens.phone import Frame, message
from narrator.setup.names import name_fault, typed_guest
from narrator.setup.party import Party
from narrator.views.scene import PhoneView, Scene
from narrator.web import network
from narrator.web.phone_server import PhoneServer, token_of
from narrator.web.seats import JoinView, Seats
from narrator.web.sockets import Message, Rate, Socket
from narrator.web.workers import in_background

MOST_BYTES = 512
MOST_PER_SECOND = 20
MOST_PER_PHONE = 3
# By day every coming and going redraws all phones, so one that drops counts as there for a moment longer.
LINGER = 0.5


@dataclass(eq=False)
class Phone:
    socket: Socket
    token: str
    # The name whose pad it gets, and the page for joining that it was last sent instead.
    player: str = ""
    shown: JoinView | None = None
    # The name that it gave is being compared with the others.
    waiting: bool = False


class Phones:
    """Lives on the event loop. The conductor's thread calls only `status`, `show_phones` and `admit`."""

    def __init__(
        self,
        party: Party,
        seats: Seats,
        on_tap: Callable[[Command, int, str], None],
        on_change: Callable[[], None],
    ) -> None:
        self._party, self._seats, self._on_tap, self._on_change = party, seats, on_tap, on_change
        self._loop = asyncio.get_running_loop()
        self._server = PhoneServer(self._connect)
        self._status = Status()
        self._phones: list[Phone] = []
        self._frame: Frame | None = None
        self._pads: dict[str, str] = {}
        self._rates: dict[str, Rate] = defaultdict(lambda: Rate(MOST_PER_SECOND))

    @property
    def joining(self) -> network.Joining | None:
        return self._server.joining

    async def open(self, address: str) -> None:
        saved = self._seats.saved
        if not self.joining or self.joining.address != address:
            saved.port = (await self._server.open(address, saved.port, saved.key)).port

    async def close(self) -> None:
        await self._server.close()

    def clear(self) -> None:
        """A game has begun or ended, and nothing of the one before may be sent again."""
        self._pads.clear()
        self.refresh()

    def refresh(self, asker: Phone | None = None) -> None:
        """Write to `asker`, and to each phone whose seat or page has changed. No other hears of it."""
        seats = self._seats
        for phone in self._phones:
            before, phone.player = (phone.player, phone.shown), seats.player(phone.token)
            phone.shown = None if phone.player in self._pads else seats.view(phone.token)
            if phone is asker or (phone.player, phone.shown) != before:
                phone.socket.show(_join_message(phone.shown) if phone.shown else self._pads[phone.player])
        self._status = seats.status
        self._on_change()

    def status(self, status: Status) -> Status:
        own = self._status
        return replace(status, seated=own.seated, online=own.online, knocking=own.knocking)

    def show_phones(self, scene: Scene, pads: Mapping[str, PhoneView]) -> None:
        self._loop.call_soon_threadsafe(self._show_phones, scene, pads)

    def admit(self, name: str) -> None:
        self._loop.call_soon_threadsafe(self._admit, name)

    def _show_phones(self, scene: Scene, pads: Mapping[str, PhoneView]) -> None:
        if not self._frame or self._frame.scene != scene:
            self._frame = Frame(scene)
        # All are rendered before any is sent, so the order of arrival tells nothing.
        self._pads |= {name: self._frame.message(pad) for name, pad in pads.items()}
        for phone in self._phones:
            if phone.player in pads:
                phone.shown = None
                phone.socket.show(self._pads[phone.player])

    def _admit(self, name: str) -> None:
        self._seats.admit(self._seats.id_of(name))
        self.refresh()

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        token = token_of(request)
        # A seat gets no fresh allowance by connecting again.
        rate = self._rates[token] if self._seats.view(token).state == "seated" else Rate(MOST_PER_SECOND)
        phone = Phone(Socket(MOST_BYTES, rate), token)
        tabs = [other for other in self._phones if token and other.token == token]
        self._phones.append(phone)
        self._seats.present.add(token)
        # A phone that slept leaves a dead socket behind, which must not lock it out.
        for tab in tabs[: 1 - MOST_PER_PHONE]:
            tab.socket.drop()
        try:
            self.refresh(phone)
            return await phone.socket.serve(request, lambda message: self._take(phone, message))
        finally:
            self._loop.call_later(LINGER, self._gone, phone)

    def _gone(self, phone: Phone) -> None:
        self._phones.remove(phone)
        if all(other.token != phone.token for other in self._phones):
            self._seats.leave(phone.token)
            self.refresh()

    def _take(self, phone: Phone, message: Message) -> None:
        if phone.player:
            if message.action == "tap":
                self._on_tap(pick(message.value), message.prompt, phone.player)
        elif message.action != "claim":
            self._answer(phone, message)
        elif not phone.waiting:
            phone.waiting, others = True, self._party.guests.players
            in_background(
                lambda: name_fault(typed_guest(message.value), others),
                lambda fault: self._answer(phone, message, fault or ""),
            )

    def _answer(self, phone: Phone, message: Message, fault: str = "") -> None:
        if message.action == "claim":
            phone.waiting = False
        if self.joining:
            self._seats.saved.address = self.joining.address
        self._seats.take(phone.token, message.action, message.value, fault)
        self.refresh(phone)


@lru_cache(64)
def _join_message(view: JoinView) -> str:
    return message(html.render("join", view=view, most=MAX_NAME))
