"""Plays a whole game on phones in Firefox or WebKit, then draws and measures every other screen there.

    xvfb-run -s "-screen 0 1920x1200x24" python -m scripts.browsers webkit FOLDER

It needs selenium, PulseAudio, and either Firefox with geckodriver or WebKitGTK's WebKitWebDriver. The program
is the real one, on a virtual sound card, and each of five phones is a browser of its own.
Look at the screenshots that it leaves in FOLDER. It fails if anything overlaps or is cut, if a dead
player's name is not struck through, or if role cards differ in light by 2%.
"""

import argparse
import io
import os
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
from PIL import Image
from selenium import webdriver
from selenium.common.exceptions import ElementNotInteractableException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

from narrator.presets import load_rules
from narrator.screens import html
from tests.screens import gallery
from tests.support.browser import MEASURE, narrator_play
from tests.support.room import VirtualRoom

NAMES = ("Alexandra", "Ben", "Carla", "Dmitri", "Emma")
LAPTOP, PHONE = (1366, 768), (390, 700)
PATIENCE, LONGEST_GAME, FADE = 120, 900, 1.2
# What tells one kind of screen from another.
KIND = """const { view, step } = document.querySelector("[data-view]")?.dataset ?? {};
const parts = [".breath", ".headline", ".answer", ".tally", ".out", "[aria-pressed=true]"];
const shown = parts.filter(part => document.querySelector(part));
return [view, step, ...shown].join(" ").match(/\\w+/g)?.join("-")"""


def find(*programs: str) -> str:
    return next(filter(None, map(shutil.which, programs)), None) or sys.exit(f"Install {programs[0]} first.")


def firefox() -> WebDriver:
    options = webdriver.FirefoxOptions()
    options.binary_location = find("firefox", "firefox-esr")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(find("geckodriver")))


def webkit() -> WebDriver:
    return webdriver.WebKitGTK(
        webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(find("WebKitWebDriver"))
    )


class Window:
    def __init__(self, driver: WebDriver, size: tuple[int, int], prefix: Path) -> None:
        self.driver, self._prefix, self.faults = driver, prefix, []
        self._seen: set[str] = set()
        margins = driver.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        driver.set_window_size(size[0] + margins[0], size[1] + margins[1])

    def all(self, selector: str) -> list[WebElement]:
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def wait_for(self, selector: str) -> WebElement:
        return WebDriverWait(self.driver, PATIENCE).until(lambda _: self.all(selector), selector)[0]

    def click(self, selector: str) -> None:
        """If it is there, and stays for long enough."""
        with suppress(StaleElementReferenceException, ElementNotInteractableException):
            for element in self.all(selector)[:1]:
                element.click()

    def inspect(self, name: str = "") -> None:
        """Measures and saves the screen, unless one of its kind has been saved."""
        name = name or self.driver.execute_script(KIND)
        if name in self._seen:
            return
        self._seen.add(name)
        if self.all(".headline"):
            time.sleep(FADE)
        self.driver.save_screenshot(f"{self._prefix}-{len(self._seen):02}-{name}.png")
        faults = self.driver.execute_script(f"return ({MEASURE})().faults")
        unstruck = """return [...document.querySelectorAll(".out bdi, .barred .name")]
            .some(name => getComputedStyle(name).textDecorationLine !== "line-through")"""
        if self.driver.execute_script(unstruck):
            faults.append("a name is not struck through")
        self.faults += [f"{self._prefix.name}, {name}: {fault}" for fault in faults]

    def draw(self, stage: str, secret: str) -> None:
        """In place of what the narrator sends."""
        self.driver.execute_script(
            """disconnect();
            document.body.classList.remove("stale");
            draw(arguments[0]);
            return Promise.all([...document.images].map(image => image.decode())).then(levelLight)""",
            {"stage": str(stage), "secret": str(secret)},
        )

    def brightness(self) -> float:
        return float(
            np.asarray(Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("L")).mean()
        )


def seat(laptop: Window, phones: dict[str, Window]) -> None:
    address = laptop.wait_for(".address").text
    for name, phone in phones.items():
        phone.driver.get(address)
        phone.wait_for("form input").send_keys(name)
        phone.inspect()
        phone.click("form button")
        phone.wait_for("[data-view=seated]")
        phone.inspect()
    laptop.inspect()
    laptop.click("[data-action=start]")


def role_of(phone: Window) -> str:
    webdriver.ActionChains(phone.driver).click_and_hold(phone.wait_for("[data-hold]")).perform()
    role = phone.wait_for(".holding .role b").text
    phone.inspect("role")
    webdriver.ActionChains(phone.driver).release().perform()
    return role


def play(laptop: Window, phones: dict[str, Window]) -> None:
    """The killer names a townsperson, and all the others name the killer, by night and by day."""
    deadline = time.monotonic() + LONGEST_GAME
    while not phones[NAMES[0]].all("[data-hold]") and time.monotonic() < deadline:
        laptop.click("[data-line=can_you_hear] [data-action=yes]")
    roles, rules = {name: role_of(phone) for name, phone in phones.items()}, load_rules()
    killer, victim = (next(n for n in NAMES if roles[n] == rules.called(role)) for role in ("killer", "town"))
    while not laptop.all(".recap"):
        if time.monotonic() > deadline:
            sys.exit("The game never ended.")
        time.sleep(0.3)
        laptop.inspect()
        laptop.click('[data-action=yes], [data-action="start the vote"]')
        for name, phone in phones.items():
            phone.inspect()
            target = victim if name == killer else killer
            if name == killer and not phone.all(f'[data-action=tap][value="{victim}"]'):
                target = next(other for other in NAMES if other not in (killer, victim))
            phone.click(f':not(.veiled) > [data-action=tap][value="{target}"][aria-pressed=false]:enabled')
    for window in (laptop, *phones.values()):
        window.inspect()
    out = [name.get_property("textContent") for name in phones[killer].all(".out bdi")]
    if {*out} != {killer, victim}:
        laptop.faults.append(f"{victim} and {killer} should be out, not {out}")


def tour(laptop: Window, phone: Window) -> None:
    for window, screens in ((laptop, gallery.laptop_screens), (phone, gallery.phone_screens)):
        for name, stage, secret in screens(20):
            window.draw(stage, secret)
            window.inspect(f"twenty-{name}")
    night, levels = gallery.scenes(20)["night"], []
    for card in gallery.role_cards():
        laptop.draw(html.stage(night), html.secret(night, card))
        levels.append(laptop.brightness())
    print(f"Role cards differ in light by {(spread := max(levels) / min(levels) - 1):.1%}.")
    if spread >= 0.02:
        laptop.faults.append("role cards differ in light")


def main() -> None:
    browsers = {"firefox": firefox, "webkit": webkit}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("browser", choices=browsers)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:

        def window(name: str, size: tuple[int, int]) -> Window:
            return Window(stack.enter_context(browsers[args.browser]()), size, args.folder / name)

        laptop, phones = window("laptop", LAPTOP), {name: window(name, PHONE) for name in NAMES}
        os.environ["NARRATOR_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        room = stack.enter_context(VirtualRoom())
        laptop.driver.get(stack.enter_context(narrator_play("--night", "phones", env=room.env)).url)
        laptop.wait_for("[data-action=briefing]").click()
        seat(laptop, phones)
        play(laptop, phones)
        tour(laptop, phones[NAMES[0]])
        print(f"{args.browser} {laptop.driver.capabilities['browserVersion']} played a whole game.")
    if faults := [fault for each in (laptop, *phones.values()) for fault in each.faults]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
