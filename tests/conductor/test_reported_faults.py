"""Faults that users of other narrators report."""

import itertools

import pytest

from narrator.commands import PAUSE, START_VOTE, YES, Command, Verb, pick
from narrator.engine.events import Counted, Verdict
from narrator.engine.rules import Mode
from narrator.screens import html, text
from narrator.script.track import Cue
from narrator.views.scene import View
from tests.support.rehearsal import Rehearsal, ballots, listening, play, rehearse, table_of


class Sleepers(Rehearsal):
    """Nobody enters anything while eyes are closed."""

    def enter(self, entry, after):
        if self.scene.view is not View.DARK:
            super().enter(entry, after)


def night_lengths(room):
    ends = [time for time, _ in room.tracks[1:]]
    night = room.match.script.night(room.match.public.mode)
    return [
        round(end - start - night.seconds, 6)
        for (start, track), end in zip(room.tracks, ends, strict=False)
        if track is night
    ]


@pytest.mark.parametrize("mode", Mode)
def test_sleeping_players_never_have_to_press_next(mode):
    public = rehearse(table_of(5, mode=mode), Sleepers()).match.public
    assert public.winner and public.night


@pytest.mark.parametrize("mode", Mode)
def test_two_clips_never_overlap(mode):
    room = rehearse(table_of(7, "mafia", mode, briefing=True, practice=True))
    for (start, track), (end, _) in zip(room.tracks, room.tracks[1:], strict=False):
        lines = [
            (at, at + len(beat.sound) / 22050)
            for at, beat in zip(track.starts, track.beats, strict=False)
            if beat.caption and beat.sound is not None
        ]
        assert all(one[1] <= other[0] + 1e-6 for one, other in itertools.pairwise(lines))
        assert not lines or lines[-1][1] <= end - start + 1e-6, "a line was cut off"


def test_a_stray_tap_neither_hangs_the_vote_nor_counts():
    strays = [
        lambda room: {"command": pick("Carla"), "prompt": room.scene.prompt - 1},
        {"command": pick("Carla"), "phone": "David"},
        pick("Nobody here"),
        START_VOTE,
        YES,
    ]
    voting = lambda room: room.scene.step == "vote"  # noqa: E731
    room = play(
        table_of(5, house_rules=("opening=day",)),
        *[(voting, stray) for stray in strays],
        (voting, pick("Ben")),
    )
    assert room.match.public.events[0].ballots[0] == ("Alice", "Ben")


def test_a_five_way_tie_removes_one():
    round_the_table = ["Ben", "Carla", "David", "Emma", "Alice"] * 2
    steps = ballots(*round_the_table)
    public = play(table_of(5, house_rules=("opening=day",)), *steps).match.public
    first, second, verdict = public.events[:3]
    assert isinstance(first, Counted) and len(first.tied) == len(second.tied) == 5
    assert verdict == Verdict(public.out[0], by_lot=True)


@pytest.mark.parametrize("mode", Mode)
def test_with_no_detective_no_other_phase_is_skipped(mode):
    room = rehearse(table_of(9, "mafia", mode, ("police=0",)))
    public = room.match.public
    assert not any("Detective" in line for line in room.said)
    assert (
        room.said.count("Doctor, please sleep.")
        == room.said.count("It is morning. Heads up, everyone.")
        == public.night
    )
    assert (
        "medic" in {duty.role for duty in public.ending.nights[0].choices}
        and "We vote, one at a time." in room.said
    )


def test_a_changed_choice_or_a_leaver_never_ends_the_night_early():
    choosing = lambda room: room.scene.step == "night" and room.beat.cue is Cue.ANSWER  # noqa: E731
    leave = Command(Verb.LEAVE, "Ben")
    steps = [(choosing, command) for command in (pick("Ben"), pick("Carla"), leave, pick("David"))]
    steps += [
        (listening("discussion"), PAUSE),
        (listening("paused"), Command(Verb.LEAVE, "Isla")),
        (listening("paused"), YES),
    ]
    room = play(table_of(12, mode=Mode.MODERATOR), *steps, seed=1)
    assert room.match.public.leavers == {"Isla"}
    assert night_lengths(room) == [0] * room.match.public.night and room.match.public.night > 1


def test_the_help_screen_shows_no_role():
    pages = set()
    for seed in range(4):
        room = play(table_of(9), (lambda room: room.panel and room.panel.cells, PAUSE), seed=seed)
        frame = next(frame for frame in room.frames if frame.scene.caption == "The game is paused.")
        pages.add(
            (
                html.stage(frame.scene),
                html.secret(frame.scene, frame.panel),
                text.screen(frame.scene, frame.panel, 80),
            )
        )
    assert len(pages) == 1 and 'data-step="paused"' in pages.pop()[0]
