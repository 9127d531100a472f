"""The text that Whisper is told came just before the sound. It leans towards those words and spellings."""

from collections.abc import Collection

from narrator.commands import NO, NOBODY, YES, Command, Verb
from narrator.hearing.question import Question
from narrator.hearing.templates import ADDRESS
from narrator.language import page


def expecting(question: Question, expected: Collection[Command]) -> str:
    """Shows the turns of phrase, and how the values of the `expected` commands are spelt."""
    # After a "No", Whisper hears one in "Nobody" and in any grunt. So only a yes-or-no question has it.
    shown = [YES, NO] if YES in question.phrases else [NOBODY]
    if question.open_floor:
        shown += [command for command in question.phrases if command.verb is Verb.NAME][:1]
    turns = [question.phrases[command][0] for command in shown if command in question.phrases]
    values = [names[0] for command, names in question.values.items() if command.value and command in expected]
    # Each value is a sentence. As a list with commas, they lead Whisper to go on with the list.
    sentences = dict.fromkeys([*page("heard")["prompt"], *turns, *map(capital, values)])
    return " ".join(f"{sentence}." for sentence in sentences)


def sceptical(phrase: str) -> str:
    """Makes "Start the vote" as likely as "Narrator, start the vote", so that the sound has to decide."""
    return f"{capital(phrase.removeprefix(ADDRESS).lstrip(', '))}. {phrase}. Don't."


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
