"""Whisper as a judge of text: what it would write for a sound, and how likely it finds each token."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from pathlib import Path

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
    """One of the English-only models. More seconds of `padding` make it slower, and a little surer."""

    def __init__(self, repo: str, padding: int = 3) -> None:
        self._padding = padding * HEARING_RATE
        folder = converted(repo)
        self._network = Network(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # A name such as "<|endoftext|>" stays text.
        self._tokenizer.encode_special_tokens = True
        special = {token.content: n for n, token in self._tokenizer.get_added_tokens_decoder().items()}
        self.end, self._previous, self._start, self._untimed = (
            special[f"<|{name}|>"]
            for name in ("endoftext", "startofprev", "startoftranscript", "notimestamps")
        )
        self.punctuation = [self.tokens(f"a{mark}")[-1] for mark in ".,!?"]
        self._silence = self._encoded_silence(folder / "silence.npy")

    def tokens(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(f" {text}", add_special_tokens=False).ids)

    def text(self, tokens: Tokens) -> str:
        return str(self._tokenizer.decode(list(tokens))).strip()

    def encode(self, samples: Sound) -> Encoding:
        """Whisper expects 30 s, and spends nearly all its time on the silence that pads them.

        Without that silence it stutters. So a sample of it, encoded once, is put after every sound.
        """
        levelled = samples * (PEAK / np.abs(samples).max())
        return np.concatenate([self._encode(levelled, self._padding), self._silence], axis=1)

    def transcribe(self, sound: Encoding, prompt: Tokens, limit: int, prefix: Tokens = ()) -> Transcript:
        """Up to `limit` tokens, of which the first are made to be `prefix`."""
        start = [self._previous, *prompt[:LONGEST_PROMPT], self._start, self._untimed]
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

    def _encoded_silence(self, path: Path) -> Encoding:
        """100 of the frames that follow a short sound in a full window. They take a second, so are kept."""
        with suppress(OSError, ValueError, EOFError):  # It is missing, or was cut short.
            return np.asarray(np.load(path))
        burst = np.random.default_rng(0).normal(0, 0.05, HEARING_RATE // 2).astype(np.float32)
        silence = self._encode(burst, 30 * HEARING_RATE - len(burst))[:, 200::13]
        with suppress(OSError):
            np.save(path, silence)
        return silence

    def _encode(self, samples: Sound, padding: int) -> Encoding:
        features = log_mel(np.pad(samples, (0, padding)))
        return self._network.encode(features[None])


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
