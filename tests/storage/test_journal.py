import json
import os
import random
import stat
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

import pytest

from narrator.engine import moves
from narrator.engine.rules import Mode
from narrator.presets import load_rules
from narrator.presets.casts import cast_rule
from narrator.storage import journal
from narrator.storage.journal import Journal, JournalError
from narrator.table import Player, Table
from tests.support.engine_play import random_cast, random_game

NAMES = ["<b>Al</b>", "{victim}", "../x", "李明", "Zoë\u2028", 'Di "D"']
FOREIGN = [
    b"",
    b"Al\nBo\n",
    b"{}\n",
    b'{"format": 1}\n',
    b'{"format": "mp3"}\n',
    b"[1]\n",
    b"\x89PNG\r\n\x1a\n",
]
REOPEN = """
import pathlib, sys
from narrator.storage.journal import Journal
held = Journal.reopen(pathlib.Path(sys.argv[1]))
print("open", flush=True)
input()
"""


@cache
def table(preset="assassin", *house):
    players = (Player("Niamh", "Neev"), *map(Player, NAMES))
    return Table(players, load_rules(preset, house), Mode.PHONES, briefing=False, scores={"Niamh": 2})


def steps(seed=0, *rules):
    """Each move of a whole game, with the game that it leaves."""
    return list(random_game(table(*rules).new_game(), random.Random(seed)))


def saved(played, *rules):
    writer = Journal.start(table(*rules))
    for move, _ in played:
        writer.record(move)
    writer.close()
    return writer.path


def edit_header(path, change):
    first, rest = path.read_bytes().split(b"\n", 1)
    change(header := json.loads(first))
    path.write_bytes(json.dumps(header).encode() + b"\n" + rest)


