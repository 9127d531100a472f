"""What the phones' server refuses, and what its traffic gives away."""

import asyncio
import json
import socket
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import aiohttp
import pytest
from yarl import URL

from narrator.language import text
from narrator.script.track import Cue
from narrator.web import app, phone_server, phones, sockets
from tests.support.page_socket import PageSocket
from tests.support.phones import Page, in_loop, party, until

# Escaping makes a quote five bytes, and an emoji is four.
LONGEST_NAMES = ["Al", *(f"{letter}{'😀' * 23}" for letter in "BCDEFG"), "H" + "&'" * 11 + "h"]
LONGEST_WORDING = (
    *(
        f"roles.{role}.{count}={role[0] + '&' * 23}"
        for role in ("killer", "police")
        for count in ("one", "many")
    ),
    f"lines.ask_killer=Kill{'{killers}' * 26}",
    f"lines.ask_police=Check{'&' * 235}",
    f"roles.medic.card=Save{'<' * 236}",
)


@pytest.mark.parametrize("house_rules", [(), LONGEST_WORDING], ids=["standard", "longest"])
@in_loop
async def test_all_phones_get_messages_of_one_size(house_rules):
    async with party(house_rules=(*house_rules, "timings.tap=2")) as table:

        def sizes():
            return {len(phone.messages[-1].encode()) for phone in table.phones.values()}

        await table.deal(LONGEST_NAMES)
        await table.laptop.press("pause")
        await until(lambda: all("paused" in phone.text for phone in table.phones.values()))
        assert len(sizes()) == 1
        await table.laptop.press("continue")
        await table.laptop.press("yes")
        await table.held()
        track, notes, suspect = table.clock.track, set(), table.game.holders("town")[0]
        for beat, start in zip(track.beats, track.starts, strict=False):
            table.clock.allowed = start
            await until(lambda beat=beat: table.clock.beat is beat)
            await table.held()
            assert len(sizes()) == 1
            if beat.cue is Cue.TAP:
                await asyncio.gather(*(phone.ask("tap", suspect) for phone in table.phones.values()))
            assert len(sizes()) == 1
            notes |= {
                phone.find('class="answer.*?>(.*?)<') or phone.find('class="note.*?>(.*?)<')
                for phone in table.phones.values()
            }
        assert text("game.card.innocent", name=suspect) in notes and len(notes) >= 5


@pytest.fixture
def one_instant(monkeypatch):
    """However busy the machine, all that a test sends falls within one second."""
    monkeypatch.setattr(sockets, "time", SimpleNamespace(monotonic=lambda: 0.0))
    monkeypatch.setattr(sockets, "PULSE", 600)
    monkeypatch.setattr(sockets, "SILENCE", 600)


def message_of(size):
    return json.dumps({"action": "again"}).ljust(size)


@pytest.mark.parametrize("bad", [message_of(phones.MOST_BYTES + 1), "{", "[]", '{"action": 1}', b"\0"])
@in_loop
async def test_a_phone_is_dropped_for_a_message_that_is_too_long_or_is_nonsense(bad, caplog):
    async with party() as table:
        await table.seat(["Ben"])
        phone = table.phones["Ben"]
        await phone.socket.send(message_of(phones.MOST_BYTES - 1))
        await phone.settle()
        await phone.socket.send(bad)
        await until(lambda: phone.closed)
        assert (await phone.connect()).view == "seated"
    assert not caplog.records


@pytest.mark.parametrize("kind", ["tap", "alive"])
@in_loop
async def test_a_phone_is_dropped_for_sending_too_fast(kind, one_instant):
    async with party(hurried=False) as table:
        await table.seat(["Alice", "Ben"])
        phone = await table.new_phone(table.phones["Ben"].token).connect()

        async def burst(count):
            for _ in range(count):
                await phone.send(kind)

        await burst(phones.MOST_PER_SECOND - 1)
        await phone.settle()
        for _ in ("at first", "on coming straight back"):
            await burst(1)
            await until(lambda: phone.closed)
            await phone.connect()
        await table.phones["Alice"].settle()


@in_loop
async def test_a_phone_that_keeps_reconnecting_disturbs_no_other(monkeypatch):
    monkeypatch.setattr(phones, "LINGER", 60)
    async with party() as table:
        await table.deal()
        restless = table.phones["Ben"]
        await until(lambda: table.clock.waiting_for)
        await asyncio.sleep(0.1)
        table.phones["Alice"].messages.clear()
        for _ in range(10):
            await restless.socket.close()
            await restless.connect()
        assert not table.phones["Alice"].messages


