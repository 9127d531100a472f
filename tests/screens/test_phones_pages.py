"""Every screen of a phone, in real Chromium."""

import json
from dataclasses import replace
from functools import cache

import pytest
from axe_playwright_python.sync_playwright import Axe

from narrator.cli.options import stand_ins
from narrator.screens.phone import Frame, join_message
from narrator.table import Player
from narrator.views.scene import View
from tests.support.browser import PHONE, Easel, brightness, chromium
from tests.support.rehearsal import rehearse, rules_of, table_of

pytestmark = pytest.mark.live

SMALL = {"width": 360, "height": 640}


@pytest.fixture(scope="module")
def easel():
    with chromium() as browser:
        yield Easel(browser, "phone")


def draw(easel, message, size=PHONE, state=""):
    easel.page.set_viewport_size(size)
    easel.page.evaluate("state => { document.body.className = state }", state)
    return easel.draw(json.loads(message)["stage"])


@cache
def pads_of(players):
    """Each pad of a short game, with its scene."""
    guests = (Player("Bartholomew Featherstone"), *stand_ins(rules_of(), players)[1:])
    rules = ("parity_win=true", "timings.tap=3")
    room = rehearse(table_of(guests, mode="phones", house_rules=rules))
    return [(scene, pad) for _, scene, pads in room.pads for pad in pads.values()]


def message(scene, pad):
    return Frame(scene).message(pad)


def awake(players):
    """Each role's last board of the first night, which has the most marks, and the police's answer."""
    return {
        pad.board.title: (scene, pad)
        for scene, pad in pads_of(players)
        if scene.view is View.DARK and scene.public.night == 1 and pad.board
    }.values()


def screens(players):
    seats = pads_of(players)[0][0].public.seats
    yield join_message(seats, frozenset(seats[:2]), True, "", "", "")
    yield join_message(seats, frozenset(seats), False, "", seats[1], "")
    yield join_message(seats, frozenset(), True, seats[0], "", "")
    yield from (message(scene, pad) for scene, pad in awake(players))
    by_day = {(s.view, bool(p.board), bool(s.public.tally)): (s, p) for s, p in pads_of(players) if p.role}
    kinds = [(View.DAY, True, True), (View.DAY, False, True)]
    yield from (message(*by_day[kind]) for kind in kinds)
    yield message(*pads_of(players)[-1])


@pytest.mark.parametrize(("players", "size"), [(5, PHONE), (20, PHONE), (40, SMALL)])
def test_a_phone_that_is_awake_is_as_dim_as_one_that_sleeps(easel, players, size):
    differences = []
    for scene, pad in awake(players):
        lit, dark = (
            brightness(draw(easel, message(scene, p), size)) for p in (pad, replace(pad, board=None))
        )
        differences.append(abs(lit / dark - 1))
    print(f"{players} players: {max(differences):.1%}")
    assert len(differences) == 4 and max(differences) < 0.02


def test_forty_names_fit_on_a_small_phone(easel):
    for screen in screens(40):
        page = draw(easel, screen, SMALL)
        assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [*SMALL.values()]
        assert not page.evaluate(
            """[...document.querySelectorAll(".names > *")].filter(
                cell => cell.offsetHeight < 32 || cell.scrollHeight > cell.offsetHeight
            ).map(cell => cell.innerText)"""
        )


def test_every_phone_screen_passes_axe(easel):
    for screen in screens(5):
        for state in ("", "holding") if "data-hold" in screen else ("",):
            found = Axe().run(draw(easel, screen, state=state))
            assert not found.violations_count, found.generate_report()
