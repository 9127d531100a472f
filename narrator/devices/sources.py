"""SpeechRecognition's `AudioSource` is the one way in for sound, from a microphone or from a recording."""

import io
from collections.abc import Generator, Iterator
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Self

import miniaudio
import numpy as np
import soxr
from speech_recognition import AudioSource

from narrator.audio.samples import to_samples, to_signal
from narrator.errors import NarratorError
from narrator.hearing.sound import HEARING_RATE, Sound
from narrator.language import text


def sounds(source: AudioSource) -> Iterator[Sound]:
    """All that a mono, 16-bit source gives, piece by piece, in the form that hearing takes."""
    with source:
        if source.stream is None:  # SpeechRecognition's own microphone hides the error.
            raise OSError("the device would not open")
        resampler = soxr.ResampleStream(source.SAMPLE_RATE, HEARING_RATE, 1)
        while chunk := source.stream.read(source.CHUNK):
            yield resampler.resample_chunk(to_signal(np.frombuffer(chunk, np.int16)))
        yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)


def read_recording(path: Path | str) -> Sound:
    return np.concatenate(list(sounds(Recording(path))))


class Recording(AudioSource):  # type: ignore[misc]
    """A WAV, FLAC, MP3 or Ogg Vorbis file. SpeechRecognition's `AudioFile` reads neither of the last two."""

    SAMPLE_RATE, SAMPLE_WIDTH, CHUNK = HEARING_RATE, 2, 1 << 16

    def __init__(self, path: Path | str) -> None:
        self._path = path
        self.stream: Self | None = None

    def __enter__(self) -> Self:
        try:
            content = Path(self._path).read_bytes()
            decoded = miniaudio.decode(content, miniaudio.SampleFormat.FLOAT32, 1, self.SAMPLE_RATE)
        except (OSError, miniaudio.DecodeError) as error:
            raise NarratorError(text("sound.unreadable", file=repr(str(self._path)), cause=error)) from error
        signal = np.nan_to_num(np.asarray(decoded.samples, np.float32)).clip(-1, 1)
        self._unread = io.BytesIO(to_samples(signal).tobytes())
        self.stream = self
        return self

    def __exit__(self, *_: object) -> None:
        self.stream = None

    def read(self, count: int) -> bytes:
        return self._unread.read(count * self.SAMPLE_WIDTH)


class MiniaudioMicrophone(AudioSource):  # type: ignore[misc]
    """Stands in for SpeechRecognition's `Microphone`, which needs PyAudio."""

    SAMPLE_WIDTH, CHUNK = 2, 512

    def __init__(self, device: Any, rate: int) -> None:
        self.SAMPLE_RATE = rate
        self._device = device
        self._recorded: SimpleQueue[bytes] = SimpleQueue()
        self._unread = b""
        self.stream: Self | None = None

    def __enter__(self) -> Self:
        def receive() -> Generator[None, bytes, None]:
            while True:
                self._recorded.put(bytes((yield)))

        receiver = receive()
        next(receiver)
        self._device.start(receiver)
        self.stream = self
        return self

    def __exit__(self, *_: object) -> None:
        self.stream = None
        self._device.close()

    def read(self, count: int) -> bytes:
        size = count * self.SAMPLE_WIDTH
        while len(self._unread) < size:
            self._unread += self._recorded.get()
        chunk, self._unread = self._unread[:size], self._unread[size:]
        return chunk
