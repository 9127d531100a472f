"""Times the reply to a spoken ballot, from the last sound of the speech to the first of the answer.

Narrator and the stock way take turns with the same ballots, each on a virtual sound card. The stock way is
SpeechRecognition's `listen`, faster-whisper base, a fuzzy match and pyttsx3's `say`. Linux only.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random

import numpy as np
import soxr
from scipy.signal import correlate

from narrator.audio.samples import RATE, to_samples, to_signal
from narrator.cli.options import STAND_INS
from narrator.commands import NO, REPEAT, SKIP, START_VOTE, UNDO, YES
from narrator.hearing.sound import HEARING_RATE
from scripts.benchmarks import rooms
from tests.support.live_evening import live_evening
from tests.support.room import VirtualRoom
from tests.support.voices import VOICES, voice

AUDIBLE = 0.003
MURMUR_RMS = 0.0125  # 20 dB below a guest

STOCK = """
import sys, pyttsx3, speech_recognition as sr
from scripts.benchmarks.baseline import Baseline
baseline, engine = Baseline({f"I vote for {name}": name for name in sys.argv[1:]}), pyttsx3.init()
with sr.Microphone() as source:
    baseline.recognizer.adjust_for_ambient_noise(source, duration=3)
while True:
    with sr.Microphone() as source:
        print("listening", flush=True)
        name = baseline.answer(baseline.recognizer.listen(source, phrase_time_limit=10))
    engine.say(f"A vote for {name}." if name else "Once more, please.")
    engine.runAndWait()
    print(name, flush=True)
"""

# Gets ready to listen; and, once the answer has begun, tells who was heard.
Way = tuple[VirtualRoom, Callable[[], object], Callable[[], str | None]]


@contextmanager
def ours(players: int, murmur: np.ndarray) -> Iterator[Way]:
    with live_evening("opening=day", "timings.patience=60", players=players) as game:
        game.room.say(murmur, HEARING_RATE, wait=False)
        # Through the sound check and the deal, as far as the first ballot.
        onward = (START_VOTE, YES, SKIP)
        while not (game.frames and game.scene.step == "vote"):
            game.until(lambda scene: scene.step == "vote" or set(onward) & set(scene.keyed), timeout=300)
            scene = game.scene
            for command in [command for command in onward if command in scene.keyed][:1]:
                game.evening.enter(command, scene.prompt)
            time.sleep(0.7)

        def taken() -> str | None:
            game.until(lambda scene: not scene.listening)
            ballots = game.scene.public.ballots
            time.sleep(1)
            # Back to the first ballot, out of any "Did you say ...?".
            game.key(UNDO if ballots else REPEAT if UNDO in game.scene.keyed else NO)
            return ballots[0][1] if ballots else None

        yield game.room, lambda: game.until(lambda scene: scene.listening), taken


@contextmanager
def stock(names: list[str], murmur: np.ndarray) -> Iterator[Way]:
    with VirtualRoom() as room:
        room.say(murmur, HEARING_RATE, wait=False)
        command, folder = [sys.executable, "-c", STOCK, *names], Path(__file__).parents[2]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=folder, env=room.env, text=True, **pipes) as process:
            try:
                yield room, process.stdout.readline, lambda: process.stdout.readline().strip()
            finally:
                process.kill()


def babble() -> np.ndarray:
    """Half an hour of it."""
    room = rooms.Room(*rooms.SHAPES[1], rooms.talk(("flite:awb", "flite:kal16", "flite:slt")))
    minute = room.noise(60 * HEARING_RATE, 0, np.random.default_rng(0))
    return np.tile(to_samples(minute * MURMUR_RMS / minute.std()), 30)


def trial(way: Way, name: str, speaker: str) -> tuple[float, bool]:
    room, ready, taken = way
    ballot = voice(speaker).render(f"I vote for {name}.")
    ready()
    with room.recording("microphone") as said, room.recording() as answered:
        time.sleep(0.5)
        room.say(ballot, RATE)
        heard = taken()
        # Over a murmur the tape is never silent, so the ballot is found in it by its shape.
        shape = soxr.resample(to_signal(ballot), RATE, said.rate)
        start = correlate(to_signal(said.samples()), shape, "valid").argmax()
        ended = said.began() + (start + np.flatnonzero(np.abs(shape) > AUDIBLE)[-1]) / said.rate
        answered.run_on(1.5)
        while not ((sounds := answered.sounds()) > ended).any():
            answered.run_on(1)
    return sounds[sounds > ended][0] - ended, heard == name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=10)
    parser.add_argument("--ballots", type=int, default=30)
    parser.add_argument("--murmur", action="store_true", help="six other people talk, 20 dB below")
    args = parser.parse_args()
    names, chance = STAND_INS.split()[: args.players], Random(0)
    murmur = babble() if args.murmur else np.zeros(1, np.int16)
    with ExitStack() as stack:
        os.environ["NARRATOR_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        ways = {
            "stock": stack.enter_context(stock(names, murmur)),
            "narrator": stack.enter_context(ours(args.players, murmur)),
        }
        results: dict[str, list[tuple[float, bool]]] = {label: [] for label in ways}
        for _ in range(args.ballots):
            ballot = chance.choice(names[1:]), chance.choice(VOICES)
            for label, way in ways.items():
                results[label].append(trial(way, *ballot))
    print(f"{args.ballots} ballots among {args.players} players\n{'':10}{'median':>9}{'95th':>9}{'right':>7}")
    for label, rows in results.items():
        median, high = np.percentile([seconds for seconds, _ in rows], [50, 95]) * 1000
        print(f"{label:10}{median:6.0f} ms{high:6.0f} ms{sum(right for _, right in rows):7}")


if __name__ == "__main__":
    main()
