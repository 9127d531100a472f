"""What the live room tells the conductor, with stalls, muting and failing devices caused for real."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from itertools import pairwise
from unittest import mock

import pytest

from narrator.commands import START_VOTE, pick
from narrator.conductor.codes import CodeBook
from narrator.devices.sound_path import SoundPath
from narrator.hearing.question import Heard, question
from narrator.language import text
from narrator.rooms.live import LiveRoom
from narrator.script.track import Beat, Track
from narrator.storage import journal
from narrator.storage.settings import Settings
from narrator.views.scene import View
from tests.support.echo import Acoustics
from tests.support.live_evening import live_evening
from tests.support.room import AVAILABLE, VirtualRoom, guest_voice, wait_until

pytestmark = pytest.mark.skipif(not AVAILABLE, reason="needs PulseAudio")


class BareDevices(mock.Mock):
    """Real sound, and no models."""

    can_hear = property(lambda self: self.sound.can_hear)
    faults = property(lambda self: self.sound.faults)


@contextmanager
def live_room(**options):
    with VirtualRoom(**options) as card, card.as_default(), closing(SoundPath(Settings(), len)) as sound:
        assert sound.speakers.ready() and sound.microphone.ready()
        room = LiveRoom(BareDevices(sound=sound, speakers=sound.speakers), {}, shown := mock.Mock())
        yield card, room, shown


def wait_out(room, seconds):
    while room.wait(seconds):
        pass


@pytest.mark.live
def test_a_secret_has_a_pulse_and_a_stall_makes_the_track_inaudible(monkeypatch):
    with live_room() as (_, room, shown):
        times = []
        shown.side_effect = lambda *_: times.append(time.monotonic())
        room.play(Track([Beat(30)]))
        room.show("scene", "secret")
        wait_out(room, 1.2)
        assert len(times) >= 3 and min(b - a for a, b in pairwise(times)) < 0.4
        assert shown.call_args.args[1].panel == "secret" and shown.call_args.args[1].fresh
        room.show("scene", None)
        wait_out(room, 1.7)
        assert shown.call_args.args == ("scene", None) and room.status().audible

        # A closed lid: the monotonic clock has stood still, and the other has not.
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda now=time.time: now() + 30)
            assert not room.status().audible
            wait_out(room, 2)
        assert not room.status().audible

        # The conductor alone is held up, while the sound runs on to another beat.
        room.play(Track([Beat(0.1), Beat(30)]))
        assert room.status().audible
        wait_until(lambda: not room.status().audible)


@pytest.mark.live
@pytest.mark.parametrize("stop", [os.kill, os.killpg], ids=["program", "program and workers"])
def test_the_first_look_after_a_suspend_finds_the_track_inaudible(stop):
    program = """
import time
from narrator.devices.speakers import Speakers
from narrator.rooms.playback import Aloud
from narrator.script.track import Beat, Track
(speakers := Speakers()).ready()
(playback := Aloud(speakers)).play(Track([Beat(30)]))
while input():
    print(playback.audible, flush=True)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with VirtualRoom() as card:
        command = [sys.executable, "-c", program]
        with subprocess.Popen(command, env=card.env, start_new_session=True, **pipes) as process:
            process.stdin.write(b"?\n")
            before = process.stdout.readline()
            stop(process.pid, signal.SIGSTOP)
            time.sleep(1.5)
            process.stdin.write(b"?\n\n")
            stop(process.pid, signal.SIGCONT)
            assert (before, process.stdout.readline()) == (b"True\n", b"False\n")


@pytest.mark.live
def test_the_systems_mute_switches_are_named_and_a_muted_microphone_is_not_listening():
    with live_room() as (card, room, _):
        room.play(Track([Beat(30)]))
        card.mute("speakers")
        wait_until(lambda: not room.status().audible)
        assert room.status().notice == text("sound.speakers.muted")
        card.mute("speakers", False)
        wait_until(lambda: not room.status().notice)
        assert not room.status().audible  # Part of this track was missed.
        room.play(Track([Beat(30)]))

        card.mute("microphone")
        wait_until(lambda: not room.status().can_hear)
        assert room.status().notice == text("sound.microphone.muted") and room.status().audible
        card.mute("microphone", False)
        wait_until(lambda: room.status().can_hear)


