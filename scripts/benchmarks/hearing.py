"""Measure hearing beside the baseline, and print Markdown tables.

    python -m scripts.benchmarks.hearing [SECTION...] [--scorer score_hearing.py --speech FOLDER]

recordings  real voices in rooms, by the outside scorer
phrases     ballots, code words, commands and their near misses, in synthetic voices
chatter     a long discussion through the live listener
cost        time for a decision, and memory

Without --speech, `recordings` is left out and the babble is synthetic too.
"""

import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import soundfile

from narrator.cli.hear import answer, game_question
from narrator.hearing import recogniser
from narrator.hearing.listener import Listener
from narrator.hearing.sound import HEARING_RATE
from scripts.benchmarks import hearing_trials, rooms

SECTIONS = ("recordings", "phrases", "chatter", "cost")
PROGRAMS = {
    "narrator": [sys.executable, "-m", "narrator", "hear"],
    "baseline": [sys.executable, str(Path(__file__).with_name("baseline.py"))],
}
ROWS = ("words,close", "words,quiet", "words,murmur", "words,party", "confirm,quiet", "confirm,party")
BLOCK = HEARING_RATE // 50


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def held_out(clip: Path) -> bool:
    """No threshold was chosen on these speakers. A clip is named SPEAKER-NUMBER."""
    return hashlib.sha256(clip.stem.rpartition("-")[0].encode()).digest()[0] % 2 == 1


def recordings(args: argparse.Namespace) -> None:
    header("Task, room", "Program", "Answers / others", "Right / wrong / false accept, %", "Seconds")
    with tempfile.TemporaryDirectory() as folder:
        for clip in args.speech.resolve().rglob("*.flac"):
            if args.all_speakers or clip.parent.name in ("babble", "talk") or held_out(clip):
                link = Path(folder, clip.relative_to(args.speech.resolve()))
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(clip)
        for name in args.rows:
            for program in args.programs:
                command = [sys.executable, args.scorer, folder, *name.split(","), "--", *PROGRAMS[program]]
                score = json.loads(subprocess.check_output(command).splitlines()[-1])
                rates = " / ".join(f"{100 * score.get(k, 0):.1f}" for k in ("right", "wrong", "false_accept"))
                row(name, program, f"{score['answers']} / {score['others']}", rates, score["wall_s"])


def phrases(args: argparse.Namespace) -> None:
    header("Said", "Room", "Program", "Right", "Wrong", "Near misses accepted")
    places = _rooms(args)
    for trial in hearing_trials.trials():
        for condition in trial.conditions:
            rng = np.random.default_rng(0)
            with tempfile.TemporaryDirectory() as folder:
                truths = {}
                for number, (speech, truth) in enumerate(trial.speeches()):
                    truths[file := str(Path(folder, f"{number}.wav"))] = truth
                    samples = places[number % len(places)].record(speech, rooms.SNR_DB[condition], rng)
                    soundfile.write(file, samples, HEARING_RATE)
                for program in args.programs:
                    options = ["--question", trial.question, "--choices", ",".join(trial.choices)]
                    lines = subprocess.check_output([*PROGRAMS[program], *options, *truths], text=True)
                    heard = dict(line.split("\t") for line in lines.splitlines())
                    row(trial.title, condition, program, *_tally(truths, heard))


def _tally(truths: dict[str, str | None], heard: dict[str, str]) -> tuple[str, int, str]:
    answers = [(set(heard[file].split(",")) - {"-"}, {truth}) for file, truth in truths.items() if truth]
    misses = [heard[file] != "-" for file, truth in truths.items() if not truth]
    return (
        f"{sum(got == truth for got, truth in answers)} of {len(answers)}",
        sum(bool(got - truth) for got, truth in answers),
        f"{sum(misses)} of {len(misses)}" if misses else "",
    )


