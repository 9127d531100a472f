"""Finds which played sample the microphone is hearing now, and keeps the echo filter in step with it."""

from collections import deque
from copy import deepcopy
from statistics import median

import numpy as np
from numpy.fft import irfft, rfft

from narrator.devices.echo_filter import LEAD, NO_ECHO, SPAN, Echo, EchoFilter
from narrator.devices.messages import BLOCK
from narrator.devices.played import PlayedSound
from narrator.hearing.sound import HEARING_RATE, Sound

# These are in seconds. A device may report its own delay too high, so an echo can seem to come early.
EARLIEST, LATEST = -0.2, 1.0
JITTER = 0.1  # of the times that the devices give

# These are in blocks.
SEARCH_EVERY, SEARCH_OVER = 3, 32
# A find is believed once the echo has been plain in so many, and its changes to the filter kept after more.
BELIEVED, KEPT = 3, 6

CLEAR_PEAK = 8  # times the level around it
CLEARLY_LESS = 0.5  # of the power left at the old place, which a new one must leave to replace it
_SEARCHED = (200, 6000)  # Hz


class EchoTracker:
    def __init__(self, played: PlayedSound, delay: float) -> None:
        # Seconds from the speakers to the microphone. It is a guess until the echo has been found.
        self.delay = delay
        self.filter = EchoFilter()
        # The filter as it was before a find that may yet prove false.
        self._fallback = self.filter
        self._played = played
        # The played sample whose echo ends the latest block.
        self._place: float | None = None
        self._in_step = False
        # The blocks that have plainly held the echo since it was found.
        self._sightings = 0
        self._unmatched: deque[Sound] = deque(maxlen=SEARCH_OVER)
        self._delays: deque[float] = deque(maxlen=15)
        self._searches = 0

    def follow(self, heard: Sound, now: float) -> Echo | None:
        """The echo in a block, if the filter is in step. `now` is the sample that was then being played."""
        self._keep_place(now)
        if not self._in_step:
            return None
        played = self._lead_up(self._place, BLOCK)
        echo = self.filter.learn(played, heard) if played.any() else NO_ECHO
        if not echo:
            self.lose_step()
            return None
        self._sightings += echo.present
        if self._sightings < BELIEVED:
            return None
        if echo.present:
            self.delay = median(self._delays)
        return echo

    def due(self) -> Sound:
        """The echo that the latest block would hold, had nothing changed since the filter was in step."""
        return self.filter.echo_of(self._lead_up(self._place, BLOCK))

    def end_search(self) -> None:
        self._unmatched.clear()

    def search(self, heard: Sound, now: float) -> float | None:
        """Takes a block that the filter may not fit. Now and then, looks for the echo at every delay.

        If that is found in a new place, gives the share of the sound there which the filter can't explain.
        """
        self._unmatched.append(heard)
        self._searches += 1
        if self._searches % SEARCH_EVERY or len(self._unmatched) < SEARCH_EVERY:
            return None
        heard = np.concatenate(self._unmatched)
        end, lags = round(now - EARLIEST * HEARING_RATE), round((LATEST - EARLIEST) * HEARING_RATE)
        played = self._played.before(end + LEAD, SPAN - BLOCK + lags + len(heard))
        if not (played.any() and heard.any()) or (lag := _lag(heard, self.filter.echo_of(played))) is None:
            return None
        place = end - lags + lag
        self.end_search()
        if self._in_step and not self._fits_better(place, heard):
            return None  # The filter is in step, and has only to learn, or to wait for a guest to finish.
        self.lose_step()
        self._place, self._in_step, self._fallback = place, True, deepcopy(self.filter)
        self._delays.clear()
        return self.filter.restart(self._lead_up(place, len(heard)), heard)

    def lose_step(self) -> None:
        if self._in_step and self._sightings < KEPT:
            self.filter = self._fallback
        self._in_step, self._sightings = False, 0

    def _keep_place(self, now: float) -> None:
        """Follows the clocks' drift, and notices when a device has dropped some sound or started again."""
        if self._place is None:
            return
        self._place += BLOCK + self.filter.advance()
        self._delays.append((now - self._place) / HEARING_RATE)
        jump = median(self._delays) - self.delay
        on_trial = self._in_step and self._sightings < BELIEVED
        if abs(jump) > JITTER and len(self._delays) == self._delays.maxlen and not on_trial:
            self._place += jump * HEARING_RATE
            self._delays.clear()
            self.lose_step()

    def _fits_better(self, place: float, heard: Sound) -> bool:
        """The filter follows a slip of less than a sample by itself."""
        assert self._place is not None
        if abs(place - self._place) < 1:
            return False
        there, here = (
            self.filter.fit(self._lead_up(at, len(heard)), heard)[1] for at in (place, self._place)
        )
        return there < CLEARLY_LESS * here

    def _lead_up(self, place: float | None, count: int) -> Sound:
        """What was played that bears on the `count` samples whose echo ends at `place`."""
        assert place is not None
        return self._played.before(place + LEAD, SPAN - BLOCK + count)


def _lag(part: Sound, whole: Sound) -> float | None:
    """Where in `whole` the `part` begins, to a fraction of a sample, if it is clearly there.

    All pitches are weighed alike, which makes the peak sharp (the phase transform).
    """
    size = 1 << (len(whole) - 1).bit_length()
    cross = rfft(whole, size) * rfft(part * np.hanning(len(part)) ** 0.25, size).conj()
    low, high = (hertz * size // HEARING_RATE for hertz in _SEARCHED)
    lags = len(whole) - len(part)
    plain = irfft(cross)[:lags]
    cross[:low] = cross[high:] = 0
    sharp = np.abs(irfft(cross / (np.abs(cross) + 1e-12))[:lags])
    peak = 4 + int(sharp[4:-4].argmax())
    around = sharp[max(peak - 2 * BLOCK, 0) : peak + 2 * BLOCK]
    if sharp[peak] <= CLEAR_PEAK * np.sqrt(np.mean(around**2)):
        return None
    # In a hiss, that peak may be half a wave away from the best fit.
    peak += int(plain[peak - 3 : peak + 4].argmax()) - 3
    before, top, after = plain[peak - 1 : peak + 2]
    return peak + float(np.clip((after - before) / (2 * abs(2 * top - before - after) + 1e-12), -0.5, 0.5))
