"""What the laptop's page shows and does: the offer of a saved game, the set-up, a game, or the last recap."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from narrator.commands import PAUSE, QUIT, REMATCH, Command, Verb
from narrator.devices.laptop import Devices
from narrator.engine.public import Public
from narrator.engine.rules import Mode
from narrator.errors import NarratorError
from narrator.rooms.evening import Evening
from narrator.screens import html
from narrator.setup.draft import Draft
from narrator.setup.party import Party
from narrator.storage import journal
from narrator.table import Table
from narrator.views import recap
from narrator.views.scene import Scene, View
from narrator.views.secret import Secret
from narrator.web.guest_list import GuestList
from narrator.web.latecomers import Latecomers
from narrator.web.network import Networks
from narrator.web.phones import Phones
from narrator.web.seats import SavedSeats, Seats
from narrator.web.setup_page import SetUpPage
from narrator.web.sockets import Message, Socket

# Long enough for a reload, which should not pause the game.
ABSENCE = 2.0
TICK = 0.25
# The scenes in which a seat can move to another phone, and those in which guests can join.
APPROVING = (View.LOBBY, View.PAUSE)
JOINABLE = (*APPROVING, View.END)


@dataclass(frozen=True)
class Unfinished:
    """A saved game, without its secrets."""

    path: Path
    table: Table
    public: Public


class Host:
    """Lives on the event loop."""

    def __init__(self, devices: Devices, draft: Draft, address: str | None = None) -> None:
        self._devices, self._networks = devices, Networks(address)
        self._loop = asyncio.get_running_loop()
        self._pages: set[Socket] = set()
        self._stale = asyncio.Event()
        self._message = self._phones_fault = ""
        self._evening: Evening | None = None
        self.scene: Scene | None = None
        self._secret: Secret | None = None
        self.party = Party(draft)
        self._unfinished: Unfinished | None = None
        self._recap: Scene | None = None
        self._find_last_game()
        # The saved game is on offer, and the host has asked for it.
        self._offering, self._resuming = bool(self._unfinished), False
        returning = self._unfinished or any(guest.phone for guest in self.party.guests)
        self._seats = Seats(self.party, SavedSeats.last() if returning else SavedSeats())
        self._phones = Phones(self.party, self._seats, self._tap, self._redraw)
        guest_list = GuestList(self.party, self._redraw)
        self._set_up = SetUpPage(devices, self.party, guest_list, self._seats, self._redraw)
        self._latecomers = Latecomers(self.party, guest_list, self._seats)

    async def run(self) -> None:
        """Keep the pages and the phones' server up to date, until cancelled."""
        outside, seen = None, self._loop.time()
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(TICK):
                        await self._stale.wait()
                if self._pages:
                    seen = self._loop.time()
                elif self._evening and self._loop.time() - seen > ABSENCE:
                    self._evening.enter(PAUSE, 0)
                if not self._evening:
                    self._attempt(self._start_if_ready)
                await self._serve_phones()
                before, outside = outside, self._outside()
                if self._stale.is_set() or outside != before:
                    self._stale.clear()
                    shown = json.dumps(self._regions())
                    for page in self._pages:
                        page.show(shown)
        finally:
            self._set_up.check.cancel()
            if self._evening:
                self._evening.close()
            await self._phones.close()

    def attach(self, page: Socket) -> None:
        self._pages.add(page)
        self._redraw()

    def detach(self, page: Socket) -> None:
        self._pages.discard(page)

    def take(self, message: Message) -> None:
        if not self._evening:
            self._message = ""
            self._attempt(lambda: self._prepare(message))
        elif message.action in [*Verb]:
            if message.action == Verb.ADMIT:
                self._seats.approve(self._seats.id_of(message.value))
            self._evening.enter(Command(Verb(message.action), message.value), message.prompt)
            return
        else:
            self._latecomers.take(message)
        self._phones.refresh()

    def _outside(self) -> tuple[object, ...]:
        """What may change the page without telling us."""
        rules = None if self._evening else self._set_up.rules()
        return self._devices.notices, self._devices.downloads, self._phones.joining, self._phones_fault, rules

    def _attempt(self, action: Callable[[], None]) -> None:
        try:
            action()
        except NarratorError as error:
            self._message = str(error)
            self._redraw()

    def _prepare(self, message: Message) -> None:
        match message.action:
            case "resume":
                self._resuming = True
                self._set_up.check.cancel()
            case "new":
                self._offering = False
            case "recap":
                self.scene = self._recap
            case Verb.QUIT:
                self.scene = None
            case Verb.REMATCH if self.scene:
                self.scene = None
                self._set_up.start(rematch=True)
            case "address":
                self._networks.choose(message.value)
            case _:
                self._set_up.take(message)

    def _start_if_ready(self) -> None:
        if self._set_up.check.running:
            return
        saved, self._resuming = self._unfinished if self._resuming else None, False
        if saved:
            self._play(saved.path)
            self.party.resume(saved.table, saved.public)
            self._seats.resume(saved.table)
            self._phones.clear()
        elif table := self._set_up.ready_table():
            self._play(table)
            self._begin(self.party.begin(table))

    def _play(self, start: Table | Path) -> None:
        self._evening = Evening(
            self._devices,
            start,
            lambda scene, secret: self._soon(self._show, scene, secret),
            lambda reason: self._soon(self._ended, reason),
            self._phones,
            lambda table: asyncio.run_coroutine_threadsafe(self._next_table(table), self._loop).result(),
        )
        self.scene = None

    async def _next_table(self, table: Table) -> Table:
        return self._begin(self.party.next_table(table))

    def _begin(self, table: Table) -> Table:
        self._seats.begin(table)
        self._phones.clear()
        return table

    def _show(self, scene: Scene, secret: Secret | None) -> None:
        before, guests = self.scene, self.party.guests
        self.scene, self._secret = scene, secret
        self.party.follow(scene)
        # A request that the host saw, and played on without approving, is not offered all game.
        passed_over = before and before.view in APPROVING and scene.view not in APPROVING
        if passed_over:
            self._seats.drop_requests()
        if passed_over or self.party.guests != guests:
            self._phones.refresh()
        self._redraw()

    def _ended(self, reason: str) -> None:
        self._evening, self.scene, self._secret, self._message = None, None, None, reason
        self.party.end()
        self._find_last_game()
        self._offering = bool(self._unfinished)
        self._phones.clear()

    def _find_last_game(self) -> None:
        self._unfinished = self._recap = None
        try:
            if saved := journal.unfinished():
                self._unfinished = Unfinished(saved.path, saved.table, saved.game.public)
            elif result := self.party.last_result():
                heading, scores = recap.headline(result.public), tuple(result.scores.items())
                self._recap = Scene(result.public, View.END, heading, keyed=(REMATCH, QUIT), scores=scores)
        except NarratorError as error:
            self._message = str(error)

    def _tap(self, command: Command, prompt: int, name: str) -> None:
        if self._evening:
            self._evening.enter(command, prompt, name)

    async def _serve_phones(self) -> None:
        """The phones' server runs only while the nights use phones."""
        phones, scene = self._phones, self.scene if self._evening else None
        if scene:
            mode = scene.public.mode
        elif self._evening:
            return
        else:
            mode = (
                self._unfinished.public.mode if self._offering and self._unfinished else self.party.draft.mode
            )
        self._phones_fault = ""
        if mode is not Mode.PHONES:
            await phones.close()
        elif not (phones.joining and scene) or scene.view in JOINABLE:
            try:
                await phones.open(self._networks.best(self._seats.saved.address))
            except NarratorError as error:
                self._phones_fault = str(error)

    def _regions(self) -> dict[str, str]:
        page: str
        if scene := self.scene:
            scene = replace(scene, notice=f"{scene.notice} {self._phones_fault}".strip())
            joinable = self._evening and scene.view in JOINABLE
            joining, door = (self._phones.joining, self._latecomers.render()) if joinable else (None, "")
            page = html.stage(scene, joining=joining, door=door)
            return {"stage": page, "secret": html.fresh_secret(scene, self._secret)}
        if self._evening:
            page = html.render("waiting")
        elif self._offering and self._unfinished:
            page = html.render("resume", public=self._unfinished.public, message=self._message)
        else:
            page = self._set_up.render(
                notices=[*filter(None, (self._message, self._phones_fault)), *self._devices.notices],
                way_back="resume" if self._unfinished else "recap" if self._recap else "",
                joining=self._phones.joining,
                addresses=self._networks.found,
            )
        return {"stage": page, "secret": ""}

    def _redraw(self) -> None:
        self._stale.set()

    def _soon(self, call: Callable[..., None], *arguments: Any) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(call, *arguments)
