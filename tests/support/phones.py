"""Phones and a laptop as socket clients, and the real servers and conductor on a clock that tests hold."""

import asyncio
import functools
import html
import json
import re
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, nullcontext, suppress
from types import SimpleNamespace
from unittest import mock

import aiohttp
from yarl import URL

from narrator.script.track import Cue, Track
from narrator.setup.draft import Draft
from narrator.storage import journal
from narrator.storage.settings import Settings
from narrator.web.host import Host
from narrator.web.network import LOOPBACK
from narrator.web.phone_server import COOKIE
from narrator.web.server import serve
from tests.support.page_socket import PageSocket
from tests.support.rehearsal import Hum

NAMES = ("Alice", "Ben", "Carla", "David", "Emma", "Felix", "Grace", "Henry")


def in_loop(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


async def until(condition, timeout=15):
    async with asyncio.timeout(timeout):
        while not (result := condition()):
            await asyncio.sleep(0.005)
    return result


def browser(source=LOOPBACK):
    """`source` is the loopback address that the server will see it come from."""
    connector = aiohttp.TCPConnector(limit=0, local_addr=(source, 0))
    return aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())


class Page:
    """Does what page.js does, and keeps every message."""

    def __init__(self, session, url, token=""):
        self.session, self.url, self.token = session, URL(url), token
        self.messages, self.html = [], ""
        self.on_message = lambda: None

    async def load(self):
        async with self.session.get(self.url) as response:
            response.raise_for_status()
            self.token = response.cookies[COOKIE].value
        return await self.connect()

    async def dial(self):
        headers = {"Cookie": f"{COOKIE}={self.token}"} if self.token else {}
        self.socket = await PageSocket.open(self.session, self.url, headers)
        return self

    async def connect(self):
        await self.dial()
        self.html = ""
        self._reader = asyncio.create_task(self._read(self.socket))
        await until(lambda: self.html)
        return self

    async def _read(self, socket):
        async for message in socket:
            self.messages.append(message)
            self.html = "".join(json.loads(message).values())
            self.on_message()

    @property
    def closed(self):
        return self._reader.done()

    @property
    def text(self):
        return " ".join(html.unescape(re.sub("<[^>]*>", "", self.html)).split())

    @property
    def view(self):
        return self.find('data-view="(.*?)"')

    @property
    def prompt(self):
        return int(self.find(r'data-prompt="(\d+)"') or 0)

    @property
    def picked(self):
        return self.find('aria-pressed="true" data-action="tap" value="(.*?)"')

    def mark(self, name):
        return self.find(f'(?s)value="{re.escape(name)}">.*?<small class="(.*?)"')

    def find(self, pattern):
        return html.unescape(found[1]) if (found := re.search(pattern, self.html)) else None

    def offers(self, action, value=""):
        return f'data-action="{action}" value="{value}"' in html.unescape(self.html)

    async def send(self, action, value="", **fields):
        await self.socket.send_json({"action": action, "value": value, "prompt": self.prompt, **fields})

    async def ask(self, action, value="", **fields):
        """Sends, and waits for the next message."""
        count = len(self.messages)
        await self.send(action, value, **fields)
        await until(lambda: len(self.messages) > count)

    async def settle(self):
        """When this returns, the server has read all that was sent before."""
        await self.ask("again")

    async def sees(self, text):
        await until(lambda: text in self.text)

    async def press(self, action, value=""):
        """Clicks a button of the game once it is there, and waits for the next question."""
        await until(lambda: self.offers(action, value))
        prompt = self.prompt
        await self.send(action, value)
        await until(lambda: self.prompt != prompt)

    async def knock(self, name):
        """Asks for a seat that needs the host's approval."""
        await self.send("claim", name)
        await until(lambda: self.view == "doubt")
        await self.send("same")
        await until(lambda: self.view != "doubt")
        return self

    async def join(self, name):
        await self.load()
        await self.send("claim", name)
        await until(lambda: self.view == "seated")
        return self


class HeldClock:
    """Speech takes no time, a wait for an answer takes real time, and a night goes as far as it is let."""

    audible, lost_the_night = True, False
    followed_at = property(lambda self: time.time())

    def __init__(self):
        self.track, self.allowed, self.waiting_for, self.said = Track([]), 0.0, None, []

    def play(self, track):
        self.track, self.allowed, self.waiting_for, self._began = track, 0.0, None, time.monotonic()
        self.said += [beat.caption for beat in track.beats if beat.caption]

    def patience(self, until):
        limit = self.allowed if self.track.night else self.track.seconds + time.monotonic() - self._began
        self.waiting_for = until if until > limit else None
        return 0.005 if self.waiting_for else 0

    @property
    def beat(self):
        """The beat of the night at which the clock is held."""
        track, end = self.track, self.waiting_for
        if track.night and end and end > self.allowed:
            return track.beats[track.starts.index(end) - 1]
        return None


