"""Pick the code words from word_candidates.csv by how the recogniser hears them, and write narrator/words/.

    npm pack @iconify-json/fluent-emoji-flat@1.2.6
    python3 scripts/bootstrap.py bench -m scripts.assets.pick_words iconify-json-fluent-emoji-flat-1.2.6.tgz

docs/words.md has the method.
"""

import argparse
import csv
import difflib
import json
import random
import shelve
import tarfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from narrator.commands import Command, Verb
from narrator.hearing import recogniser
from narrator.hearing.question import question
from narrator.setup.alike import sound_alike
from narrator.words import PICTURES, POOL_FILE, picture_name
from scripts.benchmarks.rooms import SNR_DB, rooms, speak, talk

POOL_SIZE = 136
BOARD = 11  # ten players and "nobody"
CLASH = 2  # confusions of one pair; a single one may be the babble's doing
PICKING_VOICES = ("piper:en_US-kristin-medium", "piper:en_US-norman-medium", "flite:awb", "flite:slt")
NOISES = ("murmur", "party")
COMMANDS = [Command(verb) for verb in (Verb.YES, Verb.NO, Verb.NOBODY, Verb.PAUSE, Verb.REPEAT)]
PHRASES = {command: min(phrases, key=len) for command, phrases in question(COMMANDS).phrases.items()}


@dataclass(frozen=True)
class Trial:
    said: str
    board: tuple[str, ...]
    voice: str
    noise: str


class Listener:
    def __init__(self, verdicts: shelve.Shelf) -> None:
        self._verdicts = verdicts
        self._recogniser = recogniser.load()
        self._rooms = rooms(talk(PICKING_VOICES))

    def hear(self, trial: Trial) -> tuple[str | None, bool]:
        """The word or command that was taken, and whether it was sure enough to act on."""
        key = repr(trial)
        if key not in self._verdicts:
            rng = np.random.default_rng(list(key.encode()))
            speech = speak(f"{trial.said.capitalize()}.", trial.voice, pace=rng.uniform(0.92, 1.08))
            room = self._rooms[rng.integers(len(self._rooms))]
            samples = room.record(speech, SNR_DB[trial.noise], rng, before=0.3, after=0.3)
            words = [Command(Verb.WORD, word) for word in trial.board]
            heard = self._recogniser.decide(samples, question(words + COMMANDS))
            taken = heard.command and PHRASES.get(heard.command, heard.command.value)
            self._verdicts[key] = taken, heard.sure
            self._verdicts.sync()
        return self._verdicts[key]


def deal(chance: random.Random, wanted: Sequence[str], words: Sequence[str]) -> tuple[str, ...]:
    """A board that holds the `wanted` words and is filled up at random."""
    board = [*wanted, *chance.sample([word for word in words if word not in wanted], BOARD - len(wanted))]
    chance.shuffle(board)
    return tuple(board)


def picking_trials(candidates: list[str]) -> Iterator[Trial]:
    chance = random.Random(0)
    for word in candidates:
        _, *rivals = difflib.get_close_matches(word, candidates, n=7, cutoff=0)
        others = [other for other in candidates if other != word]
        for voice, noise in product(PICKING_VOICES, NOISES):
            yield Trial(word, deal(chance, [word, *rivals], others), voice, noise)
        # With the word itself off the board, even a faint likeness to another shows.
        for voice in chance.sample(PICKING_VOICES, 2):
            yield Trial(word, deal(chance, rivals, others), voice, "murmur")
    for start, phrase in product(range(0, len(candidates), BOARD), PHRASES.values()):
        for voice in chance.sample(PICKING_VOICES, 2):
            yield Trial(phrase, tuple(candidates[start : start + BOARD]), voice, "party")


def pick(candidates: list[str], listener: Listener) -> list[str]:
    """The words missed least, leaving out any that clashes with a command or with a better word."""
    misses: Counter[str] = Counter()
    confusions: Counter[frozenset[str]] = Counter()
    for trial in picking_trials(candidates):
        taken, sure = listener.hear(trial)
        if trial.said in trial.board:
            misses[trial.said] += taken != trial.said or not sure
        if taken and taken != trial.said:
            confusions[frozenset((trial.said, taken))] += 1

    pool: list[str] = []
    # Among equals, the shorter word is read sooner and set larger.
    for word in sorted(candidates, key=lambda word: (misses[word], len(word))):
        clashes = [
            other
            for other in (*PHRASES.values(), "Narrator", *pool)
            if confusions[frozenset((word, other))] >= CLASH or sound_alike(word, other)
        ]
        if clashes or len(pool) == POOL_SIZE:
            print(f"Left out {word}: missed {misses[word]} times", *clashes, sep="; like ")
        else:
            pool.append(word)
    return sorted(pool)


def write(pool: list[str], pictures: dict[str, str]) -> None:
    POOL_FILE.write_text("".join(f"{word}\n" for word in pool), encoding="utf-8")
    for old in PICTURES.glob("*.svg"):
        old.unlink()
    for word in pool:
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{pictures[word]}</svg>\n'
        (PICTURES / picture_name(word)).write_text(svg, encoding="utf-8")


def read_candidates(package_file: Path) -> dict[str, str]:
    """Each word, and the body of its picture."""
    with tarfile.open(package_file) as package:
        emoji = json.load(package.extractfile("package/icons.json"))["icons"]
    with Path(__file__).with_name("word_candidates.csv").open(encoding="utf-8") as file:
        return {row["word"]: emoji[row["emoji"]]["body"] for row in csv.DictReader(file)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("emoji", type=Path, help="the emoji package")
    parser.add_argument("--verdicts", help="a file to keep verdicts in, so that a stopped run can go on")
    args = parser.parse_args()

    with shelve.open(args.verdicts) if args.verdicts else shelve.Shelf({}) as verdicts:
        pictures = read_candidates(args.emoji)
        write(pick(list(pictures), Listener(verdicts)), pictures)


if __name__ == "__main__":
    main()
