"""Measures how long after the speakers have played a sound the microphone still hands it on."""

import numpy as np
import soxr
from numpy.typing import NDArray

from narrator.audio.samples import RATE, Samples, Signal, silence, to_samples, to_signal
from narrator.devices.messages import BLOCK
from narrator.devices.microphone import Microphone
from narrator.devices.speakers import Speakers
from narrator.hearing.sound import HEARING_RATE

LEAD_IN = 0.3
LONGEST_DELAY = 1.0
CLEAR_MATCH = 14  # times the level around it


def probe() -> Samples:
    """A sweep up and a sweep down, which neither talk nor music resembles."""
    time = np.arange(round(0.4 * RATE)) / RATE
    up = to_samples(0.3 * np.hanning(len(time)) ** 0.25 * np.sin(2 * np.pi * (400 + 4500 * time) * time))
    return np.concatenate([up, silence(0.05), up[::-1]])


def find_probe(heard: Signal) -> float | None:
    """Seconds into a recording at which the probe starts, if it is there."""
    wanted = soxr.resample(to_signal(probe()), RATE, HEARING_RATE)
    size = len(heard) + len(wanted)
    spectrum = np.fft.rfft(heard, size)
    first_half = np.arange(len(wanted)) < len(wanted) / 2
    up, down = (
        np.abs(np.fft.irfft(spectrum * np.fft.rfft(wanted * half, size).conj(), size)[: len(heard)])
        for half in (first_half, ~first_half)
    )
    match = np.minimum(up, down)  # a voice may glide like one sweep, but not like both
    if not match.any():
        return None
    peak = int(match.argmax())
    # Compared with its surroundings, as a cough in a silent room also stands out from the whole.
    around = match[max(peak - HEARING_RATE // 5, 0) : peak + HEARING_RATE // 20]
    return peak / HEARING_RATE if match[peak] > CLEAR_MATCH * around.mean() else None


def measure_delay(speakers: Speakers, microphone: Microphone) -> float | None:
    """In seconds, or None if the probe was not heard."""
    clip = np.concatenate([silence(LEAD_IN), probe(), silence(LONGEST_DELAY)])
    positions: list[float] = []
    blocks: list[NDArray[np.float32]] = []

    def note(block: NDArray[np.float32]) -> None:
        positions.append(speakers.position())
        blocks.append(block)

    speakers.stop()
    with microphone.overheard(note):
        if not speakers.play_through(clip):
            return None
    # Where the clip stood as each block came in ties the recording's clock to the speakers'.
    offsets = [
        position - index * BLOCK / HEARING_RATE
        for index, position in enumerate(positions)
        if 0 < position < len(clip) / RATE
    ]
    if not offsets or (start := find_probe(np.concatenate(blocks))) is None:
        return None
    return round(min(max(start + float(np.median(offsets)) - LEAD_IN, 0), LONGEST_DELAY), 3)
