"""A secret on the laptop leaves no trace, goes when the narrator falls silent, and lights no face."""

import time
from dataclasses import replace

import pytest

from narrator.commands import Verb
from narrator.conductor.room import Entry
from narrator.screens import html
from narrator.views.scene import Panel, PhoneView
from narrator.views.secret import LIFETIME, Secret
from tests.screens import gallery
from tests.support.browser import brightness
from tests.support.rehearsal import Rehearsal, rehearse, table_of

TABLES = {
    "hands-free": {},
    "moderator": {"mode": "moderator"},
    "own cards": {"mode": "moderator", "own_cards": True},
}


class Clicker(Rehearsal):
    """Clicks on boards, and stops the game at the second."""

    def __init__(self):
        super().__init__()
        self.boards, self.clicks = {}, 0

    def wait(self, until):
        frame = self.frames[-1]
        names = [command for command in frame.scene.keyed if command.verb is Verb.NAME]
        if not (frame.panel and frame.panel.cells and names):
            return super().wait(until)
        self.boards.setdefault((frame.panel.title, frame.scene.focus), frame)
        if len(self.boards) == 2:
            raise InterruptedError
        self.clicks += 1
        return Entry(names[self.clicks], frame.scene.prompt) if self.clicks < 4 else super().wait(until)


def two_looks(**table):
    with pytest.raises(InterruptedError):
        rehearse(table_of(7, **table), room := Clicker())
    return room.boards.values()


def cell(page, name):
    return page.locator(f'#secret .cell[value="{name}"]')


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def wiggle(page):
    """As a hand moves a mouse: in small steps."""
    page.mouse.move(600, 400)
    page.mouse.move(630, 410, steps=3)


def sent(page):
    return [message["value"] for message in page.evaluate("sent.splice(0)")]


@pytest.mark.parametrize("table", TABLES)
def test_the_next_look_is_the_same_whatever_the_last_player_did(laptop, table):
    first, second = two_looks(**TABLES[table])
    page = laptop.show(second.scene, second.panel)
    untouched = page.screenshot()

    def click():
        cell(page, "Emma").click()
        assert sent(page) == ["Emma"]

    def move_and_click():
        wiggle(page)
        cell(page, "Ben").click()
        assert sent(page) == ["Ben"]

    def use_the_keys():
        for key in ("Tab", "Tab", "3", "z", "ControlOrMeta+a", "End"):
            page.keyboard.press(key)

    def drag_and_scroll():
        page.mouse.move(*middle(cell(page, "Alice")))
        page.mouse.down()
        page.mouse.move(*middle(cell(page, "Felix")), steps=2)
        page.mouse.up()
        page.mouse.wheel(0, 500)

    for act in (click, move_and_click, use_the_keys, drag_and_scroll):
        laptop.show(first.scene, first.panel)
        act()
        # With no dark screen between, as when a page is too slow to be sent it.
        laptop.show(second.scene, second.panel)
        assert page.screenshot() == untouched, act.__name__
        # A screenshot leaves out the system's pointer.
        cursors = "all => all.map(each => getComputedStyle(each).cursor)"
        assert {*page.locator("#secret *").evaluate_all(cursors)} == {"none"}
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.value") == "Alice"


def test_where_a_mouse_is_left_says_nothing_of_the_choice(laptop):
    night = gallery.scenes(5)["night"]
    board, places = gallery.panels(night.public)["plain board"], set()
    page = laptop.show(night)
    for draw in range(len(board.cells)):
        page.evaluate("draw => { crypto.getRandomValues = () => [draw] }", draw)
        laptop.show(night, replace(board, title=f"Look {draw}"))
        wiggle(page)
        chosen = cell(page, night.public.seats[0])
        assert chosen.evaluate("cell => getComputedStyle(cell).cursor") == "pointer"
        places.add(middle(chosen))
    assert len(places) == len(board.cells)


