"""What a phone can and cannot do, through the real servers and the real conductor."""

import asyncio
from unittest import mock

import aiohttp
import pytest
from yarl import URL

from narrator.commands import Verb, pick
from narrator.conductor.room import Entry
from narrator.rooms.live import LiveRoom
from narrator.script.track import Beat, Cue, Track
from tests.support.page_socket import PageSocket
from tests.support.phones import in_loop, party, until


@in_loop
async def test_only_an_awake_phone_can_tap_and_only_in_time():
    async with party() as table:
        await table.nightfall()
        (killer, ally), (medic,) = table.holding("killer"), table.holding("medic")
        victim, other, *_ = table.game.holders("town")
        await killer.ask("tap", other)
        await table.run_to("killer")
        assert killer.picked is None
        await killer.ask("tap", victim)
        chosen, prompt = killer.html, killer.prompt
        assert killer.picked == victim

        strangers = [await table.new_phone(token).connect() for token in ("", "0" * 32, killer.token[:-1])]
        for phone in (medic, table.phones[victim], *strangers):
            await phone.send("tap", other, prompt=prompt, item=table.name_of(killer))
            await phone.settle()
        assert [phone.view for phone in strangers] == ["join"] * 3
        await ally.ask("tap", "Zoe")
        await ally.ask("tap", other, prompt=prompt - 1)
        await killer.ask("tap", victim)
        assert killer.html == chosen

        await table.run_to("killer", Cue.PASS)
        await killer.ask("tap", other, prompt=prompt)
        await killer.ask("tap", other)
        await table.run_to("medic")
        await killer.ask("tap", victim)
        await table.dawn()
        assert table.game.public.out == (victim,)


@in_loop
async def test_the_phone_of_the_dead_sleeps_and_its_taps_change_nothing():
    async with party() as table:
        await table.nightfall()
        (killer, _), (medic,) = table.holding("killer"), table.holding("medic")
        voted_out, victim, witness, _ = table.game.holders("town")
        await table.run_to("killer")
        await killer.ask("tap", table.name_of(medic))
        await table.dawn()
        await table.laptop.press("start the vote")
        for name in table.game.public.living:
            phone, choice = table.phones[name], victim if name == voted_out else voted_out
            await until(lambda phone=phone: phone.offers("tap", victim))
            prompt, before = phone.prompt, table.game.public.ballots
            for meddler in (medic, table.phones[witness if name != witness else victim]):
                await meddler.settle()
                await meddler.ask("tap", table.name_of(killer), prompt=prompt)
            await phone.ask("tap", name)
            assert table.game.public.ballots == before
            await phone.press("tap", choice)
            await phone.ask("tap", witness, prompt=prompt)
            assert table.game.public.ballots == (*before, (name, choice))
        await table.laptop.press("yes")

        await table.held()
        await table.run_to("killer")
        await killer.ask("tap", victim)
        await table.run_to("medic")
        await medic.ask("tap", victim)
        assert "Keep your eyes closed" in medic.text and medic.picked is None
        await table.dawn()
        assert table.game.public.out[-1] == victim


@in_loop
async def test_a_tap_is_answered_to_its_own_phone_and_reaches_an_ally_on_the_pulse():
    async with party() as table:
        await table.nightfall()
        killer, ally = table.holding("killer")
        first, second, *_ = table.game.holders("town")
        await table.run_to("killer")
        # A phone that took the night's own message for its answer to `settle` has that answer still to read.
        await asyncio.sleep(0.2)
        pages = [table.laptop, *table.phones.values()]
        for page in pages:
            page.messages.clear()
        await killer.ask("tap", first)
        await asyncio.sleep(0.1)
        assert [len(page.messages) for page in pages] == [page is killer for page in pages]
        await table.run_to("killer", step=1)
        assert ally.mark(first) == "chosen"
        await ally.ask("tap", second)
        await table.run_to("killer", step=2)
        # Each killer sees the choice that will count.
        assert killer.picked == ally.picked == second


def test_a_phone_tap_between_two_pulses_is_kept_for_the_next():
    devices = mock.Mock(faults=[], **{"speakers.position.return_value": 1.0, "speakers.fault": None})
    room, tap = LiveRoom(devices, {}, mock.Mock()), Entry(pick("Ben"), 1, phone="Alice")
    room.play(Track([Beat(2)]))
    room.enter(tap)
    assert (room.wait(1), room.wait(2)) == (None, tap)


@in_loop
async def test_a_phone_cannot_reach_the_laptop():
    async with party() as table:
        await table.nightfall()
        phone, laptop = table.phones["Ben"], table.laptop
        prompt = laptop.prompt
        for action in (*Verb, "start", "new", "release", "claim", "add", "address"):
            for value in ("", "Alice"):
                await phone.send(action, value, prompt=prompt)
        await asyncio.sleep(0.1)
        await table.held()
        assert (laptop.view, laptop.prompt, phone.view) == ("dark", prompt, "dark")

        secret = laptop.url.path
        assert not any(secret.strip("/") in message for message in phone.messages)
        for url in (
            phone.url.with_path(secret),
            phone.url / "recap.html",
            URL(f"{phone.url}static/..%2Ftemplates%2Fsecret.html", encoded=True),
            laptop.url.with_path(phone.url.path),
            laptop.url.with_path("/"),
        ):
            async with table.session.get(url) as response:
                assert response.status in (403, 404)
        # Even with the laptop's address, a socket from the phones' page is refused.
        with pytest.raises(aiohttp.ClientResponseError, match="403"):
            await PageSocket.open(table.session, laptop.url, {"Origin": str(phone.url.origin())})
