"""The one form that sound takes on its way to the speakers: mono, 16 bits, 22,050 samples a second."""

import wave
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

RATE = 22050
FULL_SCALE = 32768

Samples = NDArray[np.int16]
Signal = NDArray[np.floating[Any]]  # from -1 to 1


def to_signal(samples: Samples) -> NDArray[np.float32]:
    return np.divide(samples, FULL_SCALE, dtype=np.float32)


def to_samples(signal: Signal) -> Samples:
    samples: Samples = np.clip(np.rint(signal * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype(np.int16)
    return samples


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), np.int16)


def envelope(signal: Signal, frame: int) -> Signal:
    """The RMS level of each whole run of `frame` samples."""
    frames = signal[: len(signal) // frame * frame].reshape(-1, frame)
    levels: Signal = np.sqrt(np.mean(frames**2, axis=1))
    return levels


@cache
def effect(name: str) -> Samples:
    """One of "night" (a seamless loop), "tone", "dawn", "death" and "gavel". Shared, so read-only."""
    with as_file(files("narrator.sounds") / f"{name}.wav") as path:
        return read_wav(path)


def read_wav(path: Path | str) -> Samples:
    """The samples, read-only, of a file that `write_wav` wrote."""
    with wave.open(str(path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
        if len(samples) != file.getnframes():
            raise EOFError(f"{path} is cut short")
    return samples


def write_wav(path: Path | str, samples: Samples) -> None:
    with Path(path).open("wb") as stream, wave.open(stream, "wb") as file:
        file.setparams((1, 2, RATE, len(samples), "NONE", ""))
        file.writeframes(samples.tobytes())
