"""Real Chromium, and the real program for it to look at."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from narrator.screens import html
from narrator.screens.phone import Frame
from narrator.words import PICTURES

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
MEASURE = Path(__file__).with_name("measure.js").read_text(encoding="utf-8")
SETTLED = """async () => {
  await Promise.all([...document.images].map(image => image.decode()));
  document.getAnimations().forEach(animation => animation.cancel());
}"""
LAPTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 750}
# With these, neither sound library finds a device, so that no test makes a noise or opens a microphone.
NO_DEVICES = {
    "NARRATOR_AUDIO": "miniaudio",
    "PULSE_SERVER": "unix:/nonexistent",
    "ALSA_CONFIG_PATH": os.devnull,
}
# The page stays as it is drawn, and what it would send is kept in `sent`.
NO_NARRATOR = """addEventListener("load", () => {
  disconnect();
  document.body.classList.remove("stale");
  document.getElementById("lost").hidden = true;
  window.sent = [];
  window.post = (message) => sent.push(message);
})"""


@contextmanager
def chromium():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def narrator_play(*arguments, env=None):
    """Runs `narrator play` on loopback. Gives the process, with the page's address as `url`."""
    command = [sys.executable, "-m", "narrator", "play", "--no-browser", "--address", "127.0.0.1"]
    process = subprocess.Popen(
        [*command, *map(str, arguments)],
        env=env or {**os.environ, **NO_DEVICES},
        stdout=subprocess.PIPE,
        text=True,
    )
    try:
        process.url = next(line.split()[-1] for line in process.stdout if line.startswith("The game is at"))
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        process.stdout.close()


class Easel:
    """Shows rendered regions in the real page, with no game behind it."""

    def __init__(self, browser, device="laptop"):
        self._size = LAPTOP if device == "laptop" else PHONE
        self.page = browser.new_page()
        shell = html.render("page", device=device)
        self.page.route("**/easel/", lambda route: route.fulfill(body=str(shell), content_type="text/html"))
        for name, folder in (("static", html.STATIC), ("pictures", PICTURES)):
            self.page.route(f"**/{name}/**", _files(name, folder))
        self.page.route("**/socket/*", lambda route: route.abort())
        self.page.add_init_script(NO_NARRATOR)
        self.cleared()

    def cleared(self):
        self.page.set_viewport_size(self._size)
        self.page.goto("http://127.0.0.1/easel/")
        return self

    def draw(self, stage, secret=""):
        self.page.evaluate("regions => draw(regions)", {"stage": str(stage), "secret": str(secret)})
        self.page.evaluate(SETTLED)
        return self.page

    def show(self, scene, look=None):
        return self.draw(html.stage(scene), html.secret(scene, look))

    def show_phone(self, scene, view):
        return self.draw(json.loads(Frame(scene).message(view))["stage"])


def _files(name, folder):
    return lambda route: route.fulfill(path=str(folder / route.request.url.rpartition(f"/{name}/")[2]))


def brightness(page):
    """The mean grey level of a screenshot, from 0 to 255."""
    return float(np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("L")).mean())


def measure(page):
    """What overlaps or is cut without an ellipsis, and the size of the smallest type in pixels."""
    found = page.evaluate(MEASURE)
    return found["faults"], found["smallest"]
