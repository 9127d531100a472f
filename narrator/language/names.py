"""A written name, turned into the words that a person would say for it."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

from narrator.language import page

# The voice knows the accents of European languages. At any other letter, it spells the whole word out.
KNOWN_LETTER = re.compile("[A-Za-zÀ-ÖØ-öø-ž]")
# These are invisible, but Persian, Indic scripts and emoji are spelled with them.
JOINERS = "\u200c\u200d"


@lru_cache(1024)
def as_said(name: str) -> str:
    """What the voice reads and the recogniser listens for. It is empty if nothing in the name can be said."""
    said = page("names")["said"]
    letters = "".join(map(plain_letter, unicodedata.normalize("NFC", name).replace("\u2019", "'")))
    letters = re.sub(r"\b([A-Z])\.(?=[A-Z]\b)", r"\1", letters)  # "A.J." is read well as "AJ".
    words: list[str] = []
    for word in re.findall(r"[^\W_]+(?:['-][^\W_]+)*|&|(?<!\w)/", letters):
        short_forms = said["after_a_name"] if words else said["before_a_name"]
        # "Vi" is a name, though "VI" after one is a number.
        word = short_forms.get(word) or short_forms.get(word.lower()) or word
        # In capitals, a name may be taken for an abbreviation.
        shouted = len(word) > 2 and word.isupper() and re.search("[AEIOUY]", word)
        words.append(word.title() if shouted else word)
    return re.sub(r"^A (?=\w)", "A-", " ".join(words))  # Without the hyphen, an initial is read as "a".


def plain_letter(char: str) -> str:
    """A letter or digit of any script, in letters that the voice can read. Other signs are unchanged."""
    in_a_word = unicodedata.category(char)[0] in "LMN" or char in JOINERS
    if in_a_word and not KNOWN_LETTER.match(char):
        return "".join(filter(str.isalnum, anyascii(char)))
    return char
