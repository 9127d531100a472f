"""Run the last commit's Windows build under Wine, from a clone in a folder with an accent and a space.

    python3 scripts/bootstrap.py test -m scripts.packaging.check_windows [--folder FOLDER] RUNNER...

RUNNER is a command, such as `wine`, that runs a Windows program with a Windows Python on its PATH. In a
virtual room, this sets narrator up, runs `narrator check`, and plays a game with phones. Every ballot is
spoken, and connections to both servers are reset.
"""

import argparse
import asyncio
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath

from yarl import URL

from narrator.audio.samples import RATE
from narrator.storage import journal
from scripts.bootstrap import ROOT
from tests.support.phones import NAMES, Page, browser, until
from tests.support.room import VirtualRoom
from tests.support.voices import VOICES, voice

PLAYERS = NAMES[:5]
RESETS = 30
PATIENCE = 300


class Laptop:
    """The clone, with the user's folders beside it."""

    def __init__(self, folder: Path, runner: list[str], room: VirtualRoom) -> None:
        self.folder, self._runner = folder, runner
        places = {"NARRATOR_HOME": "home", "NARRATOR_CACHE": "cache", "HF_HOME": "models"}
        self._settings = {
            **room.env,
            **{name: str(PureWindowsPath("Z:", folder, place)) for name, place in places.items()},
            "PYTHONPATH": "",
            "PYTHONIOENCODING": "utf-8",
        }
        subprocess.run(["git", "init", "--quiet", folder / "narrator"], check=True)
        for command in (["fetch", "--quiet", ROOT, "HEAD"], ["checkout", "--quiet", "FETCH_HEAD"]):
            subprocess.run(["git", "-C", folder / "narrator", *command], check=True)

    @contextmanager
    def running(self, *arguments: str) -> Iterator[subprocess.Popen[str]]:
        # Python under Wine can't start with a file or the null device as a standard stream.
        with subprocess.Popen(
            [*self._runner, "cmd", "/c", r"scripts\play.cmd", *arguments],
            cwd=self.folder / "narrator",
            env=self._settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            process_group=0,
        ) as process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def say(room: VirtualRoom, words: str, attempt: int = 0) -> None:
    room.say(voice(VOICES[attempt % len(VOICES)]).render(words), RATE)


def check(laptop: Laptop, room: VirtualRoom) -> None:
    with laptop.running("check") as process:
        for line in process.stdout:
            print(line, end="", flush=True)
            # A blank line sets off the request to speak, and a guest then talks until the check is over.
            while not line.strip() and process.poll() is None:
                say(room, "This is the farthest seat.")
        if process.wait():
            sys.exit("`narrator check` failed.")


def reset_connections(url: URL) -> None:
    for _ in range(RESETS):
        with socket.create_connection((url.host, url.port)) as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


async def play(url: str, room: VirtualRoom) -> None:
    async with browser() as session:
        laptop = await Page(session, url).connect()
        address = await until(lambda: laptop.find('class="address">(.*?)<'), PATIENCE)
        phones = [await Page(session, address).load() for _ in PLAYERS]
        for phone, name in zip(phones, PLAYERS, strict=True):
            await phone.send("claim", name)
            await until(lambda phone=phone: phone.view == "seated", PATIENCE)
        await laptop.send("start")
        await until(lambda: laptop.prompt, PATIENCE)

        await phones[0].socket.close()
        for page in (phones[0], laptop):
            reset_connections(page.url)
        await phones[0].connect()
        await Page(session, url).connect()
        print(f"Both servers took a new connection after {RESETS} resets each.", flush=True)

        while not (roles := journal.read(journal.saved_games()[0]).game.roles):
            await laptop.send("skip")
            await asyncio.sleep(1)
        killer = next(name for name in PLAYERS if roles[name] == "killer")
        ballots = await vote_out(killer, laptop, room)
        await until(lambda: phones[0].view == "end")
    public = journal.read(journal.saved_games()[0]).game.public
    if public.winner != "town" or list(public.out) != [killer]:
        sys.exit(f"The town voted for {killer}, but {public.out} went out and the winner is {public.winner}.")
    print(f"The town won, as it meant. Its {len(PLAYERS)} ballots took {ballots} utterances.")


async def vote_out(killer: str, laptop: Page, room: VirtualRoom) -> int:
    """Nobody acts at night. Returns how often a ballot was spoken."""
    other = next(name for name in PLAYERS if name != killer)
    ballots, answered, deadline = 0, None, time.monotonic() + 2 * PATIENCE
    while laptop.view != "end":
        if time.monotonic() > deadline:
            sys.exit(f"The game is stuck at: {laptop.text}")
        voter = laptop.find('data-focus="(.*?)"')
        choice = other if voter == killer else killer
        if voter and laptop.offers("name", choice):
            if laptop.find('class="(ear [^"]*on)"') and laptop.prompt != answered:
                ballots, answered = ballots + 1, laptop.prompt
                print(f"{voter} votes for {choice}.", flush=True)
                await asyncio.to_thread(say, room, f"I vote for {choice}.", ballots)
        elif action := next(filter(laptop.offers, ("yes", "start the vote")), None):
            await laptop.send(action)
        await asyncio.sleep(0.2)
    return ballots


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--folder", type=Path, help="keep the set-up and the models here, for the next run")
    parser.add_argument("runner", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, VirtualRoom(echo_ms=40) as room:
        laptop = Laptop((args.folder or Path(scratch)).resolve() / "José Díaz", args.runner or ["wine"], room)
        os.environ["NARRATOR_HOME"] = str(laptop.folder / "home")
        shutil.rmtree(laptop.folder / "home", ignore_errors=True)
        check(laptop, room)
        with laptop.running("--no-browser", "--night", "phones", "--address", "127.0.0.1") as process:
            url = next(line.split()[-1] for line in process.stdout if "http://" in line)
            subprocess.Popen(["cat"], stdin=process.stdout)
            asyncio.run(play(url, room))


if __name__ == "__main__":
    main()
