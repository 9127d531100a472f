"""The narrator's own echo, and failing devices, caused for real in the virtual room."""

import itertools
import os
import signal

import pytest

from narrator.commands import START_VOTE, YES, pick
from narrator.conductor.turn import Turn
from narrator.storage import journal
from narrator.views.scene import View
from tests.support import room
from tests.support.live_evening import live_evening
from tests.support.room import guest_voice

pytestmark = [pytest.mark.live, pytest.mark.skipif(not room.AVAILABLE, reason="needs PulseAudio")]


def openings(watcher, heading):
    """How often the narrator has started to listen under this heading."""
    scenes = [frame.scene for frame in watcher.frames]
    return sum(
        b.listening and not a.listening and b.heading == heading for a, b in itertools.pairwise(scenes)
    )


@pytest.mark.parametrize("echo_ms", [40, 300])
def test_its_own_voice_is_never_taken_as_an_answer(echo_ms):
    """The worst wording there could be: each question ends in a valid answer to it."""
    wording = [
        "lines.deal_check=Yes.",
        "lines.discussion=Narrator, start the vote.",
        "lines.ballot=I vote for Ben.",
    ]
    wording += ["lines.time_left=Narrator, pause.", "lines.again=Ben.", "lines.use_keys=Keys."]
    timings = ["opening=day", "timings.patience=2", "timings.discussion=33"]
    with live_evening(*wording, *timings, echo_ms=echo_ms) as game:
        game.until(lambda scene: openings(game, "The deal") == 3)
        game.key(YES)
        game.until(lambda scene: scene.clock == 28)
        game.key(START_VOTE)
        game.until(lambda scene: openings(game, "The vote") == 3)
        scenes = [frame.scene for frame in game.frames]
        assert not any(
            scene.public.ballots or "Did you say" in scene.caption or scene.view is View.PAUSE
            for scene in scenes
        )
        # And yet it was listening.
        game.room.say(*guest_voice("I vote for Carla."))
        game.until(lambda scene: scene.public.ballots == (("Alice", "Carla"),))


FAULTS = {
    "unplugged": (lambda game: game.room.unplug("speakers"), lambda game: game.room.plug("speakers")),
    "stalled": (lambda game: game.room.stall(), lambda game: game.room.wake()),
    "process killed": (lambda game: os.kill(game.devices.speakers.pid, signal.SIGKILL), lambda game: None),
}


def test_a_night_that_loses_its_speakers_waits_and_starts_again():
    with live_evening() as game:
        game.key(YES)
        for cause, mend in FAULTS.values():
            game.until(lambda scene: scene.caption == "Assassin.")
            since = len(game.frames)
            cause(game)
            game.until(
                lambda scene, since=since: any(f.scene.heading == "No sound" for f in game.frames[since:])
            )
            lost = next(frame for frame in game.frames[since:] if frame.scene.heading == "No sound")
            assert "speakers" in lost.scene.notice and not lost.look
            mend(game)
            game.until(lambda scene: scene.caption == "Night.")
        assert not game.scene.public.events
        game.until(lambda scene: scene.heading == "Discussion" and not scene.notice)


def test_a_day_goes_on_by_keys_and_captions_and_the_devices_come_back():
    with live_evening("opening=day") as game:
        game.key(YES)
        for device in ("microphone", "speakers"):
            game.room.unplug(device)
            game.until(lambda scene, device=device: device in scene.notice)
        assert not game.scene.can_hear
        game.key(START_VOTE)
        game.key(pick("Ben"))
        game.until(lambda scene: scene.caption == "Ben, your vote?")
        for device in ("microphone", "speakers"):
            game.room.plug(device)
        game.until(lambda scene: scene.listening and not scene.notice)
        game.room.say(*guest_voice("I vote for Carla."))
        game.until(lambda scene: scene.public.ballots == (("Alice", "Ben"), ("Ben", "Carla")))


def test_a_fault_of_its_own_does_not_leave_the_table_in_silence(monkeypatch):
    monkeypatch.setattr(Turn, "new_words", lambda turn: 1 / 0)
    with live_evening() as game:
        game.key(YES)
        room.wait_until(lambda: game.ended)
        with game.room.recording() as tape:
            tape.run_on(3)
        assert "The game is saved" in game.ended[0] and tape.samples().std() > 1000
    assert journal.unfinished().game.public.night == 1
