"""`narrator check`, on the set-up page."""

import threading
from collections.abc import Callable

from narrator.audio.voice import DEFAULT_VOICE, VOICES
from narrator.devices import checkup
from narrator.devices.device import device_names
from narrator.devices.laptop import Devices
from narrator.errors import NarratorError
from narrator.storage.settings import Settings


class SoundCheck:
    """Does one slow thing at a time, on a thread, and calls `on_change` from there."""

    def __init__(self, devices: Devices, on_change: Callable[[], None]) -> None:
        self._devices, self._on_change = devices, on_change
        self._names = {"voice": list(VOICES)}
        self.findings: list[checkup.Finding] = []
        self.prompt = ""
        self.running = False

    @property
    def choices(self) -> list[tuple[str, str, list[tuple[str, str]]]]:
        settings, defaults = self._devices.settings, {"voice": DEFAULT_VOICE}
        return [
            (
                kind,
                getattr(settings, kind) or defaults.get(kind, checkup.DEFAULT),
                [(name, name) for name in names],
            )
            for kind, names in self._names.items()
        ]

    def test(self) -> None:
        self._start(self._test)

    def choose(self, kind: str, name: str) -> None:
        if kind in self._names:
            self._start(lambda: self._devices.use(checkup.choose(**{kind: name})))

    def _test(self) -> None:
        devices, self.findings = self._devices, []
        self._names |= {kind: [checkup.DEFAULT, *names] for kind, names in device_names().items()}
        if devices.voice and devices.listener:
            self.findings.append(checkup.Finding("hearing", "The voice and the hearing are ready, offline."))
        for finding in checkup.run(devices.speakers, devices.microphone, devices.voice, self._ask):
            self.findings.append(finding)
            self._ask("")
        devices.use(Settings.load())

    def _ask(self, prompt: str) -> None:
        self.prompt = prompt
        self._on_change()

    def _start(self, job: Callable[[], None]) -> None:
        def run() -> None:
            try:
                self._devices.loaded.wait()
                job()
            except NarratorError as error:
                self.findings.append(checkup.Finding("speakers", "That did not work.", str(error)))
            finally:
                self.running = False
                self._ask("")

        if not self.running:
            self.running = True
            threading.Thread(target=run, name="check", daemon=True).start()
