"""Who says what in the synthetic parts of the hearing benchmark."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from narrator.hearing.sound import Sound
from narrator.words import POOL
from scripts.benchmarks.rooms import speak
from scripts.benchmarks.table_talk import (
    GAME_TALK,
    NEAR_BALLOTS,
    NEAR_COMMANDS,
    NEAR_CONFIRMS,
    ROSTER,
    SAID_AS,
)

# The thresholds were chosen on other voices than these.
VOICES = ("piper:en_US-john-medium", "piper:en_GB-cori-high", "flite:awb", "flite:slt")
TALKED_OF = ROSTER[5:10]


@dataclass(frozen=True)
class Trial:
    title: str
    question: str
    choices: Sequence[str]
    # What every voice says, and the right answer if there is one.
    lines: Sequence[tuple[str, str | None]]
    conditions: Sequence[str] = ("murmur",)

    def speeches(self) -> Iterator[tuple[Sound, str | None]]:
        for voice in VOICES:
            for text, truth in self.lines:
                yield speak(text, voice), truth


def trials() -> list[Trial]:
    pick = random.Random(0)

    def near(lines: Sequence[str]) -> list[tuple[str, None]]:
        return [(line.format(pick.choice(ROSTER[6:])), None) for line in lines]

    said = [SAID_AS.get(name, name) for name in ROSTER]
    ballots = [(f"I vote for {sound}", name) for sound, name in zip(said, ROSTER, strict=True)]
    words = pick.sample(sorted(POOL), 51)
    board, off_board = words[:41], words[41:]
    commands = ["more time", "repeat", "who is alive", "pause", "undo"]
    return [
        Trial("“I vote for …”, 20 names", "vote", ROSTER, ballots + near(NEAR_BALLOTS), ("murmur", "party")),
        Trial("The same, with “say it as”", "vote", said, [(f"I vote for {name}", name) for name in said]),
        Trial("A name alone, with “say it as”", "vote", said, [(name, name) for name in said]),
        Trial(
            "“I nominate …”",
            "nomination",
            said,
            [(f"I nominate {name}", name) for name in said[::2]]
            + near([line for line in NEAR_COMMANDS if "nominate" in line]),
        ),
        Trial(
            "41 code words",
            "choice",
            board,
            [(word, word) for word in board[:20]] + near(off_board),
            ("murmur", "party"),
        ),
        Trial(
            "Yes and no",
            "confirm",
            [],
            [("Yes", "yes"), ("Yes, confirm", "yes"), ("No", "no"), *near(NEAR_CONFIRMS)],
        ),
        Trial(
            "“Narrator, start the vote”",
            "discussion",
            [],
            [("Narrator, start the vote", "start the vote")] * 10,
        ),
        Trial(
            "The other five commands",
            "discussion",
            [],
            [(f"Narrator, {c}", c) for c in commands]
            + near([line for line in NEAR_COMMANDS if "nominate" not in line]),
        ),
    ]


def render_discussion() -> None:
    """Fill the cache with every line that `discussion` may use."""
    for line, name, voice in itertools.product(GAME_TALK, TALKED_OF, VOICES):
        speak(line.format(name), voice)


def discussion(readings: Sequence[Sound], rng: np.random.Generator) -> Iterator[tuple[str, Sound]]:
    """Endless turns of game talk, at varied pace. One turn in ten is from `readings`, if there are any."""
    while True:
        if readings and rng.random() < 0.1:
            yield "(read speech)", readings[rng.integers(len(readings))]
        else:
            line = rng.choice(GAME_TALK).format(rng.choice(TALKED_OF))
            yield line, speak(line, rng.choice(VOICES), rng.uniform(0.9, 1.12))
