"""The process that holds one device and does nothing else, so that nothing can make the sound stumble."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue

import numpy as np
import soxr
from speech_recognition import AudioSource

from narrator.audio.samples import RATE, Samples, silence, to_samples, to_signal
from narrator.devices import built_in, messages
from narrator.devices.backends import Output, open_backend
from narrator.devices.messages import (
    BLOCK,
    DeviceList,
    Failed,
    ListDevices,
    Open,
    Opening,
    Play,
    Played,
    Recorded,
)
from narrator.devices.sources import sounds
from narrator.hearing.sound import HEARING_RATE

PROOF_SECONDS = 0.1  # even a stalled device takes its first blocks, so those prove nothing
RESAMPLED_AT_ONCE = 2048

Report = Callable[[object], None]


class Pace:
    """Checks a device against the clock."""

    def __init__(self, rate: int, proof_seconds: float) -> None:
        self._rate = rate
        self._proof_seconds = proof_seconds
        self._start = time.monotonic()
        self._samples = 0

    def flows(self, count: int) -> bool:
        """Counts that many more samples, and tells whether the device has proved itself."""
        self._samples += count
        elapsed = time.monotonic() - self._start
        if self._samples / self._rate > 1.5 * elapsed + 3:  # ALSA's "null" would end a night in a blink
            raise OSError("the device is a dummy")
        return elapsed > self._proof_seconds


class Clip:
    """Resamples as it goes, so that a long clip starts as soon as a short one."""

    def __init__(self, order: Play, rate: int) -> None:
        self.number, self.voiced = order.clip, order.voiced
        self.taken = 0
        self._rest = order.samples
        self._ready = silence(0)
        self._resampler = soxr.ResampleStream(RATE, rate, 1)  # in floats: it dithers integers at random

    def take(self, count: int) -> Samples:
        """The next samples, and silence after the last."""
        while len(self._ready) < count and len(self._rest):
            chunk, self._rest = self._rest[:RESAMPLED_AT_ONCE], self._rest[RESAMPLED_AT_ONCE:]
            resampled = self._resampler.resample_chunk(to_signal(chunk), last=not len(self._rest))
            self._ready = np.append(self._ready, to_samples(resampled))
        block, self._ready = self._ready[:count], self._ready[count:]
        self.taken += count
        return np.pad(block, (0, count - len(block)))


def play(output: Output, orders: SimpleQueue[Play], report: Report) -> None:
    pace = Pace(output.rate, output.latency + PROOF_SECONDS)
    clip = Clip(Play(0, silence(0)), output.rate)
    resampler = soxr.ResampleStream(output.rate, HEARING_RATE, 1)

    def fill(count: int) -> Samples:
        nonlocal clip
        while not orders.empty():
            clip = Clip(orders.get(), output.rate)
        taken, seconds = clip.taken / output.rate, count / output.rate
        block = clip.take(count)
        if pace.flows(count):
            sound = resampler.resample_chunk(to_signal(block))
            voiced = any(start < taken + seconds and taken < end for start, end in clip.voiced)
            when = time.monotonic() + output.latency + seconds - resampler.delay() / HEARING_RATE
            report(Played(clip.number, taken - output.latency, seconds, sound, voiced, when))
        return block

    output.run(fill)


def record(source: AudioSource, report: Report) -> None:
    pace = None
    ready = np.zeros(0, np.float32)
    for sound in sounds(source):
        pace = pace or Pace(HEARING_RATE, PROOF_SECONDS)
        if pace.flows(len(sound)):
            ready = np.append(ready, sound)
        while len(ready) >= BLOCK:
            block, ready = ready[:BLOCK], ready[BLOCK:]
            report(Recorded(block, time.monotonic() - len(ready) / HEARING_RATE))


def open_microphone(device: str | None, backend_name: str | None) -> AudioSource:
    if not device and (source := built_in.pulse_source()):
        # Every library that records through the sound server follows these.
        os.environ.setdefault("PULSE_SOURCE", source)
        os.environ.setdefault("PIPEWIRE_NODE", source)
    backend = open_backend(backend_name)
    if not device and sys.platform != "linux":
        names = backend.devices("microphone"), backend.devices("speakers")
        device = built_in.in_place_of(backend.default_microphone(), *names)
    return backend.open_input(device)


def serve(task: object, orders: SimpleQueue[Play], report: Report) -> None:
    report(Opening())
    try:
        match task:
            case ListDevices(backend):
                devices = open_backend(backend).devices
                report(DeviceList({kind: list(devices(kind)) for kind in ("speakers", "microphone")}))
            case Open("speakers", device, backend):
                play(open_backend(backend).open_output(device), orders, report)
            case Open("microphone", device, backend):
                record(open_microphone(device, backend), report)
    except Exception as error:  # whatever it is, narrator tells the host and starts another worker
        report(Failed(f"{type(error).__name__}: {error}"))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is narrator's to handle
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # keeps whatever a sound library prints out of the pipe
    # On Windows, a DLL that is loading may inspect standard input, and so wait for ever behind a thread that
    # is reading it. So the orders are read under another number, and standard input is left empty.
    incoming = messages.read(os.fdopen(os.dup(0), "rb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    orders: SimpleQueue[Play] = SimpleQueue()
    reports: SimpleQueue[object] = SimpleQueue()  # the sound never waits for narrator to read
    threading.Thread(target=messages.write, args=(pipe, iter(reports.get, None))).start()

    def follow_orders() -> None:
        for order in incoming:
            assert isinstance(order, Play)
            orders.put(order)
        os._exit(0)  # narrator has gone, however it ended, and the device may be hanging

    task = next(incoming, None)
    threading.Thread(target=follow_orders).start()
    serve(task, orders, reports.put)  # on the main thread, which some sound systems insist on


if __name__ == "__main__":
    main()
