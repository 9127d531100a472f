"""What simulated guests sound like at the microphone."""

import io
import shutil
import subprocess
from functools import cache, partial
from random import Random

import numpy as np
import soundfile
import soxr

from narrator.audio import piper_voice
from narrator.audio.samples import RATE, to_signal
from narrator.audio.voice import Voice
from narrator.hearing.sound import HEARING_RATE
from tests.support.echo import Acoustics

AVAILABLE = bool(shutil.which("flite"))
# None is the narrator's own, and each renders a phrase in less time than a person takes to react.
VOICES = ("slt", "rms", "ljspeech", "awb")
PAUSE, LAUGH = "...", "(laughs)"


@cache
def voice(name):
    if name in piper_voice.MODELS:
        return Voice(name, piper_voice.Piper(name))
    return Voice(f"flite-{name}", partial(_flite, name))


def _flite(name, words):
    wav = subprocess.check_output(["flite", "-voice", name, "-t", words, "-o", "/dev/stdout"])
    samples, rate = soundfile.read(io.BytesIO(wav), dtype="float32")
    return soxr.resample(samples, rate, RATE)


class Speaker:
    """One seat's voice. It is 3 to 9 dB quieter than the narrator's echo, and the room reverberates."""

    def __init__(self, seat, seed):
        self._chance = Random(f"{seed} {seat}")
        self._voice = voice(VOICES[seat % len(VOICES)])
        self._pitch = self._chance.uniform(0.94, 1.06)
        gain = 10 ** (self._chance.uniform(-9, -3) / 20)
        self._room = Acoustics(gain=gain, reverberation_db=-6, seed=seat + 1).response()

    def sound(self, words):
        """Samples at 16 kHz, and the seconds until the last word ends. `words` may hold a PAUSE or LAUGH."""
        parts = []
        for phrase in map(str.strip, words.split(PAUSE)):
            parts.append(np.zeros(round(self._chance.uniform(0.25, 0.8) * HEARING_RATE)))
            parts.append(self._laugh() if phrase == LAUGH else self._phrase(phrase))
        dry = np.concatenate(parts[1:])
        size = len(dry) + len(self._room)
        wet = np.fft.irfft(np.fft.rfft(dry, size) * np.fft.rfft(self._room, size), size)
        return wet, len(dry) / HEARING_RATE

    def _phrase(self, words, pitch=1.0):
        # Nobody says a thing twice in quite the same way.
        pitch *= self._pitch * self._chance.uniform(0.97, 1.03)
        return soxr.resample(to_signal(self._voice.render(words)), RATE * pitch, HEARING_RATE)

    def _laugh(self):
        """Five bursts a second, each lower and softer than the last."""
        bursts = []
        for number in range(self._chance.randint(3, 6)):
            burst = self._phrase("ha", pitch=1.45 - 0.06 * number)[: HEARING_RATE // 7]
            bursts += [burst * np.hanning(len(burst)) * 1.5 * 0.85**number, np.zeros(HEARING_RATE // 16)]
        return np.concatenate(bursts)
