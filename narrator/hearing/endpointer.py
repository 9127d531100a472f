"""Finds utterances in a stream of frames, by how far they rise above the room's own noise."""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from narrator.hearing.sound import HEARING_RATE, Sound

FRAME = 512


def frames_in(seconds: float) -> int:
    return round(seconds * HEARING_RATE / FRAME)


LEAD, TAIL = frames_in(0.35), frames_in(0.19)  # kept on either side, for soft consonants
LONGEST = frames_in(6.5)  # anything longer is talk
MEMORY = frames_in(3)  # of the noise floor
LULL = frames_in(0.19)
BEAT, FEWEST_BEATS, BEATS = frames_in(0.7), 4, 6  # Music's peaks are no further apart than that.
ECHO = frames_in(0.26)  # how long a sound from before the question may go on into it

SILENCE_DB = -75.0
GATE_DB = 6.0  # above the floor: sound
PEAK_DB = 9.5  # above the floor: more than a swell of the murmur
LULL_DB = 8.0  # how far the median of a murmur may lie above its lulls
BEAT_DB = 4.0  # how far above the floor a beat is kept, which is within the gate
RANGE_DB = 17.0  # below an utterance's peak: only its reverberation, or the room
DECAY_DB = 12.0  # below an echo's peak: it has died away

_WINDOW = np.hanning(FRAME)
_SPEECH_BAND = slice(200 * FRAME // HEARING_RATE, 5000 * FRAME // HEARING_RATE)


def level_db(frame: Sound) -> float:
    """Relative to full scale, without the rumble and hiss on either side of speech."""
    spectrum = np.abs(np.fft.rfft(frame * _WINDOW)[_SPEECH_BAND]) ** 2
    power = 2 * spectrum.sum() / (FRAME * np.square(_WINDOW).sum())
    return max(SILENCE_DB, 10 * float(np.log10(power + 1e-12)))


def contrast_db(samples: Sound) -> float:
    """How far an utterance stands out from the noise around it."""
    frames = np.pad(samples, (0, -len(samples) % FRAME)).reshape(-1, FRAME)
    noise, speech = np.percentile([level_db(frame) for frame in frames], [10, 95])
    return float(speech - noise)


class NoiseFloor:
    def __init__(self) -> None:
        self._levels: deque[float] = deque(maxlen=BEATS * BEAT)

    def add(self, level: float) -> None:
        self._levels.append(level)

    @property
    def db(self) -> float:
        """The recent median, or more under music, unless a lull shows that a voice has raised it."""
        levels = np.array(self._levels)
        if len(levels) < LULL:
            return min(self._levels, default=SILENCE_DB)
        recent = levels[-MEMORY:]
        usual, lull = np.median(recent), np.convolve(recent, np.full(LULL, 1 / LULL), "valid").min()
        if usual > lull + LULL_DB:
            return float(lull + LULL_DB)
        if len(levels) < FEWEST_BEATS * BEAT:
            return float(usual)
        # A peak that comes again in every beat belongs to the room.
        peak = sliding_window_view(levels, BEAT).max(axis=1).min()
        return float(max(usual, peak - BEAT_DB))


class Utterance:
    """A sound, from a little before it rose through the gate until now."""

    def __init__(self, lead: list[Sound], *, at_opening: bool) -> None:
        self.too_long = False
        self._lead = len(lead)
        self._frames = lead
        self._at_opening = at_opening
        self._levels: list[float] = []
        self._floors: list[float] = []
        self._first = self._last = 0

    def add(self, frame: Sound, level: float, floor: float) -> None:
        if self._last - self._first > LONGEST and self.pause == 0:
            # All that matters now is where it ends.
            self.too_long, self._at_opening, self._lead = True, False, 0
            del self._frames[:-1], self._levels[:-1], self._floors[:-1]
        self._frames.append(frame)
        self._levels.append(level)
        self._floors.append(floor)
        gated = np.where(self._above_floor(GATE_DB), self._levels, -np.inf)
        # The narrator's echo may be far louder than the player who follows it.
        peak = gated[ECHO:].max(initial=-np.inf) if self._at_opening else gated.max()
        loud = np.flatnonzero(gated > peak - RANGE_DB)
        self._first, self._last = int(loud[0]), int(loud[-1])

    @property
    def pause(self) -> int:
        """Frames since its last loud one."""
        return len(self._levels) - 1 - self._last

    @property
    def slight(self) -> bool:
        """A click, a swell of the murmur, or the last of a sound that came before the question."""
        return not self.too_long and (self._above_floor(PEAK_DB).sum() < 3 or self._is_echo())

    def _is_echo(self) -> bool:
        """It was there when the question opened, soon died away, and never rose again."""
        if not self._at_opening:
            return False
        later = np.array(self._levels[ECHO:])
        rises = (later > np.minimum.accumulate(later) + GATE_DB) & self._above_floor(PEAK_DB)[ECHO:]
        return bool((later < max(self._levels) - DECAY_DB).all() and not rises.any())

    def _above_floor(self, db: float) -> NDArray[np.bool]:
        return np.asarray(np.subtract(self._levels, self._floors) > db)

    @property
    def samples(self) -> Sound:
        start = max(0, self._lead + self._first - LEAD)
        return np.concatenate(self._frames[start : self._lead + self._last + 1 + TAIL])


class Endpointer:
    """Begins utterances. Whoever decides them says when they are over, by `finish`."""

    def __init__(self) -> None:
        self.utterance: Utterance | None = None
        self.level = SILENCE_DB
        self._floor = NoiseFloor()
        self._lead: deque[Sound] = deque(maxlen=LEAD)
        self._before_opening = SILENCE_DB

    def overhear(self, frame: Sound) -> None:
        """Learn the room from a frame that can be no part of an answer."""
        self.level = level_db(frame)
        self._floor.add(self.level)

    def open(self) -> None:
        """Let nothing so far be part of an utterance."""
        self.utterance = None
        self._lead.clear()
        self._before_opening = self.level

    def add(self, frame: Sound) -> None:
        floor = self._floor.db
        self.overhear(frame)
        if self.utterance is None and self.level > floor + GATE_DB:
            at_opening = len(self._lead) < 2 and self._before_opening > floor + GATE_DB
            self.utterance = Utterance(list(self._lead), at_opening=at_opening)
        if self.utterance is not None:
            self.utterance.add(frame, self.level, floor)
        self._lead.append(frame)

    def finish(self) -> None:
        self.utterance = None
