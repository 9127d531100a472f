"""Speakers and microphone on a virtual sound card, alike on both backends. Every fault is a real one."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import soxr

from narrator.audio.samples import RATE, silence, to_samples, to_signal
from narrator.devices.device import BACKENDS, device_names
from narrator.devices.microphone import Microphone
from narrator.devices.speakers import Speakers
from narrator.errors import NarratorError
from tests.support.room import AVAILABLE, VirtualRoom, wait_until

pytestmark = pytest.mark.skipif(not AVAILABLE, reason="needs PulseAudio")


@pytest.fixture(params=BACKENDS)
def backend(request, monkeypatch):
    pytest.importorskip(request.param)
    monkeypatch.setenv("NARRATOR_AUDIO", request.param)
    return request.param


@pytest.fixture
def room(backend):
    with VirtualRoom(channels=2, hiss=False) as room, room.as_default():
        yield room


@pytest.fixture
def speakers(room):
    with Speakers() as speakers:
        assert speakers.ready(), speakers.cause
        yield speakers


def beep(hertz, seconds):
    return to_samples(0.25 * np.cos(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE))


def pitch(samples, rate):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


def played(tape):
    tape.run_on(0.2)
    return np.trim_zeros(tape.samples()[:, 0])


def test_a_clip_reaches_both_channels_exactly_every_time(room, speakers):
    clip = np.random.default_rng(0).integers(-8000, 8000, RATE // 3).astype(np.int16)
    wanted = np.trim_zeros(to_samples(soxr.resample(to_signal(clip), RATE, room.rate)))

    def exact():
        with room.recording() as tape:
            speakers.play(clip)
            wait_until(speakers.position)
            os.kill(speakers.pid, signal.SIGSTOP)  # as a busy CPU would
            time.sleep(0.025)
            os.kill(speakers.pid, signal.SIGCONT)
            wait_until(lambda: speakers.position() == len(clip) / RATE)
            sound = played(tape)
        assert np.array_equal(*tape.samples().T)
        return np.array_equal(sound, wanted)

    # A starved test machine can put a gap in any one take, but can't make a wrong one right.
    takes = (take for take in range(6) if exact())
    assert next(takes, None) is not None and next(takes, None) is not None


def test_closing_at_the_end_of_a_clip_cuts_nothing_off(room, speakers):
    with room.recording() as tape:
        speakers.play_through(beep(440, 0.3))
        speakers.close()
        assert np.count_nonzero(played(tape)) > 0.295 * room.rate


def test_two_clips_never_overlap_and_stop_silences(room, speakers):
    with room.recording() as tape:
        speakers.play(beep(500, 90))
        wait_until(lambda: speakers.position() > 0.2)
        speakers.play(beep(2000, 90))
        assert speakers.position() == 0
        wait_until(lambda: speakers.position() > 0.3)
        speakers.stop()
        wait_until(lambda: not tape.samples()[-room.rate // 4 :].any())
        sound = played(tape)
    assert pitch(sound[:4410], room.rate) == pytest.approx(500, abs=20)
    assert pitch(sound[-4410:], room.rate) == pytest.approx(2000, abs=20)
    assert np.abs(sound).max() < 0.35 * 32768  # two at once would reach 0.5


def test_a_clip_given_before_the_device_opens_is_played(room):
    with room.recording() as tape, Speakers() as speakers:
        assert speakers.play_through(beep(440, 0.2))
        assert pitch(played(tape), room.rate) == pytest.approx(440, abs=20)


def test_the_microphone_gives_16_khz_floats_and_tells_of_zeros(room):
    blocks = []
    with Microphone(blocks.append) as microphone:
        assert microphone.ready(), microphone.cause
        wait_until(lambda: microphone.zeros)
        assert microphone.fault is None
        room.say(beep(1000, 0.4), RATE)
        wait_until(lambda: not microphone.zeros and not blocks[-1].any())
    assert {(block.dtype, block.shape) for block in blocks} == {(np.dtype(np.float32), (512,))}
    heard = np.trim_zeros(np.concatenate(blocks))
    assert pitch(heard, 16000) == pytest.approx(1000, abs=20)
    assert np.percentile(heard, 99) == pytest.approx(0.25, abs=0.01)


def test_the_built_in_microphone_is_opened_when_a_bluetooth_one_is_the_default(room, monkeypatch):
    room.add_microphone("laptop", bus="pci", hears="table")
    room.add_microphone("headset", bus="bluetooth", hears="spare")
    monkeypatch.delenv("PULSE_SOURCE")
    blocks = []
    with Microphone(blocks.append) as microphone:
        assert microphone.ready(), microphone.cause
        room.say(beep(1000, 0.2), RATE)
        wait_until(lambda: np.any(blocks), timeout=5)


def cause(fault, room, speakers, microphone):
    if fault == "stall":
        room.stall()
    elif fault == "unplug":
        room.unplug("speakers")
        room.unplug("microphone")
    else:
        os.kill(speakers.pid, signal.SIGKILL)
        os.kill(microphone.pid, signal.SIGKILL)


@pytest.mark.parametrize("fault", ["unplug", "stall", "kill"])
def test_a_fault_is_told_and_survived(room, fault):
    blocks = []
    with Speakers() as speakers, Microphone(blocks.append) as microphone:
        assert speakers.ready() and microphone.ready()
        before = speakers.faults, microphone.faults
        speakers.play(beep(500, 30))
        wait_until(speakers.position)

        cause(fault, room, speakers, microphone)
        wait_until(lambda: speakers.faults > before[0] and microphone.faults > before[1])
        cut_at = speakers.position()
        assert cut_at < 1  # a timer would have run on through the stall
        if fault != "kill":  # which mends at once
            assert "speakers stopped working" in speakers.fault
            assert "microphone stopped working" in microphone.fault
        if fault == "stall":
            room.wake()
        elif fault == "unplug":
            room.plug("speakers")
            room.plug("microphone")
        wait_until(lambda: not speakers.fault and not microphone.fault)

        assert speakers.position() == pytest.approx(cut_at, abs=0.1)
        with room.recording() as tape:
            assert speakers.play_through(np.append(silence(0.2), beep(2000, 0.1)))
            assert pitch(played(tape), room.rate) == pytest.approx(2000, abs=30)  # not the clip that was cut
        room.say(beep(1000, 0.1), RATE)
        wait_until(lambda: any(block.any() for block in blocks))


def test_no_device_is_a_quiet_fault_until_one_comes(room, capfd):
    room.unplug("speakers")
    with Speakers() as speakers:
        assert not speakers.ready()
        assert "could not be opened" in speakers.fault
        assert not speakers.play_through(beep(440, 0.1))
        room.plug("speakers")
        wait_until(lambda: not speakers.fault)
        assert speakers.position() == 0
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("alsa", ["", "pcm.default.type null"], ids=["no card", "dummy card"])
def test_playing_to_nowhere_is_no_device(room, tmp_path, monkeypatch, alsa):
    (tmp_path / "alsa.conf").write_text(alsa)
    with monkeypatch.context() as patch:
        patch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
        patch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
        with Speakers() as speakers, Microphone(print) as microphone:
            assert not speakers.ready() and not microphone.ready()
            assert not alsa or "dummy" in speakers.cause


def test_devices_are_listed_and_opened_by_name(room, backend):
    name = {"pyaudio": "default", "miniaudio": "speakers"}[backend]
    assert name in device_names()["speakers"]
    with Speakers(name) as found, Speakers("Attic") as missing:
        assert found.ready() and not missing.ready()
        assert "Attic" in missing.fault


@pytest.mark.parametrize("ending", ["exit", "kill"])
def test_workers_end_with_the_program_even_on_a_stalled_card(room, ending):
    program = (
        "from narrator.devices.microphone import Microphone; from narrator.devices.speakers import Speakers\n"
        "devices = Speakers(), Microphone(len)\n"
        "print(*(device.pid for device in devices if device.ready()), flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as process:
        workers = [int(pid) for pid in process.stdout.readline().split()]
        room.stall()
        if ending == "kill":
            process.kill()
        else:
            process.communicate(b"\n", timeout=20)
            assert process.returncode == 0
    assert len(workers) == 2
    wait_until(lambda: not any(map(is_running, workers)))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def test_an_unknown_backend_is_refused(monkeypatch):
    monkeypatch.setenv("NARRATOR_AUDIO", "gramophone")
    with pytest.raises(NarratorError, match="pyaudio or miniaudio"):
        Speakers()
