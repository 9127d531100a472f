"""Guests who arrive, leave, share a name and mistype, through the real servers and the real conductor."""

import json
import os
import time
from unittest import mock

from narrator.screens import html
from narrator.setup.draft import Draft
from narrator.storage import journal
from narrator.web.seats import SavedSeats
from tests.support.phones import NAMES, Page, in_loop, party, until

FIVE, SIX = NAMES[:5], NAMES[:6]
ONE_KILLER = ("killers=1",)


def scores_after(killer, names=FIVE):
    return {name: int(name != killer) for name in names}


async def rematch(table):
    games = len(journal.saved_games())
    await table.laptop.send("rematch")
    await until(lambda: len(journal.saved_games()) > games and table.laptop.view not in ("end", "waiting"))


async def leave_game(table, view):
    await until(lambda: table.laptop.offers("quit"))
    await table.laptop.send("quit")
    await until(lambda: table.laptop.view == view)


@in_loop
async def test_a_second_sam_is_asked_and_gets_a_seat_of_their_own():
    async with party() as table:
        await table.seat(["Sam"])
        second = await table.new_phone().load()
        await second.ask("claim", "sam")
        await table.laptop.settle()
        assert second.view == "doubt" and 'data-action="approve"' not in table.laptop.html
        await second.ask("other")
        await second.ask("claim", "Sam K")
        phones = {guest.name: guest.phone for guest in table.guests}
        assert phones == {"Sam": table.phones["Sam"].token, "Sam K": second.token}


@in_loop
async def test_a_request_for_a_seat_can_be_refused_or_taken_back_and_lapses_when_play_goes_on():
    async with party() as table:
        await table.deal(FIVE)
        await table.laptop.press("pause")
        phone = await table.new_phone().load()
        for end_it in (
            lambda: table.edit("refuse", "Ben"),
            lambda: phone.send("cancel"),
            lambda: table.laptop.press("continue"),
        ):
            await phone.knock("Ben")
            await until(lambda: table.laptop.offers("admit", "Ben") and '"refuse"' in table.laptop.html)
            await end_it()
            await until(lambda: phone.view == "join" and not table.laptop.offers("admit", "Ben"))
        await table.laptop.press("pause")
        assert not table.laptop.offers("admit", "Ben")
        assert table.guests.named("Ben").phone == table.phones["Ben"].token


@in_loop
async def test_a_phone_follows_its_guest_through_a_rename_and_never_passes_to_a_namesake():
    async with party() as table:
        await table.seat(["Sam"])
        phone = table.phones["Sam"]
        await table.edit("rename", "Sam", "Sam K")
        await phone.sees("Sam K")
        await table.laptop.ask("add", "Sam")
        assert [guest.phone for guest in table.guests] == [phone.token, ""]
        await table.edit("remove", "Sam K")
        await table.laptop.ask("add", "Sam K")
        await until(lambda: phone.view == "join")
        assert not any(guest.phone for guest in table.guests)


@in_loop
async def test_a_rematch_takes_latecomers_from_a_phone_and_from_the_laptop():
    async with party(house_rules=ONE_KILLER) as table:
        await table.deal(FIVE)
        gil = await table.new_phone().join("Gil")
        killer = await table.finish()
        assert all("joining-page" in message for message in gil.messages)
        for typed in ("Hal", "Mistake", "alice"):
            await table.laptop.ask("add", typed)
        await until(lambda: table.laptop.find('class="fault".*?>(.*?alice)'))
        await table.laptop.ask("remove", item=table.guests.seated[-1].id)
        await table.edit("remove", "Mistake")
        await table.edit("remove", "Ben")
        await (await table.new_phone().load()).ask("claim", "Hal")
        await rematch(table)
        await until(lambda: table.laptop.offers("yes") and "joining-page" not in gil.html)
        saved = journal.unfinished().table
        assert [player.name for player in saved.players] == [*FIVE, "Gil", "Hal"]
        assert saved.scores == {**scores_after(killer), "Gil": 0, "Hal": 0}


@in_loop
async def test_a_guest_who_went_home_is_not_seated_again_until_they_come_back():
    async with party(house_rules=ONE_KILLER) as table:
        await table.nightfall(SIX)
        await table.dawn()
        leaver = table.game.holders("town")[0]
        await table.laptop.press("pause")
        await table.laptop.press("leave", leaver)
        await table.laptop.press("yes")
        await until(lambda: table.phones[leaver].view == "join")
        await until(lambda: table.laptop.view != "pause" or table.laptop.offers("continue"))
        if table.laptop.view != "pause":
            await table.laptop.press("pause")
        await leave_game(table, "resume")
        await table.laptop.ask("new")
        assert [*table.guests.scores] == [name for name in SIX if name != leaver]
        await table.edit("return", leaver)
        assert leaver in table.guests.scores


