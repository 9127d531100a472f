"""Hands on what the microphone hears: mono floats at 16 kHz, in blocks of 32 ms."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from narrator.devices.device import Device
from narrator.devices.messages import Recorded
from narrator.hearing.sound import HEARING_RATE

ZEROS_SECONDS = 2

OnSound = Callable[[NDArray[np.float32]], None]


class Microphone(Device):
    """Calls `on_samples` from its own thread. A slow call delays later blocks, but loses none."""

    def __init__(self, on_samples: OnSound, device: str | None = None, backend: str | None = None) -> None:
        self._listeners = [on_samples]
        self._zeros = 0
        super().__init__("microphone", device, backend)

    @property
    def zeros(self) -> bool:
        """Whether it has lately given pure zeros, as one does that is muted or denied to this program."""
        return self._zeros >= ZEROS_SECONDS * HEARING_RATE and not self.fault

    @contextmanager
    def overheard(self, listener: OnSound) -> Iterator[None]:
        """Hands the blocks to `listener` as well, for a while."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def _take(self, report: object) -> None:
        assert isinstance(report, Recorded)
        self._zeros = 0 if report.block.any() else self._zeros + len(report.block)
        for listener in tuple(self._listeners):
            listener(report.block)
