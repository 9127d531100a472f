"""Piper, the neural voice."""

import json
import os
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
SENTENCE_GAP = np.zeros(RATE // 5, np.float32)


def files(name: str) -> tuple[str, str]:
    """The voice's configuration and its model, in `REPO`."""
    return f"{MODELS[name]}.json", MODELS[name]


class Piper:
    """Fetches its model at once, but loads it only for the first line that it must speak."""

    def __init__(self, name: str) -> None:
        self._config, self._model = (model_file(REPO, file) for file in files(name))
        self._process = Isolated(text("laptop.subject.piper", path=self._model), patience=30)

    def __call__(self, words: str) -> Signal:
        parts: list[Signal] = [SENTENCE_GAP]
        for sentence in phonemes.sentences(words):
            parts += [self._process.call(_synthesise, self._config, self._model, sentence), SENTENCE_GAP]
        return np.concatenate(parts)


def _synthesise(config: Path, model: Path, sentence: list[str]) -> Signal:
    voice = _loaded(config, model)
    sound = np.asarray(voice.phoneme_ids_to_audio(voice.phonemes_to_ids(sentence)), np.float32)
    levelled: Signal = sound / np.abs(sound).max(initial=1e-8)
    return levelled


@cache
def _loaded(config: Path, model: Path) -> "PiperVoice":
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Newer releases report from Linux and macOS too.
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
