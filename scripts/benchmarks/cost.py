"""What narrator costs in time, memory and CPU: the real program in a virtual room. Linux only."""

import argparse
import os
import signal
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

import numpy as np
import psutil
import soxr
from numpy.typing import NDArray

from narrator.audio.samples import RATE, to_signal
from narrator.audio.voice import load_voice
from narrator.cli.options import STAND_INS
from narrator.conductor.game import conduct
from narrator.conductor.match import Match
from narrator.hearing import recogniser
from narrator.hearing.ear import hear_recording
from narrator.hearing.question import question
from narrator.screens import html
from narrator.storage.journal import Journal
from scripts.benchmarks.rooms import SMALL_TALK
from tests.support.browser import LAPTOP, chromium, narrator_play
from tests.support.echo import Acoustics
from tests.support.live_evening import live_evening
from tests.support.rehearsal import BotRoom, Instant, table_of
from tests.support.room import VirtualRoom, guest_voice, wait_until

# From the event to the first frame drawn after the page has changed.
TIME_AN_INPUT = """type => { window.shown = new Promise(done => addEventListener(type, ({ timeStamp }) => {
  const prompt = document.querySelector("[data-prompt]").dataset.prompt;
  new MutationObserver((_, observer) => {
    if (document.querySelector("[data-prompt]").dataset.prompt === prompt) return;
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now() - timeStamp));
  }).observe(document.body, { subtree: true, attributes: true, childList: true });
}, { once: true, capture: true })) }"""
SAMPLE_SECONDS = 20


def family(pid: int) -> list[psutil.Process]:
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


def peak_megabytes(pid: int) -> float:
    """The sum of each process's own highest resident size."""
    statuses = [Path(f"/proc/{process.pid}/status").read_text() for process in family(pid)]
    return sum(int(status.partition("VmHWM:")[2].split()[0]) for status in statuses) * 1024 / 1e6


@contextmanager
def cpu_share(pid: int, figures: dict[str, float], label: str) -> Iterator[None]:
    def seconds() -> NDArray[np.float64]:
        each = [sum(process.cpu_times()[:2]) for process in family(pid)]
        return np.array([sum(each), each[0], time.monotonic()])

    before = seconds()
    yield
    everything, main, elapsed = seconds() - before
    figures[f"{label}, % of a core"] = 100 * everything / elapsed
    figures[f"{label}, main process"] = 100 * main / elapsed


def table(players: int) -> dict[str, float]:
    """The names are new to the voice's cache, as at a real party."""
    chance, figures = Random(), {}
    names = [
        f"{name} {chance.choice('BCDFGJKLMPRSTV')}{chance.choice('aeiou')}" for name in STAND_INS.split()
    ]
    with VirtualRoom(echo_ms=40, acoustics=Acoustics()) as room, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.set_default_timeout(300_000)
        start = time.monotonic()
        rules = ["--rule", "opening=day", "--night", "moderator"]
        with narrator_play(*rules, env=room.env) as narrator, room.recording() as tape:
            page.goto(narrator.url)
            page.wait_for_selector("#add")
            figures["start to set-up page, s"] = time.monotonic() - start
            page.locator("#add").press_sequentially("\n".join([*names[:players], ""]), delay=120)
            page.wait_for_selector("[data-obstacle='']", state="attached")
            start = time.monotonic()
            page.keyboard.press("Control+Enter")
            page.wait_for_selector("[data-step=welcome]")
            wait_until(lambda: tape.samples().any(), 300)
            figures["start to first word, s"] = tape.sounds()[0] - start
            with cpu_share(narrator.pid, figures, "speaking"):
                time.sleep(SAMPLE_SECONDS)
            while not page.locator("[data-step=discussion]").count():
                page.keyboard.press("y" if page.locator("[data-key=y]").count() else "Enter")
                time.sleep(0.7)
            time.sleep(8)
            with cpu_share(narrator.pid, figures, "quiet discussion"):
                time.sleep(SAMPLE_SECONDS)
            # Talk that answers nothing puts both models to work.
            for line in SMALL_TALK[:2]:
                room.say(*guest_voice(f"Narrator, {line[:30]}"))
                time.sleep(3)
            page.keyboard.press("Enter")
            page.wait_for_selector("[data-step=vote]")
            acts = [
                ("click", lambda: page.click(".seat:enabled")),
                ("keydown", lambda: page.keyboard.press("Backspace")),
            ]
            times = []
            for event, act in acts * 20:
                time.sleep(0.7)
                page.evaluate(TIME_AN_INPUT, event)
                act()
                times.append(page.evaluate("shown"))
            figures["key or click shown, median ms"], figures["95th percentile"] = np.percentile(
                times, [50, 95]
            )
            figures["peak memory, MB"] = peak_megabytes(narrator.pid)
            shares = [process.memory_full_info().pss for process in family(narrator.pid)]
            figures["at the end, shared pages once"] = sum(shares) / 1e6
    return figures


