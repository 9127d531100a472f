"""The pool of code words and their pictures. scripts/assets/pick_words.py writes both."""

from pathlib import Path

POOL_FILE = Path(__file__).with_name("pool.txt")
PICTURES = Path(__file__).with_name("pictures")
POOL = tuple(POOL_FILE.read_text(encoding="utf-8").splitlines())


def picture_name(word: str) -> str:
    """The name of the word's file in PICTURES."""
    return f"{word.replace(' ', '-')}.svg"
