"""Piper, the neural voice."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from narrator.audio import phonemes
from narrator.audio.samples import RATE, Signal
from narrator.isolation import Isolated
from narrator.language import text
from narrator.storage.models import model_file

if TYPE_CHECKING:
    from piper import PiperVoice

REPO = "rhasspy/piper-voices"
MODELS = {  # all speak at RATE
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
# Piper's `length_scale`. Left alone, john is slower than the others, and no clearer for it.
LENGTHS = {"john": 0.85}
SENTENCE_GAP = np.zeros(RATE // 5, np.float32)
# Synthesis takes about 18 MB for each second of speech, so no more phonemes than this go in at once.
LONGEST_PHRASE = 85
VARIABLES = {
    "ORT_DISABLE_TELEMETRY": "1",  # Newer releases of ONNX Runtime report from Linux and macOS too.
    "MALLOC_MMAP_THRESHOLD_": "1000000",  # Or else glibc keeps some 100 MB that synthesis has freed.
}


def files(name: str) -> tuple[str, str]:
    """The voice's configuration and its model, in `REPO`."""
    return f"{MODELS[name]}.json", MODELS[name]


class Piper:
    """Fetches its model at once, but loads it only for the first line that it must speak."""

    def __init__(self, name: str) -> None:
        self._config, self._model = (model_file(REPO, file) for file in files(name))
        self._length = LENGTHS.get(name, 1.0)
        self._process = Isolated(text("laptop.subject.piper", path=self._model), 30, VARIABLES)

    def __call__(self, words: str) -> Signal:
        parts: list[Signal] = [SENTENCE_GAP]
        for sentence in phonemes.sentences(words):
            sound = self._process.call(_synthesise, self._config, self._model, sentence, self._length)
            parts += [sound, SENTENCE_GAP]
        return np.concatenate(parts)


def phrases(sentence: list[str]) -> list[list[str]]:
    """A long sentence is cut at the comma nearest its middle, or failing that between two words."""
    gaps = [at for at in range(1, len(sentence) - 1) if sentence[at] == " "]
    if len(sentence) <= LONGEST_PHRASE or not gaps:
        return [sentence]
    cut = min(gaps, key=lambda at: (sentence[at - 1] not in ",;:", abs(at - len(sentence) / 2)))
    return [*phrases(sentence[:cut]), *phrases(sentence[cut + 1 :])]


def _synthesise(config: Path, model: Path, sentence: list[str], length: float) -> Signal:
    from piper import SynthesisConfig

    voice, pace = _loaded(config, model), SynthesisConfig(length_scale=length)
    ids = map(voice.phonemes_to_ids, phrases(sentence))
    sound = np.concatenate([np.asarray(voice.phoneme_ids_to_audio(each, pace), np.float32) for each in ids])
    levelled: Signal = sound / np.abs(sound).max(initial=1e-8)
    return levelled


@cache
def _loaded(config: Path, model: Path) -> "PiperVoice":
    import onnxruntime
    from piper import PiperConfig, PiperVoice

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.enable_cpu_mem_arena = False  # the arena would keep the longest line's memory for good
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return PiperVoice(
        session=onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"]),
        config=PiperConfig.from_dict(json.loads(config.read_bytes())),
    )
