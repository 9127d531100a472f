"""Games that narrator 0.1 saved, which its bots played."""

import json
import shutil
from pathlib import Path

import pytest

from narrator.conductor.game import conduct
from narrator.engine import knowledge, moves
from narrator.engine.game import apply
from narrator.storage import journal
from narrator.storage.journal import Journal
from tests.support.rehearsal import Rehearsal, stage_match

FOLDER = Path(__file__).parent / "format-1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
UNFINISHED = [name for name, expected in EXPECTED.items() if not expected["winner"]]
FINISHED = "01-mafia-hands-free.jsonl"


def installed(name, saved_as="2026-01-01-200000-000000.jsonl"):
    journal.games_folder().mkdir(parents=True, exist_ok=True)
    return Path(shutil.copyfile(FOLDER / name, journal.games_folder() / saved_as))


def lines_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")


def play_on(path):
    writer, saved = Journal.reopen(path)
    room = Rehearsal()
    room.phones = frozenset(saved.game.public.seats)
    conduct(stage_match(saved.table, room, game=saved.game, journal=writer))
    writer.close()
    return room.game


@pytest.mark.parametrize("name", EXPECTED)
def test_a_game_opens_as_it_was_left(name):
    path = installed(name)
    public = journal.read(path).game.public
    found = {"winner": public.winner, "phase": public.phase, "night": public.night, "out": [*public.out]}
    assert found == EXPECTED[name]
    assert bool(journal.unfinished()) == (name in UNFINISHED)
    assert path.read_bytes() == (FOLDER / name).read_bytes()


@pytest.mark.parametrize("name", UNFINISHED)
def test_an_unfinished_game_plays_on_to_an_end_and_is_then_of_format_2(name):
    game = play_on(path := installed(name, saved_as=name))
    out = EXPECTED[name]["out"]
    assert game.public.winner
    assert [*game.public.out[: len(out)]] == out
    assert (lines_of(path)[0]["format"], journal.read(path).game) == (2, game)
    assert (journal.saved_games(), journal.unfinished()) == ([path], None)


@pytest.mark.parametrize("name", [FINISHED, "04-mafia-moderator.jsonl", "08-werewolf-phones.jsonl"])
def test_an_answer_that_the_police_were_given_stays_final(name):
    lines = lines_of(path := installed(name))
    at = next(at for at, line in enumerate(lines) if line.get("role") == "police" and line["target"])
    write(path, lines[: at + 1])
    game, checked = journal.read(path).game, lines[at]["target"]
    assert [finding.about for finding in knowledge.of_role(game, "police").findings] == [checked]
    with pytest.raises(moves.IllegalMoveError):
        apply(game, moves.Choose("police", "check", game.killers[0]))
    night = play_on(path).nights[game.public.night - 1]
    assert [finding.about for finding in night.outcome.findings.values()] == [checked]


def test_a_hosts_own_names_lines_and_timings_are_kept():
    header, *rest = lines_of(path := installed(FINISHED))
    header["rules"]["roles"]["medic"] = {"one": "Witch", "many": "Witches"}
    header["rules"]["lines"] |= {"aim_medic": "Brew.", "victim": "Alas, {name}."}
    header["rules"]["timings"]["nod"] = 7
    write(path, [header, *rest])
    rules = journal.read(path).table.rules
    assert (rules.called("medic"), rules.roles["medic"].card) == ("Witch", "Brew.")
    assert (rules.lines["victim"], rules.timings.nod) == (("Alas, {name}.",), 7)


def test_a_renamed_game_whose_time_is_lost_hides_no_other():
    crashed = installed(UNFINISHED[0])
    renamed = installed(FINISHED, saved_as="the best game.jsonl")
    assert (journal.saved_games(), journal.unfinished().path) == ([crashed, renamed], crashed)
