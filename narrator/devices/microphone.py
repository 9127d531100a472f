"""Hands on what the microphone hears: mono floats at 16 kHz, in blocks of 32 ms."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from narrator.devices.device import Device
from narrator.devices.messages import BLOCK, Recorded
from narrator.hearing.sound import HEARING_RATE, Sound

# Seconds of pure zeros that show a microphone to be muted: from its opening, and after it has worked.
NEVER_WORKED, STOPPED_WORKING = 2.0, 0.3
# A microphone that gives zeros again within this many seconds has a noise gate, and is not muted.
GATED_WITHIN = 10.0

OnSound = Callable[[Sound], object]


class Microphone(Device):
    """Calls `on_samples` from its own thread. A slow call delays later blocks, but loses none."""

    def __init__(self, on_samples: OnSound, device: str | None = None, backend: str | None = None) -> None:
        # When the latest block ended, on the monotonic clock.
        self.recorded_at = 0.0
        self._listeners = [on_samples]
        # The lengths in seconds of the zeros that it is giving now, and of its last run of sound.
        self._zeros = self._sound = 0.0
        self._gated = False
        super().__init__("microphone", device, backend)

    @property
    def zeros(self) -> bool:
        """Whether it is giving pure zeros, as one does that is muted or denied to this program."""
        return self._zeros >= (STOPPED_WORKING if self._sound else NEVER_WORKED) and not self._gated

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
        if report.block.any():
            self._sound = BLOCK / HEARING_RATE + (0 if self._zeros else self._sound)
            self._zeros = 0
        else:
            self._gated |= 0 < self._sound < GATED_WITHIN
            self._zeros += BLOCK / HEARING_RATE
        self.recorded_at = report.when
        for listener in tuple(self._listeners):
            listener(report.block)
