"""What the models are tuned on: dry speech with its text, and the question that it might answer.

No guest in a benchmark or test speaks in these voices, so those still show how strangers are heard.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import soxr
from piper import SynthesisConfig

from narrator.cli.hear import QUESTIONS, WITH_CHOICES
from narrator.hearing import recogniser
from narrator.hearing.prompts import capital
from narrator.hearing.sound import HEARING_RATE, Sound
from narrator.hearing.whisper import Whisper
from narrator.language import page
from narrator.words import POOL
from scripts.benchmarks import rooms
from tests.support.phrasings import phrasings

PHRASINGS = phrasings(Path(__file__).parents[2] / "tests/hearing/phrasings.tsv")
DICTIONARY = Path("/usr/share/dict/american-english")
# Each voice, and its share. Cori is slow to render, and the last two are robotic.
VOICES = {
    "piper:en_US-john-medium": 38,
    "piper:en_US-bryce-medium": 38,
    "piper:en_GB-cori-high": 10,
    "flite:kal16": 9,
    "espeak:en-gb+f3": 5,
}
FILLERS = ("Um", "Uh", "Er", "Oh", "Ah", "Well", "So", "Okay", "Right", "Look", "Gosh", "Sorry")
SHORT = (
    *FILLERS,
    *("Yes", "Yeah", "Yep", "Yup", "Sure", "No", "Nope", "Nah", "Not", "Never", "Nobody", "No one", "Pass"),
    *("Wait", "Narrator", "Go", "Now", "Know", "Note", "Yet", "Guess", "Huh", "Ha ha ha", "Hey", "What"),
)
LIKE_NARRATOR = ("Later", "Waiter", "Operator", "Creator", "The radio", "Curator", "Great", "The narrator")
PAUSE = "..."


class Lesson(NamedTuple):
    sound: Sound
    text: str
    question: str
    # The names or code words in the text.
    values: tuple[str, ...] = ()


@cache
def vocabulary() -> tuple[list[str], list[str]]:
    """Names and other words. Those that Whisper spells in few tokens are the common ones."""
    tokens = Whisper(recogniser.QUICK_MODEL).tokens
    words = re.findall(r"^[A-Za-z][a-z]{2,}$", DICTIONARY.read_text(encoding="utf-8"), re.MULTILINE)
    common = {word for word in words if word.islower() and len(tokens(word)) == 1}
    names = [word for word in words if word.istitle() and word.lower() not in common]
    return [name for name in names if len(tokens(name)) <= 1 + name.endswith(("a", "ie"))], sorted(common)


def value_for(question: str, chance: Random) -> str:
    names, words = vocabulary()
    return chance.choice(chance.choice((POOL, words, words, names)) if question == "choice" else names)


def spoken(seed: int) -> Lesson:
    chance = Random(seed)
    text, question, values = chance.choices((_phrasing, _word, _short, _story), (40, 30, 24, 6))[0](chance)
    if chance.random() < 0.12:
        text = f"{chance.choice(FILLERS)}{chance.choice((',', PAUSE))} {text}"
    [voice] = chance.choices([*VOICES], [*VOICES.values()])
    # Played faster, a voice comes from a smaller throat.
    throat, parts = chance.uniform(0.88, 1.1 if "cori" in voice else 1.32), []
    for part in text.split(PAUSE):
        parts += [_say(part, voice, throat * chance.uniform(0.75, 1.15), chance)]
        parts += [np.zeros(round(chance.uniform(0.2, 0.7) * HEARING_RATE), np.float32)]
    sound = soxr.resample(np.concatenate(parts[:-1]), HEARING_RATE * throat, HEARING_RATE)
    return Lesson(sound, text.replace(PAUSE, ","), question, values)


def read_aloud(file: Path) -> list[Lesson]:
    """Pieces of a recording of a real person, with what the careful model writes for them, if it is sure."""
    sound, chance, lessons = rooms.read(file), Random(file.name), []
    teacher = _teacher()
    for start, end in _pieces(sound, chance):
        transcript = teacher.transcribe(teacher.encode(sound[start:end]), (), 20)
        text = teacher.text(transcript.tokens)
        if transcript.tokens[-1] == teacher.end and np.mean(transcript.fits(transcript.tokens)) > -0.7:
            words = re.findall(r"[a-z]{4,}", text)
            values = tuple(chance.sample(words, min(len(words), 1)))
            lessons.append(Lesson(sound[start:end], capital(text), chance.choice([*QUESTIONS]), values))
    return lessons


@cache
def _teacher() -> Whisper:
    return Whisper(recogniser.CAREFUL_MODEL)


def _pieces(sound: Sound, chance: Random) -> Iterator[tuple[int, int]]:
    """Two ways to cut it up, at its quietest moments."""
    step = HEARING_RATE // 20
    power = np.square(sound[: len(sound) // step * step]).reshape(-1, step).mean(axis=1)
    for least, most in ((9, 24), (20, 50)):
        start = chance.randrange(3)
        while start + least < len(power):
            end = start + least + int(power[start + least : start + most].argmin())
            yield start * step, (end + 1) * step
            start = end


def _phrasing(chance: Random) -> tuple[str, str, tuple[str, ...]]:
    row = chance.choice(PHRASINGS)
    text, values = row.said, []
    for choice in row.choices if row.question in WITH_CHOICES else ():
        if re.search(pattern := rf"\b{choice}\b", text, 0 if choice.istitle() else re.IGNORECASE):
            values.append(value_for(row.question, chance))
            text = re.sub(pattern, values[-1], text, flags=0 if choice.istitle() else re.IGNORECASE)
    # It must not learn that a command always follows "Narrator", or that nobody votes against.
    if chance.random() < 0.2:
        other = chance.choice((chance.choice(LIKE_NARRATOR), value_for("vote", chance)))
        text = re.sub(r"^Narrator, ", chance.choice(("", f"{other}, ")), text)
    if chance.random() < 0.1:
        text = re.sub(r"^I (?=vote|think|pick|choose|want|nominate|accuse)", "I don't ", text)
    if chance.random() < 0.1:
        words = text.split()
        words[chance.randrange(len(words))] = chance.choice(vocabulary()[1])
        text = " ".join(words)
    return capital(text), row.question, tuple(values)


def _word(chance: Random) -> tuple[str, str, tuple[str, ...]]:
    question = chance.choice(("choice", "choice", "vote"))
    value = value_for(question, chance)
    [before] = chance.choices(("", "not ", f"not{PAUSE} "), (86, 7, 7))
    return capital(f"{before}{value}."), question, (value,)


def _short(chance: Random) -> tuple[str, str, tuple[str, ...]]:
    shorter = [word for word in vocabulary()[1] if len(word) < 5]
    word = chance.choice(SHORT if chance.random() < 0.5 else shorter)
    return capital(f"{word}."), chance.choice(("confirm", *QUESTIONS)), ()


def _story(chance: Random) -> tuple[str, str, tuple[str, ...]]:
    """Talk that answers nothing: the narrator's own lines will do."""
    lines = str([page(theme)["lines"] for theme in ("assassin", "mafia", "werewolf")])
    sentences = re.findall(r"(?<=['\" ])[A-Z][a-z ,]{12,55}[.?]", lines)
    return chance.choice(sentences), chance.choice([*QUESTIONS]), ()


def _say(text: str, voice: str, length: float, chance: Random) -> Sound:
    engine, name = voice.split(":")
    if engine != "piper":
        return rooms.speak(text, voice)
    manner = SynthesisConfig(
        length_scale=length, noise_scale=chance.uniform(0, 0.9), noise_w_scale=chance.uniform(0, 1)
    )
    chunks = list(rooms.piper_voice(name).synthesize(text, manner))
    sound = np.concatenate([chunk.audio_float_array for chunk in chunks])
    return rooms.trimmed(soxr.resample(sound, chunks[0].sample_rate, HEARING_RATE))