@in_loop
async def test_a_restart_keeps_the_score_the_recap_new_names_and_the_phones():
    async with party(house_rules=ONE_KILLER) as first:
        await first.deal(FIVE)
        killer = await first.finish()
        story = first.laptop.find('(?s)(<ol class="timeline".*?</ol>)')
        await leave_game(first, "setup")
        await first.edit("rename", "Ben", "ben")
        await first.laptop.ask("add", "Hal")
    async with party(restarted=True) as table:
        scores = {name.replace("Ben", "ben"): wins for name, wins in scores_after(killer).items()}
        assert table.guests.scores == {**scores, "Hal": 0}
        assert await until(lambda: table.url) == first.address
        phone = await Page(table.session, first.address, first.phones["Ben"].token).connect()
        assert phone.view == "seated" and "ben" in phone.text
        await table.laptop.send("recap")
        await until(lambda: table.laptop.view == "end")
        assert story and table.laptop.find('(?s)(<ol class="timeline".*?</ol>)') == story


@in_loop
async def test_a_win_that_a_crash_kept_from_the_score_is_counted_once():
    async with party(house_rules=ONE_KILLER) as first:
        await first.deal(FIVE)
        before = Draft.last()
        killer = await first.finish()
    before.remember()
    async with party(restarted=True) as table:
        assert table.guests.scores == scores_after(killer)
        await table.laptop.ask("clear_scores")
    async with party(restarted=True) as table:
        assert not any(table.guests.scores.values())


@in_loop
async def test_another_evening_keeps_the_names_but_not_the_score_or_the_phones(home):
    async with party(house_rules=ONE_KILLER) as first:
        await first.deal(FIVE)
        await first.finish()
    for path in home.rglob("*"):
        os.utime(path, (time.time() - 13 * 3600,) * 2)
    async with party(restarted=True) as table:
        assert [(guest.name, guest.wins, guest.phone) for guest in table.guests] == [(n, 0, "") for n in FIVE]
        assert await until(lambda: table.url) != first.address and '"recap"' not in table.laptop.html


@in_loop
async def test_there_is_a_way_back_to_the_recap_and_to_an_unfinished_game():
    async with party(house_rules=ONE_KILLER) as table:
        await table.deal(FIVE)
        await table.finish()
        await leave_game(table, "setup")
        await until(lambda: 'data-action="recap"' in table.laptop.html)
        await table.laptop.send("recap")
        await until(lambda: table.laptop.offers("rematch"))
        await rematch(table)
        await until(lambda: table.laptop.offers("yes"))
        roles = table.game.roles
        await table.laptop.press("pause")
        await leave_game(table, "resume")
        await table.laptop.send("new")
        await until(lambda: table.laptop.view == "setup" and 'data-action="resume"' in table.laptop.html)
        await table.edit("rename", "Ben", "Benedict")
        await table.laptop.send("resume")
        await until(lambda: table.laptop.offers("yes"))
        assert len(journal.saved_games()) == 2 and table.game.roles == roles
        killer = await table.finish()
        assert table.guests.named("Benedict").wins == journal.read(journal.saved_games()[0]).table.scores[
            "Ben"
        ] + (killer != "Ben")


@in_loop
async def test_the_files_of_the_released_version_still_open(home):
    async with party() as first:
        await first.deal(FIVE)
    path, tokens = journal.saved_games()[0], {phone.token: name for name, phone in first.phones.items()}
    header, *moves = path.read_text(encoding="utf-8").splitlines(keepends=True)
    header = json.loads(header) | {"players": [{"name": name, "say": ""} for name in FIVE]}
    path.write_text("".join([json.dumps(header), "\n", *moves]), encoding="utf-8")
    typed = "Guests:\n1. Alice\n2. Ben = Benny\n3. Carla\n4. David\n5. Emma\n"
    last_table = {"guests": typed, "source": "mafia", "house_rules": ["abstain=true"], "mode": "phones"}
    Draft.path().write_text(json.dumps(last_table), encoding="utf-8")
    phones = {"key": "0123456789ab", "address": "127.0.0.1", "port": 0, "owners": tokens}
    SavedSeats.path().write_text(json.dumps(phones), encoding="utf-8")

    async with party(restarted=True) as table:
        assert [*table.guests.scores] == [*FIVE] and table.guests.named("Ben").say == "Benny"
        assert table.host.party.draft.rules().title == "Mafia" and table.host.party.draft.rules().abstain
        await table.laptop.send("resume")
        assert "0123456789ab" in await until(lambda: table.url)
        for token in tokens:
            await Page(table.session, table.url, token).connect()
        await until(lambda: table.laptop.offers("yes"))
        assert {guest.phone: guest.name for guest in table.guests} == tokens


@in_loop
async def test_the_offer_of_a_saved_game_is_given_only_its_public_view():
    async with party() as first:
        await first.deal(FIVE)
    with mock.patch.object(html, "render", wraps=html.render) as render:
        async with party(restarted=True):
            given = [call.kwargs for call in render.call_args_list if call.args == ("resume",)]
    assert given and all(each == {"public": first.game.public, "message": ""} for each in given)