class Party:
    def __init__(self, session, clock, host, laptop):
        self.session, self.clock, self.host, self.laptop = session, clock, host, laptop
        self.phones = {}

    @property
    def url(self):
        return self.laptop.find('class="address">(.*?)<')

    @property
    def game(self):
        return journal.read(journal.saved_games()[0]).game

    @property
    def guests(self):
        return self.host.party.guests

    async def edit(self, action, name, value=""):
        """Does something to a guest on the laptop's page."""
        await self.laptop.ask(action, value, item=self.guests.named(name).id)

    def holding(self, role):
        return [self.phones[name] for name in self.game.holders(role)]

    def name_of(self, phone):
        return next(name for name, own in self.phones.items() if own is phone)

    def new_phone(self, token=""):
        return Page(self.session, self.address, token)

    async def seat(self, names):
        self.address = await until(lambda: self.url)
        for name in names:
            self.phones[name] = await self.new_phone().join(name)

    async def deal(self, names=NAMES):
        await self.seat(names)
        await self.laptop.send("start")
        await until(lambda: self.laptop.offers("yes"))

    async def nightfall(self, names=NAMES):
        await self.deal(names)
        await self.laptop.press("yes")
        await self.held()

    async def held(self):
        """Waits for the night to stand still, with every phone that is connected up to date."""
        beat = await until(lambda: self.clock.beat)
        await asyncio.gather(*(phone.settle() for phone in self.phones.values() if not phone.closed))
        return beat

    async def run_to(self, role, cue=Cue.TAP, *, step=0):
        track = self.clock.track
        beats = [(beat.call and beat.call.role, beat.cue) for beat in track.beats]
        at = beats.index((role, cue))
        self.clock.allowed = track.starts[at + step]
        await self.held()

    async def finish(self):
        """From the deal of a game with one killer among five: a quiet night, and the killer is voted out."""
        await self.laptop.press("yes")
        await self.held()
        await self.dawn()
        await self.laptop.press("start the vote")
        (killer,), laptop = self.game.holders("killer"), self.laptop
        other = next(name for name in self.game.public.living if name != killer)
        while not laptop.offers("rematch"):
            ballot = ("name", other if laptop.find('data-focus="(.*?)"') == killer else killer)
            if answer := next((each for each in (ballot, ("yes", "")) if laptop.offers(*each)), None):
                await laptop.press(*answer)
            await asyncio.sleep(0.005)
        return killer

    async def dawn(self):
        self.clock.allowed = self.clock.track.seconds
        await until(lambda: self.laptop.offers("start the vote") or self.laptop.view == "end")


@asynccontextmanager
async def party(*, hurried=True, restarted=False, **draft):
    """`narrator play --night phones` in this process, with no sound card."""
    loaded, clock = threading.Event(), HeldClock()
    loaded.set()
    devices = SimpleNamespace(
        settings=Settings(), voice=Hum(), listener=None, loaded=loaded, can_hear=False, notices=[]
    )
    devices.speakers, devices.faults, devices.downloads = mock.Mock(), [], ()
    devices.sound = mock.Mock(muted=None, echo_delay=0.2, hears_over_speech=False, hears_itself=True)
    devices.in_game, devices.adopt = nullcontext, lambda: None
    draft = Draft.last() if restarted else Draft(**{"mode": "phones", "briefing": False, **draft})
    host = Host(devices, draft, LOOPBACK)
    ready = asyncio.get_running_loop().create_future()
    async with AsyncExitStack() as stack:
        stack.enter_context(mock.patch("narrator.rooms.live.Aloud", lambda speakers: clock))
        stack.enter_context(mock.patch("narrator.rooms.evening.keep"))
        stack.enter_context(mock.patch("narrator.conductor.stage.BOUNCE", 0))
        # A held clock runs a game faster than the limits allow for.
        for limit in ("phones.MOST_PER_SECOND", "phone_server.MOST_NEW_PER_SECOND") if hurried else ():
            stack.enter_context(mock.patch(f"narrator.web.{limit}", 10_000))
        session = await stack.enter_async_context(browser())
        serving = asyncio.create_task(serve(host, 0, ready.set_result))
        try:
            table = Party(session, clock, host, await Page(session, await ready).connect())
            table.devices, table.speakers = devices, devices.speakers
            yield table
        finally:
            serving.cancel()
            with suppress(asyncio.CancelledError):
                await serving


@contextmanager
def party_aside(**draft):
    """A party on a thread of its own, for a real browser to visit. `run` awaits something on that thread."""
    ready, over = Future(), Future()

    async def host():
        async with party(**draft) as table:
            loop = asyncio.get_running_loop()
            table.run = lambda work: asyncio.run_coroutine_threadsafe(work, loop).result(30)
            ready.set_result(table)
            await asyncio.wrap_future(over)

    with ThreadPoolExecutor(1) as thread:
        hosting = thread.submit(asyncio.run, host())
        try:
            yield ready.result(30)
        finally:
            over.set_result(None)
            hosting.result()
