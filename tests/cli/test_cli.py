"""The subcommands, run as a host runs them."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from narrator.audio.samples import RATE, read_wav
from narrator.audio.voice import load_voice
from narrator.cli import main
from narrator.cli.options import stand_ins
from narrator.conductor.game import conduct
from narrator.conductor.match import Chance, Match
from narrator.engine.rules import Mode
from narrator.presets import PRESETS, load_rules
from narrator.presets.casts import cast_for
from tests.support.browser import NO_DEVICES
from tests.support.rehearsal import Rehearsal, rehearse, table_of

FINISHED = Path(__file__).parents[1] / "fixtures" / "format-1.jsonl"


def demo(capsys, *arguments):
    assert main(["demo", "--json", *map(str, arguments)]) == 0
    return json.loads(capsys.readouterr().out.splitlines()[-1])


@pytest.mark.parametrize("players", [5, 10, 20, pytest.param(40, marks=pytest.mark.long)])
@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("rules", PRESETS[:2])
def test_the_demo_ends_lawfully(capsys, rules, mode, players):
    result = demo(
        capsys, "--silent", "--rules", rules, "--night", mode, "--players", players, "--seed", players
    )
    cast, out = result["cast"], result["out"]
    assert list(cast) == [player.name for player in stand_ins(load_rules(), players)]
    assert sorted(cast.values()) == sorted(cast_for(load_rules(rules), players).elements())
    assert len(set(out)) == len(out) <= 2 * result["nights"]

    def winner(gone):
        left = [role for name, role in cast.items() if name not in gone]
        if "killer" not in left:
            return "town"
        return "killers" if len(left) <= 2 or set(left) == {"killer"} else None

    assert [winner(out[:count]) for count in range(len(out) + 1)] == [None] * len(out) + [result["winner"]]


def test_a_seed_fixes_the_demo(capsys):
    first, again, other = (demo(capsys, "--silent", "--seed", seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("mode", Mode)
def test_the_script_is_in_the_demo_once_for_each_night_and_the_parts_add_up(capsys, tmp_path, mode):
    table = ["--players", "7", "--night", mode]
    assert main(["script", *table, "--record", str(tmp_path / "night.wav")]) == 0
    assert "0:00.0  Night falls on the town." in capsys.readouterr().out

    def loses_a_role_early(seed):
        result = demo(capsys, "--silent", *table, "--seed", seed)
        return result["nights"] > 1 and result["cast"][result["out"][0]] in ("medic", "police")

    seed = next(filter(loses_a_role_early, range(99)))
    result = demo(capsys, *table, "--seed", seed, "--record", tmp_path / "game.wav")
    night, game = read_wav(tmp_path / "night.wav"), read_wav(tmp_path / "game.wav")
    assert len(night) > 12 * RATE and night.std() > 500
    assert game.tobytes().count(night.tobytes()) == result["nights"] > 1
    deal, nights, days = result["seconds"].values()
    assert len(nights) == len(days) == result["nights"]
    assert deal + sum(nights) + sum(days) == pytest.approx(len(game) / RATE, abs=0.05)


class Reached(Exception):
    pass


def played_until(table, step):
    """The bots' game in the real voice, as far as `step`. Later lines are not rendered."""

    class Room(Rehearsal):
        def show(self, scene, panel):
            super().show(scene, panel)
            if scene.step == step:
                raise Reached

    room, voice = Room(), load_voice()
    voice.prepare = lambda texts: None
    with pytest.raises(Reached):
        conduct(Match(table, room, voice, chance=Chance.seeded(1)))
    return room


@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize(("mode", "most"), [(Mode.HANDS_FREE, 100), (Mode.MODERATOR, 55)])
def test_a_night_of_ten_players_is_brisk(rules, mode, most):
    room = played_until(table_of(10, rules, mode), "dawn")
    assert 30 < room.now - next(frame.time for frame in room.frames if frame.scene.step == "night") <= most


def test_a_first_time_table_of_seven_is_talking_within_three_and_a_half_minutes():
    room = played_until(table_of(7, briefing=True, practice=True), "discussion")
    assert {"brief_hands_free", "practise_done"} <= {*room.lines} and room.now <= 210


