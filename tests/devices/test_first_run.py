"""The first run, with the real models from a stand-in for the hub."""

import signal
import socket
import subprocess
import sys
from contextlib import closing
from unittest import mock

import pytest

from narrator.audio.voice import DEFAULT_VOICE
from narrator.devices import downloads, laptop
from narrator.devices.downloads import Part, Stage
from narrator.devices.laptop import Devices
from narrator.hearing import convert
from narrator.hearing.recogniser import QUICK_MODEL
from narrator.hearing.whisper import Whisper
from narrator.storage import folders
from narrator.storage.models import ModelMissingError
from narrator.storage.settings import Settings
from tests.support.hub import Hub, real_files
from tests.support.room import wait_until


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """It lacks the careful model, whose conversion is slow."""
    files = real_files(DEFAULT_VOICE, QUICK_MODEL)
    monkeypatch.delenv("NARRATOR_MODELS", raising=False)
    monkeypatch.setenv("NARRATOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(laptop, "SoundPath", lambda *_: mock.Mock(faults=[]))
    with Hub(files, tmp_path / "hub") as hub:
        yield hub


def stages(devices):
    return [download.stage for download in devices.downloads]


def test_a_slow_hub_shows_progress_and_holds_nothing_up(hub):
    hub.bytes_a_second = 1_000_000
    with closing(Devices(Settings())) as devices:
        assert devices.loaded.wait(60)
        wait_until(lambda: devices.downloads[0].done, 60)
        assert [download.part for download in devices.downloads] == list(Part)
        assert stages(devices) == [Stage.FETCHING, Stage.WAITING, Stage.WAITING]
        assert [download.size for download in devices.downloads] == [63, 292, 969]
        assert not devices.can_hear and devices.notices


def test_a_failed_fetch_gives_its_reason_and_is_tried_again(hub, monkeypatch):
    monkeypatch.setattr(downloads, "RETRY_SECONDS", 0.1)
    hub.status = 503
    with closing(Devices(Settings())) as devices:
        wait_until(lambda: stages(devices) == [Stage.FAILED] * 3, 60)
        assert sum("503" in notice for notice in devices.notices) == 1
        hub.status = None
        wait_until(lambda: devices.voice and devices.voice.name == DEFAULT_VOICE, 60)


@pytest.mark.long
def test_what_arrives_in_a_game_waits_for_a_safe_moment(hub):
    hub.bytes_a_second = 100_000
    with closing(Devices(Settings())) as devices:
        devices.loaded.wait()
        stand_in = devices.voice
        with devices.in_game():
            hub.bytes_a_second = None
            wait_until(lambda: stages(devices) == [Stage.READY, Stage.READY, Stage.FAILED], 200)
            assert devices.voice is stand_in and not devices.listener
            devices.adopt()
            assert devices.voice.name == DEFAULT_VOICE and devices.can_hear


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_during_a_download_ends_quietly(hub):
    hub.bytes_a_second = 100_000
    command = [sys.executable, "-m", "narrator", "play", "--no-browser"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        wait_until(lambda: hub.sent, 60)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1] == b"" and process.returncode == 130


def test_a_busy_port_while_the_models_load_is_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [sys.executable, "-m", "narrator", "play", "--no-browser", "--port", port]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 2 and port in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.long
def test_a_converted_model_replaces_its_older_edition_and_is_made_again_if_cut_short(hub):
    older, other = (
        folders.cache() / "hearing" / f"openai--whisper-{size}.en-2" for size in ("base", "small")
    )
    for folder in (older, other):
        folder.mkdir(parents=True)
    Whisper(QUICK_MODEL)
    assert other.exists() and not older.exists()
    files = {path: path.read_bytes() for path in convert.converted(QUICK_MODEL).iterdir()}
    for path, whole in files.items():
        path.write_bytes(whole[: len(whole) // 2])
    Whisper(QUICK_MODEL)
    assert {path: path.stat().st_size for path in files} == {path: len(files[path]) for path in files}
    for path in files:
        path.unlink()
        assert not convert.is_converted(QUICK_MODEL)
        path.write_bytes(files[path])
        assert convert.is_converted(QUICK_MODEL)


def test_a_cache_with_no_room_for_the_converted_model_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("NARRATOR_CACHE", str(tmp_path / "cache"))
    (tmp_path / "cache").write_text("a file, where the folder should be")
    with pytest.raises(ModelMissingError, match="NARRATOR_CACHE"):
        convert.convert(QUICK_MODEL)
