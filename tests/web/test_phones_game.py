"""The real program and a virtual sound card, with a Chromium context of its own for each player."""

import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from narrator.language import text
from narrator.presets import load_rules
from narrator.storage import journal
from tests.support import room
from tests.support.browser import LAPTOP, PHONE, chromium, narrator_play

pytestmark = [
    pytest.mark.long,
    pytest.mark.live,
    pytest.mark.skipif(not room.AVAILABLE, reason="needs PulseAudio"),
]

NAMES = ("<b>Al</b>", "Ben", "Carla", "David", "Emma", "Felix")
ROLES = ("killer", "medic", "police", "town")
ASLEEP = text("screens.phone.asleep")
# Every spoken line is one word, as the game is played in real time.
RULES = (
    *(f"lines.{key}=Go" for key in load_rules().lines if not key.startswith("ask_")),
    *("killers=2", "parity_win=true", "timings.settle=0.1", "timings.tap=6", "timings.nod=2"),
)
OPTIONS = ["--night", "phones", *(f"--rule={rule}" for rule in RULES)]
PATIENCE = 30_000


class Table:
    def __init__(self, browser, env):
        self.browser, self.env = browser, env
        self.laptop = self.open(viewport=LAPTOP)
        self.phones, self.errors = {}, []

    def open(self, **options):
        page = self.browser.new_context(**options).new_page()
        page.on("pageerror", lambda error: self.errors.append(error))
        return page

    @contextmanager
    def running(self):
        with narrator_play(*OPTIONS, env=self.env) as process:
            self.laptop.goto(process.url)
            yield process

    def join(self, name):
        phone = self.phones[name] = self.open(viewport=PHONE, is_mobile=True, has_touch=True)
        phone.goto(self.laptop.locator(".address").inner_text())
        phone.get_by_label("Your name").wait_for()
        phone.keyboard.press("Tab")
        phone.keyboard.insert_text(name)
        phone.keyboard.press("Enter")
        shows(phone, "h1", name)

    def press(self, action):
        # The narrator takes the same answer twice in a moment for a slip.
        self.laptop.wait_for_timeout(700)
        self.laptop.locator(f'button[data-action="{action}"]').click()

    def await_the_deal(self):
        asking = self.laptop.locator(
            ".screen:has([data-action=yes]):is([data-line=deal_phones], [data-line=can_you_hear])"
        )
        if asking.get_attribute("data-line") == "can_you_hear":
            self.press("yes")
        self.laptop.locator("[data-line=deal_phones] [data-action=yes]").wait_for()

    @property
    def game(self):
        return journal.read(journal.saved_games()[0]).game

    def holding(self, role):
        return self.game.holders(role)

    def check_roles(self):
        """Each phone shows its owner's role, and only while its button is held, by a pointer or a key."""
        for role in ROLES:
            for name in self.holding(role):
                phone, by_key = self.phones[name], role == "killer"
                button, card = phone.locator(".hold"), phone.locator(".role b")
                shows(phone, "h1", name)
                expect(card).to_have_text(load_rules().called(role), timeout=PATIENCE)
                assert card.is_hidden()
                if by_key:
                    button.focus()
                    phone.keyboard.down("Space")
                else:
                    phone.mouse.move(PHONE["width"] / 2, button.bounding_box()["y"] + 5)
                    phone.mouse.down()
                assert card.is_visible()
                phone.keyboard.up("Space") if by_key else phone.mouse.up()
                assert card.is_hidden()


def shows(page, selector, text):
    expect(page.locator(selector)).to_have_text(text, timeout=PATIENCE)


def cell(phone, name):
    return phone.locator(f'button[data-action=tap][value="{name}"]')


def picked(phone, name):
    expect(cell(phone, name)).to_have_attribute("aria-pressed", "true", timeout=PATIENCE)


def wakes(phone):
    phone.locator(".title", has_text="Whom do you").wait_for()


@pytest.fixture
def table():
    with room.VirtualRoom() as card, chromium() as browser:
        yield (table := Table(browser, card.env))
        assert not table.errors


def seat_everyone(table):
    # The host types one name, and stays in the list while the guests type theirs.
    guests = table.laptop.get_by_label("Who is playing?")
    guests.fill(NAMES[0])
    guests.press("Enter")
    for name in NAMES:
        table.join(name)
    expect(table.laptop.locator(".guest-name")).to_have_count(len(NAMES))
    table.laptop.get_by_label("Explain the rules").uncheck()


def play_the_night(table):
    phones = table.phones
    (killer, ally), (medic,), (police,), (victim, spared) = map(table.holding, ROLES)
    shows(phones[police], ".title", ASLEEP)
    phones[police].context.set_offline(True)
    wakes(phones[killer])
    cell(phones[killer], spared).tap()
    cell(phones[ally], spared).locator(".chosen").wait_for()
    cell(phones[ally], victim).press("Enter")
    phones[killer].reload()
    picked(phones[killer], victim)

    wakes(phones[medic])
    cell(phones[medic], medic).tap()
    assert phones[police].locator("#lost").is_visible() and phones[police].locator(".board").is_hidden()
    phones[police].context.set_offline(False)
    shows(phones[killer], ".title", ASLEEP)

    wakes(phones[police])
    cell(phones[police], killer).tap()
    phones[police].wait_for_function(
        "text => document.querySelector('.answer')?.innerText === text",
        arg=text("game.card.killer", name=killer),
    )
    shows(phones[victim], "h1", f"{victim} (out)")


def vote_out_the_last_townsperson(table):
    killers, (scapegoat,) = table.holding("killer"), table.holding("town")
    table.press("start the vote")
    for _ in table.game.public.living:
        name = table.laptop.locator("[data-step=vote]").get_attribute("data-focus")
        cell(table.phones[name], killers[0] if name == scapegoat else scapegoat).tap()
        expect(table.laptop.locator(".screen")).not_to_have_attribute("data-focus", name, timeout=PATIENCE)
    table.press("yes")
    for phone in table.phones.values():
        shows(phone, "li:has(.killers) bdi", [*killers])
        shows(phone, "li bdi", [*NAMES])
    assert table.game.public.winner == "killers" and table.game.public.out[-1] == scapegoat


def crash_in_the_night(table, process):
    killer = table.phones[table.holding("killer")[0]]
    wakes(killer)
    # Frozen, the program is to a phone like Wi-Fi that has gone without a word.
    process.send_signal(signal.SIGSTOP)
    killer.locator(".board").wait_for(state="hidden")
    process.kill()


def test_a_whole_game_on_phones_with_one_reloaded_and_one_offline_then_a_rematch_and_a_crash(table):
    with table.running() as process:
        seat_everyone(table)
        table.press("start")
        table.await_the_deal()
        table.check_roles()
        table.press("yes")
        play_the_night(table)
        vote_out_the_last_townsperson(table)
        table.press("rematch")
        table.await_the_deal()
        table.press("yes")
        crash_in_the_night(table, process)
    with table.running():
        table.press("resume")
        table.laptop.locator("[data-view=dark]").wait_for()
        table.press("pause")
        assert len(journal.saved_games()) == 2 and table.game.public.living == NAMES
        # It is still night, so no phone offers its role, but the killers' wake when the night starts again.
        for phone in table.phones.values():
            phone.locator("[data-step=paused]").wait_for()
            assert not phone.locator(".hold").count()
        table.press("continue")
        for name in table.holding("killer"):
            wakes(table.phones[name])
        shows(table.phones[table.holding("medic")[0]], ".title", ASLEEP)
