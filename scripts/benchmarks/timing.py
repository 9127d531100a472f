"""Records nights from a virtual sound card under CPU load: narrator's, and pyttsx3's `say` with `sleep`.

Both ways play at the same time, each on a card of its own, so they meet the same load. Linux only.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from narrator.audio.samples import RATE, Samples, read_wav
from narrator.audio.voice import load_voice
from narrator.devices.device import BACKENDS
from narrator.devices.speakers import Speakers
from tests.support.room import VirtualRoom

# A fresh process for each night, with the lines and the pauses after them as its argument.
STOCK_NIGHT = """
import json, sys, threading, time, pyttsx3
engine, finished = pyttsx3.init(), threading.Semaphore(0)
engine.connect("finished-utterance", lambda **_: finished.release())
for line, pause in json.loads(sys.argv[1]):
    engine.say(line)
    engine.runAndWait()
    finished.acquire()  # espeak's runAndWait may return early
    time.sleep(pause)
"""
BUSY_LOOP = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"


def night(seconds: float | None) -> tuple[Samples, list[tuple[str, float]]]:
    """The night's buffer, and its lines, each with the pause that follows it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "night.wav")
        command = [sys.executable, "-m", "narrator", "script", "--night", "moderator", "--record", path]
        printed = subprocess.check_output(command, text=True)
        samples = read_wav(path)[: seconds and round(seconds * RATE)]
    timed = re.findall(r"^(\d+):([\d.]+) +([^( ].*)$", printed, re.MULTILINE)
    end = len(samples) / RATE
    lines = [(start, line) for m, s, line in timed if (start := 60 * int(m) + float(s)) < end]
    following = [*(start for start, _ in lines[1:]), end]
    voice = load_voice()
    return samples, [
        (line, max(until - start - len(voice.render(line)) / RATE, 0))
        for (start, line), until in zip(lines, following, strict=True)
    ]


@contextmanager
def cpu_load(processes: int) -> Iterator[None]:
    loops = [subprocess.Popen([sys.executable, "-c", BUSY_LOOP]) for _ in range(processes)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def record(room: VirtualRoom, play: Callable[[], object], rounds: int) -> list[Samples]:
    """Each night, from its first sound to its last."""
    takes = []
    for _ in range(rounds):
        with room.recording() as tape:
            play()
            tape.run_on(0.5)
        takes.append(np.trim_zeros(tape.samples()))
        if not len(takes[-1]):
            sys.exit("A night was silent. pyttsx3 needs espeak-ng and aplay.")
    return takes


def report(way: str, takes: list[Samples], rate: int) -> None:
    lengths = [len(take) / rate for take in takes]
    alike = max(Counter(take.tobytes() for take in takes).values())
    identical = f"{alike if alike > 1 else 0} of {len(takes)}"
    print(f"{way:26}{np.mean(lengths):8.2f} s{np.ptp(lengths) * 1000:9.1f} ms{identical:>12}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--seconds", type=float, help="play only this much of each night")
    parser.add_argument("--load", type=int, default=2 * os.cpu_count(), help="busy processes (two a core)")
    parser.add_argument("--backend", choices=BACKENDS, action="append", help="(default: both)")
    args = parser.parse_args()
    samples, lines = night(args.seconds)

    with ExitStack() as stack:
        stock = stack.enter_context(VirtualRoom())
        command = [sys.executable, "-c", STOCK_NIGHT, json.dumps(lines)]
        limit = 3 * len(samples) / RATE + 30
        ways = {
            "pyttsx3 say and sleep": (
                stock,
                lambda: subprocess.run(command, env=stock.env, check=True, timeout=limit),
            )
        }
        for backend in args.backend or BACKENDS:
            room = stack.enter_context(VirtualRoom())
            with room.as_default():
                speakers = stack.enter_context(Speakers(backend=backend))
                if not speakers.ready():
                    sys.exit(f"{backend} could not play: {speakers.cause}")
            ways[f"narrator on {backend}"] = room, lambda speakers=speakers: speakers.play_through(samples)
        with cpu_load(args.load), ThreadPoolExecutor(len(ways)) as pool:
            takes = {way: pool.submit(record, room, play, args.rounds) for way, (room, play) in ways.items()}

    print(f"{args.rounds} nights, {args.load} busy processes, {os.cpu_count()} cores")
    print(f"{'':26}{'length':>10}{'spread':>12}{'identical':>12}")
    for way, future in takes.items():
        report(way, future.result(), stock.rate)


if __name__ == "__main__":
    main()
