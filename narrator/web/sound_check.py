"""`narrator check`, on the set-up page."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from narrator.audio.voice import DEFAULT_VOICE, VOICES
from narrator.devices import checkup
from narrator.devices.device import device_names
from narrator.devices.laptop import Devices
from narrator.errors import NarratorError
from narrator.language import text
from narrator.storage.settings import Settings
from narrator.web.workers import in_background


class _Cancelled(Exception):
    pass


class SoundCheck:
    """Does one slow thing at a time, in the background."""

    def __init__(self, devices: Devices, on_change: Callable[[], None]) -> None:
        self._devices, self._on_change, self._loop = devices, on_change, asyncio.get_running_loop()
        self._names = {"speakers": [checkup.DEFAULT], "microphone": [checkup.DEFAULT], "voice": [*VOICES]}
        self.findings: list[checkup.Finding] = []
        self.prompt = ""
        self.running = self._cancelled = False

    @property
    def choices(self) -> list[tuple[str, str, list[str]]]:
        """Each kind of device, the one that is chosen, and those on offer."""
        settings, defaults = self._devices.settings, {"voice": DEFAULT_VOICE}
        chosen = {
            kind: getattr(settings, kind) or defaults.get(kind, checkup.DEFAULT) for kind in self._names
        }
        return [(kind, name, [*dict.fromkeys([*self._names[kind], name])]) for kind, name in chosen.items()]

    @property
    def stopping(self) -> bool:
        return self.running and self._cancelled

    def list_devices(self) -> None:
        in_background(self._list_devices, lambda _: self._on_change())

    def test(self) -> None:
        self._start(self._test)

    def choose(self, kind: str, name: str) -> None:
        if kind in self._names:
            self._start(lambda: self._devices.use(checkup.choose(**{kind: name})))

    def cancel(self) -> None:
        """A check that is running stops at its next step."""
        self._cancelled = True

    def _list_devices(self) -> None:
        # The check itself says what is wrong with a laptop whose devices can't be listed.
        with suppress(NarratorError):
            self._names |= {kind: [checkup.DEFAULT, *names] for kind, names in device_names().items()}

    def _test(self) -> None:
        devices = self._devices
        self._list_devices()
        if devices.voice and devices.listener:
            self.findings.append(checkup.Finding("hearing", text("setup.sound.models_ready")))
        for finding in checkup.run(devices.speakers, devices.microphone, devices.voice, self._ask):
            self.findings.append(finding)
            self._ask("")
        devices.use(Settings.load())

    def _ask(self, prompt: str) -> None:
        if self._cancelled:
            raise _Cancelled
        self.prompt = prompt
        self._loop.call_soon_threadsafe(self._on_change)

    def _start(self, job: Callable[[], None]) -> None:
        def run() -> None:
            try:
                self._devices.loaded.wait()
                with suppress(_Cancelled):
                    job()
            except NarratorError as error:
                self.findings.append(checkup.Finding("speakers", text("setup.sound.failed"), str(error)))

        def finish(_: None) -> None:
            self.running, self.prompt = False, ""
            self._on_change()

        if not self.running:
            self.running, self._cancelled, self.findings = True, False, []
            in_background(run, finish)
