"""What passes, pickled, between narrator and a worker process that holds a device for it."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Literal

from narrator.audio.samples import Samples
from narrator.hearing.sound import Sound

BLOCK = 512  # samples in which the microphone hands its sound on

Kind = Literal["speakers", "microphone"]
Spans = tuple[tuple[float, float], ...]  # the seconds at which each starts and ends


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
    voiced: Spans = ()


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
    sound: Sound  # the block itself, in the form that the microphone's blocks have
    voiced: bool  # it holds more than ambience
    when: float  # when its end will be heard, on the monotonic clock, which all processes share


@dataclass(frozen=True)
class Recorded:
    block: Sound
    when: float  # when its end was recorded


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