def test_a_click_with_a_hidden_pointer_chooses_nobody(laptop):
    night = gallery.scenes(5)["night"]
    board = gallery.panels(night.public)["plain board"]
    page = laptop.show(night, board)
    cell(page, night.public.seats[0]).click()
    laptop.show(night, replace(board, title="The next look"))
    page.mouse.down()
    page.mouse.up()
    assert sent(page) == [night.public.seats[0]]


def test_a_key_pressed_twice_casts_one_ballot(laptop):
    vote = gallery.scenes(5)["vote"]
    page = laptop.show(vote)

    def press(key, at):
        page.evaluate(
            """([key, value]) => document.body.dispatchEvent(Object.defineProperty(
                new KeyboardEvent("keydown", { key, bubbles: true }), "timeStamp", { value }))""",
            [key, at],
        )

    for prompt, (key, at) in enumerate([("1", 0), ("1", 250), ("2", 400), ("2", 1200)]):
        laptop.show(replace(vote, prompt=prompt))
        press(key, at)
    assert page.evaluate("sent.map(message => message.prompt)") == [0, 2, 3]


def test_the_page_blanks_a_secret_by_itself_and_never_draws_a_stale_one(laptop):
    night, card, page = gallery.scenes(5)["night"], Panel("Ann, you are", "", card="Assassin"), laptop.page
    set_clock, now = "seconds => { Date.now = () => 1000 * seconds }", time.time()
    page.evaluate(set_clock, now)
    message = (html.stage(night), html.secret(night, card, until=now + LIFETIME))
    assert laptop.draw(*message).locator(".card").is_visible()
    page.evaluate(set_clock, now + LIFETIME + 0.1)
    page.locator(".card").wait_for(state="detached")
    # As when a message was on its way while the laptop slept.
    drawn = "([stage, secret]) => { draw({ stage, secret }); return !!document.querySelector('.card') }"
    assert not page.evaluate(drawn, [*map(str, message)])


def test_a_secret_that_is_only_renewed_is_not_measured_again(laptop):
    night = gallery.scenes(5)["night"]
    board, far = gallery.panels(night.public)["board"], time.time() + 3600
    page = laptop.draw(html.stage(night), html.secret(night, board, until=far))
    before = page.locator("main").inner_html()
    page.evaluate("addEventListener('changed', () => sent.push('changed'))")
    laptop.draw(html.stage(night), html.secret(night, board, until=far + 1))
    assert not page.evaluate("sent")
    assert page.locator("main").inner_html() == before.replace(str(far), str(far + 1))


def test_the_server_never_sends_a_stale_secret():
    night, card = gallery.scenes(5)["night"], Panel("", "", card="Assassin")
    assert "Assassin" in html.fresh_secret(night, Secret(card, time.time() + 3600))
    assert html.fresh_secret(night, Secret(card, time.time() - 1)) == ""


@pytest.mark.parametrize("device", ["laptop", "phone"])
def test_an_answer_about_a_long_name_is_as_bright_as_no_answer(device, request):
    easel, night = request.getfixturevalue(device), gallery.scenes(5)["night"]
    levels = []
    for words in ("No result", "Bartholomew Featherstone is not a killer"):
        card = Panel(
            "Policeman", "Maximilian van der Merwe made tonight's choice. Give nothing away", card=words
        )
        view = PhoneView(night.public.seats[0], None, card, False)
        levels.append(
            brightness(easel.show(night, card) if device == "laptop" else easel.show_phone(night, view))
        )
    assert max(levels) / min(levels) < 1.02


def test_cards_are_equally_bright_whatever_their_picture_and_words(laptop, record_property):
    night = gallery.scenes(5)["night"]
    levels = [brightness(laptop.show(night, card)) for card in gallery.role_cards()]
    record_property("spread", round(spread := max(levels) / min(levels) - 1, 4))
    assert len(levels) > 20 and spread < 0.02
