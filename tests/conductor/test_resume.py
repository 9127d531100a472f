"""Taking up a game again."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from narrator.engine.rules import Mode
from narrator.storage import journal
from narrator.storage.journal import Journal
from tests.support.rehearsal import Scripted, at_tone, rehearse, saying, table_of, word_for

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1.jsonl"


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_killed_at_200_random_points_the_game_resumes():
    printed = subprocess.check_output([sys.executable, "-m", "tests.support.crashing", "200"], text=True)
    kills = [json.loads(line) for line in printed.splitlines()]
    assert len(kills) == 200
    assert {kill["status"] for kill in kills} == {-signal.SIGKILL}, "a resumed game crashed"
    assert all(kill["kept"] >= kill["confirmed"] for kill in kills)
    assert not any(kill["secret"] for kill in kills)
    assert {kill["mode"] for kill in kills} == set(Mode)
    assert {kill["phase"] for kill in kills} >= {
        "deal",
        "night",
        "discussion",
        "nominations",
        "vote",
        "tally",
    }
    assert all(journal.read(path).game.public.winner for path in journal.saved_games()[1:])


def test_a_game_saved_in_format_1_opens_whole():
    saved = journal.read(FORMAT_1)
    public = saved.game.public
    assert saved.table.players[0].say == "Neev" and saved.table.scores == {"Niamh": 1}
    assert public.rules.tie == "lots" and public.rules.called("killer") == "Mafia"
    assert {json.loads(line).get("move") for line in FORMAT_1.read_text().splitlines()[1:]} == {
        *("Deal", "Begin", "Choose", "Suspect", "Wake", "EndDiscussion", "Nominate", "EndNominations"),
        *("Vote", "Undo", "ConfirmTally", "DrawLots", "Leave", "SetMode", "AgreeDraw"),
    }
    assert (public.out, public.winner, public.mode) == (("David", "Ben", "Felix"), "draw", Mode.MODERATOR)
    assert [choice.target for choice in saved.game.nights[0].choices.values()] == ["David", "Ben", "Emma"]


def test_a_resumed_game_tells_its_last_news_again(tmp_path):
    path = shutil.copy(FORMAT_1, tmp_path / "game.jsonl")
    lines = path.read_text().splitlines(keepends=True)
    dawn = next(at for at, line in enumerate(lines) if '"Wake"' in line)
    path.write_text("".join(lines[: dawn + 1]))
    record, saved = Journal.reopen(path)
    room = rehearse(saved.table, game=saved.game, journal=record)
    record.close()
    assert room.lines[:3] == ["resumed", "dawn_story", "victim"]
    assert room.said[2] == "David was killed in the night, and leaves the circle."
    assert journal.read(path).game == room.game


class Crash(Exception):
    pass


def crash(room):
    raise Crash


def crash_and_resume(table, *steps):
    record = Journal.start(table)
    with pytest.raises(Crash):
        rehearse(table, Scripted(*steps), seed=1, journal=record)
    record.close()
    record, saved = Journal.reopen(journal.unfinished().path)
    room = rehearse(saved.table, game=saved.game, journal=record)
    record.close()
    return room


def test_a_crash_at_night_goes_on_from_the_look_that_was_cut():
    room = crash_and_resume(table_of(7), at_tone("Ben", word_for("Alice")), at_tone("Felix", crash))
    assert room.lines[:3] == ["resumed", "night_resumes", "look"] and room.said[2] == "Felix, look."
    night = room.game.nights[0]
    assert "Alice" in [night.suspects.get("Ben"), *(c.target for _, c in night.entries if c.by == "Ben")]


def test_stopping_at_the_last_sunrise_does_not_lose_the_ending():
    table = table_of(5, mode=Mode.MODERATOR, house_rules=("killers=2", "parity_win=true", "medics=0"))
    room = crash_and_resume(table, (saying("morning"), crash))
    assert room.lines[:5] == ["resumed", "dawn_story", "victim", "victory_story", "killers_win"]
    assert journal.unfinished() is None
