"""Seats and changes of mode, through the real servers and the real conductor."""

import asyncio
import socket
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from yarl import URL

from narrator.errors import NarratorError
from narrator.storage import journal
from narrator.web import network
from tests.support.phones import NAMES, Page, in_loop, party, until

MOVED = "Ben is now on a new phone."
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="lists sockets as Linux does")


def card(phone):
    return phone.find('class="role".*?<b>(.*?)</b>')


def has_own_card(table, name):
    game = table.game
    return card(table.phones[name]) == game.public.rules.called(game.roles[name])


def listeners():
    """The address and port of each TCP socket on which this process listens."""
    found = set()
    for descriptor in Path("/dev/fd").iterdir():
        with (
            suppress(OSError),
            socket.fromfd(int(descriptor.name), socket.AF_INET, socket.SOCK_STREAM) as each,
        ):
            if each.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
                found.add(each.getsockname())
    return found


def listens(url):
    return (URL(url).host, URL(url).port) in listeners()


async def knock(table, name):
    return await (await table.new_phone().load()).knock(name)


@in_loop
async def test_the_game_starts_only_when_every_seat_has_a_phone():
    async with party(guests="\n".join(NAMES[:5])) as table:
        await table.seat(NAMES[:3])
        await table.laptop.send("start")
        await until(lambda: table.laptop.find('class="fault".*?data-obstacle="phones">(.*?David, Emma)'))
        assert not journal.saved_games()
        await table.deal(["david", " EMMA "])
        assert table.game.public.seats == NAMES[:5]


@in_loop
async def test_a_name_mistyped_on_a_phone_can_be_taken_back():
    async with party(guests="Alice") as table:
        await table.seat(["Alice", "Bne"])
        for phone in table.phones.values():
            await phone.send("release")
            await until(lambda phone=phone: phone.view == "join")
        phone = table.phones["Bne"]
        await until(lambda: phone.offers("claim", "Alice") and not phone.offers("claim", "Bne"))
        await phone.ask("claim", "Ben")
        assert [guest.name for guest in table.guests] == ["Alice", "Ben"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [(" ", "blank"), ("x" * 25, "too long"), ("Nobody", "listens for"), ("A\x1b[2J", "control character")],
)
@in_loop
async def test_a_phone_is_told_why_a_name_is_refused(typed, cause):
    async with party() as table:
        await table.seat([])
        phone = await table.new_phone().load()
        await phone.ask("claim", typed)
        assert phone.view == "join" and cause in phone.text and "Seat" not in phone.text


@in_loop
async def test_a_seat_is_claimed_once_and_moves_to_another_phone_only_aloud():
    async with party() as table:
        await table.seat(["Ben"])
        old, new = table.phones["Ben"], await knock(table, "ben")
        assert new.view == "asking"
        await until(lambda: 'data-action="approve"' in table.laptop.html)
        await table.edit("approve", "Ben")
        await until(lambda: (old.view, new.view) == ("join", "seated") and table.speakers.play.called)


@in_loop
async def test_a_new_phone_gets_no_secret_until_it_is_approved_and_announced():
    async with party() as table:
        await table.deal()
        old, new, rival = table.phones["Ben"], await knock(table, "Ben"), await knock(table, "Ben")
        assert "Another phone is asking" in rival.text
        await new.ask("claim", "Ben")
        await new.send("admit", "Ben")
        await table.laptop.press("pause")
        await new.settle()
        assert all("joining-page" in message for message in new.messages)

        heard_first = []
        new.on_message = lambda: heard_first.append(MOVED in table.clock.said)
        await table.laptop.press("admit", "Ben")
        table.phones["Ben"] = new
        await until(lambda: card(new) and old.view == "join")
        assert all(heard_first) and has_own_card(table, "Ben")
        assert "has moved" in old.text and rival.view == "join"
        assert (await table.new_phone(old.token).connect()).view == "join"


@in_loop
async def test_a_knock_outlasts_a_phone_that_locks_but_cannot_block_a_seat():
    async with party() as table:
        await table.deal()
        await table.laptop.press("pause")
        first = await knock(table, "Ben")
        for offered, change in ((False, first.socket.close), (True, first.connect)):
            await change()
            await until(lambda offered=offered: table.laptop.offers("admit", "Ben") == offered)
        await first.socket.close()
        await until(lambda: not table.laptop.offers("admit", "Ben"))
        second = await knock(table, "Ben")
        await table.laptop.press("admit", "Ben")
        await until(lambda: card(second))
        assert (await first.connect()).view == "join"


