"""Predicts the echo of what was played, and learns from each block what it got wrong.

The room is a linear filter, cut into parts of one block each and learnt by a Kalman filter in every
frequency bin (the partitioned-block method of Kuech, Mabande and Enzner, 2014). A guest's voice only slows
that learning. What changes too fast for it, or is not linear, has a second, small Kalman filter: the
slip between the two devices' clocks, the volume, and the way in which the speakers flatten loud peaks.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.fft import irfft, rfft
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from narrator.devices.messages import BLOCK
from narrator.hearing.sound import Sound

Spectrum = NDArray[Any]

PARTS = 12  # 384 ms of reverberation
SPAN = (PARTS + 1) * BLOCK  # played samples that bear on one block
LEAD = 96  # samples of the filter that come before the loudest path
BINS = BLOCK + 1
# How a room's echo is expected to fade from one part to the next, before anything is known of it.
FADING = 0.5 ** np.arange(PARTS)[:, None]
# The share of the room's response that may change in a block: as a rule, and while the fit is poor.
RESTLESS, LOOSENED = 2e-5, 2e-3
# Levels at which the speakers' response may bend. The bend at 0 is the volume.
KNEES = np.array([0, 0.08, 0.16, 0.26, 0.38, 0.55], np.float32)

# The small filter's unknowns are the drift (samples a block), the slip (samples) and a slope for each knee.
DRIFT, SLIP, VOLUME = 0, 1, 2
FIRST_DOUBT = np.array([0.1, 0.3, 0.01, *[0.1] * (len(KNEES) - 1)]) ** 2
DOUBT_WHILE_UNSURE = np.array([0.004, 0.1, *[0] * len(KNEES)]) ** 2
DOUBT_A_BLOCK = np.array([2e-5, 3e-3, 2e-3, *[1e-3] * (len(KNEES) - 1)]) ** 2

RECENT = 0.8  # the weight that a block keeps, from one block to the next, in checking the filter
MOST_INFORMATION = 200  # so that clean blocks do not outweigh the first that goes wrong
STRIKES = 3  # blocks that make a fault, as a guest's voice matches the echo in one or two by chance
LEAST_SCALED, SCALING_MEMORY = 0.8, 0.995
SILENCE = 1e-7  # the power in a bin of a microphone's last bit
_TURN = 1j * np.pi * np.arange(BINS) / BLOCK  # multiplies a spectrum to give that of its slope


@dataclass(frozen=True)
class Echo:
    """The filter's view of one block."""

    sound: Sound
    # The power in each bin by which the filter reckons that it may be wrong.
    doubt: Spectrum
    # The microphone plainly holds this echo. It may be too faint to tell.
    present: bool = False
    # Nothing speaks against the prediction.
    fits: bool = True


NO_ECHO = Echo(np.zeros(BLOCK, np.float32), np.zeros(BINS))


def smoothed(power: Spectrum, bins: int) -> Spectrum:
    return np.convolve(power, np.full(bins, 1 / bins), "same")


