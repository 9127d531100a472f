import hashlib
import os
import shutil
import signal
import struct
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from narrator.audio import phonemes, piper_voice, system_voice
from narrator.audio.phonemes import speakable
from narrator.audio.samples import RATE, effect, envelope, read_wav, to_signal, write_wav
from narrator.audio.voice import DEFAULT_VOICE, SYSTEM, Voice, load_voice
from narrator.errors import NarratorError
from tests.support.room import wait_until

needs_espeak = pytest.mark.skipif(
    sys.platform == "linux" and not shutil.which("espeak-ng"), reason="no espeak"
)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NARRATOR_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


class Hiss:
    """An engine that, like a real one, never gives the same twice."""

    def __init__(self):
        self.asked = []
        self.free = threading.Event()
        self.free.set()

    def __call__(self, text):
        self.asked.append(text)
        self.free.wait(20)
        return np.pad(np.random.default_rng().normal(0, 0.01, RATE // 2), RATE)


@pytest.mark.parametrize("name", [DEFAULT_VOICE, pytest.param(SYSTEM, marks=needs_espeak)])
def test_a_real_voice_is_trimmed_levelled_and_takes_any_text(name):
    voice = load_voice(name)
    line = to_signal(voice.render("Night falls. Everyone, close your eyes."))
    assert 1.5 < len(line) / RATE < 6
    assert 0.05 < line.std() < 0.13 and np.abs(line).max() <= 0.86
    assert np.abs(line[: RATE // 20]).max() > 0.002 and np.abs(line[-RATE // 20 :]).max() > 0.002
    for text in ["<b>Al</b>", "{victim}", "[[x]]", "../x", "李明", "-v \0 \ud800"]:
        assert voice.render(text).any()
    for text in ["", "🎲", "...", "[[]]"]:
        assert 0 < len(quiet := voice.render(text)) < RATE and not quiet.any()
    assert (voice.name, voice.notice) == (name, None)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[h@l'oU]]", "h l'oU"),
        ('<silence msec="9000"/>Al', "silence msec 9000 Al"),
        ("\x01100S Al", "100S Al"),
        ("Zoë O\u2019Neil & Jean-Luc 🎲!", "Zoë O'Neil and Jean-Luc !"),
        ("A vote for Chris B.. Bob Jr.'s turn.", "A vote for Chris B. Bob Jr's turn."),
        ("A day. Chris A is out.", "A day. Chris Eh is out."),
        ("李明, Дмитрий", "LiMing, Dmitriy"),
    ],
)
def test_no_markup_reaches_an_engine(text, words):
    Voice("hiss", engine := Hiss()).render(text)
    assert engine.asked == [words] == [speakable(text)]


def test_another_process_gets_the_same_samples_without_loading_the_model():
    line = load_voice().render("Good morning.")
    program = (
        "import sys; from narrator.audio.voice import DEFAULT_VOICE, Voice\n"
        "sys.stdout.buffer.write(Voice(DEFAULT_VOICE, engine=None).render('Good morning.').tobytes())"
    )
    assert subprocess.check_output([sys.executable, "-c", program]) == line.tobytes()


def test_voices_that_race_agree_on_one_render():
    engine = Hiss()
    engine.free.clear()
    voices = [Voice("hiss", engine), Voice("hiss", engine)]
    with ThreadPoolExecutor(4) as pool:
        renders = [pool.submit(voice.render, "Dawn.") for voice in voices * 2]
        wait_until(lambda: len(engine.asked) == 2)
        engine.free.set()
    assert len({render.result().tobytes() for render in renders}) == 1
    assert len(engine.asked) == 2


@pytest.mark.parametrize("size", [0, 20, 1001, 1002])
def test_a_damaged_line_is_rendered_again(cache, size):
    whole = Voice("hiss", Hiss()).render("../Dawn.")
    [file] = cache.rglob("*.wav")
    file.write_bytes(file.read_bytes()[:size])
    again = Voice("hiss", Hiss()).render("../Dawn.")
    assert len(again) == len(whole) and np.array_equal(read_wav(file), again)


def test_a_cache_that_cannot_be_written_is_harmless_and_named(cache):
    cache.write_text("a file, where the folder should be")
    voice = Voice("hiss", Hiss())
    assert voice.render("Dawn.").any() and np.array_equal(voice.render("Dawn."), voice.render("Dawn."))
    assert str(cache) in voice.notice


@pytest.mark.parametrize("before", ["Chris B..", "A vote for Bob Jr..", "J.R..", "Al!.", "B.?"])
def test_no_line_leaves_anything_for_the_next(before):
    alone = phonemes.sentences("Good morning.")
    phonemes.sentences(before)
    assert phonemes.sentences("Good morning.") == alone


def test_texts_learned_together_need_no_more_of_espeak(monkeypatch):
    phonemes.learn(["Quill B..", "Quilt", "🎲"])
    monkeypatch.setattr(phonemes, "_espeak", None)
    assert phonemes.phonemes("Quilt").startswith("kw") and phonemes.phonemes("🎲") == ""


def test_a_line_that_an_earlier_version_stored_is_not_used(cache):
    earlier = cache / "lines" / "hiss" / f"{hashlib.sha256(b'Dawn.').hexdigest()[:32]}.wav"
    earlier.parent.mkdir(parents=True)
    write_wav(earlier, effect("gavel"))
    Voice("hiss", engine := Hiss()).render("Dawn.")
    assert engine.asked == ["Dawn."]


def test_espeak_works_from_a_long_folder_with_an_accent(tmp_path):
    folder = tmp_path / ("José " * 30).strip() / ("x" * 100)
    folder.mkdir(parents=True)
    package = Path(find_spec("piper").origin).parent
    shutil.copytree(package, folder / "piper", ignore=shutil.ignore_patterns("[!e]*_dict", "*.onnx"))
    program = "from narrator.audio.phonemes import phonemes; print(ascii(phonemes('Ben')))"
    env = {**os.environ, "PYTHONPATH": os.pathsep.join([str(folder), *sys.path])}
    printed = subprocess.check_output([sys.executable, "-c", program], env=env, text=True)
    assert printed.strip() == ascii(phonemes.phonemes("Ben")) != "''"


def test_the_voice_goes_on_after_espeak_and_piper_crash():
    engine = piper_voice.Piper(DEFAULT_VOICE)
    voice = Voice(DEFAULT_VOICE, engine)
    for process in (engine._process, phonemes._espeak):
        os.kill(process.call(os.getpid), signal.SIGSEGV)
    assert voice.render("Dawn.").any() and (voice.name, voice.notice) == (DEFAULT_VOICE, None)


def test_a_long_sentence_is_cut_at_its_commas_first_and_loses_nothing():
    short, long = "so on and " * 5 + "so,", "on and " * 20 + "on."
    assert piper_voice.phrases(list(short)) == [list(short)]
    cut = ["".join(phrase) for phrase in piper_voice.phrases(list(f"{short} {long}"))]
    assert cut[0] == short and " ".join(cut[1:]) == long
    assert max(map(len, cut)) <= piper_voice.LONGEST_PHRASE


def test_the_aiff_c_that_macos_writes_is_read(tmp_path):
    def chunk(name, content):
        return name + struct.pack(">I", len(content)) + content

    samples = effect("tone")
    rate = struct.pack(">HQ", 16383 + 14, RATE << 49)  # as an 80-bit float
    layout = chunk(b"COMM", struct.pack(">HIH", 1, len(samples), 16) + rate + b"twos\0\0")
    sound = chunk(b"SSND", bytes(8) + samples.astype(">i2").tobytes())
    version = chunk(b"FVER", bytes.fromhex("a2805140"))
    (tmp_path / "line.wav").write_bytes(chunk(b"FORM", b"AIFC" + version + layout + sound))
    np.testing.assert_allclose(system_voice.decode(tmp_path / "line.wav"), to_signal(samples), atol=1e-4)


def test_prepare_works_in_order_and_gives_way():
    engine = Hiss()
    engine.free.clear()
    voice = Voice("hiss", engine)
    voice.prepare(["one", "two", "three"])
    wait_until(lambda: engine.asked)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(voice.render, "now")
        wait_until(lambda: voice._renders)
        engine.free.set()
    wait_until(lambda: len(engine.asked) == 4)
    voice.render("three")
    assert engine.asked == ["one", "now", "two", "three"]


def test_lines_still_to_prepare_do_not_hold_up_the_exit():
    program = (
        "import time; from narrator.audio.voice import load_voice\n"
        "load_voice().prepare(f'Line {n}.' for n in range(100_000)); time.sleep(0.2)"
    )
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 0


@needs_espeak
@pytest.mark.parametrize("model", ["missing", "damaged"])
def test_the_system_voice_stands_in(tmp_path, monkeypatch, model):
    monkeypatch.setenv("NARRATOR_MODELS", str(tmp_path))
    if model == "damaged":
        file = tmp_path / piper_voice.REPO / piper_voice.MODELS[DEFAULT_VOICE]
        file.parent.mkdir(parents=True)
        file.write_text("not a model")
        Path(f"{file}.json").write_text("{}")
    voice = load_voice()
    assert voice.render("Dawn.").any()
    assert voice.name == SYSTEM and "stands in" in voice.notice


def test_no_voice_at_all_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("NARRATOR_MODELS", str(tmp_path))
    monkeypatch.setattr(system_voice, "TIMEOUT", 0.001)
    with pytest.raises(NarratorError, match=r"models folder.*system voice does not work"):
        load_voice()


def test_an_unknown_voice_is_refused():
    with pytest.raises(NarratorError, match=r"'hal'.*john"):
        load_voice("hal")


@pytest.mark.parametrize(("name", "longest"), [("tone", 0.25), ("dawn", 2.5), ("gavel", 0.8)])
def test_an_effect_is_short_and_dies_away(name, longest):
    sound = effect(name)
    assert len(sound) <= longest * RATE and np.abs(sound).max() > 8000 and np.abs(sound[-50:]).max() < 5


def test_the_ambience_is_steady_and_loops_without_a_click():
    night = to_signal(effect("night"))
    levels = envelope(night, RATE // 2)
    assert levels.max() / levels.min() < 1.6
    assert abs(night[0] - night[-1]) < 3 * np.diff(night).std()


def test_the_script_makes_the_sounds_that_ship(tmp_path):
    subprocess.run(
        [sys.executable, Path(__file__).parents[2] / "scripts/assets/make_sounds.py", tmp_path], check=True
    )
    for name in ("night", "tone", "dawn", "gavel"):
        np.testing.assert_allclose(read_wav(tmp_path / f"{name}.wav"), effect(name), atol=1)
