"""Reads a list of things to say. A row is a question, the words, and what they mean, or "-" for nothing."""

from pathlib import Path
from typing import NamedTuple

CHOICES = "# choices:"


class Phrasing(NamedTuple):
    question: str
    choices: tuple[str, ...]
    said: str
    meant: str | None


def phrasings(path: Path) -> list[Phrasing]:
    rows, choices = [], ()
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith(CHOICES):
            choices = tuple(filter(None, line.removeprefix(CHOICES).strip().split(",")))
        elif not line.startswith("#"):
            question, said, meant = line.split("\t")
            rows.append(Phrasing(question, choices, said, None if meant == "-" else meant))
    return rows