@contextmanager
def disk_full_at(size):
    """The system itself refuses to let any file grow past `size`."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "rules",
    [
        ("assassin", "tie=lots"),
        ("werewolf", "timings.nod=1", "killers={5=1,7=2}"),
        ("mafia", "cast=killer,cupid,witch,hunter,mayor,police", 'lines.out=["Go, {name}.", "Bye."]'),
        ("assassin", "roles.spy.abilities.peek.effect=check", "lines.spy_wake=Peek.", "cast=killer,spy"),
        *(("assassin", cast_rule(random_cast(7, random.Random(seed)))) for seed in range(3)),
    ],
)
def test_round_trip(rules):
    for seed in range(3):
        played = steps(seed, *rules)
        found = journal.read(saved(played, *rules))
        assert (found.table, found.game) == (table(*rules), played[-1][1])


def test_the_names_and_fields_of_moves_are_those_of_format_2():
    fields = {name: " ".join(kind.__match_args__) for name, kind in journal.MOVES.items()}
    assert fields == {
        "Deal": "roles",
        "Choose": "role act target by slot",
        "Retract": "duty by",
        "DrawVictim": "lot",
        "Tell": "duty",
        "Pass": "step",
        "Shoot": "target",
        "Declare": "name",
        "Suspect": "by target",
        "Nominate": "name",
        "Vote": "voter choice",
        "Undo": "voter",
        "DrawLots": "drawn",
        "Leave": "name",
        "SetMode": "mode chair",
    } | dict.fromkeys(
        ["Begin", "Wake", "EndDiscussion", "EndNominations", "ConfirmTally", "AgreeDraw", "Close"], ""
    )


def test_a_last_line_cut_at_any_byte_loses_only_that_move():
    played = steps()[:4]
    path = saved(played)
    whole = path.read_bytes()
    for size in range(whole.rindex(b"\n", 0, -1) + 1, len(whole)):
        path.write_bytes(whole[:size])
        writer, found = Journal.reopen(path)
        assert found.game == played[-2][1]
        writer.record(played[-1][0])
        writer.close()
        assert path.read_bytes() == whole


def test_zeros_left_by_a_flat_battery_lose_nothing():
    played = steps()[:4]
    path = saved(played)
    path.write_bytes(path.read_bytes() + bytes(4096))
    assert journal.unfinished().game == played[-1][1]


def closed(played):
    return [*played, (moves.Close(), None)]


def test_only_the_latest_game_is_offered_and_only_until_its_ending_is_shown():
    assert journal.unfinished() is None
    played = steps()
    first = saved(played[:5])
    assert journal.unfinished().path == first
    won = saved(played)
    assert journal.unfinished().game.public.winner
    shown = saved(closed(played))
    assert journal.saved_games() == [shown, won, first]
    assert journal.unfinished() is None
    # Cut off in its header, the last game never began.
    shown.write_bytes(shown.read_bytes()[:100])
    assert journal.unfinished().path == won


@pytest.mark.parametrize("name", ["the best game.jsonl", "0.jsonl", "9999.jsonl"])
def test_a_renamed_game_keeps_its_place(name):
    played = steps()
    earlier = saved(closed(played)).rename(journal.games_folder() / name)
    crashed = saved(played[:5])
    earlier.touch()
    assert journal.unfinished().path == crashed
    earlier.unlink()
    saved(played[:3]).replace(earlier)
    assert journal.unfinished().path == earlier


def test_a_copy_taken_in_mid_game_is_not_offered():
    played = steps()
    path = saved(closed(played))
    path.with_name(f"{path.stem}_copy.jsonl").write_bytes(b"".join(path.read_bytes().splitlines(True)[:4]))
    assert journal.unfinished() is None


@pytest.mark.parametrize(
    "text", [*FOREIGN, b'{"format": 2, "started": "zzz"}\n', b"[" * 100_000 + b"\n"], ids=range(9)
)
def test_a_foreign_file_does_not_turn_off_crash_recovery(text):
    (journal.games_folder() / "folder.jsonl").mkdir(parents=True)
    (journal.games_folder() / "notes.jsonl").write_bytes(text)
    assert journal.unfinished() is None
    crashed = saved(steps()[:5])
    assert (journal.saved_games(), journal.unfinished().path) == ([crashed], crashed)


def test_a_latest_game_that_is_damaged_is_reported():
    path = saved(steps()[:5])
    path.write_bytes(b"x" + path.read_bytes())
    with pytest.raises(JournalError, match="line 1"):
        journal.unfinished()


@pytest.mark.parametrize("room", [0, 10, 300])
def test_a_full_disk_warns_and_the_moves_are_written_once_there_is_room(room):
    played, writer = steps(), Journal.start(table())
    with disk_full_at(writer.path.stat().st_size + room):
        for move, _ in played[:-1]:
            writer.record(move)
    assert "not being saved" in writer.warning
    assert journal.read(writer.path).game in [table().new_game(), *(game for _, game in played[:-2])]
    writer.record(played[-1][0])
    assert writer.warning is None
    assert journal.read(writer.path).game == played[-1][1]
    writer.close()


def test_a_game_begun_on_a_full_disk_is_saved_on_closing():
    played = steps()[:5]
    with disk_full_at(0):
        writer = Journal.start(table())
        for move, _ in played:
            writer.record(move)
    assert writer.warning
    writer.close()
    assert journal.unfinished().game == played[-1][1]


def test_play_goes_on_when_the_folder_cannot_be_made(home):
    home.write_text("a file is in the way")
    writer = Journal.start(table())
    writer.record(moves.SetMode(Mode.MODERATOR))
    assert "Play goes on" in writer.warning
    writer.close()


def test_a_file_deleted_in_mid_game_is_written_again():
    played, writer = steps()[:5], Journal.start(table())
    for move, _ in played:
        writer.path.unlink()
        writer.record(move)
    writer.close()
    assert journal.read(writer.path).game == played[-1][1]


def test_a_new_game_is_locked_until_it_is_closed():
    writer = Journal.start(table())
    with pytest.raises(JournalError, match="another copy"):
        Journal.reopen(writer.path)
    writer.close()
    Journal.reopen(writer.path)[0].close()


def test_another_process_holds_a_game_until_it_dies():
    path = saved(steps()[:5])
    command = [sys.executable, "-c", REOPEN, str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:
        assert other.stdout.readline() == "open\n"
        with pytest.raises(JournalError, match="another copy"):
            Journal.reopen(path)
        assert journal.unfinished().path == path
        other.kill()
    Journal.reopen(path)[0].close()


@pytest.mark.skipif(os.name == "nt", reason="on Windows, the user's own folder keeps others out")
def test_saved_games_are_for_their_owner_alone():
    umask = os.umask(0)
    try:
        path = saved([])
    finally:
        os.umask(umask)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700


@pytest.mark.parametrize(
    "line",
    [
        b"",
        b"\xff\xfe killer",
        b'"killer"',
        b'["killer"]',
        b'{"move": "Haunt", "by": "Niamh"}',
        b'{"move": "Choose", "role": "killer"}',
        b'{"move": "Choose", "role": "ghost", "act": "kill", "target": "Niamh"}',
        b'{"move": "Choose", "role": "town", "act": "kill", "target": "Niamh"}',
        b'{"move": "DrawVictim", "lot": 7}',
        b'{"move": "DrawVictim", "lot": Infinity}',
        b'{"move": "Leave", "name": "Niamh"}',
        pytest.param(b"[" * 100_000, id="deep"),
    ],
)
def test_damage_is_reported_by_line_and_quotes_nothing(line):
    path = saved(steps()[:2])
    path.write_bytes(damaged := path.read_bytes() + line + b"\n")
    with pytest.raises(JournalError) as first:
        Journal.reopen(path)
    # A refusal must leave the game unlocked, or the second would name the wrong cause.
    with pytest.raises(JournalError) as second:
        Journal.reopen(path)
    assert str(first.value) == str(second.value) == f"{path} is not a saved game, or is damaged at line 4."
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("text", FOREIGN)
def test_a_foreign_file_is_refused(tmp_path, text):
    (path := tmp_path / "other.jsonl").write_bytes(text)
    with pytest.raises(JournalError, match="not a saved game"):
        journal.read(path)


def test_a_huge_file_is_refused(tmp_path):
    (path := tmp_path / "film.mp4").write_bytes(bytes(journal.MAX_BYTES + 1))
    with pytest.raises(JournalError, match="over 5,000,000 bytes"):
        journal.read(path)


def test_an_unreadable_file_is_reported(tmp_path):
    with pytest.raises(JournalError, match="Can't read"):
        journal.read(tmp_path / "gone.jsonl")
    (journal.games_folder() / "folder.jsonl").mkdir(parents=True)
    with pytest.raises(JournalError, match="Can't read"):
        journal.read(journal.games_folder() / "folder.jsonl")


def test_a_newer_format_is_named_as_the_cause():
    path = saved([])
    edit_header(path, lambda header: header.update(format=3, rules=None))
    with pytest.raises(JournalError, match="newer narrator"):
        journal.read(path)


def test_a_saved_game_outlives_changes_to_the_script():
    def as_another_version_wrote_it(header):
        del header["rules"]["lines"]["victim"]
        header["rules"]["lines"]["retired"] = "Gone."
        header["rules"]["timings"]["retired"] = 1

    played = steps()[:5]
    edit_header(path := saved(played), as_another_version_wrote_it)
    assert journal.read(path).game == played[-1][1]


def test_a_saved_game_keeps_its_own_roles():
    def as_another_version_wrote_it(header):
        del header["rules"]["roles"]["witch"]["abilities"]["poison"]

    edit_header(path := saved([]), as_another_version_wrote_it)
    assert [*journal.read(path).table.rules.roles["witch"].abilities] == ["heal"]
