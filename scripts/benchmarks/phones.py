"""Plays three nights with 40 phones: how soon a tap is confirmed, and whether the sound stays the same.

The program is the real one, on a virtual sound card. The phones are socket clients on loopback, so
neither Wi-Fi nor a browser's drawing is in the figures. Linux only.
"""

import argparse
import asyncio
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from itertools import cycle
from pathlib import Path
from random import Random

import aiohttp
import numpy as np

from narrator.audio.samples import RATE, read_wav
from narrator.cli.options import STAND_INS
from narrator.screens import html
from tests.support.browser import narrator_play
from tests.support.phones import Page, Party, browser, until
from tests.support.room import VirtualRoom

NAMES = STAND_INS.split()
NIGHTS = ("nobody taps", "all tap", "all tap, one bad, one slow")
PATIENCE = 300


def scripted_night(rule: str, folder: str) -> bytes:
    path = Path(folder, "night.wav")
    options = ["--night", "phones", "--players", str(len(NAMES)), "--rule", rule, "--record", path]
    subprocess.run([sys.executable, "-m", "narrator", "script", *options], check=True, capture_output=True)
    return np.trim_zeros(read_wav(path)).tobytes()


async def join(table: Party, phone: Page, name: str) -> None:
    for file in re.findall(r'"static/(.*?)"', html.render("page", device="phone")):
        async with phone.session.get(phone.url / "static" / file) as response:
            await response.read()
    table.phones[name] = await phone.join(name)


async def tap_all_night(phone: Page, targets: list[str], delays: list[float], chance: Random) -> None:
    """An awake phone taps some three times a second, and is timed. One that sleeps taps once a second."""
    for target in cycle(targets):
        await asyncio.sleep(chance.uniform(0.1, 0.5))
        clock = phone.find(r'role="timer">0:(\d+)')
        if "Whom do you" not in (phone.find('class="title.*?>(.*?)<') or ""):
            await phone.send("tap", target)
            await asyncio.sleep(0.7)
        elif clock and int(clock) > 1 and phone.mark(target) == "none":
            confirmed = asyncio.Event()
            phone.on_message = lambda t=target, done=confirmed: phone.mark(t) == "chosen" and done.set()
            start = time.perf_counter()
            await phone.send("tap", target)
            # A tap that is never confirmed counts at this length.
            with suppress(TimeoutError):
                await asyncio.wait_for(confirmed.wait(), 2)
            delays.append(time.perf_counter() - start)


def misbehave(url: str, bad_token: str, slow_token: str) -> None:
    """One phone sends too much, too fast, and comes straight back when dropped. Another never reads."""

    async def bad() -> None:
        async with browser("127.0.0.2") as session:
            for size in cycle((1, 1, 1000)):
                with suppress(aiohttp.ClientError, ConnectionError):
                    phone = await Page(session, url, bad_token).dial()
                    try:
                        for _ in range(50):
                            await phone.send("tap", "x" * size)
                    finally:
                        await phone.socket.close()
                await asyncio.sleep(0.005)

    async def slow() -> None:
        async with browser("127.0.0.3") as session:
            phone = await Page(session, url, slow_token).dial()
            while True:
                await phone.send("again")
                await asyncio.sleep(0.1)

    async def both() -> None:
        await asyncio.gather(bad(), slow())

    asyncio.run(both())


async def night(table: Party, number: int) -> list[float]:
    """Returns how long each tap took to be confirmed."""
    town, phones, delays = table.game.holders("town"), dict(table.phones), []
    await until(lambda: table.laptop.view == "dark", PATIENCE)
    async with AsyncExitStack() as stack:
        if number == 2:
            rogues = [phones.pop(name) for name in town[-2:]]
            for phone in rogues:
                await phone.socket.close()
            arguments = (table.address, *(phone.token for phone in rogues))
            process = multiprocessing.get_context("spawn").Process(target=misbehave, args=arguments)
            process.start()
            stack.callback(process.kill)
        for seat, (name, phone) in enumerate(phones.items() if number else ()):
            # Allies tap different names, so that none takes another's mark for a reply.
            allies = (
                table.game.holders(table.game.roles[name]) if name in table.game.public.living else [name]
            )
            targets = town[allies.index(name) :: len(allies)] if name not in town else town
            stack.callback(asyncio.create_task(tap_all_night(phone, targets, delays, Random(seat))).cancel)
        await until(lambda: table.laptop.offers("start the vote"), PATIENCE)
        if number == 2 and not process.is_alive():
            sys.exit("The bad and the slow phone did not last the night.")
    return delays


async def vote(table: Party) -> None:
    first, second, *_ = table.game.holders("town")
    await table.laptop.press("start the vote")
    while name := table.game.public.voter:
        await table.phones[name].press("tap", second if name == first else first)
        await until(lambda name=name: table.game.public.voter != name)
    await until(lambda: table.laptop.find('data-step="(.*?)"') == "tally")
    await table.laptop.press("yes")


async def measure(url: str, room: VirtualRoom, scripted: bytes) -> None:
    async with AsyncExitStack() as stack:
        session = await stack.enter_async_context(browser())
        table = Party(session, None, None, await Page(session, url).connect())
        await table.laptop.send("briefing", "false")
        await table.seat([])
        sessions = [await stack.enter_async_context(browser(f"127.0.1.{seat + 1}")) for seat in range(40)]
        joins = [
            join(table, Page(each, table.address), name) for each, name in zip(sessions, NAMES, strict=True)
        ]
        for label, batch in (("first", joins[:20]), ("next", joins[20:])):
            start = time.perf_counter()
            await asyncio.gather(*batch)
            await until(lambda: table.laptop.html.count('data-joined="true"') == len(table.phones))
            print(f"The {label} twenty, all at once, are seated in {time.perf_counter() - start:.2f} s")
        await table.laptop.send("start")
        await until(lambda: table.laptop.offers("yes"), PATIENCE)

        print(f"{'night':28}{'taps':>6}{'p50':>10}{'p95':>10}{'worst':>10}  sound")
        for number, label in enumerate(NIGHTS):
            with room.recording() as tape:
                await (vote(table) if number else table.laptop.press("yes"))
                delays = await night(table, number)
            figures = [f"{ms:.1f} ms" for ms in 1000 * np.percentile(delays, (50, 95, 100))] if delays else []
            sound = "identical" if scripted in tape.samples().tobytes() else "DIFFERS"
            print(f"{label:28}{len(delays):6}{''.join(f'{each:>10}' for each in figures):30}  {sound}")
        print(
            f"Each night is compared with the script's {len(scripted) / 2 / RATE:.1f} s, sample for sample."
        )
        print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tap", type=int, default=15, help="seconds in each role's window")
    rule = f"timings.tap={parser.parse_args().tap}"
    with tempfile.TemporaryDirectory() as folder, VirtualRoom(rate=RATE) as room:
        # At the voice's own rate, this backend hands the card its samples untouched.
        os.environ.update(NARRATOR_HOME=folder, NARRATOR_AUDIO="miniaudio")
        scripted = scripted_night(rule, folder)
        with narrator_play("--night", "phones", "--rule", rule, env=room.env) as process:
            asyncio.run(measure(process.url, room, scripted))


if __name__ == "__main__":
    main()
