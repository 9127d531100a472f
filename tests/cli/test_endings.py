"""Ways in which a command's output and connections can fail."""

import asyncio
import errno
import io
import os
import subprocess
import sys
import wave
from pathlib import Path

import pytest

from narrator.audio.samples import RATE
from narrator.cli import main, output, play
from narrator.script.speech import Captions
from tests.cli.test_cli import FINISHED

DEMO = ["demo", "--players", "5", "--seed", "1"]
needs_a_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


@pytest.fixture(autouse=True)
def no_voice(monkeypatch):
    monkeypatch.setattr(output, "_voice", lambda settings: Captions())


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL], ids=["posix", "windows"])
def test_a_closed_pipe_ends_quietly(monkeypatch, capsys, code):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(sys, "stdout", Closed())
    assert main([*DEMO, "--silent"]) == 1
    assert not capsys.readouterr().err


@needs_a_full_disk
def test_printing_to_a_full_disk_is_one_sentence():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "narrator", *DEMO, "--silent"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2 and "No space" in result.stderr and result.stderr.count("\n") == 1


@needs_a_full_disk
@pytest.mark.filterwarnings("error")
def test_recording_to_a_full_disk_names_the_file(capsys):
    assert main([*DEMO, "--record", "/dev/full"]) == 2
    assert "/dev/full: No space" in capsys.readouterr().err


@pytest.mark.filterwarnings("error")
def test_recording_to_a_missing_folder_names_the_file(tmp_path, capsys):
    assert main([*DEMO, "--record", str(tmp_path / "absent" / "game.wav")]) == 2
    assert "game.wav" in capsys.readouterr().err


def test_a_recording_stops_at_the_largest_wav_and_still_plays(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(output, "LARGEST_WAV", 2 * RATE * 60)
    assert main([*DEMO, "--record", str(tmp_path / "game.wav")]) == 2
    assert "4 GB" in capsys.readouterr().err
    with wave.open(str(tmp_path / "game.wav")) as file:
        assert 0 < len(file.readframes(file.getnframes())) == 2 * file.getnframes() <= 2 * RATE * 60


def test_replay_prints_no_control_codes_from_an_edited_game(tmp_path, capsys):
    edited = FINISHED.read_text(encoding="utf-8").replace('"Ben"', r'"Ben\u001b[2J\u009b\u0007"')
    (tmp_path / "game.jsonl").write_text(edited, encoding="utf-8")
    assert main(["replay", str(tmp_path / "game.jsonl")]) == 0
    printed = capsys.readouterr().out
    assert "Ben" in printed and not set(printed) & set("\x1b\x9b\x07")


def test_play_uses_the_loop_that_survives_a_reset_and_keeps_quiet_about_one(monkeypatch, caplog):
    async def serve(*_):
        loop = asyncio.get_running_loop()
        assert isinstance(loop, asyncio.SelectorEventLoop)
        for code in (errno.ECONNRESET, errno.ENOTCONN, errno.EMFILE):
            loop.call_exception_handler({"message": errno.errorcode[code], "exception": OSError(code, "")})

    monkeypatch.setattr(asyncio.events, "new_event_loop", None)  # On Windows this gives the other kind.
    monkeypatch.setattr(play, "_serve", serve)
    assert main(["play"]) == 0
    assert caplog.messages == ["EMFILE"]
