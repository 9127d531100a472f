"""`narrator play --console`, in a real terminal."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from narrator.setup.draft import Draft
from narrator.storage import journal
from tests.support.browser import NO_DEVICES
from tests.support.room import wait_until

BRISK = Path(__file__).parents[1] / "fixtures" / "brisk.toml"
NAMES = ["<b>Al</b>", "{victim}", "[[x]]", "../x", "Emma"]


class Terminal:
    def __init__(self, folder):
        self._tmux = ["tmux", "-S", f"{folder}/tmux", "-f", os.devnull, "-u"]
        # As on a first run, there are no models yet. The game must start all the same.
        self._env = {**os.environ, **NO_DEVICES, "NARRATOR_MODELS": folder, "NARRATOR_CACHE": folder}

    def run(self, *words):
        return subprocess.check_output([*self._tmux, *words], env=self._env, encoding="utf-8")

    def wait_for(self, text):
        try:
            wait_until(lambda: text in self.run("capture-pane", "-p"), timeout=90)
        except TimeoutError:
            pytest.fail(f"{text!r} never came. The screen shows:\n{self.run('capture-pane', '-p')}")

    def answer(self, text, line):
        self.wait_for(text)
        self.run("send-keys", "-l", "--", f"{line}\r")


@pytest.fixture
def terminal():
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(folder)
        terminal.run("new-session", "-d", "-x", "100", "-y", "20", "sh")
        yield terminal
        terminal.run("kill-server")


@pytest.mark.live
@pytest.mark.long
def test_a_moderated_game_with_no_secret_left_in_the_scrollback(terminal):
    command = shlex.join([sys.executable, "-m", "narrator", "play", "--console", "--rules", str(BRISK)])
    terminal.answer("", f"{command} --rule timings.point=3")
    terminal.answer("Type the players", f"{', '.join(NAMES)}\r")
    terminal.answer("skip [Enter]", "")
    terminal.answer("Type: continue", "continue")
    terminal.answer("Seen?", "y")
    roles = journal.unfinished().game.roles
    killer, medic, victim = (
        next(name for name in NAMES if roles[name] == role) for role in ("killer", "medic", "town")
    )
    terminal.answer("Whom do you kill?", victim)
    terminal.answer("Discussion", "pause")
    terminal.wait_for("Type: ")
    terminal.run("send-keys", "C-c")
    terminal.wait_for("The game is saved")
    scrollback = terminal.run("capture-pane", "-p", "-S", "-")
    assert "Type the players" in scrollback
    assert not any(secret in scrollback for secret in ("you are", "Whom do you", "◆", f"> {victim}"))

    terminal.answer("", command)
    terminal.answer("Carry on with the saved game", "y")
    terminal.answer("Discussion", "zed")
    terminal.answer("“zed” is not a choice now.", "vote")
    terminal.wait_for("The vote")
    while voter := journal.unfinished().game.public.voter:
        terminal.wait_for(f">  {voter}")
        time.sleep(0.7)  # Any sooner, the last voter's choice again would count as a double press.
        terminal.answer("", medic if voter == killer else killer)
        wait_until(lambda: journal.unfinished().game.public.voter != voter)
    terminal.answer("The tally", "y")
    terminal.answer("new table", "new table")
    terminal.wait_for(f"{killer} was put out.")
    assert Draft.last().guests.scores.get(medic) == 1


@pytest.mark.live
def test_sigterm_leaves_the_terminal_as_it_was(terminal, tmp_path):
    play = [sys.executable, "-m", "narrator", "play", "--console"]
    script = f"echo $$ > {shlex.quote(str(tmp_path / 'pid'))}; exec {shlex.join(play)}"
    terminal.answer("", f"was=$(stty -g); sh -c {shlex.quote(script)}; [ $was = $(stty -g) ]; echo same=$?")
    terminal.answer("Type the players", "Jon, John, Cat, Dev, Eve\r")
    terminal.answer("John 2", "")
    terminal.wait_for("skip [Enter]")
    os.kill(int((tmp_path / "pid").read_text()), signal.SIGTERM)
    terminal.wait_for("same=0")
    assert terminal.run("display-message", "-p", "#{alternate_on}").strip() == "0"
    assert journal.unfinished().game.public.seats[:2] == ("Jon", "John 2")