@in_loop
async def test_the_newest_tabs_of_a_phone_push_out_the_oldest():
    async with party() as table:
        await table.seat(["Ben"])
        tabs = [table.phones["Ben"]]
        tabs += [await table.new_phone(tabs[0].token).connect() for _ in range(phones.MOST_PER_PHONE)]
        await until(lambda: tabs[0].closed)
        for tab in tabs[1:]:
            await tab.settle()


def dial(stack, url, source):
    return stack.enter_context(socket.create_connection((url.host, url.port), source_address=(source, 0)))


async def is_served(connection, request=b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"):
    loop = asyncio.get_running_loop()
    connection.setblocking(False)
    try:
        await loop.sock_sendall(connection, request)
        return bool(await loop.sock_recv(connection, 1))
    except ConnectionError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="needs several loopback addresses to come from")
@in_loop
async def test_one_phone_cannot_use_up_the_connections(monkeypatch):
    monkeypatch.setattr(app, "IDLE_SECONDS", 60)
    monkeypatch.setattr(sockets, "PULSE", 600)
    monkeypatch.setattr(sockets, "SILENCE", 600)
    async with party() as table:
        await table.seat(["Ben"])
        url = URL(table.address)
        with ExitStack() as stack:

            async def hold(source, count):
                for _ in range(count):
                    last = dial(stack, url, source)
                    await asyncio.sleep(0)
                return last

            last = await hold("127.0.0.2", phone_server.MOST_PER_ADDRESS)
            assert not await is_served(await hold("127.0.0.2", 1))
            await hold("127.0.0.3", phone_server.MOST_PER_ADDRESS)
            very_last = await hold(
                "127.0.0.4", phone_server.MOST_CONNECTIONS - 2 * phone_server.MOST_PER_ADDRESS - 1
            )
            assert not await is_served(await hold("127.0.0.5", 1))
            assert await is_served(last) and await is_served(very_last)
            await table.phones["Ben"].settle()


@in_loop
async def test_a_phone_that_connects_too_fast_is_refused(one_instant):
    async with party(hurried=False) as table:
        await table.seat([])
        served = []
        for _ in range(phone_server.MOST_NEW_PER_SECOND + 1):
            with ExitStack() as stack:
                served.append(await is_served(dial(stack, URL(table.address), "127.0.0.1")))
        assert served == [True] * phone_server.MOST_NEW_PER_SECOND + [False]


@in_loop
async def test_the_phones_server_answers_only_its_own_page(caplog):
    async with party() as table:
        await table.seat([])
        url = URL(table.address)
        for address, headers in ((url.with_path("/"), {}), (url, {"Host": "elsewhere.test"})):
            async with table.session.get(address, headers=headers) as response:
                assert (response.status, response.headers["Connection"]) == (403, "close")
                assert not response.cookies
        with pytest.raises(aiohttp.ClientResponseError, match="403"):
            await PageSocket.open(table.session, url, {"Origin": "http://elsewhere.test"})
        nameless = await PageSocket.open(table.session, url, {"Origin": None})
        assert await nameless.send_json({"action": "again"}) == 403
        with ExitStack() as stack:
            assert await is_served(dial(stack, url, "127.0.0.1"), b"GET / HTTP/1.1\r\nno colon\r\n\r\n")
        no_cookies = await Page(table.session, url).connect()
        await no_cookies.ask("claim", "Ben")
        assert no_cookies.view == "join" and "Allow cookies" in no_cookies.text
    assert not caplog.records


@in_loop
async def test_a_phone_that_never_reads_delays_nobody(monkeypatch):
    monkeypatch.setattr(sockets, "SILENCE", 600)
    async with party() as table:
        await table.nightfall()
        killer, ally = table.holding("killer")
        (await table.new_phone(ally.token).dial()).socket.stop_reading()
        transport = table.host._phones._phones[-1].socket._transport
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        while transport.get_write_buffer_size() <= transport.get_write_buffer_limits()[1]:
            table.host._phones._phones[-1].socket.show(" " * 20_000)
            await asyncio.sleep(0)

        await table.run_to("killer")
        await killer.ask("tap", victim := table.game.holders("town")[0])
        await table.dawn()
        await ally.sees("Discussion")
        assert table.game.public.out == (victim,)
        assert not transport.is_closing() and transport.get_write_buffer_size() < 1_000_000


@in_loop
async def test_a_phone_that_falls_silent_is_soon_taken_for_gone(monkeypatch):
    async with party() as table:
        await table.deal()
        await table.phones["Ben"].socket.close()
        await until(lambda: "Ben" not in table.host.scene.online)
        monkeypatch.setattr(sockets, "SILENCE", 3)
        table.phones["Ben"] = await table.new_phone(table.phones["Ben"].token).dial()
        await until(lambda: "Ben" in table.host.scene.online)
        await until(lambda: "Ben" not in table.host.scene.online)
