"""The templates of heard.toml as regular expressions, and text as the words that they are written in."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from anyascii import anyascii

from narrator.language import page

SLOT, OTHER = "@", "#"
ADDRESS: str = page("heard")["address"]

# Repeats are bounded, since some words fit two parts, and a long run of those would take for ever to refuse.
_SYNTAX = {"(": "(?:", "[": "(?:", "]": ")?", ")": ")", "|": "|", "*": "{0,6}", "...": r"(?:\S+ )*"}
_PIECE = re.compile(r"<\w+>|\.\.\.|\w+|\S")
# Whisper describes noises in brackets or between stars, as "[MUSIC]" and "*laughs*".
_NOISE_OR_WORD = re.compile(
    r"[\[(*][^\])*]*[\])*]?|(?P<word>(?i:uh[- ]huh|uh-uh|mm-hmm)|[^\W_]+(?:'[^\W_]+)*)"
)


class Word(NamedTuple):
    text: str
    # Where it stands in the text. Both words of "I'll" have the same place.
    start: int
    end: int


def words_in(text: str) -> list[Word]:
    """In lower case and plain letters, with short forms written out, and without hesitations or noises."""
    found = [match for match in _NOISE_OR_WORD.finditer(text.replace("\u2019", "'")) if match["word"]]
    return [Word(word, *match.span()) for match in found for word in _written_out(match["word"])]


def is_noise(text: str) -> bool:
    return not any(match["word"] for match in _NOISE_OR_WORD.finditer(text))


def _written_out(word: str) -> list[str]:
    heard, word = page("heard"), anyascii(word).lower()
    if word in heard["hesitations"]:
        return []
    if word in heard["spellings"]:
        return str(heard["spellings"][word]).split()
    for ending, meaning in heard["endings"].items():
        if word.endswith(ending):
            return [word.removesuffix(ending), meaning]
    return [word.replace("'", "")]


def says(wording: str, words: Sequence[str]) -> bool:
    """Whether `words` are one of the ways to say that verb."""
    return _fits(_verb(wording), words)


def shows(sign: str, words: Sequence[str]) -> bool:
    return _fits(_sign(sign), words)


def _fits(pattern: re.Pattern[str], words: Sequence[str]) -> bool:
    return pattern.fullmatch("".join(f"{word} " for word in words)) is not None


@cache
def _verb(wording: str) -> re.Pattern[str]:
    heard = page("heard")
    framed = [
        frame.replace("{}", f"({'|'.join(templates)})")
        for kind, templates in heard["verbs"][wording].items()
        for frame in heard["frames"].get(kind, [])
    ]
    return re.compile(_any_of(framed))


@cache
def _sign(sign: str) -> re.Pattern[str]:
    return re.compile(_any_of(page("heard")["signs"][sign]))


def _any_of(templates: Iterable[str]) -> str:
    return f"(?:{''.join(map(_expression, _PIECE.findall('|'.join(templates))))})"


@cache
def _expression(piece: str) -> str:
    if piece.startswith("<"):
        return _any_of(page("heard")["parts"][piece.strip("<>")])
    if piece == "?":
        return rf"(?:(?!{_expression('<telling>')})\S+ )"
    return _SYNTAX.get(piece) or f"(?:{re.escape(piece)} )"
