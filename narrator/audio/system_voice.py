"""The operating system's voice, through pyttsx3.

pyttsx3 is dependable only on a main thread, for one utterance, and to a file. So each line gets a
process of its own.
"""

import sys
import tempfile
import threading
from pathlib import Path

from narrator.audio.samples import RATE, Signal
from narrator.errors import NarratorError
from narrator.isolation import Isolated, IsolatedError
from narrator.language import text

TIMEOUT = 20
WORDS_A_MINUTE = 165


def speak(words: str) -> Signal:
    try:
        signal = Isolated(text("laptop.subject.system_voice"), TIMEOUT).call(_render, words)
    except IsolatedError as error:
        message = "no_espeak" if sys.platform == "linux" else "no_system_voice"
        raise NarratorError(text(f"laptop.voice.{message}")) from error
    if not signal.any():
        raise NarratorError(text("laptop.voice.silent"))
    return signal


def decode(path: Path) -> Signal:
    """Whatever the file's name, macOS writes AIFF-C, in a form that only libsndfile reads."""
    import soundfile
    import soxr

    channels, rate = soundfile.read(path, dtype="float32", always_2d=True)
    signal: Signal = soxr.resample(channels.mean(axis=1), rate, RATE)
    return signal


def _render(words: str) -> Signal:
    import pyttsx3

    finished = threading.Event()
    engine = pyttsx3.init()
    engine.connect("finished-utterance", lambda **_: finished.set())
    engine.setProperty("rate", WORDS_A_MINUTE)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "line.wav")
        engine.save_to_file(words, str(path))
        engine.runAndWait()
        if sys.platform == "linux":  # espeak's runAndWait returns before the file is written
            finished.wait()
        return decode(path)
