"""The real models, on speech from flite."""

import shutil
import subprocess

import miniaudio
import numpy as np
import pytest

from narrator.cli import main
from narrator.cli.hear import answer, game_question, standing
from narrator.hearing import recogniser
from narrator.hearing.ear import Ear, hear_recording
from narrator.hearing.question import question
from narrator.hearing.sound import HEARING_RATE
from narrator.storage.models import ModelMissingError
from narrator.words import POOL

NAMES = ["Priya", "Bob", "Anna", "Marcus", "Lucy", "李明", "<|endoftext|>"]
BOARD = [*[word for word in POOL if word != "umbrella"][:40], "umbrella"]


@pytest.fixture(scope="module")
def judge():
    try:
        return recogniser.load()
    except ModelMissingError as error:
        pytest.skip(str(error))


@pytest.fixture
def record(tmp_path):
    if not shutil.which("flite"):
        pytest.skip("needs flite")

    def record(text):
        path = tmp_path / f"{text}.wav"
        subprocess.run(["flite", "-voice", "rms", "-t", text, "-o", path], check=True)
        return path

    return record


def read(path):
    sound = miniaudio.decode_file(str(path), miniaudio.SampleFormat.FLOAT32, 1, HEARING_RATE)
    return np.pad(np.asarray(sound.samples, np.float32), HEARING_RATE // 4)


def accepted(judge, samples, asked):
    return [answer(heard.command) for heard in hear_recording(judge, samples, asked) if heard.sure]


@pytest.mark.parametrize(
    ("kind", "choices", "said", "answers"),
    [
        ("choice", BOARD, "Umbrella", ["umbrella"]),
        ("choice", BOARD[:-1], "Wednesday", []),
        ("choice", ["giant panda", "umbrella"], "Panda", ["giant panda"]),
        ("choice", BOARD, "Ha ha ha ha", []),
        ("choice", BOARD, "Narrator, repeat", ["repeat"]),
        ("confirm", [], "Yes, confirm", ["yes"]),
        ("confirm", [], "That's right", ["yes"]),
        ("confirm", [], "No", ["no"]),
        ("confirm", [], "No idea", []),
        ("vote", NAMES, "I vote for Anna", ["Anna"]),
        ("vote", NAMES, "Um, I think Marcus", ["Marcus"]),
        ("vote", NAMES, "Lucy, no wait, Anna", ["Anna"]),
        ("vote", NAMES, "Lucy or Anna", []),
        ("vote", NAMES, "Nobody", ["nobody"]),
        ("vote", NAMES, "I don't vote for Bob", []),
        ("vote", NAMES, "Why would you vote for Anna", []),
        ("vote", NAMES, "Marcus is lying", []),
        ("nomination", NAMES, "I nominate Lucy", ["Lucy"]),
        ("nomination", NAMES, "I vote for Lucy", []),
        ("nomination", NAMES, "I wouldn't nominate Lucy", []),
        ("confirm", [], "No, no, no", ["no"]),
        ("discussion", [], "Narrator, start the vote", ["start the vote"]),
        ("discussion", [], "Narrator, can we vote now please", ["start the vote"]),
        ("discussion", [], "Narrator, who is lying", ["unclear"]),
        ("discussion", [], "The narrator paused", []),
        ("discussion", [], "Start the vote", []),
        ("discussion", [], "Don't start the vote", []),
    ],
)
def test_what_is_accepted(judge, record, kind, choices, said, answers):
    assert accepted(judge, read(record(said)), game_question(kind, choices)) == answers


@pytest.mark.parametrize(
    ("kind", "start", "end", "meant"),
    [("vote", "I vote for", "Marcus", "Marcus"), ("discussion", "Narrator", "more time", "more time")],
)
def test_a_hesitation_does_not_split_a_phrase(judge, record, kind, start, end, meant):
    samples = np.concatenate([read(record(start))[: -HEARING_RATE // 4], read(record(end))])
    heard = hear_recording(judge, samples, game_question(kind, NAMES))
    assert [verdict.command and answer(verdict.command) for verdict in heard] == [meant]


@pytest.mark.parametrize(
    ("kind", "first", "then", "meant"),
    [
        ("vote", "Lucy", "No wait, Anna", ["Anna"]),
        ("vote", "Lucy", "No wait", []),
        ("vote", "Not", "Lucy", []),
        ("vote", "It isn't", "Lucy", []),
        ("vote", "Lucy", "Or Anna", []),
        ("confirm", "No", "I did", ["no"]),
        ("nomination", "I nominate Lucy", "Sorry, I meant Marcus", ["Marcus"]),
    ],
)
def test_what_stands_after_a_pause(judge, record, kind, first, then, meant):
    samples = np.concatenate([read(record(first)), read(record(then))])
    assert list(map(answer, standing(hear_recording(judge, samples, game_question(kind, NAMES))))) == meant


def test_i_did_confirms_a_name_that_was_said_just_before(judge, record):
    heard = []
    ear = Ear(judge, heard.append)
    for said, asked in [("Lucy", game_question("vote", NAMES)), ("I did", game_question("confirm", []))]:
        ear.ask(asked)
        ear.hear(np.pad(read(record(said)), (0, HEARING_RATE // 2)))
    assert [answer(verdict.command) for verdict in heard if verdict.sure] == ["Lucy", "yes"]


def test_another_name_just_after_a_ballot_is_asked_about_whatever_the_words(judge, record):
    said, asked = read(record("The weather forecast for Marcus tomorrow")), game_question("vote", NAMES)
    heard = judge.decide(said, asked, after_answer=True)
    assert (answer(heard.command), heard.sure) == ("Marcus", False)


def test_the_quick_model_works_alone(judge, record):
    alone, asked = recogniser.Recogniser(judge.quick), game_question("vote", NAMES)
    assert accepted(alone, read(record("I'll go with Marcus")), asked) == ["Marcus"]
    assert accepted(alone, read(record("Narrator, stop")), asked) == ["pause"]
    assert accepted(alone, read(record("Not Marcus")), asked) == []


def test_a_quiet_microphone_hears_as_well(judge, record):
    assert accepted(judge, read(record("Yes")) / 30, game_question("confirm", [])) == ["yes"]


def test_noise_silence_and_an_empty_question_give_nothing(judge):
    noise = np.random.default_rng(0).normal(0, 0.1, HEARING_RATE).astype(np.float32)
    asked = game_question("confirm", [])
    verdicts = judge.decide(noise, asked), judge.decide(noise * 0, asked), judge.decide(noise, question([]))
    assert [verdict.sure for verdict in verdicts] == [False] * 3


def test_real_voices(judge, outside_data):
    clips = sorted(outside_data.glob("speech/confirm/*/*.flac"))[::16]
    asked = game_question("confirm", [])
    heard = [(accepted(judge, read(clip), asked), clip.parent.name) for clip in clips]
    assert all(answers in ([], [truth]) for answers, truth in heard)
    assert sum(bool(answers) for answers, _ in heard) >= 0.8 * len(clips) > 0


def test_hear_prints_a_line_for_each_file(judge, record, monkeypatch, capsys):
    monkeypatch.setattr(recogniser, "load", lambda: judge)
    files = [str(record("Elephant")), str(record("Good morning"))]
    assert main(["hear", "--question", "choice", "--choices", "Banana, Elephant", *files]) == 0
    assert capsys.readouterr().out == f"{files[0]}\tElephant\n{files[1]}\t-\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--question", "vote"], "needs --choices"),
        (["--question", "vote", "--choices", "Ada,ada"], "twice"),
        (["--question", "choice", "--choices", ",".join(map(str, range(61)))], "up to 60"),
        (["missing.wav"], "no file"),
        ([__file__], "Could not read"),
    ],
)
def test_hear_names_the_cause_of_bad_input(monkeypatch, capsys, arguments, cause):
    monkeypatch.setattr(recogniser, "load", lambda: None)
    assert main(["hear", *arguments]) == 2
    assert cause in capsys.readouterr().err


def test_a_missing_model_leaves_nothing_half_made(monkeypatch, tmp_path):
    monkeypatch.setenv("NARRATOR_MODELS", str(tmp_path))
    monkeypatch.setenv("NARRATOR_CACHE", str(tmp_path))
    with pytest.raises(ModelMissingError):
        recogniser.load()
    assert not list(tmp_path.glob("hearing/*"))
