"""What passes, pickled, between narrator and a worker process that holds a device for it."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

import numpy as np
from numpy.typing import NDArray

from narrator.audio.samples import Samples
from narrator.devices.backends import Kind

MICROPHONE_RATE = 16000
MICROPHONE_BLOCK = 512


@dataclass(frozen=True)
class Open:
    """A worker's first order, unless that is `ListDevices`."""

    kind: Kind
    device: str | None
    backend: str | None


@dataclass(frozen=True)
class ListDevices:
    backend: str | None


@dataclass(frozen=True)
class Play:
    clip: int
    samples: Samples


@dataclass(frozen=True)
class Opening:
    """Python has started, so any wait from here on is the device's."""


@dataclass(frozen=True)
class Failed:
    cause: str


@dataclass(frozen=True)
class DeviceList:
    names: dict[Kind, list[str]]


@dataclass(frozen=True)
class Played:
    """Sent for each block that the device takes, silent ones too."""

    clip: int
    seconds: float  # heard since the clip began; below 0 while its start is still queued
    block_seconds: float


@dataclass(frozen=True)
class Recorded:
    block: NDArray[np.float32]


def read(pipe: IO[bytes]) -> Iterator[object]:
    """The messages in the pipe, until its other end closes."""
    with suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
        while True:
            yield pickle.load(pipe)


def write(pipe: IO[bytes], messages: Iterable[object]) -> None:
    """Sends each as it comes, until they run out or the pipe's other end closes."""
    with suppress(OSError), pipe:
        for message in messages:
            pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
            pipe.flush()
