"""Measure hearing, and print Markdown tables.

    python -m scripts.benchmarks.hearing [SECTION...] [--scorers FOLDER --speech FOLDER]

recordings  real voices in rooms, by the outside score_hearing.py, beside the baseline
talk        ordinary phrasing, by the outside score_talk.py
noises      code words and ballots against babble, music and laughter, and in a whisper
chatter     a long discussion through the live listener

The first two need the outside folders. Without --speech, the babble is synthetic too.
"""

import argparse
import hashlib
import itertools
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from narrator.cli.hear import answer, game_question, standing
from narrator.commands import UNCLEAR
from narrator.hearing import recogniser
from narrator.hearing.ear import Ear, hear_recording
from narrator.hearing.sound import HEARING_RATE
from narrator.words import POOL
from scripts.benchmarks import noises as party
from scripts.benchmarks import rooms
from scripts.benchmarks.table_talk import GAME_TALK, TALKED_OF

SECTIONS = ("recordings", "talk", "noises", "chatter")
PROGRAMS = {
    "narrator": [sys.executable, "-m", "narrator", "hear"],
    "baseline": [sys.executable, str(Path(__file__).with_name("baseline.py"))],
}
ROWS = ("words,close", "words,quiet", "words,murmur", "words,party", "confirm,quiet", "confirm,party")
RATES = "Right / wrong / false accept, %"
# The models were not tuned on these voices.
VOICES = ("piper:en_US-ljspeech-medium", "flite:rms", "flite:slt")
NAMES = ["Nadia", "Oliver", "Ruth", "Carlos", "Megan", "Simon", "Isabel", "Jack", "Yuki", "Diego"]
# What is behind the speaker, how many decibels below, and whether the speaker whispers.
NOISES = (
    ("babble", 20, False),
    ("babble", 10, False),
    ("music", 15, False),
    ("laughter", 15, False),
    ("babble", 20, True),
)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def held_out(clip: Path) -> bool:
    """No limit was chosen on these speakers. A clip is named SPEAKER-NUMBER."""
    return hashlib.sha256(clip.stem.rpartition("-")[0].encode()).digest()[0] % 2 == 0


def scored(scorer: Path, *arguments: object, program: str = "narrator") -> tuple[str, str, float | None]:
    command = [sys.executable, scorer, *map(str, arguments), "--", *PROGRAMS[program]]
    *misses, last = subprocess.check_output(command, text=True).splitlines()
    print(*misses, sep="\n", end="", file=sys.stderr)
    score = json.loads(last)
    rates = " / ".join(f"{100 * score[key]:.1f}" for key in ("right", "wrong", "false_accept"))
    return f"{score['answers']} / {score['others']}", rates, score.get("wall_s")


def recordings(args: argparse.Namespace) -> None:
    header("Task, room", "Program", "Answers / others", RATES, "Seconds")
    with tempfile.TemporaryDirectory() as folder:
        for clip in args.speech.resolve().rglob("*.flac"):
            if clip.parent.name == "babble" or held_out(clip):
                link = Path(folder, clip.relative_to(args.speech.resolve()))
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(clip)
        for name, program in itertools.product(args.rows, args.programs):
            row(
                name,
                program,
                *scored(args.scorers / "score_hearing.py", folder, *name.split(","), program=program),
            )


def talk(args: argparse.Namespace) -> None:
    header("Room", "Answers / near misses", RATES)
    for room in ("quiet", "murmur"):
        row(
            room,
            *scored(
                args.scorers / "score_talk.py", args.speech, Path(__file__).with_name("phrasings.tsv"), room
            )[:2],
        )


