"""Keeps a device open in a worker process, notices when it fails, and opens it again."""

import logging
import os
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from contextlib import closing
from queue import Empty, SimpleQueue
from typing import Self

from narrator.devices import messages
from narrator.devices.messages import DeviceList, Failed, Kind, ListDevices, Open, Opening
from narrator.errors import NarratorError
from narrator.language import text

BACKENDS = ("pyaudio", "miniaudio")
TICK = 0.1
STALL_SECONDS = 1.2
OPEN_SECONDS = 2
START_SECONDS = 15  # for Python to start, or a Bluetooth device to wake
RETRY_SECONDS = (0.2, 0.5, 1, 2)

log = logging.getLogger(__name__)


class Worker:
    """A process running narrator.devices.worker. Nothing here waits on it without a limit."""

    def __init__(self, task: Open | ListDevices) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "narrator.devices.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # ALSA prints some 80 lines at every start
            env={**os.environ, "JACK_NO_START_SERVER": "1"},
        )
        self._orders: SimpleQueue[object] = SimpleQueue()
        self._reports: SimpleQueue[object] = SimpleQueue()
        self.send(task)
        orders = iter(self._orders.get, None)
        threading.Thread(target=messages.write, args=(self.process.stdin, orders), daemon=True).start()
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, order: object) -> None:
        self._orders.put(order)

    def receive(self, seconds: float) -> object | None:
        # In ticks, so that a spell in which this process did not run isn't held against the device.
        for _ in range(round(seconds / TICK)):
            try:
                return self._reports.get(timeout=TICK)
            except Empty:
                continue
        return None

    def close(self) -> None:
        self._orders.put(None)
        self.process.kill()

    def _read(self) -> None:
        assert self.process.stdout
        for report in messages.read(self.process.stdout):
            self._reports.put(report)
        self._reports.put(Failed(f"the worker ended with status {self.process.wait()}"))


def chosen_backend(backend: str | None) -> str | None:
    backend = backend or os.environ.get("NARRATOR_AUDIO")
    if backend and backend not in BACKENDS:
        raise NarratorError(text("sound.device.unknown_backend", name=repr(backend)))
    return backend


def device_names(backend: str | None = None) -> dict[Kind, list[str]]:
    """What is plugged in now, under "speakers" and "microphone"."""
    with closing(Worker(ListDevices(chosen_backend(backend)))) as worker:
        while isinstance(report := worker.receive(START_SECONDS), Opening):
            pass
    return report.names if isinstance(report, DeviceList) else {"speakers": [], "microphone": []}


class Device(ABC):
    """Opens in the background, and never raises for a device that is missing."""

    def __init__(self, kind: Kind, device: str | None, backend: str | None) -> None:
        self.kind, self.device = kind, device
        self.fault: str | None = None  # a sentence for the host, until sound flows again
        self.faults = 0  # so that a brief one can't be missed
        self.cause: str | None = None  # the last fault, in the sound library's words
        self._task = Open(kind, device, chosen_backend(backend))
        self._lock = threading.Lock()
        self._worker: Worker | None = None
        self._flowing = False
        self._tried = threading.Event()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_open, name=kind, daemon=True)
        self._thread.start()

    @property
    def pid(self) -> int | None:
        """The process that holds the device."""
        worker = self._worker
        return worker.process.pid if worker else None

    def ready(self, timeout: float = START_SECONDS) -> bool:
        """Waits for the first attempt to open, and tells whether sound flows."""
        self._tried.wait(timeout)
        return self._flowing

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._flowing = False
            if self._worker:
                self._worker.close()
        self._tried.set()
        if threading.current_thread() is not self._thread:
            self._thread.join(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _take(self, report: object) -> None:
        """Handles a report of sound flowing."""

    def _keep_open(self) -> None:
        failures = 0
        while True:
            try:
                cause = self._watch()
            except Exception as error:  # this thread is all that can report a fault, so it must live
                log.exception("The %s failed", self.kind)
                cause = str(error)
            failures = 0 if self._flowing else min(failures + 1, len(RETRY_SECONDS) - 1)
            self._fail(cause)
            self._tried.set()
            if self._closed.wait(RETRY_SECONDS[failures]):
                return

    def _watch(self) -> str:
        """Runs one worker until it fails, and returns the cause."""
        with closing(Worker(self._task)) as worker:
            self._worker = worker
            report = worker.receive(START_SECONDS)
            if isinstance(report, Opening) and not (report := worker.receive(OPEN_SECONDS)):
                self._fail("the device is slow to open")
                report = worker.receive(START_SECONDS)
            while report and not isinstance(report, Failed):
                with self._lock:
                    if self._closed.is_set():
                        break
                    self.fault, self._flowing = None, True
                self._tried.set()
                self._take(report)
                report = worker.receive(STALL_SECONDS)
        return report.cause if isinstance(report, Failed) else "the device has stalled"

    def _fail(self, cause: str) -> None:
        device = text(f"sound.{self.kind}.name")
        if self.device:
            device = text("sound.device.chosen", kind=device, name=self.device)
        trouble = "sound.device.stopped" if self._flowing else "sound.device.unopened"
        with self._lock:
            if not self.fault and not self._closed.is_set():
                self.faults += 1
                self.fault = text(trouble, device=device)
            self.cause, self._flowing = cause, False
