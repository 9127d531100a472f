"""A track is a run of beats, mixed into one buffer before any of it is played."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate

import numpy as np

from narrator.audio.samples import RATE, Samples, Signal, effect, to_samples, to_signal
from narrator.script.plan import Call

# Ambience that runs on after a night track, so that there is no silence before the next.
TAIL = 5.0
DUCKED, RAMP, STEP = 0.35, 0.2, 16


class Cue(Enum):
    """What the screen and the microphone do as a beat starts."""

    HOLD = auto()  # as before
    DARK = auto()  # no secret on screen
    GLANCE = auto()  # a role sees what it knows
    READ = auto()  # a board, with new words; an early one is taken if the narrator can hear over itself
    ANSWER = auto()  # listen for a word
    LATE = auto()  # still listen; a player who has given no word may be reminded
    TAP = auto()  # the role's phones take a name
    CORRECT = auto()  # listen for "no"
    SEAL = auto()  # no more entries
    CARD = auto()  # a role card, or what a role learns
    PASS = auto()  # the turn is over, and is saved as such
    MORNING = auto()

    @property
    def listens(self) -> bool:
        return self in (Cue.ANSWER, Cue.LATE, Cue.CORRECT)


@dataclass(frozen=True, eq=False)
class Beat:
    seconds: float
    cue: Cue = Cue.HOLD
    sound: Samples | None = None
    caption: str = ""
    # The id of the line that is spoken.
    line: str = ""
    call: Call | None = None
    # Counts down on screen.
    clock: float | None = None


class Track:
    def __init__(self, beats: Iterable[Beat], *, night: bool = False) -> None:
        self.beats = tuple(beats)
        self.night = night
        self.starts = (0.0, *accumulate(beat.seconds for beat in self.beats))
        self.seconds = self.starts[-1]

    @cached_property
    def samples(self) -> Samples:
        asleep = self.night and all(beat.cue is not Cue.MORNING for beat in self.beats)
        mix = np.zeros(round((self.seconds + TAIL * asleep) * RATE), np.float32)
        if self.night:
            mix += self._ambience(len(mix))
        for start, beat in zip(self.starts, self.beats, strict=False):
            if beat.sound is not None:
                place = mix[round(start * RATE) :][: len(beat.sound)]
                place += to_signal(beat.sound[: len(place)])
        return to_samples(mix)

    def _ambience(self, length: int) -> Signal:
        """Lowered while listening, and gone by the end of the morning's first beat."""
        times, gains = [0.0], [0.0]
        for start, beat in zip(self.starts, self.beats, strict=False):
            morning = beat.cue is Cue.MORNING
            ramp = beat.seconds if morning else min(RAMP if start else 0.02, beat.seconds)
            times += [start, start + ramp]
            gains += [
                gains[-1],
                0.0 if morning else DUCKED if beat.cue.listens or beat.cue is Cue.READ else 1.0,
            ]
            if morning:
                break
        # In steps, as a gain for each sample would take tens of megabytes.
        steps = np.interp(np.arange(0, length, STEP) / RATE, times, gains).astype(np.float32)
        bed: Signal = to_signal(np.resize(effect("night"), length))
        bed *= steps.repeat(STEP)[:length]
        return bed
