import re

import numpy as np
import pytest
import soxr

from narrator.audio.samples import RATE, to_signal
from narrator.cli import main
from narrator.devices import checkup, echo_probe
from narrator.devices.microphone import Microphone
from narrator.devices.speakers import Speakers
from narrator.errors import NarratorError
from narrator.language import page
from narrator.storage.settings import Settings
from tests.support.room import AVAILABLE, VirtualRoom, guest_voice

needs_room = pytest.mark.skipif(not AVAILABLE, reason="needs PulseAudio")


def speech():
    samples, rate = guest_voice("I vote for nobody.")
    return np.pad(soxr.resample(to_signal(samples), rate, 16000), 12000)


def hiss(level, length):
    return np.random.default_rng(0).normal(0, level, length)


def findings(**options):
    with Speakers() as speakers, Microphone(len) as microphone:
        return {finding.subject: finding for finding in checkup.run(speakers, microphone, None, **options)}


@needs_room
def test_a_good_room_passes_and_its_echo_delay_is_saved():
    answer = np.pad(guest_voice("I vote for nobody.")[0], (3 * RATE // 2, 0))
    with VirtualRoom(echo_ms=300) as room, room.as_default():
        found = findings(ask=lambda _: room.say(answer, RATE, wait=False))
    assert {subject: finding.ok for subject, finding in found.items()} == dict.fromkeys(
        ["speakers", "echo", "microphone"], True
    )
    assert 0.2 < Settings.load().echo_delay < 0.7


@needs_room
def test_pure_zeros_are_reported_as_such(monkeypatch):
    monkeypatch.setattr(checkup, "LISTEN_SECONDS", 0.5)
    with VirtualRoom(hiss=False) as room, room.as_default():
        found = findings()
    assert found["microphone"].result == "muted" and not found["microphone"].ok
    assert not found["echo"].ok and Settings.load().echo_delay is None


@needs_room
def test_a_microphone_that_cancels_echo_passes(monkeypatch):
    monkeypatch.setattr(checkup, "LISTEN_SECONDS", 2)
    answer = np.pad(guest_voice("I vote for nobody.")[0], (RATE, 0))
    with VirtualRoom() as room, room.as_default():
        found = findings(ask=lambda _: room.say(answer, RATE, wait=False))
    assert found["echo"].result == "cancelled" and all(finding.ok for finding in found.values())


def test_no_finding_or_notice_sends_the_host_to_a_terminal():
    wording = str([page("sound")[part] for part in ("found", "device", "speakers", "microphone")])
    assert not re.search(r"`|terminal|narrator check|\{cause\}|dBFS", wording)


@needs_room
def test_check_says_what_to_do_with_no_devices_and_no_models(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("NARRATOR_MODELS", str(tmp_path))
    monkeypatch.setenv("NARRATOR_CACHE", str(tmp_path))
    with VirtualRoom() as room, room.as_default():
        room.unplug("speakers")
        room.unplug("microphone")
        assert main(["check"]) == 1
    out = capsys.readouterr().out
    failed = [line.split()[1] for line in out.splitlines() if line.startswith("FIX")]
    assert failed == ["voice", "hearing", "speakers", "microphone"]
    assert "Plug in the speakers" in out and "models folder" in out and "Error" not in out


@needs_room
def test_choices_are_saved_and_listed(monkeypatch, capsys):
    monkeypatch.setenv("NARRATOR_AUDIO", "miniaudio")
    Settings(echo_delay=0.2).save()
    with VirtualRoom() as room, room.as_default():
        assert main(["check", "--list", "--voice", "Cori", "--microphone", "TABLE"]) == 0
        chosen = Settings(voice="cori", microphone="Monitor of table")
        assert Settings.load() == chosen
        assert "* 'Monitor of table'" in capsys.readouterr().out

        assert main(["check", "--voice", "john", "--microphone", "monitor"]) == 2
        assert "more than one" in capsys.readouterr().err
        assert main(["check", "--voice", "hal"]) == 2
        assert Settings.load() == chosen
        assert checkup.choose(microphone="default") == Settings(voice="cori")


@pytest.mark.parametrize(
    ("gain", "noise", "verdict"),
    [
        (0.3, 0.002, "good"),
        (0.002, 0.00002, "faint"),
        (0.1, 0.05, "drowned"),
        (9, 0, "overloaded"),
    ],
)
def test_the_level_is_judged(gain, noise, verdict):
    voice = speech()
    finding = checkup.judge_level((gain * voice + hiss(noise, len(voice))).clip(-1, 1))
    assert finding.result == verdict and finding.ok == (verdict == "good")


def test_the_probe_is_found_under_a_voice_and_not_in_the_voice_alone():
    heard = speech()
    heard += hiss(0.005, len(heard))
    assert echo_probe.find_probe(heard) is None
    probe = soxr.resample(to_signal(echo_probe.probe()), RATE, 16000)
    heard[8000 : 8000 + len(probe)] += 0.3 * probe
    assert echo_probe.find_probe(heard) == pytest.approx(0.5, abs=0.001)


@pytest.mark.parametrize("content", [b"{", b"[]", b'{"echo_delay": 900}', b'{"voice": 3}', b"\xff"])
def test_damaged_settings_are_named(home, content):
    Settings().save()
    (home / "settings.json").write_bytes(content)
    with pytest.raises(NarratorError, match=r"settings\.json"):
        Settings.load()
