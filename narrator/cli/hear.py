"""Try the narrator's hearing on recordings, or on the microphone."""

import argparse
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from narrator import questions
from narrator.commands import NO, UNCLEAR, YES, Command
from narrator.errors import NarratorError
from narrator.hearing.question import Heard, Question, question
from narrator.language import text

MOST_CHOICES = 60
LONGEST_CHOICE = 60
# The roles that "Narrator, what does the ... do" may name here. In a game they are those of its cast.
ROLES = ("Assassin", "Medic", "Policeman")
# What a game listens for at each question, given its choices.
QUESTIONS: dict[str, Callable[[list[str]], questions.Commands]] = {
    "choice": questions.choice,
    "confirm": lambda _: questions.CONFIRM,
    "vote": questions.ballot,
    "discussion": lambda _: questions.discussion(),
    "nomination": questions.nominations,
}
WITH_CHOICES = ("choice", "vote", "nomination")
OPEN_FLOOR = ("discussion", "nomination")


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
    if kind in WITH_CHOICES and not choices:
        raise NarratorError(text("hear.needs_choices", kind=kind))
    if len(choices) > MOST_CHOICES or any(len(choice) > LONGEST_CHOICE for choice in choices):
        raise NarratorError(text("hear.too_many", most=MOST_CHOICES, longest=LONGEST_CHOICE))
    if len({choice.casefold() for choice in choices}) < len(choices):
        raise NarratorError(text("hear.twice"))
    enquiries = questions.enquiries(ROLES) if kind in OPEN_FLOOR else ()
    return question([*QUESTIONS[kind](choices), *enquiries, *questions.ALWAYS], open_floor=kind in OPEN_FLOOR)


def answer(command: Command) -> str:
    return command.value or command.verb.value


def standing(heard: list[Heard]) -> list[Command]:
    """The accepted answers, less those that were taken back."""
    answers: list[Command] = []
    for verdict in heard:
        takes_back = verdict.command == NO and YES not in verdict.question.phrases
        if takes_back or verdict.corrects:
            del answers[-1:]
        if verdict.command and verdict.sure and verdict.command != UNCLEAR and not takes_back:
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
