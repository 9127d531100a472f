"""The set-up page and the page for joining, in a real browser."""

import os
import re
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from narrator.cli.options import STAND_INS
from narrator.language import text
from narrator.screens import html
from narrator.setup.draft import Draft
from narrator.storage import journal
from narrator.table import Player, Table
from tests.screens.gallery import long_names
from tests.support import room
from tests.support.browser import Easel, chromium, measure, narrator_play
from tests.support.phones import NAMES, party_aside

FIVE = "\n".join(NAMES[:5])
DISCUSSION = '[id="rule-timings.discussion"]'
FIELDS = """() => [...document.querySelectorAll("input, select, textarea, [data-action=start]")]
  .map(field => JSON.stringify(field.getBoundingClientRect()))"""
expect.set_options(timeout=30_000)
pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens the set-up page of a new party, and gives both."""
    with ExitStack() as stack:

        def visit(**draft):
            table = stack.enter_context(party_aside(**{"mode": "moderator", **draft}))
            page = stack.enter_context(browser.new_page(viewport={"width": 1366, "height": 768}))
            page.on("pageerror", errors.append)
            page.goto(str(table.laptop.url))
            page.wait_for_selector(".set-up[aria-busy=false]")
            return table, page

        errors = []
        yield visit
    assert not errors


def seated(page, names):
    fields = page.locator(".guest-name")
    expect(fields).to_have_count(len(names))
    for field, name in zip(fields.all(), names, strict=True):
        expect(field).to_have_value(name)


def seat(page, name):
    return page.locator("#seats li", has=page.locator(f'.guest-name[value="{name}"]'))


def paste(page, typed):
    page.fill("#add", typed)
    page.keyboard.press("Enter")


def open_timings(page):
    page.click("nav [value=rules]")
    page.click("#tab-rules summary")


def started(page):
    page.wait_for_selector(".screen")
    return journal.unfinished().table


def refused(page, obstacle):
    page.keyboard.press("Control+Enter")
    expect(page.locator("#obstacle.fault")).to_have_attribute("data-obstacle", obstacle)
    assert not journal.saved_games()


def test_guests_who_join_or_leave_by_phone_never_spoil_what_the_host_is_typing(visit):
    table, page = visit(mode="phones")
    page.keyboard.type("Hal")
    table.run(table.seat(["Gil"]))
    seated(page, ["Gil"])
    page.keyboard.press("Enter")
    seated(page, ["Gil", "Hal"])
    seat(page, "Hal").locator(".guest-name").fill("Hal")
    table.run(table.phones["Gil"].ask("release"))
    seated(page, ["Hal"])
    page.keyboard.type("ley\n")
    expect(seat(page, "Halley")).to_be_visible()


def test_seats_are_dragged_moved_by_key_renamed_removed_and_brought_back(visit):
    _, page = visit()
    paste(page, "Alice, Ben, Niamh, <b>Al</b>, Priya, Wei")
    seat(page, "Wei").locator(".grip").drag_to(seat(page, "Ben"))
    seated(page, ["Alice", "Wei", "Ben", "Niamh", "<b>Al</b>", "Priya"])
    seat(page, "Alice").locator(".grip").press("ArrowDown")
    seated(page, ["Wei", "Alice", "Ben", "Niamh", "<b>Al</b>", "Priya"])
    page.keyboard.press("ArrowDown")
    seated(page, ["Wei", "Ben", "Alice", "Niamh", "<b>Al</b>", "Priya"])
    seat(page, "Niamh").locator(".say").fill("Neev")
    seat(page, "Niamh").locator("[data-action=remove]").dblclick(delay=80)
    seat(page, "Ben").locator(".guest-name").fill("Smith, Ben")
    page.click("[data-action=return]")
    seated(page, ["Wei", "Smith, Ben", "Alice", "<b>Al</b>", "Priya", "Niamh"])
    for tab in ("cast", "rules", "sound", "tonight"):
        page.click(f"nav [value={tab}]")
        expect(page.locator(f"#tab-{tab}")).to_be_visible()
        report = Axe().run(page)
        assert not report.violations_count, report.generate_report()
    page.click("[data-action=start]")
    assert started(page).players[-1] == Player("Niamh", "Neev")
    assert Draft.last().table() == started(page)


def test_a_paste_shows_what_it_left_out_and_nothing_typed_is_lost(visit):
    _, page = visit(guests="Alice")
    paste(page, "Guests:\n1. Ben\n2. alice\n3. Carla\n4. David\n5. Emma")
    seated(page, NAMES[:5])
    expect(page.locator(".unseated li")).to_contain_text(["Guests:", "alice"])
    paste(page, "Lee, Ann\nWu, Bo\nKim, Cy")
    refused(page, "unsettled")
    unread = page.locator(".unseated textarea")
    expect(unread).to_have_value("Lee, Ann\nWu, Bo\nKim, Cy")
    unread.fill("Ann Lee\nBo Wu")
    page.click("[data-reread]")
    seated(page, [*NAMES[:5], "Ann Lee", "Bo Wu"])
    page.locator(".unseated li", has_text="alice").locator("[data-action=seat_anyway]").click()
    seated(page, ["Alice", "Ben", "alice", *NAMES[2:5], "Ann Lee", "Bo Wu"])


def test_a_title_that_is_typed_alone_is_left_out_and_does_not_stop_the_start(visit):
    _, page = visit(guests="\n".join(NAMES[:5]))
    paste(page, "Friday mafia:")
    expect(page.locator(".unseated li")).to_contain_text(["looks like a title"])
    page.wait_for_selector("[data-obstacle='']", state="attached")


def test_names_said_alike_stop_the_start_come_into_view_and_are_cured_on_the_spot(visit):
    _, page = visit(guests="\n".join(["Jon", *STAND_INS.split()[:20], "John"]))
    fault = seat(page, "John").locator(".fault")
    expect(fault).not_to_be_in_viewport()
    refused(page, "name")
    expect(fault).to_be_in_viewport()
    seat(page, "John").locator("[data-action=cure]").click()
    expect(page.locator(".fault")).to_have_count(0)
    page.keyboard.press("Control+Enter")
    assert started(page).players[-1].name == "John 2"


@pytest.mark.parametrize(
    ("field", "typed", "taken"),
    [
        ("#add", "Zoe", lambda table: table.players[-1].name == "Zoe"),
        (".say >> nth=0", "Aleece", lambda table: table.players[0].say == "Aleece"),
        (DISCUSSION, "77", lambda table: table.rules.timings.discussion == 77),
    ],
)
def test_the_key_for_start_takes_the_value_being_typed(visit, field, typed, taken):
    _, page = visit(guests=FIVE)
    open_timings(page)
    page.fill(field, typed)
    page.keyboard.press("Control+Enter")
    assert taken(started(page))


def test_a_refused_timing_stays_in_its_field_moves_nothing_and_stops_the_start_until_mended(visit):
    _, page = visit(guests=FIVE)
    open_timings(page)
    page.fill(DISCUSSION, "0")
    page.locator(DISCUSSION).evaluate("field => field.scrollIntoView({block: 'center'})")
    places = page.evaluate(FIELDS)
    refused(page, "house_rule")
    fault = page.locator(".number", has=page.locator(DISCUSSION)).locator(".fault")
    expect(fault).to_have_text(text("setup.rules.number", least=1, most=3600))
    expect(fault).to_be_in_viewport()
    expect(page.locator(DISCUSSION)).to_have_value("0")
    assert page.evaluate(FIELDS) == places
    page.click("nav [value=tonight]")
    page.click("[data-action=start]")
    expect(fault).to_be_in_viewport()
    page.fill(DISCUSSION, "90")
    page.keyboard.press("Tab")
    expect(page.locator(".fault")).to_have_count(0)


def test_no_field_moves_when_a_remark_the_odds_or_the_code_for_phones_appears(visit):
    table, page = visit(guests=FIVE)
    places = page.evaluate(FIELDS)
    seat(page, "Ben").locator(".guest-name").fill("alice")
    page.check("[value=phones]")
    page.check("[value=werewolf]")
    table.devices.notices = ["The microphone has gone."]
    for shown in ("#seats .fault", ".joining", ".notice", "#tab-tonight .bar i >> nth=0"):
        expect(page.locator(shown)).to_be_visible()
    assert page.evaluate(FIELDS) == places


@pytest.mark.parametrize("box", ["[value=werewolf]", "[data-item=abstain]"])
def test_a_tick_outlasts_an_older_update_but_not_the_loss_of_its_message(visit, box):
    _, page = visit(guests=FIVE)
    tick_and_redraw = """(box) => {
      const region = document.querySelector(".set-up").parentElement, before = region.innerHTML;
      post = () => {};
      box.click();
      draw({ [region.id]: before });
      return box.checked;
    }"""
    if "abstain" in box:
        page.click("nav [value=rules]")
        expect(page.locator(box)).to_be_visible()
    assert page.locator(box).evaluate(tick_and_redraw)
    expect(page.locator(box)).not_to_be_checked()


def test_choosing_a_game_keeps_the_house_rules(visit):
    _, page = visit(guests=FIVE)
    page.click("nav [value=rules]")
    page.check("[data-item=abstain]")
    page.click("nav [value=tonight]")
    page.check("[value=werewolf]")
    page.keyboard.press("Control+Enter")
    assert (started(page).rules.title, started(page).rules.abstain) == ("Werewolf", True)


def test_a_cast_is_built_from_cards_with_its_odds_its_nights_and_its_refusals(visit):
    _, page = visit(guests="\n".join(NAMES), mode="hands-free")
    page.click("nav [value=cast]")
    classic = page.locator("#night-cost", has_text=":").inner_text()
    page.dblclick("#role-killer [data-action=fewer]")
    refused(page, "cast")
    expect(page.locator("#tab-cast .fault")).to_have_text(text("rules.cast.no_enemy"))
    for role in ("killer", "witch", "jester"):
        page.click(f"#role-{role} [data-action=more]")
    expect(page.locator("#tab-cast .legend [data-side=jester]")).to_contain_text("%")
    expect(page.locator("#night-cost")).to_contain_text("more than")
    assert "more than" not in classic
    page.click("nav [value=tonight]")
    page.check("[value=brisk]")
    page.keyboard.press("Control+Enter")
    cast = {"killer": 1, "medic": 1, "police": 1, "witch": 1, "jester": 1, "town": 3}
    assert (started(page).new_game().public.cast, started(page).rules.pace) == (cast, "brisk")


def test_the_cast_and_the_odds_follow_a_rules_file_that_is_edited(visit, tmp_path):
    def write(rules):
        file.write_text(rules, encoding="utf-8")
        os.utime(file, (len(rules),) * 2)

    file = tmp_path / "ours.toml"
    write("killers = 1")
    _, page = visit(guests="\n".join(NAMES), source=str(file))
    chance = page.locator("#tab-tonight .chances b").first
    before = chance.inner_text()
    write("killers = 3\n")
    expect(page.locator("#cast-line")).to_contain_text("3 Assassins")
    expect(chance).to_have_text(re.compile(rf"^(?!{before})\d+%"))
    write("kilers = 3")
    expect(page.locator("#tab-tonight .fault")).to_contain_text("kilers")
    refused(page, "rules_file")


def test_the_models_progress_shows_and_the_table_starts_without_them(visit):
    table, page = visit(guests=FIVE)
    voice = SimpleNamespace(stage="fetching", label="The voice", done=12, size=64, status="12 of 64 MB")
    table.devices.voice, table.devices.downloads = None, (voice,)
    expect(page.get_by_label("The voice")).to_have_js_property("position", 12 / 64)
    page.keyboard.press("Control+Enter")
    assert started(page)


def test_a_double_tap_on_a_phone_joins_and_does_not_leave(visit, browser):
    table, page = visit(mode="phones", guests="\n".join(STAND_INS.split()[:12]))
    with browser.new_page(viewport={"width": 320, "height": 600}, has_touch=True) as phone:
        phone.goto(page.inner_text(".address"))
        phone.wait_for_selector(".free-seats")
        # Where "That's not me" is about to be.
        phone.touchscreen.tap(80, 570)
        phone.wait_for_selector("[data-view=seated]")
        phone.touchscreen.tap(80, 570)
        phone.wait_for_selector("[data-action=release]")
        assert sum(bool(guest.phone) for guest in table.guests) == 1
        phone.touchscreen.tap(80, 570)
        phone.wait_for_selector("[data-view=join]")


def test_a_latecomer_is_typed_on_the_pause_screen_without_pressing_the_games_keys(visit):
    table, page = visit(mode="phones")
    table.run(table.deal(NAMES[:5]))
    table.run(table.laptop.press("pause"))
    page.locator("#latecomer").press_sequentially("Mary Ann\n")
    expect(page.locator(".door .chip")).to_contain_text("Mary Ann")
    assert table.laptop.view == "pause"
    page.keyboard.press("Space")
    expect(page.locator("[data-view=pause]")).to_have_count(0)


@pytest.mark.parametrize(
    "players", [*(pytest.param(size, marks=pytest.mark.long) for size in (5, 12, 20)), 40]
)
def test_long_names_neither_overlap_nor_are_cut_without_an_ellipsis(visit, browser, players):
    def check(page):
        faults, smallest = measure(page)
        assert not faults, "\n".join(faults)
        assert smallest >= 12

    names = long_names(players)
    table, page = visit(mode="phones", guests="\n".join(names))
    table.run(table.seat(names[:2]))
    table.run(table.run(table.new_phone().load()).knock(names[0]))
    table.run(table.edit("rename", names[2], names[1]))
    table.run(table.laptop.ask("ready_cast", "mayhem"))
    page.wait_for_selector("#seats .fault")
    for width, height in ((1366, 768), (1920, 1080)):
        page.set_viewport_size({"width": width, "height": height})
        for tab in ("cast", "tonight"):
            page.click(f"nav [value={tab}]")
            page.wait_for_selector(f"#tab-{tab} .bar i")
            check(page)
    with browser.new_page(viewport={"width": 320, "height": 568}) as phone:
        phone.goto(table.url)
        for button in (f'[value="{names[0]}"]', "[data-action=other]"):
            phone.wait_for_selector(button)
            check(phone)
            phone.click(button)
    public = Table(tuple(map(Player, names)), Draft().rules()).new_game().public
    offer = Easel(browser).draw(html.render("resume", public=public, message=""))
    with offer:
        check(offer)


@pytest.mark.long
@pytest.mark.skipif(not room.AVAILABLE, reason="needs PulseAudio")
def test_the_sound_check_speaks_plainly_of_a_microphone_that_is_missing(browser):
    with room.VirtualRoom() as hall:
        hall.unplug("microphone")
        with narrator_play(env=hall.env) as narrator, browser.new_page() as page:
            page.goto(narrator.url)
            page.get_by_text(text("setup.tab.sound"), exact=True).click()
            page.locator("[data-action=check]").click()
            page.wait_for_selector(".findings .warning", timeout=120_000)
            expect(page.locator("[data-action=check]")).to_be_enabled()
            assert page.locator(".findings .fine").count()
            findings = page.locator(".findings").inner_text()
    assert "microphone" in findings and not re.search(r"`|terminal|Errno|narrator check", findings)
