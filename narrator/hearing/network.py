"""A Whisper model's neural network. CTranslate2 runs it in a child process, which all the models share."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from narrator.isolation import Isolated
from narrator.language import text

Floats = NDArray[np.float32]

VARIABLES = {"MALLOC_ARENA_MAX": "1"}  # Or else glibc keeps a heap for each thread, some 20 MB in all.

_process = Isolated(text("laptop.subject.hearing"), patience=60, variables=VARIABLES)


class Network:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        _process.call(_load, folder)

    def encode(self, features: Floats) -> Floats:
        """Takes and gives a batch."""
        return _process.call(_encode, self._folder, features)

    def generate(self, sound: Floats, prompt: list[int], **options: object) -> tuple[list[int], Floats]:
        """The tokens that follow `prompt`, and the logits of each step. The options are CTranslate2's."""
        return _process.call(_generate, self._folder, sound, prompt, options)


@cache
def _model(folder: Path) -> Any:
    from ctranslate2.models import Whisper

    return Whisper(str(folder), compute_type="int8", intra_threads=min(4, os.cpu_count() or 1))


def _load(folder: Path) -> None:
    _model(folder)


def _encode(folder: Path, features: Floats) -> Floats:
    from ctranslate2 import StorageView

    return np.array(_model(folder).encode(StorageView.from_array(features)))


def _generate(
    folder: Path, sound: Floats, prompt: list[int], options: dict[str, object]
) -> tuple[list[int], Floats]:
    from ctranslate2 import StorageView

    [result] = _model(folder).generate(
        StorageView.from_array(sound), [prompt], return_logits_vocab=True, **options
    )
    return result.sequences_ids[0], np.array([np.array(step).ravel() for step in result.logits[0]])
