"""Closed questions: which commands may be heard now, and what stands for each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from narrator.commands import Command, Verb
from narrator.language import page


@dataclass(frozen=True, eq=False)
class Question:
    # What is tried against the sound. The first phrase is the one to show and teach.
    phrases: Mapping[Command, tuple[str, ...]]
    # How a command's value is said, and then any other names for it.
    values: Mapping[Command, tuple[str, ...]]
    # The table is talking among itself, so most speech is not meant for the narrator.
    open_floor: bool = False
    # Whatever else is said to the narrator comes back as UNCLEAR.
    takes_unclear: bool = False


@dataclass(frozen=True)
class Heard:
    """The verdict on one utterance. `command` is None when it answers nothing."""

    question: Question
    command: Command | None
    # False: only good enough for "Did you say ...?".
    sure: bool
    # It is the start of a phrase, such as "I vote for", so the rest is worth waiting for.
    unfinished: bool = False
    # It opens by taking something back, as "No wait, Alice" does.
    corrects: bool = False
    # A faint "n't" would turn it round, as in "I did".
    fragile: bool = False
    # It is music, a laugh or the like, with no words in it.
    noise: bool = False


def question(
    commands: Iterable[Command], spoken: Mapping[str, str] | None = None, *, open_floor: bool = False
) -> Question:
    """Listen for `commands`. `spoken` maps a name to its "say it as".

    A name is a ballot, or on an open floor a nomination. Keyed-only verbs are left out.
    """
    commands, spoken, verbs = list(commands), spoken or {}, page("heard")["verbs"]
    guests = {name.casefold() for name in spoken.values()}
    phrases, values = {}, {}
    for command in commands:
        if not (wording := verbs.get(wording_of(command, open_floor))):
            continue
        if command.verb is Verb.WORD:
            # A guest called Teddy must not be taken for the teddy bear.
            everyday = page("words")["everyday"].get(command.value, [])
            values[command] = (command.value, *(name for name in everyday if name.casefold() not in guests))
        elif command.value:
            values[command] = (spoken.get(command.value, command.value),)
        elif "values" in wording:
            values[command] = tuple(wording["values"])
        value = values[command][0] if command.value else ""
        phrases[command] = tuple(phrase.format(value) for phrase in wording["phrases"])
    return Question(phrases, values, open_floor, Command(Verb.UNCLEAR) in commands)


def wording_of(command: Command, open_floor: bool) -> str:
    """Its heading among the verbs in heard.toml."""
    if command.verb is Verb.NAME and open_floor:
        return "nominate"
    if command.verb is Verb.DECLARE and not command.value:
        return "declare_myself"
    return command.verb.value