def noises(args: argparse.Namespace) -> None:
    header("Said", "Behind it", "Right", "Wrong")
    judge, places, rng = recogniser.load(), itertools.cycle(_rooms(args)), np.random.default_rng(0)
    board = random.Random(0).sample(POOL, 11)
    night, ballot = game_question("choice", board), game_question("vote", NAMES)
    trials = (("A code word", night, "{}.", board[:10]), ("A ballot", ballot, "I vote for {}.", NAMES))
    for (title, asked, wording, values), (behind, snr_db, whispers) in itertools.product(trials, NOISES):
        right = wrong = 0
        for value, voice in itertools.product(values, VOICES):
            speech = rooms.speak(wording.format(value), voice)
            speech = party.whispered(speech, rng) if whispers else speech
            samples = next(places).record(speech, snr_db, rng, behind=behind)
            taken = set(map(answer, standing(hear_recording(judge, samples, asked))))
            right, wrong = right + (taken == {value}), wrong + bool(taken - {value})
        said = f"{title}, whispered" if whispers else title
        row(said, f"{behind}, {snr_db} dB below", f"{right} of {len(values) * len(VOICES)}", wrong)

    sounds = [make(rng) for make in (party.laugh, party.cough) for _ in range(20)]
    heard = [hear_recording(judge, next(places).record(sound, 30, rng), night) for sound in sounds]
    commands = sum(any(verdict.command for verdict in verdicts) for verdicts in heard)
    print(f"\nOf {len(sounds)} laughs and coughs at night, {commands} gave a command or a doubt.")


def chatter(args: argparse.Namespace) -> None:
    """Talk is fed as fast as it is taken. The time that takes shows whether it would keep up live."""
    counts: Counter[str] = Counter()

    def note(heard) -> None:
        counts["utterances"] += 1
        if heard.command:
            counts["commands" if heard.sure and heard.command != UNCLEAR else "questions"] += 1
            print(f"{answer(heard.command)!r}, sure: {heard.sure}, at or before: {line}", file=sys.stderr)

    ear, room, rng = Ear(recogniser.load(), note), _rooms(args)[1], np.random.default_rng(2)
    readings = [rooms.read(file) for file in sorted(args.speech.glob("talk/*.flac"))] if args.speech else []
    ear.ask(game_question("discussion", []))
    fed, spent = 0, 0.0
    while fed < args.minutes * 60 * HEARING_RATE:
        if readings and rng.random() < 0.1:
            line, speech = "(read speech)", readings[rng.integers(len(readings))]
        else:
            line = rng.choice(GAME_TALK).format(rng.choice(TALKED_OF))
            speech = rooms.speak(line, rng.choice(VOICES), pace=rng.uniform(0.9, 1.12))
        samples = room.record(speech, rooms.SNR_DB["murmur"], rng, before=rng.uniform(0, 0.8), after=0.2)
        started = time.perf_counter()
        ear.hear(samples)
        spent += time.perf_counter() - started
        fed += len(samples)
    header("Minutes", "Utterances", "Commands", "Needless questions", "Time spent, % of real time")
    counted = (counts[key] for key in ("utterances", "commands", "questions"))
    row(args.minutes, *counted, round(100 * spent * HEARING_RATE / fed))


def _rooms(args: argparse.Namespace) -> list[rooms.Room]:
    if args.speech:
        return rooms.rooms([rooms.read(file) for file in sorted(args.speech.glob("babble/*.flac"))])
    return rooms.rooms(rooms.talk(rooms.VOICES))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--scorers", type=Path, help="holds score_hearing.py and score_talk.py")
    parser.add_argument("--speech", type=Path, help="holds words/, confirm/, other/, talk/ and babble/")
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    parser.add_argument("--rows", nargs="+", default=ROWS, metavar="TASK,ROOM", help="of `recordings`")
    parser.add_argument("--minutes", type=int, default=60, help="of `chatter`")
    args = parser.parse_args()
    sections = args.sections or (SECTIONS if args.speech else SECTIONS[2:])
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    if set(sections) & set(SECTIONS[:2]) and not (args.scorers and args.speech):
        parser.error("recordings and talk need --scorers and --speech")
    for section in (recordings, talk, noises, chatter):
        if section.__name__ in sections:
            section(args)


if __name__ == "__main__":
    main()
