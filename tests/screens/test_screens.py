"""The screens of real games, in real Chromium."""

from dataclasses import replace
from itertools import cycle

import pytest
from axe_playwright_python.sync_playwright import Axe

from narrator.commands import PAUSE, Command, Verb
from narrator.presets.casts import cast_rule
from narrator.screens import html
from narrator.screens.controls import SEAT_KEYS, UNLISTED, controls, sayable
from narrator.table import Player
from narrator.views import recap
from narrator.views.scene import Moment, View
from narrator.words import POOL
from tests.screens import gallery
from tests.support.browser import brightness, measure
from tests.support.rehearsal import listening, play, rehearse, rules_of, table_of

AWKWARD = ["<b>Al</b>", "{victim}", "[[x]]", "../x", "李明"]
EVERY_ROLE = cast_rule(dict.fromkeys(rules_of().roles.keys() - {"town", "mason"}, 1) | {"mason": 2})


def spread(levels):
    return max(levels) / min(levels) - 1


def with_the_same_words(panel):
    """Code words are drawn by lot, so their light says nothing of a role."""
    cells = tuple(replace(cell, word=cell.word and word) for cell, word in zip(panel.cells, cycle(POOL)))
    return replace(panel, cells=cells, word=panel.word and POOL[0])


@pytest.mark.parametrize(
    ("players", "mode", "house_rules"),
    [
        (7, "hands-free", ()),
        (7, "moderator", ()),
        pytest.param(22, "hands-free", (EVERY_ROLE,), marks=pytest.mark.long),
        pytest.param(22, "moderator", (EVERY_ROLE,), marks=pytest.mark.long),
    ],
)
def test_every_role_s_screen_is_as_bright(laptop, players, mode, house_rules):
    frames = rehearse(table_of(players, mode=mode, house_rules=house_rules)).frames
    # Panels by what is public: their shape, and for a board who is out. Dead roles' panels are among them.
    kinds = {}
    for frame in (frame for frame in frames if frame.panel and frame.scene.public.night <= 2):
        panel = with_the_same_words(frame.panel)
        shape = (bool(panel.word), tuple((cell.out, cell.word) for cell in panel.cells))
        _, panels = kinds.setdefault(shape, (frame.scene, {}))
        panels[panel.picture or (panel.title if panel.cells else panel.card)] = panel
    levels = [
        [brightness(laptop.show(scene, p)) for p in panels.values()] for scene, panels in kinds.values()
    ]
    asleep = brightness(laptop.show(next(iter(kinds.values()))[0]))
    overall = spread([asleep, *(level for kind in levels for level in kind)])
    print(f"{players}, {mode}: {max(map(spread, levels)):.1%} between roles, {overall:.0%} between screens")
    assert len(levels) >= 3 and max(map(spread, levels)) < 0.02
    assert overall < 0.25, "one night screen flashes after another"


def test_every_screen_of_a_game_fits_passes_axe_and_keeps_names_as_text(laptop):
    table = table_of([*map(Player, AWKWARD), Player("W" * 24), Player("Grace")], "mafia", practice=True)
    room = play(table, (listening("discussion"), PAUSE), seed=1)
    kinds = {(f.scene.step, bool(f.panel and f.panel.cells), bool(f.panel)): f for f in room.frames}
    assert {frame.scene.view for frame in kinds.values()} == set(View) - {View.LOBBY}
    for kind, frame in kinds.items():
        page = laptop.show(frame.scene, frame.panel)
        assert measure(page)[0] == [], kind
        assert Axe().run(page).response["violations"] == [], kind
        assert page.locator("b", has_text="Al").count() == 0
    assert all(name in page.inner_text("main") for name in AWKWARD)
    page.set_content(html.recap_file(room.match.public, recap.scoreboard(room.match.public, {})))
    assert all(name in page.inner_text("main") for name in AWKWARD)
    assert Axe().run(page).response["violations"] == []


def test_a_moment_holds_its_breath_and_then_names_the_dead(laptop):
    day = gallery.scenes(5)["breath"]
    page = laptop.show(day)
    assert page.locator("[data-moment=dawn] .breath").is_visible() and not page.locator(".seat").count()
    laptop.show(replace(day, moment=Moment("dawn", "Ben is dead", "The Medic", ("Ben",))))
    assert page.locator("[data-moment]").inner_text().split() == ["Ben", "is", "dead", "The", "Medic"]


def test_a_role_is_declared_from_a_list_of_names(laptop):
    day = gallery.scenes(5)["discussion"]
    page = laptop.show(day)
    page.locator(".choices summary").click()
    page.locator("[data-action=declare]").nth(1).click()
    assert [(m["action"], m["value"]) for m in page.evaluate("sent")] == [("declare", day.public.seats[1])]
    assert page.locator("[data-action=declare]").first.is_hidden()


def test_the_key_for_captions_means_nothing_else():
    scene = gallery.scenes(5)["pause"]
    keyable = [verb for verb in Verb if verb not in (*UNLISTED, Verb.NAME, Verb.LEAVE, Verb.WORD)]
    keys = {verb: controls(replace(scene, keyed=(Command(verb),)))[0].key for verb in keyable}
    key = keys.pop(Verb.CAPTIONS)
    assert key and key not in (*keys.values(), *SEAT_KEYS)


def test_the_line_of_what_can_be_said_stays_short():
    day = [f.scene for f in rehearse(table_of(7)).frames if f.scene.step == "discussion" and f.scene.spoken]
    assert len(day[0].spoken) > 8 and 2 <= len(sayable(day[0])) <= 5
