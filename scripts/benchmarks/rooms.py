"""Synthetic speakers, and simulated rooms to put them in. All audio is float32, mono, at 16 kHz.

    room = Room(size=(6, 4.5, 2.6), rt60=0.45, talkers=talk(VOICES))
    samples = room.record(speak("Umbrella", "flite:slt"), SNR_DB["murmur"], np.random.default_rng(0))

Needs pyroomacoustics, scipy and soundfile, and the programs flite and espeak-ng for their voices.
"""

import hashlib
import subprocess
import tempfile
import wave
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pyroomacoustics
import soundfile
import soxr
from scipy.signal import oaconvolve

from narrator.hearing.sound import HEARING_RATE, Sound
from narrator.storage import folders
from narrator.storage.models import model_file
from scripts.benchmarks import noises

VOICES = (
    "piper:en_US-john-medium",
    "piper:en_US-ljspeech-medium",
    "piper:en_GB-cori-high",
    "flite:awb",
    "flite:rms",
    "flite:slt",
    "flite:kal16",
    "espeak:en-us",
)
# How much louder the speaker is than the babble.
SNR_DB = {"quiet": 30, "murmur": 20, "party": 10}
# Size in metres, and reverberation time in seconds.
SHAPES = (((4.8, 4.4, 2.4), 0.3), ((6.0, 4.5, 2.6), 0.4), ((7.5, 5.5, 3.0), 0.5))
SPEECH_RMS = 0.05
HISS_RMS = 3e-4
SEATS = 6
BABBLE_S = 45

SMALL_TALK = (
    "We took the early train to the coast and it rained for the whole of the weekend.",
    "My sister has finally painted her kitchen, though the colour is not what she ordered.",
    "There should be more crisps in the cupboard if somebody wants to go and look.",
    "He said the meeting would take ten minutes and we were still there after lunch.",
    "I have been meaning to read that book since it came out three summers ago.",
    "They are digging up the road again, so it took us ages to find somewhere to park.",
)


def read(path: Path) -> Sound:
    samples, rate = soundfile.read(path, dtype="float32")
    return soxr.resample(samples, rate, HEARING_RATE)


def speak(text: str, voice: str, pace: float = 1.0) -> Sound:
    """`text` in one of VOICES, without the silence around it. `pace` scales speed and pitch together."""
    path = folders.cache() / "speakers" / f"{hashlib.sha256(f'{voice} {text}'.encode()).hexdigest()}.wav"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            _synthesise(text, voice, draft := Path(scratch, "speech.wav"))
            draft.replace(path)
    return trimmed(soxr.resample(read(path), HEARING_RATE * pace, HEARING_RATE))


def trimmed(samples: Sound) -> Sound:
    sounding = np.flatnonzero(np.abs(samples) > 0.02 * np.abs(samples).max())
    return at_speech_level(samples[max(0, sounding[0] - 400) : sounding[-1] + 400])


def _synthesise(text: str, voice: str, path: Path) -> None:
    engine, name = voice.split(":")
    if engine == "piper":
        with wave.open(str(path), "wb") as file:
            piper_voice(name).synthesize_wav(text, file)
    elif engine == "flite":
        subprocess.run(["flite", "-voice", name, "-t", text, "-o", path], check=True)
    else:
        subprocess.run(["espeak-ng", "-v", name, "-s", "155", "-w", path, "--", text], check=True)


@cache
def piper_voice(name: str):
    from piper import PiperVoice

    locale, speaker, quality = name.split("-")
    model = f"en/{locale}/{speaker}/{quality}/{name}.onnx"
    return PiperVoice.load(*(model_file("rhasspy/piper-voices", file) for file in (model, f"{model}.json")))


def talk(voices: Sequence[str]) -> list[Sound]:
    """Small talk to make babble from, where there are no recordings of people."""
    return [speak(line, voice) for voice in voices for line in SMALL_TALK]


