"""The real program and its page, with no sound devices."""

import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from narrator.storage import journal
from tests.support.browser import LAPTOP, NO_DEVICES, chromium, narrator_play
from tests.support.page_socket import PageSocket

BRISK = Path(__file__).parents[1] / "fixtures" / "brisk.toml"
NAMES = ["Alice", "Ben", "Carla", "David", "Emma"]
expect.set_options(timeout=60_000)
pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def open_page(browser, url):
    page = browser.new_page(viewport=LAPTOP)
    page.set_default_timeout(60_000)
    page.goto(url)
    page.wait_for_selector("[data-view]")
    return page


def press_at(page, step, key):
    """Presses `key` once it is on offer at `step`, and waits for the next question."""
    screen = page.locator(f'.screen[data-step="{step}"]').filter(has=page.locator(f'[data-key="{key}"]'))
    prompt = screen.get_attribute("data-prompt")
    page.keyboard.press(key)
    expect(page.locator("[data-prompt]")).not_to_have_attribute("data-prompt", prompt)


def start_by_keyboard(page):
    """As far as the first secret."""
    expect(page.locator("#add")).to_be_focused()
    page.keyboard.type("\n".join(NAMES))
    page.keyboard.press("Control+Enter")
    press_at(page, "welcome", "Enter")
    press_at(page, "no_sound", "*")


@pytest.mark.long
def test_a_whole_game_by_keyboard_alone(browser):
    with narrator_play("--rules", BRISK, "--night", "moderator") as narrator:
        page = open_page(browser, narrator.url)
        start_by_keyboard(page)
        press_at(page, "deal", "y")
        roles = journal.unfinished().game.roles
        killer, medic, victim = (
            next(name for name in NAMES if roles[name] == role) for role in ("killer", "medic", "town")
        )
        key = {name: str(seat) for seat, name in enumerate(NAMES, 1)}
        page.locator("#secret .title", has_text="Assassin").wait_for()
        page.keyboard.press(key[victim])
        press_at(page, "discussion", "Enter")
        for _ in NAMES[1:]:
            page.wait_for_timeout(700)  # the same key again, any sooner, is taken for a slip
            voter = journal.unfinished().game.public.voter
            press_at(page, "vote", key[medic if voter == killer else killer])
        press_at(page, "tally", "y")
        page.wait_for_selector("[data-step=end]")
        expect(page.locator(".timeline")).to_contain_text(f"{victim} died.")
        with page.expect_download() as download:
            page.locator("a[download]").press("Enter")
        assert "was put out" in Path(download.value.path()).read_text(encoding="utf-8")
        page.keyboard.press("Tab")
        page.locator("[data-action=rematch]").press("Enter")
        expect(page.locator("[data-step=end]")).to_have_count(0)
        scores = {name: int(name != killer) for name in NAMES}
        assert journal.unfinished().table.scores == scores

        # The score also outlasts a visit to the set-up.
        page.wait_for_selector('[data-key="Escape"]')
        page.keyboard.press("Escape")
        page.locator("[data-action=new]").press("Enter")
        page.locator("[data-action=start]").press("Enter")
        page.wait_for_selector(".screen")
        assert len(journal.saved_games()) == 3 and journal.unfinished().table.scores == scores


@pytest.mark.long
def test_a_closed_tab_pauses_and_a_killed_game_is_offered_back(browser):
    with narrator_play("--rules", BRISK, "--rule", "timings.deal=60") as narrator:
        page = open_page(browser, narrator.url)
        start_by_keyboard(page)
        role = page.locator("#secret .card").inner_text()
        page.close()
        command = [sys.executable, "-m", "narrator", "--no-browser"]
        again = subprocess.check_output(command, env={**os.environ, **NO_DEVICES}, text=True)
        assert "already running" in again and narrator.url in again
        browser.new_page().wait_for_timeout(4000)  # longer than a reload
        page = open_page(browser, narrator.url)
        page.wait_for_selector("[data-step=paused]")
        expect(page.locator("#secret")).to_be_empty()
        narrator.kill()
        expect(page.locator("#lost")).to_be_visible()
    with narrator_play() as narrator:
        page = open_page(browser, narrator.url)
        page.wait_for_selector("[data-view=resume]")
        assert Axe().run(page).response["violations"] == []
        page.keyboard.press("Enter")
        press_at(page, "no_sound", "*")
        expect(page.locator("#secret .card")).to_have_text(role)


def test_other_pages_can_neither_read_it_nor_drive_it():
    async def knock(url):
        own = urlsplit(url)
        origin = f"http://{own.netloc}"
        async with aiohttp.ClientSession() as session:

            async def status(address, **headers):
                async with session.get(address, headers=headers) as response:
                    return response.status

            async def connects(address, origin):
                try:
                    socket = await PageSocket.open(session, address, {"Origin": origin})
                except aiohttp.ClientResponseError:
                    return False
                return await socket.send_json({"action": "again"}) == 204

            assert await status(url) == 200 and await connects(url, origin=origin)
            assert await status(f"{origin}/") == await status(f"{origin}/{'x' * 22}/") == 403
            assert await status(url, Host=f"rebound.example:{own.port}") == 403
            assert await status(url, Origin="http://other.example") == 403
            assert await status(f"{url}recap.html") == 404
            assert not await connects(url, origin="http://other.example")
            assert not await connects(url, origin="http://127.0.0.1:1")
            assert not await connects(url, origin=None)
            assert not await connects(origin, origin=origin)
            async with session.get(url) as response:
                assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]

    with narrator_play() as narrator, ThreadPoolExecutor(1) as thread:
        assert urlsplit(narrator.url).hostname == "127.0.0.1"
        thread.submit(asyncio.run, knock(narrator.url)).result()  # Playwright has this thread's loop