@on_linux
@pytest.mark.parametrize("mode", ["hands-free", "moderator"])
@in_loop
async def test_without_phones_only_the_laptops_page_is_served(mode):
    before = listeners()
    async with party(mode=mode, guests="\n".join(NAMES)) as table:
        await table.laptop.send("start")
        await table.held()
        await table.laptop.settle()
        assert listeners() - before == {("127.0.0.1", table.laptop.url.port)}


@on_linux
@pytest.mark.parametrize("mode", ["hands-free", "moderator"])
@in_loop
async def test_the_phones_server_runs_only_while_the_nights_use_phones(mode):
    async with party() as table:
        await table.nightfall()
        await table.dawn()
        assert listens(table.address)
        await table.laptop.press("pause")
        await table.laptop.press("mode", mode)
        await until(lambda: all(phone.closed for phone in table.phones.values()))
        assert not listens(table.address) and not table.url

        await table.laptop.press("mode", "phones")
        assert await until(lambda: table.url) == table.address
        for name, phone in table.phones.items():
            assert (await phone.connect()).view == "pause" and has_own_card(table, name)


@in_loop
async def test_a_table_that_turns_to_phones_in_mid_game_has_each_approved():
    async with party() as table:
        await table.seat(NAMES[:5])
        await table.laptop.send("mode", "moderator")
        await until(lambda: not table.url)
        await table.laptop.send("start")
        while not table.laptop.offers("yes"):
            table.clock.allowed = 1000
            await asyncio.sleep(0.005)
        await table.laptop.press("pause")
        await table.laptop.press("mode", "phones")
        await until(lambda: table.url)
        for name, phone in table.phones.items():
            assert (await phone.connect()).view == "join"
            await phone.knock(name)
            await table.laptop.press("admit", name)
            await until(lambda phone=phone: card(phone))
            assert has_own_card(table, name)
        await table.laptop.press("continue")
        await table.laptop.press("yes")
        await table.held()
        await table.run_to("killer")
        await table.holding("killer")[0].ask("tap", victim := table.game.holders("town")[0])
        await table.dawn()
        assert table.game.public.out == (victim,)


@in_loop
async def test_a_night_waits_for_a_flat_phone_unless_it_is_skipped():
    async with party() as table:
        await table.deal()
        await table.phones["Ben"].socket.close()
        await until(lambda: "Ben" not in table.host.scene.online)
        await table.laptop.press("yes")
        await table.laptop.sees("Waiting for: Ben")
        assert table.laptop.offers("mode", "hands-free") and table.url == table.address
        await table.laptop.press("skip")
        await until(lambda: table.laptop.view == "dark")


@in_loop
async def test_a_phone_that_takes_a_seat_in_a_set_up_gets_nothing_of_a_saved_game():
    async with party() as first:
        await first.deal()
    async with party(restarted=True) as table:
        await table.laptop.ask("new")
        await table.edit("remove", "Ben")
        await table.seat(["Ben"])
    async with party(restarted=True) as resumed:
        await resumed.laptop.send("resume")
        await until(lambda: resumed.laptop.view == "lobby")
        assert await until(lambda: resumed.url) == first.address
        ben, alice = table.phones["Ben"], first.phones["Alice"]
        assert (await Page(resumed.session, first.address, ben.token).connect()).view == "join"
        assert card(await Page(resumed.session, first.address, alice.token).connect()) == card(alice)


def test_phones_follow_the_laptop_to_another_network_and_back(monkeypatch):
    found = []
    monkeypatch.setattr(network, "addresses", lambda: [(address, "") for address in found])
    monkeypatch.setattr(network, "FRESH_SECONDS", 0)
    networks = network.Networks(None)
    assert networks.best("") == network.LOOPBACK
    found += ["192.168.1.5", "10.0.0.5"]
    assert (networks.best(""), networks.best("10.0.0.5")) == ("192.168.1.5", "10.0.0.5")
    networks.choose("172.16.0.1")
    assert networks.best("") == "192.168.1.5"
    networks.choose("10.0.0.5")
    assert networks.best("") == "10.0.0.5"
    found.pop()
    assert networks.best("10.0.0.5") == "192.168.1.5"


def test_phones_are_never_served_on_every_network_at_once():
    with pytest.raises(NarratorError, match="own address"):
        network.Networks("0.0.0.0")