def test_hands_free_the_parts_before_and_after_the_looks_are_the_same_every_night():
    room = rehearse(table_of(9), seed=1)
    parts = [track.samples.tobytes() for _, track in room.tracks if any(beat.call for beat in track.beats)]
    assert len(parts) == 2 * room.match.public.night > 4 and len(set(parts)) == 2


@pytest.mark.parametrize("mode", Mode)
def test_a_cast_can_be_named(capsys, mode):
    result = demo(capsys, "--silent", "--night", mode, "--cast", "killer=2,witch,Hunter, jester", "--seed", 1)
    assert Counter(result["cast"].values()) == {"killer": 2, "witch": 1, "hunter": 1, "jester": 1, "town": 5}
    assert main(["script", "--silent", "--night", mode, "--cast", "killer,mason=2,medium"]) == 0
    printed = capsys.readouterr().out
    assert printed.index("Masons, wake") < printed.index("Every night:") < printed.index("Coroner, wake")


def test_with_no_sound_device_the_demo_says_so_and_shows_captions():
    command = [sys.executable, "-m", "narrator", "demo", "--players", "5"]
    done = subprocess.run(
        command, env={**os.environ, **NO_DEVICES}, capture_output=True, text=True, check=True
    )
    assert "No sound device" in done.stderr and "Night falls" in done.stdout


def test_a_roster_on_which_nobody_is_coming_says_so(capsys, tmp_path):
    (roster := tmp_path / "replies.csv").write_text("Name,RSVP\nAnn,No\n")
    assert main(["demo", "--silent", "--roster", str(roster)]) == 2
    assert "none who are coming" in capsys.readouterr().err


def test_the_demo_takes_a_roster(capsys, tmp_path):
    names = ["<b>Al</b>", "{victim}", "[[x]]", "../x", "李明"]
    (tmp_path / "guests.txt").write_text("\n".join(names), encoding="utf-8")
    assert main(["demo", "--silent", "--roster", str(tmp_path / "guests.txt")]) == 0
    printed = capsys.readouterr().out
    assert all(f"{name}, look." in printed for name in names)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("demo --silent --players 4", "5 to 40 players, not 4"),
        ("demo --silent --players 99999999999", "5 to 40 players"),
        ("demo --silent --rules maffia", "Did you mean mafia?"),
        ("demo --silent --rule parity=true", "Did you mean parity_win?"),
        ("demo --silent --players 6 --rule killers=3 --rule parity_win=true", "already won"),
        ("demo --silent --cast killer=2,wich", "Did you mean witch?"),
        ("script --silent --cast witch", "nobody who kills"),
        ("demo --silent --roster missing.txt", "missing.txt"),
        ("script --record missing/night.wav", "Can't write"),
        ("play --rule tie=coin", "tie"),
        ("play --console", "needs a terminal"),
        ("replay", "no finished game"),
        (f"replay {__file__}", "not a saved game"),
    ],
)
def test_bad_input_gets_a_message_that_names_the_cause(capsys, arguments, cause):
    assert main(arguments.split()) == 2
    assert cause in capsys.readouterr().err


def test_replay_tells_everything_and_saves_one_file(capsys, tmp_path):
    assert main(["replay", str(FINISHED), "--html", str(tmp_path / "recap.html")]) == 0
    printed, page = capsys.readouterr().out, (tmp_path / "recap.html").read_text(encoding="utf-8")
    for told in ("The Mafia attacked David.", "The Doctor guarded Ben.", "The Detective checked Emma: yes."):
        assert told in printed
    assert "Niamh → Ben" in printed and "Ben was put out by lot." in printed and "Felix went home." in printed
    assert "put out by lot" in page and "<style>" in page
    assert not any(outside in page for outside in ("src=", "href=", "url("))


def test_replay_refuses_an_unfinished_game(capsys, tmp_path):
    (tmp_path / "game.jsonl").write_text("".join(FINISHED.read_text().splitlines(keepends=True)[:9]))
    assert main(["replay", str(tmp_path / "game.jsonl")]) == 2
    assert "Mafia" not in "".join(capsys.readouterr())
