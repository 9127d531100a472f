"""Takes the narrator's own sound out of the microphone's, and says how that is going. It has no clock."""

import math
from collections import deque
from statistics import median

import numpy as np

from narrator.devices.echo_filter import Echo
from narrator.devices.echo_gate import MOST_LEAK, EchoGate
from narrator.devices.echo_tracker import JITTER, LATEST, EchoTracker
from narrator.devices.messages import BLOCK
from narrator.devices.played import PlayedSound
from narrator.hearing.sound import HEARING_RATE, Sound

# These are in seconds.
REVERBERATION = 0.2
BREAK = 0.5  # between two blocks, which shows that the microphone has missed some sound

# These are in blocks.
PATIENCE = 40  # of the voice with no sign of its echo, after which the filter is not trusted
# The echo is gone once it was due and absent in so many, and nothing as loud has come for longer still.
MISSED, QUIET = 12, 32
SETTLED = 100  # of echo, before its loss means anything: a microphone that cancels echo needs a moment
MEMORY = 125


class EchoRemover:
    """Every line is kept from the recogniser, unless its echo is being subtracted or there is none."""

    def __init__(self, played: PlayedSound, delay: float) -> None:
        # The microphone picked up the last line.
        self.hears_itself = False
        # There was an echo, and now there is none: nobody can hear the narrator.
        self.gone = False
        # When the microphone was last shut though guests had been invited to speak over the narrator.
        self.cut_at = -math.inf
        self._played = played
        self._tracker, self._gate = EchoTracker(played, delay), EchoGate()
        # The time of the last block, and the sample that was then being played.
        self._last_block = self._last_played = 0.0
        self._power_of_echo = deque([0.0], MEMORY)
        self._power_in_lines, self._power_between = deque([0.0], MEMORY), deque([0.0], MEMORY)
        # For each of the latest blocks of the voice, whether its echo was subtracted well enough.
        self._cleaned: deque[bool] = deque(maxlen=2 * PATIENCE)
        self._cleans = False
        # Blocks of the voice: those that plainly held its echo, those since the last that did, and those of
        # them that were too quiet to hold it.
        self._seen = self._unseen = self._missed = 0
        self._quiet_for = 0

    @property
    def delay(self) -> float:
        return self._tracker.delay

    @property
    def leak(self) -> float:
        return self._gate.leak

    @property
    def hears_over_speech(self) -> bool:
        """A short loss of the echo does not count, as the gate is shut for that long."""
        return self._no_echo or (self._cleans and not self.gone)

    def hear(self, heard: Sound, when: float) -> list[Sound]:
        """Takes a block that ended at `when`, and gives the blocks that are ready for the recogniser."""
        if when - self._last_block > BREAK:
            self._tracker.lose_step()
            self._unseen = 0
        self._last_block = when
        if when > self._played.until + LATEST + REVERBERATION:  # The speakers have stopped.
            return self._gate.between_lines(heard)
        if when > self._played.until + self.delay + JITTER:  # What they played is not known yet.
            self._tracker.lose_step()
            return self._gate.shut(heard)

        now = self._played.number_at(when)
        echo = self._echo_in(heard, now)
        self._watch_for_muting(heard, now)
        if not self._voiced(now, soonest=0):
            self._power_between.append(_power(heard))
            return self._gate.between_lines(heard - echo.sound if echo else heard)
        if self._voiced(now, soonest=self.delay):
            self._judge(heard, echo)
        if self._cleans and not (echo and echo.fits and self.leak <= MOST_LEAK):
            self.cut_at = when
        if echo:
            if not echo.fits:  # A changed room fits now and then by chance, long before it is learnt.
                self._gate.restart()
            return self._gate.subtracted(heard, echo)
        return self._gate.without_echo(heard) if self._no_echo else self._gate.shut(heard)

    def excuse_silence(self) -> None:
        """The microphone is muted, so a missing echo says nothing of the speakers."""
        self._missed, self.gone = 0, False

    @property
    def _no_echo(self) -> bool:
        """None has been found, and the microphone is no louder during lines than between them."""
        if self._seen >= SETTLED or self._unseen <= PATIENCE:
            return False
        return median(tuple(self._power_in_lines)) <= 3 * median(tuple(self._power_between)) + 1e-9

    def _voiced(self, now: float, soonest: float) -> bool:
        """Whether the latest block may hold a line's echo, which takes at least `soonest` seconds."""
        start = now - BLOCK - (self.delay + REVERBERATION) * HEARING_RATE
        return self._played.voiced(start, now - (soonest - JITTER) * HEARING_RATE)

    def _echo_in(self, heard: Sound, now: float) -> Echo | None:
        echo = self._tracker.follow(heard, now)
        # An echo that has slipped by a few samples passes for a guest, so it is looked for then too.
        if echo and echo.fits and not self._gate.is_open:
            self._tracker.end_search()
        elif (unexplained := self._tracker.search(heard, now)) is not None:
            if unexplained > MOST_LEAK:
                self._gate.restart()
            self._unseen = min(self._unseen, PATIENCE // 2)
            return None
        return echo

    def _judge(self, heard: Sound, echo: Echo | None) -> None:
        """Only the voice is judged, as many microphones suppress a steady sound such as the ambience."""
        power = _power(heard)
        self._power_in_lines.append(power)
        self._cleaned.append(echo is not None and self.leak <= MOST_LEAK)
        self._cleans = sum(self._cleaned) > (PATIENCE / 4 if self._cleans else PATIENCE)
        if echo and echo.present:
            if self.leak > MOST_LEAK or not echo.fits:
                self._tracker.filter.loosen()
            self._power_of_echo.append(power)
            self._seen += 1
            self._unseen = self._missed = 0
            self.hears_itself, self.gone = True, False
            return

        self._unseen += 1
        if self._unseen > PATIENCE:
            self.hears_itself = False
            self._tracker.lose_step()
        if not echo and self._seen >= SETTLED and _power(self._tracker.due()) > 4 * power + 1e-8:
            self._missed += 1

    def _watch_for_muting(self, heard: Sound, now: float) -> None:
        """After a dropout the echo comes at another time than it was due, so only a lasting quiet counts."""
        dropout = abs(now - self._last_played - BLOCK) > JITTER * HEARING_RATE
        self._last_played = now
        if dropout or _power(heard) > median(self._power_of_echo) / 2:
            self._missed = 0
        self._quiet_for = self._quiet_for + 1 if self._missed else 0
        if self._missed >= MISSED and self._quiet_for >= QUIET:
            self.hears_itself, self.gone = False, True


def _power(block: Sound) -> float:
    """Without the bass, which rumbles in a room and which small speakers do not play."""
    return float(np.diff(block).var())
