"""The text that Whisper is told came just before the sound. It leans towards those words and spellings."""

from collections.abc import Collection

from narrator.commands import Command, Verb
from narrator.hearing.grammar import is_call
from narrator.hearing.question import Question
from narrator.hearing.templates import ADDRESS

MOST_CALLS = 2


def expecting(question: Question, expected: Collection[Command]) -> str:
    """Shows a few turns of phrase, and how the values of the `expected` commands are spelt."""
    calls = [said[0] for command, said in question.phrases.items() if is_call(command, question)]
    plain = [
        said[0]
        for command, said in question.phrases.items()
        if not (command.value or is_call(command, question))
    ]
    if question.open_floor:
        plain += [said[0] for command, said in question.phrases.items() if command.verb is Verb.NAME][:1]
    values = dict.fromkeys(
        capital(names[0])
        for command, names in question.values.items()
        if command.value and command in expected
    )
    return " ".join(f"{part}." for part in (*calls[:MOST_CALLS], *plain, ", ".join(values)) if part)


def sceptical(phrase: str) -> str:
    """Makes "Start the vote" as likely as "Narrator, start the vote", so that the sound has to decide."""
    return f"{capital(phrase.removeprefix(ADDRESS).lstrip(', '))}. {phrase}. Don't."


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
