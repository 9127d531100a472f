"""Who sits at which phone, and what each phone is sent."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from aiohttp import web

from narrator.commands import Command, pick
from narrator.conductor.room import Status
from narrator.errors import NarratorError
from narrator.screens.phone import Frame, join_message
from narrator.views.scene import PhoneView, Scene
from narrator.web import network
from narrator.web.phone_server import PhoneServer, token_of
from narrator.web.seats import Seats
from narrator.web.sockets import Message, Rate, Socket

MOST_BYTES = 512
MOST_PER_SECOND = 20
MOST_PER_PHONE = 3
# By day every coming and going redraws all phones, so one that drops counts as there for a moment longer.
LINGER = 0.5


class Guests(Protocol):
    def arrive(self, typed: str) -> str:
        """Find or add a guest, and return their name as the roster spells it."""

    def withdraw(self, name: str) -> None: ...


@dataclass(eq=False)
class Phone:
    socket: Socket
    token: str
    message: str = ""


class Phones:
    """Lives on the event loop. The conductor's thread calls only `status`, `show_phones` and `admit`."""

    def __init__(self, on_tap: Callable[[Command, int, str], None], on_change: Callable[[], None]) -> None:
        self._on_tap, self._on_change = on_tap, on_change
        self._loop = asyncio.get_running_loop()
        self._server = PhoneServer(self._connect)
        self.seats = Seats()
        self.state = Status()
        self._names: tuple[str, ...] = ()
        self._guests: Guests | None = None
        self._phones: list[Phone] = []
        # From a seat to the token of the phone that asks for it, and of the one that the host approved.
        self._knocks: dict[str, str] = {}
        self._approved: dict[str, str] = {}
        self._frame: Frame | None = None
        self._pads: dict[str, str] = {}
        self._rates: dict[str, Rate] = defaultdict(lambda: Rate(MOST_PER_SECOND))

    @property
    def joining(self) -> network.Joining | None:
        return self._server.joining

    async def open(self, address: str) -> None:
        if not self.joining or self.joining.address != address:
            self.seats.port = (await self._server.open(address, self.seats.port, self.seats.key)).port

    async def close(self) -> None:
        await self._server.close()

    def set_table(self, names: Sequence[str], guests: Guests | None = None) -> None:
        """With `guests`, this is the set-up. Without, seats hold secrets, and every claim needs approval."""
        if (tuple(names), guests) != (self._names, self._guests):
            self._names, self._guests = tuple(names), guests
            self._pads.clear()
            self._refresh()

    def hold_seats(self, *, keep: bool) -> None:
        """A new game has begun, with the phones that are seated or with none."""
        self.seats.keep(self._names if keep else ())
        self._pads.clear()
        self.seats.remember()
        self._refresh()

    def status(self, status: Status) -> Status:
        state = self.state
        return replace(status, seated=state.seated, online=state.online, knocking=state.knocking)

    def show_phones(self, scene: Scene, pads: Mapping[str, PhoneView]) -> None:
        self._loop.call_soon_threadsafe(self._show_phones, scene, pads)

    def approve(self, name: str) -> None:
        """Note whom the host meant, as another phone could knock while the move is being announced."""
        if name in self._knocks:
            self._approved[name] = self._knocks[name]

    def admit(self, name: str) -> None:
        self._loop.call_soon_threadsafe(self._admit, name)

    def _show_phones(self, scene: Scene, pads: Mapping[str, PhoneView]) -> None:
        if not self._frame or self._frame.scene != scene:
            self._frame = Frame(scene)
        # All are rendered before any is sent, so the order of arrival tells nothing.
        self._pads |= {name: self._frame.message(pad) for name, pad in pads.items()}
        for phone in self._phones:
            if (name := self._owner(phone)) in pads:
                phone.socket.show(self._pads[name])

    def _admit(self, name: str) -> None:
        if token := self._approved.pop(name, None):
            for phone in self._phones:
                if self._owner(phone) == name:
                    phone.message = "Your seat has moved to another phone."
            self._seat(token, name)

    def _owner(self, phone: Phone) -> str:
        name = self.seats.owners.get(phone.token, "")
        return name if name in self._names else ""

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        token = token_of(request)
        # A seat gets no fresh allowance by connecting again.
        rate = self._rates[token] if token in self.seats.owners else Rate(MOST_PER_SECOND)
        phone = Phone(Socket(MOST_BYTES, rate), token)
        tabs = [other for other in self._phones if token and other.token == token]
        self._phones.append(phone)
        # A phone that slept leaves a dead socket behind, which must not lock it out.
        for tab in tabs[: 1 - MOST_PER_PHONE]:
            tab.socket.drop()
        try:
            self._refresh(phone)
            return await phone.socket.serve(request, lambda message: self._take(phone, message))
        finally:
            self._loop.call_later(LINGER, self._gone, phone)

    def _gone(self, phone: Phone) -> None:
        self._phones.remove(phone)
        self._take_stock()

    def _take(self, phone: Phone, message: Message) -> None:
        name = self._owner(phone)
        if name and message.action == "tap":
            self._on_tap(pick(message.value), message.prompt, name)
        elif name and message.action == "release" and self._guests:
            self.seats.keep({*self._names} - {name})
            self._guests.withdraw(name)
            self._refresh()
        elif not name and message.action == "claim":
            try:
                phone.message = ""
                self._claim(phone.token, message.value)
            except NarratorError as error:
                phone.message = str(error)
            self._refresh(phone)

    def _claim(self, token: str, typed: str) -> None:
        if not token:
            raise NarratorError("Allow cookies for this page, then load it again. A cookie keeps your seat.")
        self._forget_knock(token)
        name = self._guests.arrive(typed) if self._guests else typed
        if name not in self._names:
            raise NarratorError("The game has started, and has no such seat.")
        if self._guests and name not in self.state.seated:
            self._seat(token, name)
        elif name in self.state.knocking and name in self._knocks:
            raise NarratorError(f"Another phone is asking for {name}'s seat. Tell the host.")
        else:
            self._knocks[name] = token

    def _seat(self, token: str, name: str) -> None:
        self._forget_knock(token)
        self._knocks.pop(name, None)
        self.seats.give(name, token)
        if self.joining:
            self.seats.address = self.joining.address
        if not self._guests:
            self.seats.remember()
        self._refresh(*(phone for phone in self._phones if phone.token == token or self._unserved(phone)))

    def _forget_knock(self, token: str) -> None:
        self._knocks = {name: knocker for name, knocker in self._knocks.items() if knocker != token}

    def _unserved(self, phone: Phone) -> bool:
        return self._owner(phone) not in self._pads

    def _refresh(self, *phones: Phone) -> None:
        """Write to `phones`, or to all that have no pad. Other players' doings never reach one that has."""
        self._take_stock()
        asking = {token: name for name, token in self._knocks.items()}
        for phone in phones or filter(self._unserved, self._phones):
            name = self._owner(phone)
            seats, taken, free = self._names, self.state.seated, bool(self._guests)
            phone.socket.show(
                self._pads.get(name)
                or join_message(seats, taken, free, name, asking.get(phone.token, ""), phone.message)
            )

    def _take_stock(self) -> None:
        tokens = {phone.token for phone in self._phones}
        state = Status(
            seated=frozenset(self.seats.owners.values()).intersection(self._names),
            online=frozenset(filter(None, map(self._owner, self._phones))),
            # A knock outlasts its phone's sleep, but counts only while that phone is there.
            knocking=frozenset(name for name, token in self._knocks.items() if token in tokens),
        )
        if state != self.state:
            self.state = state
            self._on_change()
