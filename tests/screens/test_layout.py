"""Nothing overlaps or is cut without an ellipsis, however many play and whatever they are called."""

import pytest

from narrator.screens import layout
from tests.screens import gallery
from tests.support.browser import MEASURE, measure

TABLES = [5, 12, 20, 40]
LEAST_TYPE = {"laptop": 14, "phone": 12}


def check(easel, screens, size, least):
    """All in one call, so that the browser lays each screen out but spends no time on painting it."""
    easel.page.set_viewport_size({"width": size[0], "height": size[1]})
    measured = easel.page.evaluate(
        """screens => screens.map(([name, stage, secret]) => {
          draw({ stage, secret });
          document.body.classList.add("holding");
          for (const choices of document.querySelectorAll(".choices")) {
            choices.open = true;
            fitText();
          }
          document.getAnimations().forEach(animation => animation.cancel());
          return { name, ...(MEASURE)() };
        })""".replace("MEASURE", MEASURE),
        [[*map(str, screen)] for screen in screens],
    )
    assert [(each["name"], fault) for each in measured for fault in each["faults"]] == []
    assert min(each["smallest"] for each in measured) >= least


@pytest.mark.parametrize("size", [(1366, 768), pytest.param((1920, 1080), marks=pytest.mark.long)], ids=str)
@pytest.mark.parametrize("players", TABLES)
def test_every_laptop_screen_fits(laptop, players, size):
    check(laptop, gallery.laptop_screens(players), size, LEAST_TYPE["laptop"])


@pytest.mark.parametrize("players", TABLES)
def test_every_phone_screen_fits(phone, players):
    check(phone, gallery.phone_screens(players), (320, 568), LEAST_TYPE["phone"])


@pytest.mark.parametrize("device", ["laptop", "phone"])
def test_no_style_of_the_set_up_reaches_a_game(device, request):
    screens = {"laptop": gallery.laptop_screens, "phone": gallery.phone_screens}[device](5)
    reached = request.getfixturevalue(device).page.evaluate(
        """screens => screens.flatMap(([stage, secret]) => {
          draw({ stage, secret });
          const { cssRules } = [...document.styleSheets].find(sheet => sheet.href.endsWith("setup.css"));
          return [...cssRules].map(rule => rule.selectorText).filter(selector =>
            selector && [...document.querySelectorAll(selector)].some(each => !each.closest(".door")));
        })""",
        [[str(stage), str(secret)] for _, stage, secret in screens],
    )
    assert reached == []


def test_the_measure_finds_what_is_cut_and_what_overlaps(laptop):
    page = laptop.draw(
        '<p style="width:3em;overflow:hidden">Bartholomew</p><p>Ann</p><p style="margin-top:-1em">Ben</p>'
    )
    assert measure(page)[0] == ["cut: Bartholomew", "overlap: Ann | Ben"]


@pytest.mark.parametrize("players", [5, 12, 20])
def test_the_tally_lists_every_tied_name(laptop, players):
    tie = gallery.scenes(players)["tie"]
    page = laptop.show(tie)
    assert {*page.locator(".tally bdi").all_text_contents()} == {*tie.public.living}
    assert page.locator(".seat .leading").count() == players - 1


def test_a_long_tally_is_never_cut_inside_a_tie():
    tally = list(zip("abcdef", (4, 3, 2, 1, 1, 1), strict=True))
    assert layout.leaders(tally) == tally[:3] and layout.leaders(tally[:4]) == tally[:4]


def test_ten_fit_a_laptop_and_twenty_do_not():
    assert layout.board(10).inches <= layout.LAPTOP_INCHES < layout.board(20).inches
