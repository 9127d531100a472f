"""Try the narrator's hearing on recordings, or on the microphone."""

import argparse
import time
from contextlib import closing, suppress
from pathlib import Path

from narrator.commands import NO, UNCLEAR, YES, Command, Verb
from narrator.errors import NarratorError
from narrator.hearing.question import Heard, Question, question
from narrator.language import text

MOST_CHOICES = 60
LONGEST_CHOICE = 60
ALWAYS = (Verb.PAUSE, Verb.REPEAT)
# What a game listens for at each question: the verb that the choices take, and the rest.
QUESTIONS: dict[str, tuple[Verb | None, tuple[Verb, ...]]] = {
    "choice": (Verb.WORD, (Verb.NO, *ALWAYS)),
    "confirm": (None, (Verb.YES, Verb.NO, *ALWAYS, Verb.UNDO)),
    "vote": (Verb.NAME, (Verb.NOBODY, Verb.NO, *ALWAYS, Verb.UNDO)),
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
            raise NarratorError(text("hear.no_file", file=repr(file)))
    if args.files:
        _hear_files(args.files, asked)
    else:
        _hear_microphone(asked)
    return 0


def game_question(kind: str, choices: list[str]) -> Question:
    verb, others = QUESTIONS[kind]
    if verb and not choices:
        raise NarratorError(text("hear.needs_choices", kind=kind))
    if len(choices) > MOST_CHOICES or any(len(choice) > LONGEST_CHOICE for choice in choices):
        raise NarratorError(text("hear.too_many", most=MOST_CHOICES, longest=LONGEST_CHOICE))
    if len({choice.casefold() for choice in choices}) < len(choices):
        raise NarratorError(text("hear.twice"))
    commands = [Command(verb, choice) for choice in choices] if verb else []
    return question([*commands, *map(Command, others)], open_floor=kind in ("discussion", "nomination"))


def answer(command: Command) -> str:
    return command.value or command.verb.value


def standing(heard: list[Heard]) -> list[Command]:
    """The accepted answers, less those that were taken back."""
    answers: list[Command] = []
    for verdict in heard:
        if not verdict.sure or verdict.command is None or verdict.command == UNCLEAR:
            continue
        takes_back = verdict.command == NO and YES not in verdict.question.phrases
        if takes_back or verdict.corrects:
            del answers[-1:]
        if not takes_back:
            answers.append(verdict.command)
    return answers


def _hear_files(files: list[str], asked: Question) -> None:
    from narrator.devices.sources import read_recording
    from narrator.hearing.ear import hear_recording
    from narrator.hearing.recogniser import load

    recogniser = load()
    for file in files:
        heard = hear_recording(recogniser, read_recording(file), asked)
        print(file, ",".join(map(answer, standing(heard))) or "-", sep="\t")


def _hear_microphone(asked: Question) -> None:
    from narrator.devices.microphone import Microphone
    from narrator.hearing.listener import Listener
    from narrator.hearing.recogniser import load
    from narrator.storage.settings import Settings

    with (
        closing(Listener(load(), _show)) as listener,
        closing(Microphone(listener.feed, Settings.load().microphone)) as microphone,
    ):
        listener.ask(asked)
        print(text("hear.invitation"))
        print(*(f"  {phrases[0]}" for phrases in asked.phrases.values()), sep="\n", flush=True)
        with suppress(KeyboardInterrupt):
            while not microphone.fault:
                time.sleep(0.2)
            raise NarratorError(microphone.fault)


def _show(heard: Heard) -> None:
    if heard.command is None:
        print("-", flush=True)
    else:
        said = answer(heard.command)
        print(said if heard.sure else text("hear.doubt", answer=said), flush=True)
