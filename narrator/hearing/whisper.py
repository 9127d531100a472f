"""Whisper as a judge of text: what it would write for a sound, and how likely it finds each token."""

from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from operator import eq

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from tokenizers import Tokenizer

from narrator.hearing.convert import converted
from narrator.hearing.network import Network
from narrator.hearing.sound import HEARING_RATE, Sound

Tokens = tuple[int, ...]
Encoding = NDArray[np.float32]

FFT, HOP, MELS = 400, 160, 80
PEAK = 0.3  # Microphones differ in gain by far more than Whisper allows for.
PADDING = HEARING_RATE // 2  # Untuned, it needs silence up to 30 s, and spends nearly all its time on that.
TIMESTAMPS = 1501  # tokens, at the end of the vocabulary
LONGEST_PROMPT = 220  # Whisper was trained with up to half of its 448 positions as prompt.


@dataclass(frozen=True)
class Transcript:
    tokens: Tokens
    # For each of those, the log probability of every token that could have stood there.
    steps: NDArray[np.float32]

    def holds(self, tokens: Tokens) -> bool:
        """Whether it begins with `tokens`, and shows what follows them."""
        return self.tokens[: len(tokens)] == tokens and len(self.tokens) > len(tokens)

    def shares(self, tokens: Tokens) -> int:
        """How many of `tokens` it begins with."""
        same = map(eq, self.tokens, tokens)
        return len(list(takewhile(bool, same)))

    def fits(self, tokens: Tokens) -> list[float]:
        """The log probability of each of `tokens`, up to and with the one that parts from this text."""
        known = tokens[: self.shares(tokens) + 1]
        return [float(step[token]) for step, token in zip(self.steps, known, strict=False)]


class Whisper:
    """One of the English-only models, as it was tuned."""

    def __init__(self, repo: str) -> None:
        folder = converted(repo)
        self._network = Network(folder)
        self._tokenizer = _tokenizer((folder / "tokenizer.json").read_bytes())
        special = {token.content: n for n, token in self._tokenizer.get_added_tokens_decoder().items()}
        self.end, self._previous, self._start, self._untimed = (
            special[f"<|{name}|>"]
            for name in ("endoftext", "startofprev", "startoftranscript", "notimestamps")
        )
        self.punctuation = [self.tokens(f"a{mark}")[-1] for mark in ".,!?"]

    def tokens(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(f" {text}", add_special_tokens=False).ids)

    def text(self, tokens: Tokens) -> str:
        return str(self._tokenizer.decode(list(tokens))).strip()

    def encode(self, samples: Sound) -> Encoding:
        return self._network.encode(log_mel(np.pad(levelled(samples), (0, PADDING)))[None])

    def opening(self, prompt: Tokens) -> list[int]:
        """The tokens that come before the first of a transcript."""
        return [self._previous, *prompt[:LONGEST_PROMPT], self._start, self._untimed]

    def transcribe(self, sound: Encoding, prompt: Tokens, limit: int, prefix: Tokens = ()) -> Transcript:
        """Up to `limit` tokens, of which the first are made to be `prefix`."""
        start = self.opening(prompt)
        tokens, logits = self._network.generate(
            sound,
            [*start, *prefix],
            beam_size=1,
            # CTranslate2 writes at most half of max_length, and counts the prompt against the whole.
            max_length=max(2 * limit, len(start) - 1 + limit),
            suppress_blank=False,
            suppress_tokens=list(range(self.end + 1, self._untimed + 1 + TIMESTAMPS)),
        )
        logits = logits[:, : self.end + 1]
        logits -= logits.max(axis=1, keepdims=True)
        steps = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return Transcript((*tokens, self.end)[: len(steps)], steps)


@cache
def _tokenizer(definition: bytes) -> Tokenizer:
    """The models have the same one, and it is large."""
    tokenizer = Tokenizer.from_buffer(definition)
    tokenizer.encode_special_tokens = True  # A name such as "<|endoftext|>" stays text.
    return tokenizer


def levelled(samples: Sound) -> Sound:
    return np.asarray(samples * (PEAK / np.abs(samples).max()))


def _mel_filters() -> NDArray[np.float32]:
    """Slaney's filter bank, on which Whisper was trained: linear up to 1 kHz and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(HEARING_RATE / 2 / 1000) / step, MELS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    bins = np.fft.rfftfreq(FFT, 1 / HEARING_RATE)
    triangles = sliding_window_view(edges, 3)
    return np.array([np.interp(bins, hz, [0, 2 / (hz[2] - hz[0]), 0]) for hz in triangles], np.float32)


_FILTERS = _mel_filters()
_WINDOW = np.hanning(FFT + 1)[:-1].astype(np.float32)


def log_mel(samples: Sound) -> NDArray[np.float32]:
    frames = sliding_window_view(np.pad(samples, FFT // 2, "reflect"), FFT)[::HOP][:-1]
    power = np.abs(np.fft.rfft(frames * _WINDOW)) ** 2
    # einsum keeps clear of BLAS, whose threads would spin on the cores that Whisper is about to need.
    mel = np.log10(np.einsum("mf,tf->mt", _FILTERS, power).clip(min=1e-10))
    return np.ascontiguousarray((mel.clip(min=mel.max() - 8) + 4) / 4, np.float32)
