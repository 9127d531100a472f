"""The laptop is suspended at each reading of the clock in turn, in the first two looks of a night."""

from queue import Empty
from unittest import mock

import pytest

from narrator.conductor.stage import Interruption, Stage
from narrator.devices import speakers
from narrator.devices.messages import Played
from narrator.rooms import live, playback
from narrator.script.track import Beat, Cue, Track
from narrator.views.scene import Panel, Scene, View
from tests.support.rehearsal import table_of

NIGHT = Scene(table_of().new_game().public, View.DARK)
LOOK = Track([Beat(0.15, Cue.DARK), Beat(0.45, Cue.CARD)], night=True)


class Laptop:
    """Its clocks, its sound card, and a queue of entries in which none ever comes."""

    def __init__(self, suspend_at, *, has_sound, lid_closed):
        self.readings = self.slept = self.awake = 0
        self._suspend_at, self._lid_closed, self._clip = suspend_at, lid_closed, (0, 0)
        self._has_sound = has_sound
        # The readings before each beat, and when by the wall clock a screen drew a secret.
        self.beats, self.drawn, self.interrupted = [], [], False

    def open_speakers(self):
        with mock.patch.object(speakers.Speakers, "_keep_open"):
            self.speakers = speakers.Speakers()
        self.speakers.played, self.speakers._worker = mock.Mock(), self
        self.speakers._flowing, self.speakers.fault = self._has_sound, None if self._has_sound else "gone"

    def time(self):
        self._read()
        return self.awake + self.slept

    def monotonic(self):
        self._read()
        return self.awake + (0 if self._lid_closed else self.slept)

    def _read(self):
        self.readings += 1
        if self.readings == self._suspend_at:
            self.slept = 30

    def send(self, play):
        self._clip = play.clip, self.awake

    def get(self, timeout):
        self.awake += timeout
        if self._has_sound:
            clip, start = self._clip
            self.speakers._take(Played(clip, self.awake - start, 0.02, None, False, 0))
        raise Empty


def three_looks(laptop, monkeypatch, *, by_captions):
    def show(scene, secret):
        if secret and secret.until > (now := laptop.awake + laptop.slept):
            laptop.drawn.append(now)

    for module in (speakers, playback):
        monkeypatch.setattr(module, "time", laptop)
    monkeypatch.setattr(live, "SimpleQueue", lambda: laptop)
    laptop.open_speakers()
    devices = mock.Mock(speakers=laptop.speakers, faults=[], listener=None, **{"sound.muted": False})
    stage = Stage(live.LiveRoom(devices, {}, show), NIGHT, lambda *_: None, lambda: None)
    stage.by_captions = by_captions
    try:
        for _ in range(3):
            for beat in stage.perform(LOOK):
                laptop.beats.append(laptop.readings)
                if beat.cue is Cue.CARD:
                    stage.reveal(Panel("Ann, you are", "", card="Assassin"))
                list(stage.entries())
    except Interruption:
        laptop.interrupted = True
    return laptop


@pytest.mark.parametrize("lid_closed", [False, True])
@pytest.mark.parametrize("by_captions", [False, True])
def test_no_secret_is_drawn_after_a_suspend_whenever_that_comes(monkeypatch, by_captions, lid_closed):
    def night(suspend_at):
        laptop = Laptop(suspend_at, has_sound=not by_captions, lid_closed=lid_closed)
        return three_looks(laptop, monkeypatch, by_captions=by_captions)

    unbroken = night(None)
    assert len(unbroken.drawn) >= 6 and not unbroken.interrupted
    for reading in range(unbroken.beats[0] + 1, unbroken.beats[4] + 1):
        laptop = night(reading)
        assert laptop.interrupted and max(laptop.drawn, default=0) < 30, reading
