"""Clocks that count seconds of playback."""

import time
import wave
from typing import Protocol

from narrator.audio.samples import RATE
from narrator.devices.speakers import Speakers
from narrator.script.track import Track


class Playback(Protocol):
    def play(self, track: Track) -> None: ...

    def position(self) -> float: ...

    def sleep_until(self, position: float) -> None: ...


class Aloud:
    """Follows the speakers while they play, and the wall clock once they have finished or failed."""

    def __init__(self, speakers: Speakers) -> None:
        self._speakers = speakers
        self._faults, self._length = speakers.faults, 0.0
        self._last = (0.0, time.monotonic())

    @property
    def audible(self) -> bool:
        return not self._speakers.fault and self._speakers.faults == self._faults

    def play(self, track: Track) -> None:
        self._faults, self._length = self._speakers.faults, len(track.samples) / RATE
        self._speakers.play(track.samples)
        self._last = (0.0, time.monotonic())

    def position(self) -> float:
        if self.audible and (heard := self._speakers.position()) < self._length:
            self._last = (heard, time.monotonic())
        position, when = self._last
        return position + time.monotonic() - when

    def patience(self, until: float) -> float:
        """How long to sleep before looking again; 0 once `until` is reached."""
        left = until - self.position()
        return min(max(left, 0.002), 0.1) if left > 0 else 0

    def sleep_until(self, position: float) -> None:
        while seconds := self.patience(position):
            time.sleep(seconds)


class Instant:
    """No waiting. With a `file`, writes all that the speakers would have played."""

    def __init__(self, file: wave.Wave_write | None = None) -> None:
        self._file = file
        self._track = Track([])
        self._position = self._before = 0.0

    @property
    def now(self) -> float:
        """Seconds since the first track began."""
        return self._before + self._position

    def play(self, track: Track) -> None:
        if self._file:
            frames = round(self._position * RATE)
            self._file.writeframes(self._track.samples[:frames].tobytes().ljust(2 * frames, b"\0"))
        self._track, self._before, self._position = track, self.now, 0.0

    def position(self) -> float:
        return self._position

    def sleep_until(self, position: float) -> None:
        self._position = max(self._position, position)
