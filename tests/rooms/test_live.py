"""Whole games by voice, at small tables with short timings. The benchmarks play them at full size."""

import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support import room
from tests.support.live_evening import BRISK
from tests.support.live_game import play_live

pytestmark = [pytest.mark.live, pytest.mark.skipif(not room.AVAILABLE, reason="needs PulseAudio")]
PYAUDIO = "pyaudio" if find_spec("pyaudio") else "miniaudio"

# The brisk game's wording under either rule set, with timings that leave time to read and to speak.
TIMINGS = {"settle": 0.1, "deal": 0.6, "point": 0.5, "glance": 0.3, "choose": 0.5, "read": 1.2, "reread": 1}
TIMINGS |= {"correct": 0.6, "card": 0.6, "nod": 0.8, "patience": 4}
LINES = tomllib.loads(Path(BRISK).read_text(encoding="utf-8"))["lines"]
SHORT = [f"--rule=timings.{key}={seconds}" for key, seconds in TIMINGS.items()]
SHORT += [f"--rule=lines.{key}={line}" for key, line in LINES.items()]


def test_a_live_game_in_which_the_chair_changes_hands():
    guests = play_live("mafia", "hands-free", 7, *SHORT, backend=PYAUDIO, take_the_chair=True)
    assert guests.game.public.mode == "moderator" and not guests.game.nights[1].picks


@pytest.mark.parametrize(
    ("rules", "mode", "backend"),
    [
        ("assassin", "moderator", PYAUDIO),
        ("mafia", "moderator", "miniaudio"),
        ("assassin", "hands-free", "miniaudio"),
    ],
)
def test_a_live_game_by_voice(rules, mode, backend):
    guests = play_live(rules, mode, 5, "--rule", "killers=1", *SHORT, backend=backend)
    assert guests.game.public.winner == "town"
