"""Whole games by voice with unruly guests, at small tables with short lines.

They assert the result alone. Rates and times are measured by scripts/benchmarks/play_live.py.
"""

import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest

from narrator.engine.events import Grief, Shot
from tests.support import room, voices
from tests.support.live_evening import BRISK
from tests.support.live_game import lost_choices, play_live
from tests.support.plots import LuckyTown, Romance

pytestmark = [
    pytest.mark.live,
    pytest.mark.skipif(not (room.AVAILABLE and voices.AVAILABLE), reason="needs PulseAudio and flite"),
]
PYAUDIO = "pyaudio" if find_spec("pyaudio") else "miniaudio"

# Pauses are cut, but a moderator's window is longer, so that a busy machine can make out the word in it.
TIMINGS = {"settle": 0.1, "point": 0.5, "choose": 0.5, "glance": 0.3, "nod": 0.5, "answer": 6, "patience": 5}
LINES = tomllib.loads(Path(BRISK).read_text(encoding="utf-8"))["lines"]
LINES |= {"discussion": "Talk.", "vote": "Vote.", "majority": "Half.", "nominations": "Nominate."}
LINES |= {
    "ballot_for": "For {name}.",
    "town_wins": "Won.",
    "chair": "{name}, the chair?",
    "chair_taken": "Ready?",
}
SHORT = [f"timings.{key}={seconds}" for key, seconds in TIMINGS.items()]
SHORT += [f"lines.{key}={line}" for key, line in LINES.items()]


def test_a_live_game_with_a_moderator():
    plot = LuckyTown(remarks=0)
    game, guests = play_live(plot, 5, "assassin", "moderator", "medics=0", *SHORT, backend=PYAUDIO, seed=1)
    assert len(guests.choices) == 2 and not lost_choices(game, guests)


@pytest.mark.long
def test_a_live_game_with_nominations():
    plot = LuckyTown(remarks=1)
    game, guests = play_live(plot, 5, "mafia", "moderator", "killers=1", *SHORT, backend="miniaudio", seed=4)
    assert len(guests.choices) == 3 and not lost_choices(game, guests)


@pytest.mark.long
def test_a_live_game_in_which_the_chair_changes_hands():
    plot = LuckyTown(takes_the_chair=True, remarks=0)
    game, _ = play_live(plot, 6, "assassin", "hands-free", "cast=killer=2", *SHORT, backend=PYAUDIO, seed=2)
    assert game.public.chair == plot.dealt("town")[0]
    assert [bool(night.suspects) for night in game.nights] == [True, False]


@pytest.mark.long
def test_a_live_game_with_a_witch_a_hunter_and_cupid():
    plot = Romance(remarks=1)
    game, _ = play_live(plot, 5, "assassin", "hands-free", *SHORT, backend="miniaudio", echo_ms=300, seed=3)
    (hunter,), (killer,) = plot.dealt("hunter"), plot.dealt("killer")
    assert game.nights[0].outcome.rescued == {*plot.dealt("cupid")}
    assert game.public.events[-2:] == (Grief(hunter), Shot(hunter, killer))
