"""Clocks that count seconds of playback."""

import time
import wave
from typing import Protocol

from narrator.audio.samples import RATE
from narrator.devices.device import STALL_SECONDS
from narrator.devices.speakers import Speakers
from narrator.script.track import TAIL, Track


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
        # The starts of the beats that nobody has waited past yet.
        self._cues: tuple[float, ...] = ()
        self._fell_behind = self._night = False
        self._stalls = speakers.stalls
        # By the wall clock: the last moment at which the table is known to have been following.
        self.followed_at = 0.0
        # The laptop has stood still in this night, so eyes may be open.
        self.lost_the_night = False

    @property
    def audible(self) -> bool:
        """The track has played without a break from its start, and its beats have been kept in time."""
        # Read before the checks, so that a suspend either fails them or leaves this time far behind.
        now = time.time()
        self._fell_behind |= bool(self._cues) and self.position() - self._cues[0] > STALL_SECONDS
        audible = self._flowing and self._speakers.stalls == self._stalls and not self._fell_behind
        # With no sound, a gap between two of these checks is the only sign of a suspend.
        followed = audible or abs(now - self.followed_at) <= STALL_SECONDS
        if followed:
            self.followed_at = now
        self.lost_the_night = self._night and not followed
        return audible

    def play(self, track: Track) -> None:
        samples = track.samples
        voiced = tuple(
            (start, start + len(beat.sound) / RATE)
            for start, beat in zip(track.starts, track.beats, strict=False)
            if beat.sound is not None
        )
        # A suspend between two tracks of one night counts against the second.
        now, same_night, self._night = time.time(), self._night and track.night, track.night
        if not same_night:
            self._stalls = self._speakers.stalls
        if not same_night or abs(now - self.followed_at) < TAIL:
            self.followed_at = now
        self._faults, self._length = self._speakers.faults, len(samples) / RATE
        self._cues, self._fell_behind = track.starts[1:-1], False
        self._speakers.play(samples, voiced)
        self._last = (0.0, time.monotonic())

    def position(self) -> float:
        if self._flowing and (heard := self._speakers.position()) < self._length:
            self._last = (heard, time.monotonic())
        position, when = self._last
        return position + time.monotonic() - when

    @property
    def _flowing(self) -> bool:
        return not self._speakers.fault and self._speakers.faults == self._faults

    def patience(self, until: float) -> float:
        """How long to sleep before looking again; 0 once `until` is reached."""
        self._cues = tuple(cue for cue in self._cues if cue >= until)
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
        self._position = 0.0

    def play(self, track: Track) -> None:
        if self._file:
            frames = round(self._position * RATE)
            self._file.writeframes(self._track.samples[:frames].tobytes().ljust(2 * frames, b"\0"))
        self._track, self._position = track, 0.0

    def position(self) -> float:
        return self._position

    def sleep_until(self, position: float) -> None:
        self._position = max(self._position, position)