def faults() -> None:
    with live_evening("opening=day") as game:
        game.deal()
        room = game.room
        causes = {
            "speakers unplugged": (lambda: room.unplug("speakers"), lambda: room.plug("speakers")),
            "microphone unplugged": (lambda: room.unplug("microphone"), lambda: room.plug("microphone")),
            "sound card stalled": (room.stall, room.wake),
            "audio process killed": (
                lambda: os.kill(game.devices.speakers.pid, signal.SIGKILL),
                lambda: None,
            ),
        }
        for label, (cause, mend) in causes.items():
            time.sleep(2)
            cause()
            shown = game.until(lambda scene: scene.notice)
            mend()
            back = game.until(lambda scene: not scene.notice)
            print(f"{label:24}shown after {shown:.2f} s, back {back:.2f} s after mending")


def evening(players: int, hours: float) -> None:
    """On a virtual clock, with the real voice, mixer, recogniser, renderer and journal."""
    voice, hearing, marks = load_voice(), recogniser.load(), []

    class Busy(BotRoom):
        def play(self, track):
            assert len(track.samples) or not track.seconds
            super().play(track)
            if self.now > len(marks) * hours * 3600 / 3:
                marks.append(psutil.Process().memory_info().rss / 1e6)

        def show(self, scene, panel):
            super().show(scene, panel)
            html.stage(scene) + html.secret(scene, panel)

        def respond(self, prompt):
            asked = question(prompt.spoken, open_floor=prompt.open_floor)
            super().respond(prompt)
            if self._due and (phrases := asked.phrases.get(self._due[0][1].command)):
                speech = soxr.resample(to_signal(voice.render(phrases[0])), RATE, 16_000)
                hear_recording(hearing, np.pad(speech, 8000), asked)

    room, games, start = Busy(Instant(), Random(0)), 0, time.process_time()
    while room.now < hours * 3600:
        seated = table_of(players)
        conduct(Match(seated, room, voice, journal=Journal.start(seated)))
        games += 1
    share = (time.process_time() - start) / room.now * 100
    memory = ", ".join(f"{megabytes:.0f}" for megabytes in marks[1:4])
    print(f"{players} players, {games} games in {room.now / 3600:.1f} h: {share:.1f}% of a core")
    print(f"main process after each third: {memory} MB; at its peak {peak_megabytes(os.getpid()):.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["tables", "faults", "evening"])
    parser.add_argument("--players", type=int, nargs="+", help="(default: 5 10 40, or 10 for the evening)")
    parser.add_argument("--hours", type=float, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["NARRATOR_HOME"] = home
        if args.part == "faults":
            faults()
        elif args.part == "evening":
            evening((args.players or [10])[0], args.hours)
        else:
            columns = {}
            for players in args.players or [5, 10, 40]:
                os.environ["NARRATOR_HOME"] = f"{home}/{players}"
                columns[players] = table(players)
            print(f"{'players':32}", *(f"{players:8}" for players in columns))
            for label in next(iter(columns.values())):
                print(f"{label:32}", *(f"{figures[label]:8.2f}" for figures in columns.values()))


if __name__ == "__main__":
    main()
