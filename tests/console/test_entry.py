import re
from dataclasses import replace

import pytest

from narrator.commands import NOBODY, PAUSE, START_VOTE, UNDO, YES, Command, Verb, pick
from narrator.console.entry import understand
from narrator.errors import NarratorError
from narrator.screens.text import options, screen
from narrator.table import Player
from narrator.views.scene import MARKS, Cell, Mark, Moment, Panel, Scene, View
from tests.support.rehearsal import table_of

NAMES = ["Ann", "Anna", "Annie", "Zoë 🎉", "Zoey"]


def asking(names, *keyed):
    return Scene(table_of(map(Player, names)).new_game().public, View.DAY, keyed=keyed)


def test_what_may_be_typed():
    scene = asking(NAMES, *map(pick, NAMES), NOBODY, START_VOTE, UNDO)
    look = Panel("", "", (Cell("Ann", "giant panda"),))
    for typed in ("ANN", " ann ", "1", "giant panda", "pand"):
        assert understand(typed, scene, look) == pick("Ann")
    meant = {"0": NOBODY, "": START_VOTE, "vote": START_VOTE, "undo": UNDO, "zoe": pick("Zoë 🎉")}
    assert {typed: understand(typed, scene, None) for typed in meant} == meant
    with pytest.raises(NarratorError, match="ann or anna or annie"):
        understand("an", scene, None)


@pytest.mark.parametrize("typed", ["", "#", "#..", "zed", "panda"])
def test_what_fits_nothing_does_nothing(typed):
    with pytest.raises(NarratorError):
        understand(typed, asking(NAMES, UNDO), None)


@pytest.mark.parametrize(("typed", "voter"), [("Ann", "Ann"), ("zoe", "Zoë 🎉"), ("zo", "Zoë 🎉")])
def test_a_guest_who_cannot_be_chosen_is_never_taken_for_another(typed, voter):
    names = ["Ann", "Anna", "Ben", "Zoë 🎉", "Zoey"]
    with pytest.raises(NarratorError):
        understand(typed, asking(names, *(pick(name) for name in names if name != voter)), None)


def test_a_name_means_its_guest_and_every_seat_keeps_a_key_that_works():
    names = ["B", "Y", "Pause", "A.", "#b", *(f"Guest {number}" for number in range(35))]
    scene = asking(names, *map(pick, names), YES, PAUSE)
    shown = dict(
        reversed(line.split(maxsplit=1)) for line in screen(scene, None, 1).splitlines() if line.strip()
    )
    for name in names:
        assert understand(name.lower(), scene, None) == understand(shown[name], scene, None) == pick(name)
    assert [understand(typed, scene, None) for typed in re.findall(r"#\w+", options(scene))] == [YES, PAUSE]


def test_a_name_also_says_who_is_leaving():
    leaving = Command(Verb.LEAVE, "Annie")
    assert understand("annie", asking(NAMES, leaving), None) == leaving
    assert understand("anni", asking(NAMES, leaving), None) == leaving


def test_a_declaration_is_typed_after_the_name():
    declarations = [Command(Verb.DECLARE, name) for name in NAMES]
    scene = asking(NAMES, *map(pick, NAMES), *declarations)
    assert understand("annie declares", scene, None) == Command(Verb.DECLARE, "Annie")
    assert understand("anni", scene, None) == pick("Annie")
    assert "annie" not in options(scene)


def test_news_takes_over_the_screen_and_a_held_breath_gives_nothing_away():
    scene = replace(asking(NAMES), moment=Moment("dawn", "A death", "In the mill", ("Annie",)))
    shown = screen(scene, None, 80)
    assert all(part in shown for part in ("A death", "In the mill", "Annie")) and "Zoey" not in shown
    assert screen(replace(scene, moment=Moment("dawn")), None, 80).strip() == "…"
    assert "Zoey" in screen(replace(scene, keyed=(pick("Zoey"),)), None, 80)


def test_a_card_shows_its_word_and_a_board_its_marks():
    scene = asking(NAMES)
    assert "octopus" in screen(scene, Panel("Ann", "", card="Witch", word="octopus"), 80)
    for mark in set(Mark) - {Mark.NONE}:
        assert MARKS[mark] in screen(scene, Panel("", "", (Cell("Ann", out=True, mark=mark),)), 80)
