"""`narrator play --console`, in a real terminal."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from narrator.commands import NOBODY, START_VOTE, UNDO, pick
from narrator.console.entry import understand
from narrator.engine.rules import Mode
from narrator.errors import NarratorError
from narrator.storage import journal
from narrator.table import Player
from tests.support.browser import NO_DEVICES
from tests.support.rehearsal import rehearse, table_of
from tests.support.room import wait_until

BRISK = Path(__file__).parents[1] / "fixtures" / "brisk.toml"
NAMES = ["<b>Al</b>", "{victim}", "[[x]]", "../x", "Emma"]


class Terminal:
    def __init__(self, folder):
        self._tmux = ["tmux", "-S", f"{folder}/tmux", "-f", os.devnull, "-u"]

    def run(self, *words):
        return subprocess.check_output(
            [*self._tmux, *words], env={**os.environ, **NO_DEVICES}, encoding="utf-8"
        )

    def wait_for(self, text):
        wait_until(lambda: text in self.run("capture-pane", "-p"), timeout=90)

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
    for voter in (name for name in NAMES if name != victim):
        terminal.answer(f">  {voter}", medic if voter == killer else killer)
    terminal.answer("The tally", "y")
    terminal.answer("Victory to the Townspeople", "new table")
    terminal.wait_for(f"{killer} was put out.")


def test_what_may_be_typed():
    table = table_of(map(Player, ["Ann", "Anna", "Annie", "Ben", "Zoe"]), mode=Mode.MODERATOR)
    frames = rehearse(table, seed=1).frames
    night = next(frame for frame in frames if frame.look and frame.look.cells)
    talk = next(frame.scene for frame in frames if START_VOTE in frame.scene.keyed and frame.scene.public.out)
    for typed in ("ANN", " ann ", "1", night.look.cells[0].word):
        assert understand(typed, night.scene, night.look) == pick("Ann")
    assert understand("0", night.scene, night.look) == NOBODY
    assert [understand(typed, talk, None) for typed in ("", "vote", "undo")] == [START_VOTE, START_VOTE, UNDO]
    with pytest.raises(NarratorError, match="could be ann or anna or annie"):
        understand("an", night.scene, night.look)
    with pytest.raises(NarratorError, match=f"{talk.public.out[0]} is out"):
        understand(talk.public.out[0], talk, None)