@pytest.mark.live
def test_a_microphone_that_is_denied_is_not_listening_and_one_with_a_noise_gate_is():
    with live_room(hiss=False) as (card, room, _):
        wait_until(lambda: not room.status().can_hear)
        card.say(*guest_voice("Hello."))
        time.sleep(1)
        assert room.status().can_hear


@pytest.mark.live
@pytest.mark.parametrize(("lag", "sure"), [(0, True), (4, False)])
def test_an_answer_that_was_cut_is_doubted_however_late_its_verdict_comes(lag, sure):
    with live_room() as (_, room, _):
        devices = room._devices
        devices.listener.lag, devices.sound.remover.cut_at = lag, time.monotonic() - 5
        devices.on_heard(Heard(question([pick("Ben")]), pick("Ben"), sure=True))
        assert room._entries.get().sure == sure


def secrets(game, since=0):
    return [frame for frame in game.frames[since:] if frame.panel]


@pytest.mark.long
def test_no_role_is_dealt_while_the_speakers_are_turned_down():
    welcome = "lines.welcome=Welcome. One of you is a killer, and the rest must find out who before dawn."
    with live_evening(welcome, echo_ms=40, acoustics=Acoustics()) as game:
        game.until(lambda scene: scene.view is View.DARK)
        game.room.silence_echo()
        game.until(lambda scene: scene.step == "no_sound" and scene.notice == text("sound.speakers.gone"))
        assert not secrets(game)
        since = len(game.frames)
        game.room.silence_echo(False)
        wait_until(lambda: secrets(game))
        assert "deal_words" in [frame.scene.line for frame in game.frames[since:]]


@pytest.mark.long
def test_a_ballot_over_the_question_is_taken_and_the_question_itself_is_not():
    """The worst wording there could be: each line of the vote is a valid answer."""
    wording = [f"lines.{key}=I vote for Ben." for key in ("vote", "ballot", "say_a_name")]
    rules = ["opening=day", "timings.patience=3", *wording]
    with live_evening(*rules, echo_ms=300, acoustics=Acoustics()) as game:
        game.deal()
        game.key(START_VOTE)
        game.until(lambda scene: scene.line == "say_a_name")
        assert not game.scene.public.ballots
        game.until(lambda scene: scene.line == "ballot")
        choice = "Carla" if game.scene.focus != "Carla" else "Alice"
        time.sleep(0.5)
        game.room.say(*guest_voice(f"I vote for {choice}."))
        game.until(lambda scene: scene.public.ballots)
        assert game.scene.public.ballots[0][1] == choice


@pytest.mark.long
def test_a_game_outlives_its_devices():
    with live_evening("opening=day", "abstain=true") as game:
        # In the dark, it waits with no secret showing, and goes on once the sound is back.
        game.until(lambda scene: scene.line == "can_you_hear")
        game.deal(until=lambda: secrets(game))
        game.room.unplug("speakers")
        game.until(lambda scene: scene.step == "no_sound" and "speakers" in scene.notice)
        assert not game.frames[-1].panel
        game.room.plug("speakers")
        game.deal()

        # By day, it goes on by keys and captions.
        for device in ("microphone", "speakers"):
            game.room.unplug(device)
            game.until(lambda scene, device=device: device in scene.notice)
        assert not game.scene.can_hear
        game.key(START_VOTE)
        game.key(pick(None))
        for device in ("microphone", "speakers"):
            game.room.plug(device)
        game.until(lambda scene: scene.listening and not scene.notice)
        game.room.say(*guest_voice("I vote for nobody."))
        game.until(lambda scene: len(scene.public.ballots) == 2)


@pytest.mark.long
def test_a_fault_of_its_own_does_not_leave_the_table_in_silence(monkeypatch):
    monkeypatch.setattr(CodeBook, "draw", lambda *_: 1 / 0)
    with live_evening() as game:
        game.deal(until=lambda: game.ended)
        with game.room.recording() as tape:
            tape.run_on(2)
        assert game.ended[0] and tape.samples().std() > 1000
    assert journal.unfinished()
