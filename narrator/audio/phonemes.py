"""How a text is pronounced, by the eSpeak that comes with Piper. It needs no model."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING

from narrator.errors import NarratorError
from narrator.isolation import Isolated
from narrator.language import text as wording
from narrator.language.names import plain_letter

if TYPE_CHECKING:
    from piper.phonemize_espeak import EspeakPhonemizer

ACCENT = "en"  # All of narrator's Piper voices were trained on this eSpeak voice.

_espeak = Isolated(wording("laptop.subject.espeak"), patience=20)
_known: dict[str, str] = {}


def speakable(text: str) -> str:
    """Only words and the punctuation that shapes them, so that no engine finds markup. Empty if no words."""
    text = unicodedata.normalize("NFKC", text).replace("\u2019", "'").replace("\u2014", ", ")
    kept = " ".join("".join(map(_readable, text.replace("&", " and "))).split())
    # A name's own full stop, before the sentence's, would be read as "dot".
    kept = re.sub(r"\.+(?=[.,!?;:'])", "", kept)
    # The initial in "Chris A is out" would be read as the article.
    kept = re.sub(r"(?<=\w )A\b(?!['-])", "Eh", kept)
    return kept if any(char.isalnum() for char in kept) else ""


def _readable(char: str) -> str:
    if char in ".,!?;:'-%":
        return char
    return plain_letter(char) if unicodedata.category(char)[0] in "LMN" else " "


def phonemes(text: str) -> str:
    """The IPA that the voice is given for any text. Empty if that has no words, or if eSpeak fails."""
    if text not in _known:
        learn([text])
    return _known[text]


def learn(texts: Iterable[str]) -> None:
    """Makes `phonemes` instant for these, in one trip to eSpeak. On a busy laptop each trip is slow."""
    texts = list(texts)
    try:
        found = _espeak.call(_transcribe, list(map(speakable, texts)))
    except NarratorError:
        found = [""] * len(texts)
    _known.update(zip(texts, found, strict=True))


def sentences(words: str) -> list[list[str]]:
    """The phonemes of each sentence of a `speakable` text."""
    return _espeak.call(_phonemise, words)


def _transcribe(texts: list[str]) -> list[str]:
    return [" ".join(map("".join, _phonemise(words))) for words in texts]


def _phonemise(words: str) -> list[list[str]]:
    found = _phonemiser().phonemize(ACCENT, words)
    # eSpeak can keep a text's last character, and say it before the next. An empty text uses it up.
    _phonemiser().phonemize(ACCENT, "")
    return [sentence for sentence in found if sentence]


@cache
def _phonemiser() -> "EspeakPhonemizer":
    # Piper's __init__ is skipped: it loads ONNX Runtime, which would make this process four times as large.
    package = find_spec("piper")
    assert package and package.submodule_search_locations
    sys.modules["piper"] = module_from_spec(package)
    from piper.phonemize_espeak import EspeakPhonemizer

    # eSpeak exits if the path of its data is long or, on Windows, has an accent. A relative one is neither.
    os.chdir(package.submodule_search_locations[0])
    return EspeakPhonemizer("espeak-ng-data")
