"""Plays one clip at a time, and knows how much of it has been heard."""

import time

from narrator.audio.samples import RATE, Samples, silence
from narrator.devices.device import STALL_SECONDS, Device
from narrator.devices.messages import Play, Played, Spans
from narrator.devices.played import PlayedSound


class Speakers(Device):
    def __init__(self, device: str | None = None, backend: str | None = None) -> None:
        self.played = PlayedSound()
        self._clip = 0
        self._length = 0.0
        self._played: tuple[Played, float] | None = None  # the clip's last report, and when it came
        self._waiting: Play | None = None  # for the first open
        self._stalls = 0
        self._last_sign = _clocks()  # that the program and the device were both running
        super().__init__("speakers", device, backend)

    @property
    def stalls(self) -> int:
        """How often the program, the device or the whole laptop has stood still."""
        with self._lock:
            return self._stalls + self._overdue(_clocks())

    def play(self, samples: Samples, voiced: Spans | None = None) -> None:
        """Returns at once, and replaces whatever plays. What lies outside `voiced` is only ambience.

        A fault drops the clip. So does playing during one, which adds to `faults` for that reason: if
        `faults` is as it was before `play`, the clip will reach its end.
        """
        with self._lock:
            self._clip += 1
            self._length, self._played = len(samples) / RATE, None
            self._note_sign()
            self._waiting = None
            order = Play(self._clip, samples, ((0, self._length),) if voiced is None else voiced)
            if self._flowing and self._worker:
                self._worker.send(order)
            elif not self.fault:
                self._waiting = order
            elif len(samples):
                self.faults += 1

    def play_through(self, samples: Samples) -> bool:
        """Plays and waits. False if a fault or another clip cut it short."""
        faults = self.faults
        self.play(samples)
        clip = self._clip
        while self.position() < self._length and self._clip == clip:
            if self.faults != faults or self._closed.is_set():
                return False
            time.sleep(0.01)
        return self._clip == clip

    def stop(self) -> None:
        self.play(silence(0))

    def position(self) -> float:
        """Seconds of the clip that have been heard: exactly its length at the end, and less after a fault."""
        with self._lock:
            if not self._played:
                return 0.0
            report, when = self._played
            # The clock only smooths the way from one of the device's blocks to the next.
            seconds = report.seconds + min(time.monotonic() - when, report.block_seconds)
            return min(max(seconds, 0.0), self._length)

    def _take(self, report: object) -> None:
        assert isinstance(report, Played) and self._worker
        self.played.add(report)
        with self._lock:
            self._note_sign()
            if self._waiting and not self.faults:
                self._worker.send(self._waiting)
            self._waiting = None
            if report.clip == self._clip:
                self._played = report, time.monotonic()

    def _note_sign(self) -> None:
        clocks = _clocks()
        self._stalls += self._overdue(clocks)
        self._last_sign = clocks

    def _overdue(self, clocks: tuple[float, float]) -> bool:
        gaps = (now - then for now, then in zip(clocks, self._last_sign, strict=True))
        return max(gaps) > STALL_SECONDS and not self._waiting


def _clocks() -> tuple[float, float]:
    """The monotonic clock stops while a laptop sleeps, and the other may be set back."""
    return time.monotonic(), time.time()
