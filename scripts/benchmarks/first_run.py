"""Times a first run, with empty caches and a stand-in for Hugging Face that sends 100 kB a second.

The page is in Chromium and the sound in a virtual room.
"""

import argparse
import tempfile
import time
from pathlib import Path

from narrator.audio.voice import DEFAULT_VOICE
from tests.support.browser import LAPTOP, chromium, narrator_play
from tests.support.hub import Hub, real_files
from tests.support.phones import NAMES
from tests.support.room import VirtualRoom, wait_until


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screenshot", type=Path, metavar="FILE.png", help="of the set-up page")
    args = parser.parse_args()
    files = real_files(DEFAULT_VOICE, "whisper")
    with (
        tempfile.TemporaryDirectory() as scratch,
        Hub(files, Path(scratch, "hub")) as hub,
        VirtualRoom() as room,
        chromium() as browser,
    ):
        hub.bytes_a_second = 100_000
        roster = Path(scratch, "roster.txt")
        roster.write_text("\n".join(NAMES), encoding="utf-8")
        env = {**room.env, "NARRATOR_HOME": f"{scratch}/home", "NARRATOR_CACHE": f"{scratch}/cache"}
        with narrator_play("--roster", roster, env=env) as narrator, room.recording() as tape:
            opened = time.monotonic()

            def note(event: str) -> None:
                print(f"{time.monotonic() - opened:5.1f} s, {hub.sent / 1e6:6.1f} MB: {event}", flush=True)

            page = browser.new_page(viewport=LAPTOP)
            page.goto(narrator.url)
            page.wait_for_selector("progress")
            note("the page shows the downloads")
            if args.screenshot:
                page.wait_for_selector("progress[value='1']")
                page.screenshot(path=args.screenshot)
            page.keyboard.press("Control+Enter")
            wait_until(lambda: tape.samples().any(), 120)
            note("the narrator speaks")
            page.wait_for_selector("[data-step=deal]", timeout=300_000)
            note("the briefing is over, and the deal begins")


if __name__ == "__main__":
    main()
