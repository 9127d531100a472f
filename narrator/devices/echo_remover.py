"""Takes the narrator's own sound out of the microphone's. It has no thread and no clock."""

from collections import deque
from copy import deepcopy
from statistics import median

import numpy as np
from numpy.fft import irfft, rfft

from narrator.devices.echo_filter import LEAD, NO_ECHO, SPAN, Echo, EchoFilter
from narrator.devices.echo_gate import MOST_LEAK, EchoGate
from narrator.devices.messages import BLOCK
from narrator.devices.played import PlayedSound
from narrator.hearing.sound import HEARING_RATE, Sound

# All in seconds. A device may report its own delay too high, so an echo can seem to come early.
EARLIEST, LATEST = -0.2, 1.0
JITTER = 0.1  # of the times that the devices give
REVERBERATION = 0.2
BREAK = 0.5  # between two blocks

# All in blocks.
SEARCH_EVERY, SEARCH_OVER = 3, 32
PROOF = 2  # that must confirm a find
PATIENCE = 40  # of the voice with no sign of its echo, after which the filter is not trusted
MISSED = 16  # in which the echo is due and absent, after which it is gone
SETTLED = 100  # of echo, before its loss means anything: a microphone that cancels echo needs a moment

CLEAR_PEAK = 8  # times the level around it
_SEARCHED = (200, 6000)  # Hz


