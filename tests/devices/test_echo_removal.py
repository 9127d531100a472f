"""The narrator's own sound is taken out of the microphone's, in simulated rooms and with no clock."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from narrator.audio.samples import RATE, effect, envelope, to_signal
from narrator.devices.echo_remover import EchoRemover
from narrator.devices.messages import BLOCK, Played
from narrator.devices.played import PlayedSound
from narrator.hearing.sound import HEARING_RATE
from tests.support.echo import Acoustics, Echo

# Piper never says a line the same way twice, so these are kept. The ballot is in a guest's voice.
WELCOME, QUESTION, BALLOT = "welcome", "question", "ballot"
HISS = 3e-4
PERIOD = 320
ROOM = Acoustics()


def at_16_khz(samples):
    return soxr.resample(to_signal(samples), RATE, HEARING_RATE)


@cache
def line(name):
    return soundfile.read(Path(__file__).parent / "takes" / f"{name}.flac", dtype="float32")[0]


def sample(seconds):
    return round(seconds * HEARING_RATE)


class Evening:
    """A welcome and two questions. `echo` and `guest` may be changed before it is heard."""

    def __init__(self, acoustics=ROOM, delay=0.3):
        parts = [np.zeros(sample(1))]
        parts += [part for name in (WELCOME, QUESTION, QUESTION) for part in (line(name), np.zeros(20_000))]
        self.played, self.delay = np.concatenate(parts).astype(np.float32), sample(delay)
        self.voiced = np.concatenate([np.full(len(part), part.any()) for part in parts])
        # Where the echo of each question begins.
        self.last = len(self.played) - 20_000 - len(line(QUESTION)) + self.delay
        self.first = self.last - 20_000 - len(line(QUESTION))
        self.echo, self.guest = self.echo_in(acoustics), np.zeros_like(self.played)

    def echo_in(self, acoustics):
        echo = Echo(acoustics, HEARING_RATE)(np.pad(self.played, (self.delay, HEARING_RATE)))
        return echo[: len(self.played)]

    def speak(self, at, gain=0.25):
        words = gain * line(BALLOT)
        self.guest[at : at + len(words)] = words
        return slice(at, at + len(words))

    def heard(self, until=None):
        """What reaches the recogniser. The devices' times are up to 20 ms late."""
        rng, played, given, result = np.random.default_rng(0), PlayedSound(), 0, []
        microphone = (self.echo + self.guest + rng.normal(0, HISS, len(self.echo))).clip(-1, 1)
        self.remover, self.waits = EchoRemover(played, 0.2), []
        for end in range(BLOCK, until or len(microphone), BLOCK):
            while given < min(end + sample(0.08), len(self.played)):
                piece, given = slice(given, given + PERIOD), given + PERIOD
                when = given / HEARING_RATE + rng.uniform(0, 0.02)
                played.add(Played(0, 0, 0, self.played[piece], self.voiced[piece].any(), when))
            block = microphone[end - BLOCK : end].astype(np.float32)
            result += self.remover.hear(block, end / HEARING_RATE + rng.uniform(0, 0.02))
            self.waits.append(end // BLOCK - len(result))
        return np.concatenate(result)


def loud_blocks(sound):
    """Three of these, 10 dB above the room, would be an utterance."""
    return int((envelope(sound, BLOCK) > 3 * HISS).sum())


def decibels(signal, noise):
    return 10 * np.log10(signal.var() / noise.var())


@pytest.mark.parametrize(
    ("delay", "acoustics"),
    [
        (0.04, ROOM),
        (0.3, Acoustics(drift_ppm=-200, clip=0.25, seed=1)),
        (0.6, Acoustics(gain=-0.5, reverberation_db=0, seed=2)),
        (0.1, Acoustics(gain=3, clip=1, seed=3)),
    ],
    ids=["laptop", "drift and clipping", "far speaker", "microphone clips"],
)
def test_a_guest_12_db_below_the_echo_is_all_that_is_left(delay, acoustics):
    evening = Evening(acoustics, delay)
    words = evening.speak(evening.last + sample(0.8), gain=abs(acoustics.gain) / 4)
    heard = evening.heard()
    assert loud_blocks(heard[: evening.last]) < 3
    assert decibels(evening.guest[words], heard[words] - evening.guest[words]) > 8
    assert evening.remover.hears_over_speech and evening.remover.hears_itself
    assert evening.remover.delay == pytest.approx(delay, abs=0.02)


def test_sound_is_held_back_only_while_the_voice_lasts():
    evening = Evening()
    evening.heard()
    assert 0 < max(evening.waits) * BLOCK < sample(0.3)
    assert not any(evening.waits[(evening.last + len(line(QUESTION)) + sample(0.3)) // BLOCK :])


CHANGES = {
    "sound dropped": lambda evening: np.roll(evening.echo, -1200),
    "sound stumbled": lambda evening: np.roll(evening.echo, 320),
    "turned up": lambda evening: 3 * evening.echo,
    "somebody leans in": lambda evening: evening.echo + 0.2 * np.roll(evening.echo, 57),
    "laptop moved": lambda evening: evening.echo_in(replace(ROOM, seed=9)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_its_own_voice_stays_out_when_the_room_changes_in_mid_line(change):
    evening = Evening()
    at = evening.first + sample(0.3)
    evening.echo[at:] = CHANGES[change](evening)[at:]
    assert loud_blocks(evening.heard()) < 3


@pytest.mark.parametrize("samples", [1, 2, 3, 4, 8])
def test_its_own_voice_stays_out_after_a_slight_slip_in_a_long_silence(samples):
    evening = Evening()
    at, pause = evening.first - evening.delay, sample(10)
    evening.played, evening.voiced, evening.guest = (
        np.insert(part, at, np.zeros(pause, part.dtype))
        for part in (evening.played, evening.voiced, evening.guest)
    )
    evening.echo = evening.echo_in(ROOM)
    evening.echo[at + pause :] = np.roll(evening.echo, samples)[at + pause :]
    assert loud_blocks(evening.heard()) < 3


def test_a_cut_is_told_but_a_guest_who_talks_through_every_line_makes_none():
    evening = Evening()
    for at in range(evening.first - sample(0.2), len(evening.guest) - sample(2), sample(1.3)):
        evening.speak(at, gain=0.5)
    evening.heard()
    assert evening.remover.hears_over_speech and evening.remover.cut_at < 0
    evening.echo[evening.last :] = CHANGES["sound stumbled"](evening)[evening.last :]
    evening.heard()
    assert sample(evening.remover.cut_at) > evening.last


def test_it_hears_over_the_next_line_after_a_stumble():
    evening = Evening()
    evening.echo[evening.first :] = CHANGES["sound stumbled"](evening)[evening.first :]
    words = evening.speak(evening.last + sample(0.5))
    assert decibels(evening.guest[words], evening.heard()[words] - evening.guest[words]) > 8


def test_an_echo_that_no_filter_fits_keeps_the_microphone_shut_for_lines_only():
    evening = Evening(delay=0.1)
    evening.echo *= np.random.default_rng(1).choice([-1, 1], len(evening.echo))
    pause = slice(evening.last - sample(0.6), evening.last - sample(0.3))
    evening.guest[pause] = line(QUESTION)[: sample(0.3)]
    heard = evening.heard()
    assert not evening.remover.hears_over_speech
    assert loud_blocks(heard[pause]) > 6 and loud_blocks(heard) - loud_blocks(heard[pause]) < 3


def test_with_no_echo_at_all_it_hears_over_speech():
    evening = Evening(Acoustics(gain=0))
    words = evening.speak(evening.first)
    heard = evening.heard()
    assert decibels(evening.guest[words], heard[words] - evening.guest[words]) > 30
    assert evening.remover.hears_over_speech and not evening.remover.hears_itself
    assert not evening.remover.gone


def test_an_echo_that_begins_in_mid_line_stays_out():
    evening = Evening()
    evening.echo[: evening.last + sample(0.3)] = 0
    assert loud_blocks(evening.heard()) < 3


def test_an_echo_is_gone_soon_after_muting_and_is_found_again():
    evening = Evening()
    evening.echo[evening.first : evening.last] = 0
    evening.heard(until=evening.first + sample(1.3))
    assert evening.remover.gone and not evening.remover.hears_itself
    evening.heard(until=evening.last + sample(1))
    assert evening.remover.hears_itself and not evening.remover.gone


@pytest.mark.parametrize(
    "case", ["turned down", "shouted over", "held up and garbled", "microphone learns to cancel"]
)
def test_an_echo_is_not_gone_when(case):
    evening = Evening()
    if case == "turned down":
        evening.echo[evening.first :] /= 8
    elif case == "shouted over":
        evening.speak(evening.first, gain=4)
    elif case == "held up and garbled":
        late = np.pad(evening.echo[evening.first : -sample(0.8)], (sample(0.8), 0))
        evening.echo[evening.first :] = late * np.random.default_rng(0).choice([-1, 1], len(late))
    else:
        evening.echo[sample(3) :] = 0
    evening.heard(until=evening.first + sample(1.5))
    assert not evening.remover.gone


def test_a_microphone_that_suppresses_the_ambience_has_not_lost_the_echo():
    evening = Evening()
    night = slice(evening.first - evening.delay, None)
    evening.played[night] = np.resize(at_16_khz(effect("night")), len(evening.played[night]))
    evening.voiced[night], evening.echo[evening.first :] = False, 0
    evening.heard()
    assert evening.remover.hears_itself and not evening.remover.gone


def test_the_ambience_is_subtracted_and_never_shuts_the_microphone():
    evening = Evening()
    evening.played = np.resize(at_16_khz(effect("night")), len(evening.played))
    evening.voiced[:] = False
    evening.echo = evening.echo_in(ROOM)
    words = evening.speak(evening.last, gain=0.05)
    heard = evening.heard()
    assert not any(evening.waits)
    assert decibels(evening.echo[words], heard[words] - evening.guest[words]) > 20
