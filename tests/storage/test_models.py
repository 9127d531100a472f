import hashlib
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from narrator.audio import piper_voice
from narrator.hearing.convert import SOURCES
from narrator.hearing.recogniser import CAREFUL_MODEL, QUICK_MODEL
from narrator.storage import models
from narrator.storage.models import ModelMissingError, Pin, fetch, model_file
from tests.support.hub import Hub

FILE = ("owner/model", "folder/weights.bin")
CONTENT = random.Random(0).randbytes(1_000_000)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.delenv("NARRATOR_MODELS", raising=False)
    monkeypatch.setitem(models.PINS, FILE, Pin("abc123", len(CONTENT), hashlib.sha256(CONTENT).hexdigest()))
    (tmp_path / "served").write_bytes(CONTENT)
    with Hub({FILE: tmp_path / "served"}, tmp_path / "cache") as hub:
        yield hub


def test_all_that_a_game_loads_is_pinned():
    voices = {(piper_voice.REPO, file) for name in piper_voice.MODELS for file in piper_voice.files(name)}
    hearing = {(repo, file) for repo in (QUICK_MODEL, CAREFUL_MODEL) for file in SOURCES}
    assert set(models.PINS) == voices | hearing


def test_the_pinned_commit_is_fetched_once(hub):
    assert model_file(*FILE).read_bytes() == model_file(*FILE).read_bytes() == CONTENT
    assert hub.revisions == ["abc123"]


def test_a_mirror_with_only_the_newest_commit_will_do(hub):
    hub.only_main = True
    assert model_file(*FILE).read_bytes() == CONTENT


def test_a_copy_that_the_hubs_own_client_fetched_is_used(hub):
    copy = hub.cache / "models--owner--model/snapshots/older" / FILE[1]
    copy.parent.mkdir(parents=True)
    copy.write_bytes(CONTENT)
    assert model_file(*FILE) == copy and not hub.revisions


@pytest.mark.parametrize("ranges", [True, False])
def test_a_download_goes_on_where_an_earlier_run_stopped(hub, ranges):
    hub.ranges, hub.bytes_a_second = ranges, 2_000_000
    earlier = fetch(*FILE)
    done = next(earlier)
    earlier.close()
    hub.bytes_a_second = None
    steps = list(fetch(*FILE))
    assert steps[0] == (2 * done if ranges else done) and steps[-1] == len(CONTENT)
    assert models.found(*FILE).read_bytes() == CONTENT


def test_a_connection_that_keeps_breaking_still_gets_there(hub):
    hub.hang_up_after = 300_000
    assert model_file(*FILE).read_bytes() == CONTENT


def test_two_narrators_share_one_download(hub):
    hub.bytes_a_second = 3_000_000
    with ThreadPoolExecutor(2) as pool:
        assert {path.read_bytes() for path in pool.map(lambda _: model_file(*FILE), "ab")} == {CONTENT}
    assert hub.sent == len(CONTENT)


@pytest.mark.parametrize("left", [None, b"", CONTENT[:999], bytes(len(CONTENT))], ids=range(4))
def test_a_file_that_is_gone_cut_short_or_blank_is_fetched_again(hub, left):
    path = model_file(*FILE)
    path.unlink()
    if left is not None:
        path.write_bytes(left)
    assert model_file(*FILE).read_bytes() == CONTENT


@pytest.mark.parametrize("status", [403, 429, 503])
def test_a_refusal_is_quoted(hub, status):
    hub.status = status
    with pytest.raises(ModelMissingError, match=f"answered {status}"):
        model_file(*FILE)


def test_no_connection_is_named(hub):
    hub.go_offline()
    with pytest.raises(ModelMissingError, match="refused"):
        model_file(*FILE)


@pytest.mark.parametrize(
    "served", [b"<h1>Sign in to the hotel's Wi-Fi</h1>", bytes(len(CONTENT))], ids=range(2)
)
@pytest.mark.parametrize("ranges", [True, False])
def test_another_file_is_not_kept(hub, served, ranges):
    hub.ranges = ranges
    hub.files[FILE].write_bytes(served)
    with pytest.raises(ModelMissingError, match="not that file"):
        model_file(*FILE)
    hub.files[FILE].write_bytes(CONTENT)
    assert model_file(*FILE).read_bytes() == CONTENT


def test_a_cache_that_cannot_be_written_is_named(hub):
    hub.cache.write_text("a file, where the folder should be")
    with pytest.raises(ModelMissingError, match="HF_HOME") as caught:
        model_file(*FILE)
    assert str(hub.cache) in str(caught.value)