class EchoRemover:
    """Until it is in step with the echo it searches for it, and keeps every line from the recogniser."""

    def __init__(self, played: PlayedSound, delay: float) -> None:
        # Seconds from the speakers to the microphone: a guess, until the echo has been found.
        self.delay = delay
        # The microphone picked up the last line.
        self.hears_itself = False
        # There was an echo, and now there is none: nobody can hear the narrator.
        self.gone = False
        self._played = played
        self._filter, self._gate = EchoFilter(), EchoGate()
        # The filter as it was before a find that may yet prove false.
        self._fallback = self._filter
        # The played sample whose echo ends the latest block, once that has been found.
        self._place: float | None = None
        self._in_step = False
        self._unmatched: deque[Sound] = deque(maxlen=SEARCH_OVER)
        self._delays: deque[float] = deque(maxlen=15)
        # Of the latest blocks, in lines and between them: their power, and whether the gate was usable.
        self._power_in_lines = deque([0.0], 125)
        self._power_between = deque([0.0], 125)
        self._cleaned: deque[bool] = deque(maxlen=2 * PATIENCE)
        self._blocks, self._last_block = 0, 0.0
        # Blocks that plainly held the echo: since it was last found, and in all.
        self._sightings = self._all_sightings = 0
        # Since the last of those: blocks of the voice, and blocks too quiet to hold the echo that was due.
        self._unseen = self._missed = 0

    @property
    def leak(self) -> float:
        return self._gate.leak

    @property
    def hears_over_speech(self) -> bool:
        """A short loss of the echo does not count, as the gate is shut for that long."""
        return self._no_echo or (sum(tuple(self._cleaned)) > PATIENCE and not self.gone)

    def hear(self, heard: Sound, when: float) -> list[Sound]:
        """Takes a block that ended at `when`, and gives the blocks that are ready for the recogniser."""
        if when - self._last_block > BREAK:  # The microphone has missed some sound.
            self._lose_step()
            self._unseen = 0
        self._last_block = when
        if when > self._played.until + LATEST + REVERBERATION:  # The speakers have stopped.
            return self._gate.between_lines(heard)
        if when > self._played.until + self.delay + JITTER:  # What they played is not known yet.
            self._lose_step()
            return self._gate.shut(heard)
        now = self._played.number_at(when)
        self._keep_place(now)
        echo = self._follow(heard)
        self._watch_for_loss(heard, echo)
        if echo and echo.fits:
            self._unmatched.clear()
        else:
            self._unmatched.append(heard)
            self._search(now)
        if self._sightings <= PROOF:
            echo = None

        if not self._voiced(now, soonest=0):
            self._power_between.append(float(heard.var()))
            return self._gate.between_lines(heard - echo.sound if echo else heard)
        if echo:
            ready = self._gate.subtracted(heard, echo)
            if echo.present and (self.leak > MOST_LEAK or not echo.fits):
                self._filter.loosen()
        else:
            ready = self._gate.without_echo(heard) if self._no_echo else self._gate.shut(heard)
        if self._voiced(now, soonest=self.delay):
            self._power_in_lines.append(float(heard.var()))
            self._cleaned.append(echo is not None and self.leak <= MOST_LEAK)
            self._unseen += 1
            if self._unseen > PATIENCE:
                self.hears_itself = False
                self._lose_step()
        return ready

    def excuse_silence(self) -> None:
        """The microphone is muted, so a missing echo says nothing of the speakers."""
        self._missed, self.gone = 0, False

    @property
    def _no_echo(self) -> bool:
        """None has been found, and the microphone is no louder during lines than between them."""
        in_lines, between = tuple(self._power_in_lines), tuple(self._power_between)
        if self._all_sightings >= SETTLED or self._unseen <= PATIENCE:
            return False
        return median(in_lines) <= 3 * median(between) + 1e-9

    def _voiced(self, now: float, soonest: float) -> bool:
        """Whether the latest block may hold a line's echo, which takes at least `soonest` seconds."""
        start = now - BLOCK - (self.delay + REVERBERATION) * HEARING_RATE
        return self._played.voiced(start, now - (soonest - JITTER) * HEARING_RATE)

    def _lose_step(self) -> None:
        if self._in_step and self._sightings < 3 * PROOF:
            self._filter = self._fallback
        self._in_step, self._sightings = False, 0

    def _keep_place(self, now: float) -> None:
        """Follows the clocks' drift, and notices when a device has dropped some sound or started again."""
        if self._place is None:
            return
        self._place += BLOCK + self._filter.advance()
        self._delays.append((now - self._place) / HEARING_RATE)
        jump = median(self._delays) - self.delay
        on_trial = self._in_step and self._sightings <= PROOF
        if abs(jump) > JITTER and len(self._delays) == self._delays.maxlen and not on_trial:
            self._place += jump * HEARING_RATE
            self._delays.clear()
            self._lose_step()

    def _lead_up(self, count: int) -> Sound:
        """What was played that bears on the latest `count` samples."""
        assert self._place is not None
        return self._played.before(self._place + LEAD, SPAN - BLOCK + count)

    def _follow(self, heard: Sound) -> Echo | None:
        """The block's echo, while the filter is in step with it."""
        if not self._in_step:
            return None
        played = self._lead_up(BLOCK)
        echo = self._filter.learn(played, heard) if played.any() else NO_ECHO
        if not echo:
            self._lose_step()
        elif echo.present:
            self._sightings += 1
            if self._sightings > PROOF:
                self._all_sightings += 1
                self._unseen = self._missed = 0
                self.hears_itself, self.gone = True, False
                self.delay = median(self._delays)
        return echo

    def _watch_for_loss(self, heard: Sound, echo: Echo | None) -> None:
        if echo or self._all_sightings < SETTLED or not (played := self._lead_up(BLOCK)).any():
            return
        power, due = float(heard.var()), float(self._filter.echo_of(played).var())
        if power > median(self._power_in_lines) / 4 and power > 4 * median(self._power_between):
            self._missed = 0  # This may be the echo, at another time than it was due.
        elif due > 4 * power + 1e-7:
            self._missed += 1
        if self._missed >= MISSED:
            self.hears_itself, self.gone = False, True

    def _search(self, now: float) -> None:
        """Now and then, looks for the filter's echo in the blocks that it did not fit, at every delay."""
        self._blocks += 1
        if self._blocks % SEARCH_EVERY or len(self._unmatched) < SEARCH_EVERY:
            return
        heard = np.concatenate(self._unmatched)
        end, lags = round(now - EARLIEST * HEARING_RATE), round((LATEST - EARLIEST) * HEARING_RATE)
        played = self._played.before(end + LEAD, SPAN - BLOCK + lags + len(heard))
        if not (played.any() and heard.any()) or (lag := _lag(heard, self._filter.echo_of(played))) is None:
            return
        place = end - lags + lag
        if self._in_step and self._place and abs(place - self._place) < 1:
            return  # The filter is in step, and has only to learn.
        self._lose_step()
        self._place, self._in_step, self._fallback = place, True, deepcopy(self._filter)
        if self._filter.restart(self._lead_up(len(heard)), heard) > MOST_LEAK:
            self._gate.restart()
        self._unseen = min(self._unseen, PATIENCE // 2)
        self._unmatched.clear()
        self._delays.clear()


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
