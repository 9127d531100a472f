"""While the narrator speaks, lets through only what is plainly somebody else."""

from collections import deque
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from numpy.fft import irfft, rfft

from narrator.devices.echo_filter import BINS, SILENCE, Echo, Spectrum, smoothed
from narrator.devices.messages import BLOCK
from narrator.hearing.sound import Sound

HOLD = 9  # blocks that are held back, so that they can still be withdrawn
AFTER = 8  # blocks that pass after the last sign of a guest
NOISE_MEMORY, LEAK_MEMORY = 94, 125  # 3 s and 4 s
LEAST_MEASURED = 10  # blocks of echo, before the leak counts as known
# Bins at which the bands begin. The first lies below any voice.
BANDS = np.array([0, 8, 20, 32, 48, 68, 96, 136, 192, 272, 384])
WIDTHS = np.diff(BANDS, append=BINS)
UNMEASURED: Spectrum = np.ones(len(BANDS) + 1)
MOST_LEAK = 0.05  # of the echo's power: with more left than this, nothing is let through
# How many times the whole echo a guest must reach at some pitches, by the leak: a poor filter needs more.
LEAKS, HEADROOMS = (0.001, 0.01, MOST_LEAK), (2, 5, 20)
FAINTEST_GUEST = 0.005  # of the echo's power
MARGIN = 4  # times the usual leak, up to which sound is taken for the narrator's own

_WINDOW = np.sin(np.pi * np.arange(2 * BLOCK) / (2 * BLOCK))
_SPEECH = slice(BANDS[1], BANDS[-1])


@dataclass
class Held:
    sound: Sound
    passes: bool


class EchoGate:
    """Each method takes one block, and gives those that are now ready for the recogniser."""

    def __init__(self) -> None:
        self._held: deque[Held] = deque()
        self._left = self._echo = np.zeros(2 * BLOCK, np.float32)
        self._fading_echo = np.zeros(BINS)
        self._quiet: deque[tuple[float, Spectrum]] = deque(maxlen=NOISE_MEMORY)
        self._noise = np.zeros(BINS)
        self._leaks: deque[tuple[Spectrum, float]] = deque(maxlen=LEAK_MEMORY)
        self._leak = UNMEASURED
        self._signs: deque[bool] = deque(maxlen=4)
        self._open_for = 0
        self._chance = np.random.default_rng(0)

    @property
    def leak(self) -> float:
        """The share of the echo's power that subtraction has lately left, above the room's own noise."""
        return float(self._leak[-1])

    @property
    def is_open(self) -> bool:
        return self._open_for > 0

    def restart(self) -> None:
        """What was measured of the leak no longer holds."""
        self._leaks.clear()
        self._leak = UNMEASURED

    def between_lines(self, sound: Sound) -> list[Sound]:
        self._take(sound, in_line=False)
        self._open_for, self._echo = 0, np.zeros_like(self._echo)
        return [*self._release(keep=0), sound]

    def without_echo(self, sound: Sound) -> list[Sound]:
        self._take(sound, in_line=False)
        self._held.append(Held(sound, passes=True))
        return self._release(keep=HOLD)

    def shut(self, sound: Sound) -> list[Sound]:
        """The narrator's voice may be in this block, and so in those just before it."""
        self._take(sound, in_line=True)
        return self._withdraw()

    def subtracted(self, heard: Sound, echo: Echo) -> list[Sound]:
        left = heard - echo.sound
        power = smoothed(self._take(left, in_line=True), 3)
        self._echo = np.append(self._echo[BLOCK:], echo.sound)
        echo_power = smoothed(np.abs(rfft(self._echo * _WINDOW)) ** 2, 5)
        self._fading_echo = np.maximum(echo_power, self._fading_echo / 2)
        noise = smoothed(self._noise, 5) + SILENCE
        if not self.is_open:
            self._measure_leak(power, noise)
        if self.leak > MOST_LEAK or not echo.fits:
            return self._withdraw()

        # A block that holds no more than the usual leak is withheld, even between a guest's words.
        leak = MARGIN * self._leak[:-1].repeat(WIDTHS) * self._fading_echo
        more = power[_SPEECH].sum() > MARGIN * self.leak * echo_power[_SPEECH].sum()
        self._held.append(Held(left if more else self._room_noise(), passes=self.is_open))
        self._open_for -= 1

        # However wrong the filter is, what it leaves is hardly louder than the echo itself.
        headroom = np.interp(self.leak, LEAKS, HEADROOMS)
        guest = (power > headroom * self._fading_echo + leak + 2 * echo.doubt + 10 * noise)[_SPEECH]
        least = np.array([0.2 * power, 2 * noise, FAINTEST_GUEST * self._fading_echo])[:, _SPEECH]
        self._signs.append(power[_SPEECH][guest].sum() > least.sum(axis=1).max())
        if sum(self._signs) >= 2:
            self._open_for = AFTER
            for held in self._held:
                held.passes = True
        return self._release(keep=HOLD)

    def _take(self, sound: Sound, *, in_line: bool) -> Spectrum:
        """Gives the power in each bin of the last two blocks, and learns the room's noise from it."""
        self._left = np.append(self._left[BLOCK:], sound)
        power = np.abs(rfft(self._left * _WINDOW)) ** 2
        level = float(power[_SPEECH].sum())
        if not in_line or level < 2 * self._noise[_SPEECH].sum():
            self._quiet.append((level, power))
            quietest = sorted(self._quiet, key=itemgetter(0))[: len(self._quiet) // 3 + 1]
            self._noise = np.mean([power for _, power in quietest], axis=0)
        return power

    def _withdraw(self) -> list[Sound]:
        """Noise in place of this block and of all that are held."""
        count = len(self._held) + 1
        self._held.clear()
        self._signs.clear()
        self._open_for = 0
        return [self._room_noise() for _ in range(count)]

    def _measure_leak(self, power: Spectrum, noise: Spectrum) -> None:
        """In each band, and last in all of speech's."""
        left, echo, room = (
            np.append(np.add.reduceat(bins, BANDS), bins[_SPEECH].sum())
            for bins in (power, self._fading_echo, noise)
        )
        if echo[-1] > room[-1]:
            self._leaks.append((np.maximum(left - 2 * room, 0) / (echo + room), echo[-1] ** 0.5))
        if len(self._leaks) >= LEAST_MEASURED:
            # The median passes over a guest's first sounds, and the weights over the faint ends of lines.
            leaks, weights = zip(*self._leaks, strict=True)
            self._leak = np.quantile(leaks, 0.5, axis=0, weights=weights, method="inverted_cdf")

    def _release(self, keep: int) -> list[Sound]:
        ready = [self._held.popleft() for _ in range(len(self._held) - keep)]
        return [held.sound if held.passes else self._room_noise() for held in ready]

    def _room_noise(self) -> Sound:
        """After silence, the recogniser would take the room's murmur for speech."""
        phases = np.exp(2j * np.pi * self._chance.random(BINS))
        return irfft(np.sqrt(2 * self._noise) * phases)[:BLOCK].astype(np.float32)
