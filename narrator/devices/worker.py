"""The process that holds one device and does nothing else, so that nothing can make the sound stumble."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from queue import SimpleQueue

import numpy as np
import soxr

from narrator.audio.samples import RATE, Samples, silence, to_samples, to_signal
from narrator.devices import messages
from narrator.devices.backends import Input, Output, open_backend
from narrator.devices.messages import (
    MICROPHONE_BLOCK,
    MICROPHONE_RATE,
    DeviceList,
    Failed,
    ListDevices,
    Open,
    Opening,
    Play,
    Played,
    Recorded,
)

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
        self.number = order.clip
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

    def fill(count: int) -> Samples:
        nonlocal clip
        while not orders.empty():
            clip = Clip(orders.get(), output.rate)
        if pace.flows(count):
            report(Played(clip.number, clip.taken / output.rate - output.latency, count / output.rate))
        return clip.take(count)

    output.run(fill)


def record(source: Input, report: Report) -> None:
    pace = Pace(source.rate, PROOF_SECONDS)
    resampler = soxr.ResampleStream(source.rate, MICROPHONE_RATE, 1)
    ready = np.zeros(0, np.float32)

    def take(samples: Samples) -> None:
        nonlocal ready
        if pace.flows(len(samples)):
            ready = np.append(ready, resampler.resample_chunk(to_signal(samples)))
        while len(ready) >= MICROPHONE_BLOCK:
            report(Recorded(ready[:MICROPHONE_BLOCK]))
            ready = ready[MICROPHONE_BLOCK:]

    source.run(take)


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
                record(open_backend(backend).open_input(device), report)
    except Exception as error:  # whatever it is, narrator tells the host and starts another worker
        report(Failed(f"{type(error).__name__}: {error}"))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is narrator's to handle
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # keeps whatever a sound library prints out of the pipe
    incoming: Iterator[object] = messages.read(sys.stdin.buffer)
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
