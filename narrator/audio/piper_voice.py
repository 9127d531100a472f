"""Piper, the neural voice."""

import json
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from narrator.audio.samples import RATE, Signal
from narrator.errors import NarratorError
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


class Piper:
    """Fetches its model at once, but loads it only for the first line that it must speak."""

    def __init__(self, name: str) -> None:
        self._config = model_file(REPO, f"{MODELS[name]}.json")
        self._model = model_file(REPO, MODELS[name])

    def __call__(self, text: str) -> Signal:
        try:
            sentences = [chunk.audio_float_array for chunk in self._voice.synthesize(text)]
        except Exception as error:  # onnxruntime's errors share no other base
            raise NarratorError(f"Piper could not speak with {self._model} ({error}).") from error
        return np.concatenate([SENTENCE_GAP, *(np.append(sentence, SENTENCE_GAP) for sentence in sentences)])

    @cached_property
    def _voice(self) -> "PiperVoice":
        import onnxruntime
        from piper import PiperConfig, PiperVoice

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.enable_cpu_mem_arena = False  # the arena would keep the longest line's memory for good
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        return PiperVoice(
            session=onnxruntime.InferenceSession(self._model, options, providers=["CPUExecutionProvider"]),
            config=PiperConfig.from_dict(json.loads(self._config.read_bytes())),
        )
