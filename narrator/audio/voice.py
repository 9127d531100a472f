"""Turns a line into samples, once: synthesis varies from run to run, and the night must not."""

import hashlib
import os
import tempfile
import threading
import time
import wave
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from narrator import background
from narrator.audio import piper_voice, system_voice
from narrator.audio.phonemes import speakable
from narrator.audio.samples import RATE, Samples, Signal, envelope, read_wav, silence, to_samples, write_wav
from narrator.errors import NarratorError
from narrator.language import text as wording
from narrator.storage import folders

SYSTEM = "system"
VOICES = (*piper_voice.MODELS, SYSTEM)
DEFAULT_VOICE = VOICES[0]

SPEECH_RMS = 0.125  # -18 dBFS
PEAK = 0.85  # leaves room for the ambience
UNVOICED_SECONDS = 0.25
LINES_IN_MEMORY = 128
GIVE_WAY_SECONDS = 0.05
FORMAT = 3  # Raising this sets aside every line that an earlier version stored.

Engine = Callable[[str], Signal]


def load_voice(name: str | None = None) -> "Voice":
    """The voice of that name, fetched if need be, or the system's if its model can't be had."""
    name = name or DEFAULT_VOICE
    if name not in VOICES:
        raise NarratorError(wording("laptop.voice.unknown", name=repr(name), choices=", ".join(VOICES)))
    if name == SYSTEM:
        return _system_voice()
    try:
        return Voice(name, piper_voice.Piper(name))
    except NarratorError as missing:
        try:
            return _system_voice(wording("laptop.voice.stands_in", reason=missing))
        except NarratorError as error:
            raise NarratorError(f"{missing} {error}") from error


def _system_voice(notice: str | None = None) -> "Voice":
    system_voice.speak(wording("laptop.voice.trial"))
    return Voice(SYSTEM, system_voice.speak, notice)


class Voice:
    def __init__(self, name: str, engine: Engine, notice: str | None = None) -> None:
        self.name = name
        self.notice = notice  # what the host should know about this voice
        self._engine = engine
        self._folder = folders.cache() / "lines"
        self._recall = lru_cache(LINES_IN_MEMORY)(self._line)
        self._engine_lock = threading.RLock()
        self._lock = threading.Lock()  # guards the four below
        self._ahead: deque[str] = deque()
        self._preparing = False
        self._renders = 0
        self._last_render = 0.0

    def render(self, text: str) -> Samples:
        """The line, read-only. One that can't be voiced is a short silence."""
        with self._lock:
            self._renders += 1
        try:
            return self._line_or_silence(text)
        finally:
            with self._lock:
                self._renders -= 1
                self._last_render = time.monotonic()

    def prepare(self, texts: Iterable[str]) -> None:
        """Renders these in the background, after any that were asked for earlier."""
        texts = list(texts)
        with self._lock:
            self._ahead.extend(texts)
            if not self._preparing:
                self._preparing = True
                background.start(self._prepare_next)

    def _prepare_next(self) -> None:
        """Each line is a job of its own, so that an exit waits for one line at most."""
        with self._lock:
            if not self._ahead:
                self._preparing = False
                return
            # Renders come in runs, so stay out of the gaps between them too.
            wanted = self._renders or time.monotonic() - self._last_render < GIVE_WAY_SECONDS
            text = None if wanted else self._ahead.popleft()
        if text is None:
            time.sleep(GIVE_WAY_SECONDS)
        else:
            self._line_or_silence(text)
        background.start(self._prepare_next)

    def _line_or_silence(self, text: str) -> Samples:
        if words := speakable(text):
            try:
                return self._recall(words)
            except NarratorError as error:
                self.notice = str(error)
        return silence(UNVOICED_SECONDS)

    def _line(self, words: str) -> Samples:
        if (stored := _stored(self._path(words))) is not None:
            return stored
        with self._engine_lock:
            path = self._path(words)
            if (stored := _stored(path)) is not None:  # rendered while this thread waited
                return stored
            try:
                return self._store(path, _trimmed_and_levelled(self._engine(words)))
            except NarratorError as error:
                if self.name == SYSTEM:
                    raise
                self.name, self._engine = SYSTEM, system_voice.speak
                self.notice = wording("laptop.voice.stands_in", reason=error)
                return self._line(words)

    def _path(self, words: str) -> Path:
        digest = hashlib.sha256(f"{FORMAT} {words}".encode()).hexdigest()
        return self._folder / self.name / f"{digest[:32]}.wav"

    def _store(self, path: Path, samples: Samples) -> Samples:
        """Returns the render that counts: another process's, if it stored one first."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as folder, suppress(FileExistsError):
                write_wav(draft := Path(folder, path.name), samples)
                os.link(draft, path)  # unlike a rename, this never replaces
        except OSError as error:
            trouble = wording("laptop.voice.cannot_store", folder=self._folder, reason=error.strerror)
            self.notice = self.notice or trouble
        samples.flags.writeable = False
        return samples if (stored := _stored(path)) is None else stored


def _trimmed_and_levelled(signal: Signal) -> Samples:
    frame = RATE // 100
    levels = envelope(signal, frame)
    if not levels.any():
        return silence(UNVOICED_SECONDS)
    sounding = np.flatnonzero(levels > levels.max() / 100)
    signal = signal[max(sounding[0] - 1, 0) * frame : (sounding[-1] + 2) * frame]
    speech_rms = np.sqrt(np.mean(levels[levels > levels.max() / 10] ** 2))
    gain = min(SPEECH_RMS / speech_rms, PEAK / np.abs(signal).max())
    from_edge = np.minimum(np.arange(len(signal)), np.arange(len(signal))[::-1])
    return to_samples(signal * gain * np.minimum(from_edge / (frame / 2), 1))  # faded, so no click


def _stored(path: Path) -> Samples | None:
    try:
        return read_wav(path)
    except (EOFError, ValueError, wave.Error):  # damaged: make way for a new render
        with suppress(OSError):
            path.unlink()
    except OSError:
        pass
    return None
