"""Draws the pictures in docs/, from a game of bots and from the real set-up page."""

import os
import tempfile
from pathlib import Path

from PIL import Image

from narrator.cli.options import STAND_INS
from tests.support.browser import LAPTOP, Easel, chromium, narrator_play
from tests.support.rehearsal import rehearse, table_of
from tests.support.room import VirtualRoom

FOLDER = Path(__file__).parents[2] / "docs" / "pictures"
MOMENTS = {
    "vote": lambda f: len(f.scene.public.ballots) == 6 and f.scene.listening,
    "look": lambda f: (
        f.panel
        and f.panel.title.startswith("Assassin")
        and any(c.word for c in f.panel.cells)
        and f.scene.listening
    ),
    "role": lambda f: f.panel and f.panel.picture == "police" and f.scene.listening,
    "dawn": lambda f: f.scene.step == "dawn" and f.scene.moment.names,
    "recap": lambda f: f.scene.view == "end" and f.scene.listening,
}


def save(page, name: str) -> None:
    page.screenshot(path=(path := FOLDER / f"{name}.png"))
    Image.open(path).save(path, optimize=True)


def main() -> None:
    frames = rehearse(table_of(10), seed=3).frames
    with chromium() as browser, tempfile.TemporaryDirectory() as home, VirtualRoom() as room:
        easel = Easel(browser)
        for name, fits in MOMENTS.items():
            frame = next(filter(fits, frames))
            save(easel.show(frame.scene, frame.panel), name)
        os.environ["NARRATOR_HOME"] = home
        with narrator_play(env=room.env) as narrator:
            page = browser.new_page(viewport=LAPTOP)
            page.goto(narrator.url)
            page.fill("textarea", "\n".join([*STAND_INS.split()[:6], "Niamh = Neev"]))
            page.keyboard.press("Enter")
            page.get_by_text("Recommended").wait_for()
            page.locator(".notice, progress").first.wait_for(state="hidden", timeout=300_000)
            save(page, "set-up")


if __name__ == "__main__":
    main()
