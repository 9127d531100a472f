"""Which names and words could be taken for one another, judged by their phonemes. It needs no model."""

# ruff: noqa: RUF001 (phonetic letters)

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations

from narrator.audio.phonemes import phonemes

VOWELS = "aæɐɑɒʌəɚɜɛeiɪᵻɔoʊuy"
# Sounds that a room blurs into each other.
KIN = (
    *("pbtdkɡɾʔ", "bv", "fvθð", "szʃʒ", "mnŋ", "lɹrw"),
    *("iɪᵻ", "ɪᵻəɐ", "æɛ", "ɛe", "æaɐə", "ɑɒɔʌ", "ʌəɐɚɜ", "oɔ", "uʊ"),
)
FAINT = "hjə"

# Edit costs, on a scale where two unrelated consonants are 1 apart.
KIN_COST = 0.6
VOWEL_COST = 1.25
ALIKE = 1.0
ALIKE_PER_PHONEME = 0.25


def said_alike(a: str, b: str) -> bool:
    """Whether nobody could tell the two apart by ear, as with Jon and John, or Kristen and Kristin."""
    return not _ways_to_say(a).isdisjoint(_ways_to_say(b))


def names_alike(a: str, b: str) -> bool:
    """Whether one could be misheard as the other. A short name gives the ear little to go on."""
    if sound_alike(a, b):
        return True
    first, second = _short_name(a), _short_name(b)
    if not (first and second) or first["end"] != second["end"]:
        return False
    # They rhyme, as Chloe and Zoe do, or only the vowel differs, as in Tim and Tom.
    return first["vowel"] == second["vowel"] or first["start"] == second["start"]


def sound_alike(a: str, b: str) -> bool:
    first, second = _unstressed(a), _unstressed(b)
    if not (first and second):
        return a.casefold() == b.casefold()
    limit = max(ALIKE, ALIKE_PER_PHONEME * min(len(first), len(second)))
    return _within(first, second, limit)


def alike_pairs(names: Sequence[str]) -> list[tuple[str, str]]:
    return [(a, b) for a, b in combinations(names, 2) if sound_alike(a, b)]


def _within(first: str, second: str, limit: float) -> bool:
    """Whether the weighted edit distance is at most `limit`."""
    row = [0.0]
    for b in second:
        row.append(row[-1] + _cost(b, ""))
    for a in first:
        above, row = row, [row[0] + _cost(a, "")]
        for at, b in enumerate(second):
            row.append(min(above[at] + _cost(a, b), above[at + 1] + _cost(a, ""), row[at] + _cost(b, "")))
        if min(row) > limit:
            return False
    return row[-1] <= limit


@cache
def _cost(a: str, b: str) -> float:
    """Of hearing `a` as `b`, or of missing it if `b` is empty."""
    if a == b:
        return 0
    if any(a in kin and b in kin for kin in KIN) if b else a in FAINT:
        return KIN_COST
    return VOWEL_COST if a in VOWELS or (b and b in VOWELS) else 1


def _short_name(text: str) -> re.Match[str] | None:
    """The parts of a single word that is stressed on its first syllable."""
    return re.fullmatch(f"(?P<start>[^{VOWELS}]*)ˈ(?P<vowel>[{VOWELS}][ɪʊ]?)(?P<end>[^ˈ ]*)", _stressed(text))


@lru_cache(1024)
def _ways_to_say(name: str) -> frozenset[str]:
    """The voice says Sara and Sarah differently, but each of them answers to both."""
    return frozenset({_slurred(name), _slurred(re.sub(r"(?<=a)h\b", "", name))})


def _slurred(text: str) -> str:
    """The phonemes, with weak vowels as one, except at the end of a word, as in Anna and Annie."""
    slurred = re.sub(f"(?<![ˈ{VOWELS}])[ɪᵻɐ](?=[^ˈ {VOWELS}])", "ə", _stressed(text))
    return re.sub("[ˈ ]", "", slurred) or text.casefold()


def _unstressed(text: str) -> str:
    return _stressed(text).replace("ˈ", "").replace(" ", "")


@lru_cache(1024)
def _stressed(text: str) -> str:
    """The phonemes, the main stresses and the spaces, without length, accents or punctuation."""
    return "".join(
        sign for sign in phonemes(text) if sign in "ˈ " or unicodedata.category(sign) in ("Ll", "Lo")
    )
