"""Closed questions: which commands may be heard now, and the phrases for each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from narrator.commands import Command, Verb

# "{}" stands for the command's value. The first phrase is the one to show and teach.
PHRASES: Mapping[Verb, tuple[str, ...]] = {
    Verb.NAME: ("I vote for {}", "{}", "I vote {}"),
    Verb.WORD: ("{}",),
    Verb.NOBODY: ("I vote for nobody", "Nobody", "I vote nobody", "No one", "I vote for no one"),
    Verb.YES: ("Yes", "Yes, confirm"),
    Verb.NO: ("No", "No, that's wrong"),
    Verb.START_VOTE: ("Narrator, start the vote", "Narrator, start voting"),
    Verb.MORE_TIME: ("Narrator, more time", "Narrator, more time please"),
    Verb.REPEAT: ("Narrator, repeat", "Narrator, repeat that"),
    Verb.WHO_IS_ALIVE: ("Narrator, who is alive", "Narrator, who's alive"),
    Verb.PAUSE: ("Narrator, pause", "Narrator, pause the game"),
    Verb.RESUME: ("Narrator, continue", "Narrator, resume"),
    Verb.UNDO: ("Narrator, undo", "Narrator, undo that"),
    Verb.SKIP: ("Narrator, skip", "Narrator, next"),
    Verb.REMATCH: ("Rematch", "Narrator, rematch"),
    Verb.MODE: ("Narrator, {}",),
    Verb.LEAVE: ("Narrator, {} is leaving",),
}
NOMINATIONS = ("I nominate {}", "Narrator, I nominate {}")


@dataclass(frozen=True, eq=False)
class Question:
    phrases: Mapping[Command, tuple[str, ...]]
    # The table is talking among itself, so most speech is not meant for the narrator.
    open_floor: bool = False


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


def question(
    commands: Iterable[Command], spoken: Mapping[str, str] | None = None, *, open_floor: bool = False
) -> Question:
    """Listen for `commands`. `spoken` maps a name to its "say it as".

    A name is a ballot, or on an open floor a nomination. Keyed-only verbs are left out.
    """

    def say(command: Command) -> tuple[str, ...]:
        value = (spoken or {}).get(command.value, command.value)
        phrases = NOMINATIONS if open_floor and command.verb is Verb.NAME else PHRASES[command.verb]
        return tuple(phrase.format(value) for phrase in phrases)

    return Question({command: say(command) for command in commands if command.verb in PHRASES}, open_floor)