def at_speech_level(samples: Sound) -> Sound:
    """Scaled so that what lies within 20 dB of the loudest moment is at SPEECH_RMS."""
    power = np.square(samples[: len(samples) // 160 * 160]).reshape(-1, 160).mean(axis=1)
    return (samples * SPEECH_RMS / np.sqrt(power[power > power.max() / 100].mean())).astype(np.float32)


def with_hiss(samples: Sound, rng: np.random.Generator) -> Sound:
    return (samples + rng.normal(0, HISS_RMS, len(samples))).clip(-1, 1).astype(np.float32)


class Room:
    """A laptop on a table, with six seats around it at `distance` metres. A talker babbles in each."""

    def __init__(
        self, size: Sequence[float], rt60: float, talkers: Sequence[Sound], distance: float = 2.0
    ) -> None:
        rng = np.random.default_rng(round(1000 * rt60))
        absorption, order = pyroomacoustics.inverse_sabine(rt60, size)
        box = pyroomacoustics.ShoeBox(
            size, fs=HEARING_RATE, materials=pyroomacoustics.Material(absorption), max_order=min(order, 45)
        )
        laptop = np.array([size[0] / 2 - 0.13, size[1] / 2 + 0.07, 0.78])
        box.add_microphone(laptop)
        for angle in np.linspace(0, 2 * np.pi, SEATS, endpoint=False) + rng.uniform(0, 1):
            box.add_source(laptop + np.array([distance * np.cos(angle), distance * np.sin(angle), 0.4]))
        box.compute_rir()
        self._seats = [
            np.asarray(response[: int(0.75 * HEARING_RATE)], np.float32) for response in box.rir[0]
        ]

        babble = np.zeros(BABBLE_S * HEARING_RATE, np.float32)
        for seat in self._seats:
            turns = [at_speech_level(talkers[n]) for n in rng.permutation(len(talkers))]
            babble += oaconvolve(np.resize(np.concatenate(turns), len(babble) + HEARING_RATE), seat)[
                HEARING_RATE : HEARING_RATE + len(babble)
            ]
        laughs = [np.pad(noises.laugh(rng), (0, rng.integers(HEARING_RATE))) for _ in range(30)]
        behind = {
            "babble": babble,
            "music": oaconvolve(noises.music(16, rng), self._seats[0]),
            "laughter": oaconvolve(np.concatenate(laughs), self._seats[1]),
        }
        self._behind = {kind: noise / noise.std() for kind, noise in behind.items()}

    def reverberate(self, speech: Sound, rng: np.random.Generator) -> Sound:
        """`speech` from a random seat, longer by its reverberation."""
        return at_speech_level(oaconvolve(speech, self._seats[rng.integers(SEATS)]))

    def noise(self, length: int, snr_db: float, rng: np.random.Generator, kind: str = "babble") -> Sound:
        """`length` samples of babble, music or laughter, with the microphone's hiss."""
        noise = np.resize(np.roll(self._behind[kind], rng.integers(len(self._behind[kind]))), length)
        return with_hiss(noise * SPEECH_RMS * 10 ** (-snr_db / 20), rng)

    def record(
        self,
        speech: Sound,
        snr_db: float,
        rng: np.random.Generator,
        before: float = 3,
        after: float = 1,
        behind: str = "babble",
    ) -> Sound:
        """What the laptop hears of `speech`, with `before` and `after` seconds of the room around it."""
        heard = self.reverberate(speech, rng)[: len(speech) + int(after * HEARING_RATE)]
        start = int(before * HEARING_RATE)
        samples = self.noise(start + len(speech) + int(after * HEARING_RATE), snr_db, rng, behind)
        samples[start : start + len(heard)] += heard
        return samples.clip(-1, 1)


def rooms(talkers: Sequence[Sound], distance: float = 2.0) -> list[Room]:
    return [Room(size, rt60, talkers, distance) for size, rt60 in SHAPES]
