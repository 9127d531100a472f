"""What the laptop's page shows and does: the offer of a saved game, the set-up, or the evening."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from narrator.commands import PAUSE, Command, Verb
from narrator.devices.laptop import Devices
from narrator.engine.rules import Mode
from narrator.errors import NarratorError
from narrator.rooms.evening import Evening
from narrator.screens import html
from narrator.setup.draft import Draft
from narrator.storage import journal
from narrator.table import Table
from narrator.views.scene import Panel, Scene, View
from narrator.web.network import Networks
from narrator.web.phones import Phones
from narrator.web.seats import Seats
from narrator.web.setup_page import SetUpPage
from narrator.web.sockets import Message, Socket

# Long enough for a reload, which should not pause the game.
ABSENCE = 2.0
TICK = 0.25
# The scenes that show the QR code.
JOINABLE = (View.LOBBY, View.PAUSE)


class Host:
    """Lives on the event loop."""

    def __init__(self, devices: Devices, draft: Draft, address: str | None = None) -> None:
        self._devices, self._networks = devices, Networks(address)
        self._loop = asyncio.get_running_loop()
        self._phones = Phones(self._tap, self._redraw)
        self._set_up = SetUpPage(devices, draft, self._phones, lambda: self._soon(self._redraw))
        self._pages: set[Socket] = set()
        self._stale = asyncio.Event()
        self._message = self._phones_fault = ""
        self._saved: journal.SavedGame | None = None
        self._evening: Evening | None = None
        self.scene: Scene | None = None
        self._look: Panel | None = None
        # The evening's score outlasts a change of rules or of guests.
        self._scores: dict[str, int] = {}
        self._find_saved()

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
                await self._serve_phones()
                before, outside = outside, (self._devices.notices, self._phones.joining, self._phones_fault)
                if self._stale.is_set() or outside != before:
                    self._stale.clear()
                    shown = json.dumps(self._regions())
                    for page in self._pages:
                        page.show(shown)
        finally:
            if self._evening:
                self._evening.close()
            await self._phones.close()

    def attach(self, page: Socket) -> None:
        self._pages.add(page)
        self._redraw()

    def detach(self, page: Socket) -> None:
        self._pages.discard(page)

    def take(self, message: Message) -> None:
        if self._evening:
            if message.action == Verb.ADMIT:
                self._phones.approve(message.value)
            if message.action in [*Verb]:
                self._evening.enter(Command(Verb(message.action), message.value), message.prompt)
            return
        self._message = ""
        try:
            self._prepare(message)
        except NarratorError as error:
            self._message = str(error)
        self._redraw()

    def _prepare(self, message: Message) -> None:
        match message.action:
            case "resume" if self._saved:
                if not self._phones.joining:
                    self._phones.seats = Seats.last()
                self._start(self._saved.table, self._saved.path)
            case "new":
                self._saved = None
            case "start":
                table = replace(self._set_up.table(), scores=self._scores)
                self._start(table)
                self._set_up.draft.remember()
                # A phone from another game must not find a seat in this one.
                self._phones.hold_seats(keep=table.mode is Mode.PHONES)
            case "address":
                self._networks.choose(message.value)
            case _:
                self._set_up.take(message)

    def _start(self, table: Table, saved: Path | None = None) -> None:
        if self._set_up.check.running:
            raise NarratorError("Wait a moment, for the sound check to finish.")
        self._phones.set_table([player.name for player in table.players])
        self._evening = Evening(
            self._devices,
            saved or table,
            lambda scene, look: self._soon(self._show, scene, look),
            lambda reason: self._soon(self._ended, reason),
            self._phones,
        )
        self._set_up.may_speak = False

    def _show(self, scene: Scene, look: Panel | None) -> None:
        self.scene, self._look = scene, look
        self._scores = self._scores | dict(scene.scores)
        self._redraw()

    def _ended(self, reason: str) -> None:
        self._evening, self.scene, self._look, self._message = None, None, None, reason
        self._set_up.may_speak = True
        self._find_saved()
        self._redraw()

    def _find_saved(self) -> None:
        try:
            self._saved = journal.unfinished()
        except NarratorError as error:
            self._saved, self._message = None, str(error)

    def _tap(self, command: Command, prompt: int, name: str) -> None:
        if self._evening:
            self._evening.enter(command, prompt, name)

    async def _serve_phones(self) -> None:
        """The phones' server runs only while the nights use phones."""
        phones, scene = self._phones, self.scene
        if scene:
            wanted = scene.public.mode is Mode.PHONES
        elif self._evening or self._saved:
            # A saved game's seats still hold secrets, so no claim is free yet.
            return
        elif wanted := self._set_up.draft.mode is Mode.PHONES:
            self._set_up.offer_seats()
        self._phones_fault = ""
        if not wanted:
            await phones.close()
        elif not (phones.joining and scene) or scene.view in JOINABLE:
            try:
                await phones.open(self._networks.best(phones.seats.address))
            except NarratorError as error:
                self._phones_fault = str(error)

    def _regions(self) -> dict[str, str]:
        if scene := self.scene:
            scene = replace(scene, notice=f"{scene.notice} {self._phones_fault}".strip())
            joining = self._phones.joining if scene.view in JOINABLE else None
            return {"stage": html.stage(scene, joining=joining), "secret": html.secret(scene, self._look)}
        page: str
        if self._evening:
            page = html.render("waiting")
        elif self._saved:
            page = html.render("resume", saved=self._saved, message=self._message)
        else:
            notices = [*filter(None, (self._message, self._phones_fault))]
            page = self._set_up.render(notices, self._networks.found)
        return {"stage": page, "secret": ""}

    def _redraw(self) -> None:
        self._stale.set()

    def _soon(self, call: Callable[..., None], *arguments: Any) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(call, *arguments)