def chatter(args: argparse.Namespace) -> None:
    """Talk is fed as fast as the listener takes it. CPU time shows whether it would keep up live."""
    counts: Counter[str] = Counter()

    def note(heard) -> None:
        counts["utterances"] += 1
        if heard.command:
            counts["commands" if heard.sure else "doubts"] += 1
            print(
                f"{answer(heard.command)!r}, sure: {heard.sure}, in or just before: {line}", file=sys.stderr
            )

    # In a process of its own, so that the voices' memory is not counted as the listener's.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(hearing_trials.render_discussion).result()
    listener = Listener(recogniser.load(), note)
    room, rng = _rooms(args)[1], np.random.default_rng(2)
    readings = sorted(args.speech.glob("talk/*.flac")) if args.speech else []
    turns = hearing_trials.discussion([rooms.read(file) for file in readings], rng)
    listener.ask(game_question("discussion", []))
    fed, cpu, resident = 0, 0.0, []
    while fed < args.minutes * 60 * HEARING_RATE:
        line, speech = next(turns)
        samples = room.record(speech, rooms.SNR_DB["murmur"], rng, before=rng.uniform(0, 0.8), after=0.2)
        started = time.process_time()
        for block in np.array_split(samples, len(samples) // BLOCK):
            listener.feed(block)
            listener.drain()
        cpu += time.process_time() - started
        fed += len(samples)
        resident.append(_resident())
    listener.close()
    header(
        "Minutes", "Utterances", "Commands", "“Did you say …?”", "CPU, % of a core", "MB, midway and at end"
    )
    row(
        args.minutes,
        *(counts[key] for key in ("utterances", "commands", "doubts")),
        round(100 * cpu * HEARING_RATE / fed),
        f"{resident[len(resident) // 2]}, {resident[-1]}",
    )


def cost(args: argparse.Namespace) -> None:
    header("Said", "Room", "Decision, median ms", "95th percentile")
    judge, room, rng = recogniser.load(), _rooms(args)[1], np.random.default_rng(0)
    for trial in hearing_trials.trials():
        asked = game_question(trial.question, list(trial.choices))
        for condition in trial.conditions:
            times = []
            for speech in [speech for speech, truth in trial.speeches() if truth][::3]:
                samples = room.record(speech, rooms.SNR_DB[condition], rng, before=0.25, after=0.2)
                started = time.perf_counter()
                judge.decide(samples, asked)
                times.append(1000 * (time.perf_counter() - started))
            row(trial.title, condition, *np.percentile(times, [50, 95]).round().astype(int))

    # A process of its own, without this one's simulated rooms.
    with tempfile.TemporaryDirectory() as folder:
        board = max(hearing_trials.trials(), key=lambda trial: len(trial.choices))
        for number, (speech, _) in enumerate(board.speeches()):
            soundfile.write(
                Path(folder, f"{number}.wav"), room.record(speech, rooms.SNR_DB["party"], rng), HEARING_RATE
            )
        options = ["--question", board.question, "--choices", ",".join(board.choices)]
        child = psutil.Popen(
            [*PROGRAMS["narrator"], *options, *Path(folder).iterdir()], stdout=subprocess.DEVNULL
        )
        peak = 0
        while child.poll() is None:
            peak = max(peak, _resident(child))
            time.sleep(0.02)
    print(f"\nPeak resident memory of `narrator hear`: {peak} MB")


def _resident(process: psutil.Process | None = None) -> int:
    return (process or psutil.Process()).memory_info().rss // 10**6


def _rooms(args: argparse.Namespace) -> list[rooms.Room]:
    if args.speech:
        return rooms.rooms([rooms.read(file) for file in sorted(args.speech.glob("babble/*.flac"))])
    return rooms.rooms(rooms.talk(rooms.VOICES))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--scorer", type=Path)
    parser.add_argument("--speech", type=Path, help="holds words/, confirm/, other/, talk/ and babble/")
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    parser.add_argument("--rows", nargs="+", default=ROWS, metavar="TASK,ROOM", help="of `recordings`")
    parser.add_argument("--all-speakers", action="store_true", help="also those used for the thresholds")
    parser.add_argument("--minutes", type=int, default=60, help="of `chatter`")
    args = parser.parse_args()
    sections = args.sections or (SECTIONS if args.speech else SECTIONS[1:])
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    if "recordings" in sections and not (args.scorer and args.speech):
        parser.error("recordings needs --scorer and --speech")
    for section in (recordings, phrases, chatter, cost):
        if section.__name__ in sections:
            section(args)


if __name__ == "__main__":
    main()
