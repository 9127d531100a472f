"""Dawn, the verdict and the victory."""

import re
from collections import Counter

import pytest

from narrator.cli.options import STAND_INS
from narrator.commands import PAUSE, REPEAT, SKIP
from narrator.engine.rules import Mode
from narrator.presets import PRESETS
from narrator.script.news import HELD_BREATH
from tests.support.rehearsal import follows, heard, listening, play, rehearse, saying, table_of


def test_a_death_is_told_with_a_story_a_held_breath_and_a_sound_and_the_dead_are_silenced():
    room = rehearse(table_of(9), seed=2)
    (victim,) = room.match.public.events[0].dead
    assert follows(room.lines, "morning", "dawn_story", "victim", "silence", "discussion")
    story, news = [
        next(f for f in room.frames if f.scene.step == "dawn" and bool(f.scene.moment.headline) is told)
        for told in (False, True)
    ]
    assert news.scene.moment.names == (victim,) and not story.scene.public.out
    spoken, knell = (track for time, track in room.tracks if time in (story.time, news.time))
    assert spoken.seconds - spoken.beats[0].seconds > HELD_BREATH
    assert knell.beats[0].sound is not None and not knell.beats[0].line
    assert {frame.scene.moment.kind for frame in room.frames if frame.scene.moment} == {
        "dawn",
        "verdict",
        "victory",
    }


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("line", ["morning", "dawn_story"])
def test_a_death_never_shows_before_it_is_told(mode, line):
    room = play(table_of(9, mode=mode), (saying(line), PAUSE), seed=2)
    (victim,) = room.match.public.events[0].dead
    assert (
        victim in next(frame for frame in room.frames if victim in frame.scene.public.out).scene.moment.names
    )


@pytest.mark.parametrize("rules", PRESETS)
def test_no_wording_comes_twice_in_an_evening_while_another_is_left(rules):
    table, told = table_of(12, rules, Mode.MODERATOR), []
    for seed in range(5):
        rehearse(table, seed=seed, told=told)
    for key in ("dawn_story", "victim", "verdict_story", "out", "victory_story"):
        counts = [Counter(told)[wording] for wording in table.rules.lines[key]]
        assert 1 <= max(counts) <= min(counts) + 1


def test_six_games_name_players_in_at_least_25_ways():
    name = re.compile("|".join(STAND_INS.split()))
    said = {line for seed in range(6) for line in rehearse(table_of(10, mode=Mode.MODERATOR), seed=seed).said}
    assert len({name.sub("X", line) for line in said if name.search(line)}) >= 25


def test_a_host_may_give_one_wording_or_a_list():
    lines = ("lines.victim=Poor {name}.", 'lines.out=["Off with {name}.", "Away with {name}."]')
    said = {line.rpartition(" ")[0] for line in rehearse(table_of(12, house_rules=lines), seed=3).said}
    assert said >= {"Poor", "Off with", "Away with"}


def test_last_words_come_before_the_silence():
    steps = [(listening("last_words"), None), (listening("last_words"), heard(SKIP))]
    room = play(table_of(9, house_rules=("last_words=true",)), *steps, seed=2)
    assert follows(room.lines, "victim", "last_words", "silence") and follows(
        room.lines, "out", "last_words", "silence"
    )
    spoke = [
        frame
        for frame in room.frames
        if frame.scene.step == "last_words" and frame.scene.focus == room.match.public.out[0]
    ]
    assert 20 < spoke[-1].time - spoke[0].time < 26


def test_repeat_after_dawn_tells_the_news_again():
    room = play(table_of(9), (listening("discussion"), heard(REPEAT)), seed=2)
    assert follows(room.lines, "victim", "silence", "discussion", "victim", "time_left")
