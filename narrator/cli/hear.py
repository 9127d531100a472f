"""Try the narrator's hearing on recordings, or on the microphone."""

import argparse
import time
from pathlib import Path

import miniaudio
import numpy as np

from narrator.commands import Command, Verb
from narrator.errors import NarratorError
from narrator.hearing.question import Heard, Question, question
from narrator.hearing.sound import HEARING_RATE, Sound

MOST_CHOICES = 60
LONGEST_CHOICE = 60
ALWAYS = (Verb.PAUSE, Verb.REPEAT)
# What a game listens for at each question: the verb that the choices take, and the rest.
QUESTIONS: dict[str, tuple[Verb | None, tuple[Verb, ...]]] = {
    "choice": (Verb.WORD, ALWAYS),
    "confirm": (None, (Verb.YES, Verb.NO, *ALWAYS, Verb.UNDO)),
    "vote": (Verb.NAME, (Verb.NOBODY, *ALWAYS, Verb.UNDO)),
    "discussion": (None, (Verb.START_VOTE, Verb.MORE_TIME, Verb.WHO_IS_ALIVE, *ALWAYS, Verb.UNDO)),
    "nomination": (Verb.NAME, (Verb.START_VOTE, *ALWAYS)),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--question", choices=QUESTIONS, default="confirm", help="what to listen for (default: confirm)"
    )
    parser.add_argument(
        "--choices", default="", metavar="A,B,C", help="the words of a choice, or the names to vote on"
    )
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="WAV, FLAC, MP3 or Ogg Vorbis; with none, the microphone"
    )


def run(args: argparse.Namespace) -> int:
    asked = game_question(args.question, [c.strip() for c in args.choices.split(",") if c.strip()])
    for file in args.files:
        if not Path(file).is_file():
            raise NarratorError(f"There is no file {file!r}.")
    if args.files:
        _hear_files(args.files, asked)
    else:
        _hear_microphone(asked)
    return 0


def game_question(kind: str, choices: list[str]) -> Question:
    verb, others = QUESTIONS[kind]
    if verb and not choices:
        raise NarratorError(f"--question {kind} needs --choices, such as --choices Ada,Ben,Cleo.")
    if len(choices) > MOST_CHOICES or any(len(choice) > LONGEST_CHOICE for choice in choices):
        raise NarratorError(f"--choices takes up to {MOST_CHOICES}, of up to {LONGEST_CHOICE} letters each.")
    if len({choice.casefold() for choice in choices}) < len(choices):
        raise NarratorError("--choices has the same choice twice.")
    commands = [Command(verb, choice) for choice in choices] if verb else []
    return question([*commands, *map(Command, others)], open_floor=kind in ("discussion", "nomination"))


def answer(command: Command) -> str:
    return command.value or command.verb.value


def _hear_files(files: list[str], asked: Question) -> None:
    from narrator.hearing.ear import hear_recording
    from narrator.hearing.recogniser import load

    recogniser = load()
    for file in files:
        heard = hear_recording(recogniser, _read(file), asked)
        print(file, ",".join(answer(h.command) for h in heard if h.command and h.sure) or "-", sep="\t")


def _read(file: str) -> Sound:
    try:
        sound = miniaudio.decode(Path(file).read_bytes(), miniaudio.SampleFormat.FLOAT32, 1, HEARING_RATE)
    except (OSError, miniaudio.DecodeError) as error:
        raise NarratorError(f"Could not read {file!r} as WAV, FLAC, MP3 or Ogg Vorbis: {error}.") from error
    return np.nan_to_num(np.asarray(sound.samples, np.float32)).clip(-1, 1)


def _hear_microphone(asked: Question) -> None:
    from contextlib import closing, suppress

    from narrator.devices.microphone import Microphone
    from narrator.hearing.listener import Listener
    from narrator.hearing.recogniser import load

    with closing(Listener(load(), _show)) as listener, closing(Microphone(listener.feed)) as microphone:
        listener.ask(asked)
        print("Say one of these from each seat. Ctrl+C stops.")
        print(*(f"  {phrases[0]}" for phrases in asked.phrases.values()), sep="\n", flush=True)
        with suppress(KeyboardInterrupt):
            while not microphone.fault:
                time.sleep(0.2)
            raise NarratorError(microphone.fault)


def _show(heard: Heard) -> None:
    if heard.command is None:
        print("-", flush=True)
    else:
        print(answer(heard.command) if heard.sure else f"Did you say {answer(heard.command)}?", flush=True)