class EchoFilter:
    def __init__(self) -> None:
        impulse = np.zeros((PARTS, 2 * BLOCK), np.float32)
        impulse[0, LEAD] = 1
        self._room = rfft(impulse)
        self._room_doubt = np.zeros((PARTS, BINS), np.float32)
        self._unexplained = np.zeros(BINS)
        self._unknowns = np.zeros(len(FIRST_DOUBT))
        self._doubt = np.diag(FIRST_DOUBT)
        self._loudest = self._gross_faults = 0.0
        self._slight_faults = 0
        self._lately_scaled = 1.0
        self._excess = np.zeros(2)

    def advance(self) -> float:
        """Moves on by a block, and gives the samples by which the played sound has slipped since the last."""
        slip = self._unknowns[SLIP] + self._unknowns[DRIFT]
        self._unknowns[SLIP] = 0
        self._doubt[SLIP] += self._doubt[DRIFT]
        self._doubt[:, SLIP] += self._doubt[:, DRIFT]
        self._doubt += np.diag(DOUBT_A_BLOCK)
        # A change of volume becomes part of the room, or else the two could run away from each other.
        volume = float(np.clip(self._slopes[0], 0.5, 2))
        self._room *= volume
        self._lately_scaled = self._lately_scaled**SCALING_MEMORY * volume
        self._unknowns[VOLUME:] /= volume
        self._unknowns[VOLUME] = 0
        return float(slip)

    def echo_of(self, played: Sound) -> Sound:
        """The echo of all but the first `SPAN - BLOCK` samples, which only reverberate into it."""
        response = irfft(self._room)[:, :BLOCK].ravel()
        size = 1 << (len(played) - 1).bit_length()
        echo = irfft(rfft(_mix(self._slopes, _bent(played)), size) * rfft(response, size), size)
        return np.asarray(echo[SPAN - BLOCK : len(played)], np.float32)

    def fit(self, played: Sound, heard: Sound) -> tuple[float, float]:
        """The gain at which the echo best explains `heard`, and the power that is then left."""
        echo = self.echo_of(played)
        gain = float(_mix(heard, echo) / (_mix(echo, echo) + 1e-12))
        return gain, float((heard - gain * echo).var())

    def restart(self, played: Sound, heard: Sound) -> float:
        """The echo was found anew in `heard`. Gives the share of that which the filter can't explain."""
        gain, unexplained = self.fit(played, heard)
        self._room *= gain
        self._lately_scaled = 1.0
        self._gross_faults = self._slight_faults = 0
        self._room_doubt += unexplained / (played.var() + 1e-12) * FADING
        self._excess = np.zeros(2)
        self._doubt[SLIP] = self._doubt[:, SLIP] = 0
        self._doubt[SLIP, SLIP] = FIRST_DOUBT[SLIP]
        return unexplained / float(heard.var() + 1e-12)

    def loosen(self) -> None:
        """Learns faster, as the room is not what it was taken to be."""
        self._room_doubt += LOOSENED * FADING * np.mean(np.abs(self._room[0]) ** 2)

    def learn(self, played: Sound, heard: Sound) -> Echo | None:
        """The echo in the block `heard`, given the `SPAN` samples that led up to it. None if it is not."""
        # A filter that is a few samples out of step fits best when turned down, and then misses the echo.
        if self._lately_scaled < LEAST_SCALED:
            return None
        parts = rfft(sliding_window_view(_bent(played), 2 * BLOCK, axis=1)[:, ::-BLOCK])
        through = (parts * self._room).sum(axis=1)
        # What a little more of each unknown, from the slip on, would add to the echo.
        effects = irfft(np.vstack([_mix(self._slopes, through) * _TURN, through]))[:, BLOCK:]
        echo = _mix(self._slopes, effects[1:])
        # Where the microphone may have clipped, it says nothing of the echo or of anybody else.
        self._loudest = max(self._loudest * 0.9999, float(np.abs(heard).max()))
        clipped = (np.abs(heard) > 0.8 * self._loudest) & (np.abs(echo) > 0.8 * self._loudest)
        signals = np.where(clipped, 0, np.vstack([heard - echo, echo, effects]))
        spectra = _spectra(signals)

        weights = 1 / (smoothed(np.abs(spectra[0]) ** 2, 9) + self._unexplained + SILENCE)
        products = np.einsum("ik,jk", spectra * weights, spectra.conj()).real
        doubt, change = self._fit_unknowns(products[2:, 2:], products[2:, 0])
        left = spectra[0] - _mix(change[SLIP:], spectra[2:])
        parts = _mix(self._slopes, parts)
        room_doubt = (self._room_doubt * np.abs(parts) ** 2).sum(axis=0) / 2

        # Whoever else is speaking, the block should hold the predicted echo once: no more and no less.
        information = max(products[1, 1], 1e-9)
        excess = products[1, 0] / information
        unsure = _mix(weights, room_doubt) / information
        if abs(excess) > 0.3 + 4 * information**-0.5 + unsure:
            self._gross_faults += 1
            return Echo(echo.astype(np.float32), room_doubt) if self._gross_faults < STRIKES else None
        self._gross_faults = max(self._gross_faults - 0.5, 0)
        # A slight fault shows only over several blocks, in what the unknowns fail to explain.
        slight = excess - products[1, 2:] @ change[SLIP:] / information
        self._excess = RECENT * self._excess + min(information, MOST_INFORMATION) * np.array([slight, 1])
        slight, error = abs(self._excess[0] / self._excess[1]), self._excess[1] ** -0.5
        self._slight_faults = self._slight_faults + 1 if slight > 0.08 + 3 * error else 0

        # While the room is in doubt it soaks up some of the slip, so the drift must not seem settled.
        self._doubt = doubt + np.diag(DOUBT_WHILE_UNSURE) * min(unsure, 1) * (information > 6)
        self._unknowns += change
        self._learn_room(parts, left, room_doubt)
        return Echo(
            np.where(clipped, heard, echo + _mix(change[SLIP:], effects)).astype(np.float32),
            room_doubt,
            present=bool(information > 6 and error < 0.2 and abs(excess) < 0.4),
            fits=self._slight_faults < STRIKES,
        )

    @property
    def _slopes(self) -> NDArray[np.float32]:
        slopes = self._unknowns[VOLUME:].astype(np.float32)
        slopes[0] += 1
        return slopes

    def _fit_unknowns(self, information: Spectrum, pull: Spectrum) -> tuple[Spectrum, Spectrum]:
        """Their new doubt, and the change in each. The drift is learnt only from the slips."""
        doubt = np.linalg.inv(np.linalg.inv(self._doubt) + np.pad(information, (1, 0)))
        return doubt, doubt @ np.pad(pull, (1, 0))

    def _learn_room(self, parts: Spectrum, left: Spectrum, doubt: Spectrum) -> None:
        self._unexplained += 0.5 * (np.abs(left) ** 2 - self._unexplained)
        step = self._room_doubt / (2 * (doubt + self._unexplained) + SILENCE)
        change = irfft((step * parts.conj() * left).astype(np.complex64))
        self._room += rfft(change[:, :BLOCK], 2 * BLOCK)
        self._room_doubt *= 1 - step * np.abs(parts) ** 2 / 2
        self._room_doubt += RESTLESS * np.abs(self._room) ** 2


def _mix(amounts: Spectrum, rows: Spectrum) -> Spectrum:
    """The weighted sum of the rows. `@` would start BLAS's threads, which spin on a busy laptop."""
    return np.asarray(np.einsum("i,i...", amounts, rows))


def _bent(played: Sound) -> Sound:
    """A row for each knee, holding what of each sample lies beyond it."""
    return np.asarray(played - np.clip(played, -KNEES[:, None], KNEES[:, None]))


def _spectra(blocks: Spectrum) -> Spectrum:
    """Of blocks that each fill the second half of a frame."""
    return rfft(np.pad(blocks, ((0, 0), (BLOCK, 0))))
