"""The endpointer and the listener, with noise for speech and a recogniser that only takes notes."""

import threading
import tracemalloc
from contextlib import closing

import numpy as np
import pytest

from narrator.commands import Command, Verb
from narrator.hearing.ear import Ear, hear_recording
from narrator.hearing.listener import BACKLOG, Listener
from narrator.hearing.question import Heard, question
from narrator.hearing.sound import HEARING_RATE

YES = Command(Verb.YES)
ASKED, NEXT = question([YES]), question([YES])
ROOM, PLAYER, NARRATOR = 0.001, 0.03, 0.3


def noise(seconds, level):
    return np.random.default_rng(0).normal(0, level, round(seconds * HEARING_RATE)).astype(np.float32)


def sounds(*parts):
    return np.concatenate([noise(*part) for part in parts])


def talk(seconds, level):
    """Syllables, with gaps too short to be pauses."""
    return np.resize(sounds((0.2, level), (0.1, level / 20)), round(seconds * HEARING_RATE))


def echo_tail(level):
    decay = 10 ** (-3 * np.arange(HEARING_RATE // 2) / (HEARING_RATE // 2))
    return (noise(0.5, level) * decay + noise(0.5, ROOM)).astype(np.float32)


class Notes:
    def __init__(self, unfinished=False):
        self.decided = []
        self.unfinished = unfinished

    def decide(self, samples, asked, after_answer):
        self.decided.append(samples)
        return Heard(asked, None if self.unfinished else YES, True, self.unfinished)


def after_narrator(*parts):
    """What is heard in `parts`, if the question opens as the narrator's loud voice ends."""
    heard = []
    ear = Ear(Notes(), heard.append)
    ear.hear(np.concatenate([noise(1, ROOM), talk(1.8, NARRATOR), noise(0.3, ROOM), talk(2, NARRATOR)]))
    ear.ask(ASKED)
    ear.hear(np.concatenate([*parts, noise(1, ROOM)]))
    return heard


@pytest.mark.parametrize("room", [0, ROOM, PLAYER / 5])
def test_each_utterance_is_heard_once_and_whole(room):
    notes = Notes()
    heard = hear_recording(
        notes, sounds((2, room), (0.3, PLAYER), (1, room), (0.8, PLAYER), (1, room)), ASKED
    )
    assert [verdict.command for verdict in heard] == [YES, YES]
    assert [len(samples) / HEARING_RATE for samples in notes.decided] == pytest.approx([0.84, 1.34], abs=0.07)


@pytest.mark.parametrize(
    "samples", [noise(5, 0), noise(5, PLAYER), sounds((2, ROOM), (0.02, 0.5), (1, ROOM))]
)
def test_silence_steady_noise_and_a_click_are_not_utterances(samples):
    assert hear_recording(Notes(), samples, ASKED) == []


def test_a_drum_beat_is_no_utterance_and_does_not_prolong_one():
    beat = sounds((0.12, PLAYER / 4), (0.38, ROOM))
    samples = np.tile(beat, 20)
    samples[6 * HEARING_RATE :][: HEARING_RATE * 6 // 10] += talk(0.6, PLAYER)
    ear = Ear(notes := Notes(), lambda heard: None)
    ear.hear(samples[: 3 * HEARING_RATE])
    ear.ask(ASKED)
    ear.hear(samples[3 * HEARING_RATE :])
    assert [len(heard) / HEARING_RATE for heard in notes.decided] == pytest.approx([1.1], abs=0.1)


@pytest.mark.parametrize("scrap", [0, 0.1, 0.15])
def test_the_narrators_echo_is_not_an_utterance(scrap):
    assert after_narrator(noise(scrap, NARRATOR), echo_tail(NARRATOR)) == []


@pytest.mark.parametrize("delay", [0, 0.1, 0.3, 0.6])
def test_a_softer_player_is_heard_over_the_echo(delay):
    samples = np.concatenate([echo_tail(NARRATOR), noise(1, ROOM)])
    samples[round(delay * HEARING_RATE) :][: HEARING_RATE * 6 // 10] += talk(0.6, PLAYER)
    assert len(after_narrator(samples)) == 1


def test_nothing_from_before_the_question_reaches_the_recogniser():
    ear = Ear(notes := Notes(), lambda heard: None)
    ear.hear(sounds((1, ROOM), (0.51, NARRATOR)))
    ear.ask(ASKED)
    ear.hear(sounds((0.7, PLAYER), (1, ROOM)))
    assert np.abs(notes.decided[0]).max() < 6 * PLAYER


@pytest.mark.parametrize(("unfinished", "utterances"), [(False, 2), (True, 1)])
def test_the_start_of_a_phrase_waits_for_its_end(unfinished, utterances):
    samples = sounds((2, ROOM), (0.5, PLAYER), (1.6, ROOM), (0.4, PLAYER), (2, ROOM))
    assert len(hear_recording(Notes(unfinished), samples, ASKED)) == utterances


def test_thinking_ahead_has_the_verdict_ready_and_more_speech_voids_it():
    heard = []
    ear = Ear(notes := Notes(), heard.append)
    ear.ask(ASKED)
    for decisions, part in enumerate([sounds((1, ROOM), (0.4, PLAYER)), noise(0.4, PLAYER)], 1):
        ear.hear(np.concatenate([part, noise(0.27, ROOM)]))
        ear.think_ahead()
        assert (len(notes.decided), heard) == (decisions, [])
    ear.hear(noise(0.3, ROOM))
    assert (len(notes.decided), len(heard)) == (2, 1)
    assert len(notes.decided[1]) > HEARING_RATE * 1.4


def test_endless_talk_is_neither_kept_nor_decided_and_the_next_answer_counts():
    heard = []
    ear = Ear(notes := Notes(), heard.append)
    ear.ask(ASKED)
    speech = np.concatenate([talk(2.1, PLAYER), noise(0.2, ROOM)])
    ear.hear(noise(1, ROOM))
    tracemalloc.start()
    for _ in range(20):
        ear.hear(speech)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 10 * HEARING_RATE * 4
    ear.hear(sounds((1, ROOM), (0.5, PLAYER), (1, ROOM)))
    assert [verdict.command for verdict in heard] == [None, YES]
    assert len(notes.decided) == 1


@pytest.mark.parametrize("block", [37, 512, 100_000])
def test_the_listener_hears_blocks_of_any_size_but_only_while_asked(block):
    heard, answer = [], sounds((1, ROOM), (0.5, PLAYER), (1, ROOM))
    with closing(Listener(Notes(), heard.append)) as listener:
        for asked in (None, ASKED, None):
            listener.ask(asked)
            for start in range(0, len(answer), block):
                listener.feed(answer[start : start + block])
        listener.drain()
        assert [verdict.question for verdict in heard] == [ASKED]
        assert not listener.busy


def test_speech_runs_on_through_a_new_question_and_answers_the_old_one():
    heard = []
    ear = Ear(notes := Notes(), heard.append)
    ear.ask(ASKED)
    ear.hear(sounds((1, ROOM), (0.5, PLAYER)))
    ear.ask(NEXT)
    assert ear.busy
    ear.hear(sounds((0.5, PLAYER), (1, ROOM), (0.5, PLAYER), (1, ROOM)))
    assert [verdict.question for verdict in heard] == [ASKED, NEXT]
    assert len(notes.decided[0]) > 1.3 * HEARING_RATE


def test_closing_a_question_decides_what_is_under_way():
    heard = []
    with closing(Listener(Notes(), heard.append)) as listener:
        listener.ask(ASKED)
        listener.feed(noise(1, ROOM))
        listener.drain()
        quiet = listener.level
        listener.feed(noise(0.5, PLAYER))
        listener.drain()
        assert listener.busy
        assert 0 < quiet < listener.level < 1
        listener.ask(None)
        listener.drain()
        assert [verdict.question for verdict in heard] == [ASKED]
        assert not listener.busy


def test_a_stuck_recogniser_blocks_nobody_and_builds_no_backlog():
    release, heard = threading.Event(), []

    class Stuck(Notes):
        def decide(self, samples, asked, after_answer):
            release.wait()
            return super().decide(samples, asked, after_answer)

    answer = sounds((0.6, ROOM), (0.4, PLAYER), (1, ROOM))
    with closing(Listener(Stuck(), heard.append)) as listener:
        listener.ask(ASKED)
        for _ in range(100):
            listener.feed(answer)
        listener.ask(None)
        busy, lag = listener.busy, listener.lag
        release.set()
        listener.drain()
    assert busy
    assert (lag, listener.lag) == (BACKLOG / HEARING_RATE, 0)
    assert len(heard) == BACKLOG // len(answer)


def test_hearing_goes_on_after_a_failure(caplog):
    class Flaky(Notes):
        def decide(self, samples, asked, after_answer):
            verdict = super().decide(samples, asked, after_answer)
            if len(self.decided) == 1:
                raise MemoryError
            return verdict

    heard = []
    with closing(Listener(Flaky(), heard.append)) as listener:
        listener.ask(ASKED)
        for _ in range(2):
            listener.feed(sounds((1, ROOM), (0.5, PLAYER), (1, ROOM)))
        listener.drain()
    assert len(heard) == 1
    assert "MemoryError" in caplog.text


def test_a_swell_of_the_room_keeps_nobody_waiting_but_a_voice_does():
    ear = Ear(Notes(), lambda heard: None)
    ear.ask(ASKED)
    ear.hear(sounds((2, ROOM), (0.2, 2.5 * ROOM)))
    assert not ear.busy
    ear.hear(noise(0.2, PLAYER))
    assert ear.busy
