import numpy as np
import pytest
import soundfile

from narrator.devices.built_in import in_place_of
from narrator.devices.sources import read_recording
from narrator.errors import NarratorError


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.ogg", "a.mp3"])
def test_a_recording_is_read_as_mono_at_16_khz(tmp_path, name):
    tone = 0.25 * np.sin(2 * np.pi * 500 * np.arange(5 * 44100) / 44100)
    soundfile.write(tmp_path / name, np.column_stack([tone, tone]), 44100)
    sound = read_recording(tmp_path / name)
    assert sound.dtype == np.float32 and len(sound) == pytest.approx(80_000, rel=0.02)
    assert np.abs(np.fft.rfft(sound)).argmax() * 16000 / len(sound) == pytest.approx(500, abs=1)
    assert sound.std() == pytest.approx(tone.std(), rel=0.05)


def test_a_file_that_is_no_recording_is_named(tmp_path):
    (tmp_path / "notes.wav").write_text("Ben")
    with pytest.raises(NarratorError, match=r"notes\.wav"):
        read_recording(tmp_path / "notes.wav")


WINDOWS = [
    "Stereo Mix (Realtek(R) Audio)",
    "Microphone Array (Realtek(R) Au",
    "Microphone (Yeti)",
]


@pytest.mark.parametrize(
    ("default", "others", "speakers", "opened"),
    [
        ("Headset (JBL Flip 5 Hands-Free ", WINDOWS, ["Headphones (JBL Flip 5 Stereo)"], WINDOWS[1]),
        ("JBL Flip 5", ["MacBook Air Microphone"], ["JBL Flip 5"], "MacBook Air Microphone"),
        (WINDOWS[2], WINDOWS, ["Speakers (Realtek(R) Audio)"], None),
        ("JBL Flip 5", [], ["JBL Flip 5"], None),
    ],
    ids=["Windows", "macOS", "a table microphone stays", "no other"],
)
def test_the_built_in_microphone_stands_in_for_a_bluetooth_one(default, others, speakers, opened):
    assert in_place_of(default, [default, *others], speakers) == opened
