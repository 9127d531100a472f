"""The set-up page: the draft, the sound check, and the guests who arrive by phone."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from narrator.devices.laptop import Devices
from narrator.engine.roles import Cast
from narrator.engine.rules import Mode
from narrator.errors import NarratorError
from narrator.presets import PRESETS
from narrator.screens import html
from narrator.script.speech import Captions, Renderer, Speech
from narrator.setup import odds
from narrator.setup.draft import Draft, advise
from narrator.setup.roster import MAX_BYTES
from narrator.table import Table
from narrator.web import setup
from narrator.web.phones import Phones
from narrator.web.sockets import Message
from narrator.web.sound_check import SoundCheck


class SetUpPage:
    def __init__(self, devices: Devices, draft: Draft, phones: Phones, on_change: Callable[[], None]) -> None:
        """`on_change` may be called from any thread."""
        self._devices, self.draft, self._phones, self._on_change = devices, draft, phones, on_change
        self._sources = {name: name.title() for name in PRESETS}
        self._sources.setdefault(draft.source, Path(draft.source).name)
        self.check = SoundCheck(devices, on_change)
        # False while a game has the speakers.
        self.may_speak = True
        self._arrived: set[str] = set()

    def take(self, message: Message) -> None:
        match message.action:
            case "check":
                self.check.test()
            case "device":
                self.check.choose(message.item, message.value)
            case "admit" if message.value in self._phones.state.knocking:
                self._say("phone_admitted", message.value)
                self._phones.approve(message.value)
                self._phones.admit(message.value)
            case "hear":
                self._say("name", message.value)
            case _:
                self.draft = setup.edit(self.draft, message, self._sources)
                if message.action == "say":
                    self._say("name", message.item)

    def table(self) -> Table:
        table = self.draft.table()
        absent = [player.name for player in table.players if player.name not in self._phones.state.seated]
        if table.mode is Mode.PHONES and absent:
            raise NarratorError(
                f"No phone yet for {', '.join(absent)}. Wait for them, or choose other nights."
            )
        return table

    def offer_seats(self) -> None:
        # A list that is half typed leaves everybody where they are.
        with suppress(NarratorError):
            self._phones.set_table([player.name for player in self.draft.players()], self)

    def arrive(self, typed: str) -> str:
        before = self.draft
        self.draft, name = setup.seat_guest(before, typed)
        if self.draft != before:
            self._arrived.add(name)
            self._changed()
        return name

    def withdraw(self, name: str) -> None:
        """A name that was mistyped on a phone leaves the list with it."""
        if name in self._arrived:
            self._arrived.remove(name)
            with suppress(NarratorError):
                self.draft = self.draft.seating([each for each in self.draft.players() if each.name != name])
            self._changed()

    def render(self, notices: list[str], addresses: list[tuple[str, str]]) -> str:
        return html.render(
            "setup",
            draft=self.draft,
            advice=advise(self.draft),
            notices=[*notices, *self._devices.notices],
            sources=self._sources.items(),
            assumption=odds.RANDOM_PLAY,
            most_text=MAX_BYTES,
            check=self.check,
            joining=self._phones.joining,
            phones=self._phones.state,
            addresses=addresses,
        )

    def _changed(self) -> None:
        self.offer_seats()
        self._on_change()

    def _say(self, key: str, name: str) -> None:
        advice = advise(self.draft)
        spoken = {player.name: player.spoken for player in advice.players}
        text = Speech(advice.rules, advice.cast or Cast(1, 1, 1, 2), spoken, Captions()).aloud(key, name)

        def speak(voice: Renderer) -> None:
            sound = voice.render(text)
            if self.may_speak and not self.check.running:
                self._devices.speakers.play(sound)

        if self._devices.voice:
            threading.Thread(target=speak, args=(self._devices.voice,), name="say").start()
