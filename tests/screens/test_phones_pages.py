"""What a phone shows and is sent."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest
from axe_playwright_python.sync_playwright import Axe

from narrator.cli.options import stand_ins
from narrator.screens.phone import Frame
from narrator.table import Player
from narrator.views.scene import Cell, Mark, Panel, PhoneView, View
from tests.screens import gallery
from tests.support.browser import PHONE, brightness
from tests.support.rehearsal import rehearse, rules_of, table_of

SMALL = {"width": 360, "height": 640}


@cache
def awake(players):
    """Each role's last board of the first night, which has the most marks, and the police's answer."""
    guests = (Player("Bartholomew Featherstone"), *stand_ins(rules_of(), players)[1:])
    room = rehearse(table_of(guests, mode="phones", house_rules=("parity_win=true",)))
    return {
        (view.board.title, bool(view.board.card)): (scene, view)
        for _, scene, views in room.pads
        for view in views.values()
        if scene.view is View.DARK and scene.public.night == 1 and view.board
    }.values()


@pytest.mark.parametrize(("players", "size"), [(5, PHONE), (20, PHONE), (40, SMALL)])
def test_a_phone_that_is_awake_is_as_dim_as_one_that_sleeps(phone, players, size):
    phone.page.set_viewport_size(size)
    differences = []
    for scene, view in awake(players):
        lit, dark = (brightness(phone.show_phone(scene, each)) for each in (view, replace(view, board=None)))
        differences.append(abs(lit / dark - 1))
    print(f"{players} players: {max(differences):.1%}")
    assert len(differences) >= 4 and max(differences) < 0.02


def test_an_answer_is_large_and_in_sight_however_far_the_names_were_scrolled(phone):
    phone.page.set_viewport_size({"width": 320, "height": 568})
    night = gallery.scenes(40)["night"]
    view = PhoneView(night.public.seats[0], None, gallery.panels(night.public)["plain board"], True)
    page = phone.show_phone(night, view)
    page.locator("[data-action=tap]").last.click()
    phone.show_phone(night, replace(view, board=Panel("Policeman", "", card="Ben is a killer")))
    box = page.locator(".answer").bounding_box()
    assert 100 < box["y"] < box["y"] + box["height"] < 468 and box["height"] > 40
    assert not page.locator("[data-action=tap]").last.is_visible()


def test_a_phone_that_loses_the_laptop_by_day_keeps_no_role(phone):
    day = gallery.scenes(5)["discussion"]
    page = phone.show_phone(day, PhoneView(day.public.seats[0], Panel("", "", card="Assassin"), None, False))
    assert page.locator("[data-hold]").is_visible() and "Assassin" in page.content()
    page.evaluate("dispatchEvent(new Event('offline'))")
    assert page.locator("#lost").is_visible()
    assert not page.locator("[data-hold]").count() and "Assassin" not in page.content()


@pytest.mark.parametrize("kind", ["night", "vote", "pause", "dawn", "recap"])
def test_messages_are_of_one_size_whatever_they_hold(kind):
    chance, scene = Random(kind), gallery.scenes(5)[kind]
    frame, seats = Frame(scene), scene.public.seats

    def words():
        return chance.choice("a&'\"\\😀\0") * chance.choice((0, 9, 240, 5000))

    def panel():
        cells = [
            Cell(
                name, barred=chance.random() < 0.5, picked=chance.random() < 0.5, mark=chance.choice([*Mark])
            )
            for name in (*seats, None)
        ]
        return chance.choice((None, Panel(words(), words(), tuple(chance.choice(((), cells))), words())))

    views = (PhoneView(chance.choice(seats), panel(), panel(), True) for _ in range(100))
    assert len({len(frame.message(view).encode()) for view in views}) == 1


def test_a_role_is_never_sent_at_night():
    night = gallery.scenes(5)["night"]
    view = PhoneView(night.public.seats[0], Panel("", "", card="Godfather"), None, False)
    assert "Godfather" not in Frame(night).message(view)


def test_every_kind_of_phone_screen_passes_axe(phone):
    for name, stage, _ in gallery.phone_screens(5):
        if name in ("vote", "ballot", "plain board", "answer", "breath", "victory", "recap"):
            page = phone.draw(stage)
            page.evaluate("document.body.classList.add('holding')")
            found = Axe().run(page)
            assert not found.violations_count, found.generate_report()
