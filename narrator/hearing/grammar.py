"""Reads a transcript as an answer to a question. It knows nothing of sound."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from narrator.commands import NO, NOBODY, YES, Command, Verb
from narrator.hearing.question import Question, wording_of
from narrator.hearing.templates import ADDRESS, OTHER, SLOT, Word, says, shows, words_in
from narrator.language import page

LONGEST_VALUE = 5  # words
LONGEST_GUESS = 3
MOST_WORDS = 30


class Place(NamedTuple):
    """A run of words."""

    first: int
    stop: int


@dataclass(frozen=True)
class Slot:
    """The characters of a transcript that stand for a value, and the commands whose value could go there."""

    start: int
    end: int
    commands: tuple[Command, ...]


@dataclass(frozen=True)
class Reading:
    # What the words say, just as they are written.
    command: Command | None = None
    # With no command, the words are an answer but for these, which may be a value misheard.
    slot: Slot | None = None
    corrects: bool = False
    mentions: frozenset[Command] = frozenset()
    # A faint "n't" would turn it round, as in "I did".
    fragile: bool = False
    # The rest describe words that are no answer.
    denies: bool = False
    unfinished: bool = False
    addressed: bool = False
    withdraws: bool = False


class Vocabulary:
    """A question's commands, by their wording and by their value."""

    def __init__(self, question: Question) -> None:
        self.by_wording: dict[str, list[Command]] = {wording: [] for wording in page("heard")["verbs"]}
        self.by_value: dict[str, list[Command]] = {}
        for command in question.phrases:
            self.by_wording[wording_of(command, question.open_floor)].append(command)
            for value in question.values.get(command, ()):
                self.by_value.setdefault(_letters(words_in(value)), []).append(command)
        self.plain = {
            wording: commands[0]
            for wording, commands in self.by_wording.items()
            if commands and not commands[0].value
        }
        self.slotted = {
            wording: commands
            for wording, commands in self.by_wording.items()
            if commands and commands[0].value
        }
        if NOBODY in question.phrases:
            self.slotted.setdefault(Verb.NAME.value, []).append(NOBODY)

    def values_in(self, words: Sequence[Word]) -> dict[Place, list[Command]]:
        """The longest wins, so that "Sam K" is not also "Sam"."""
        found: dict[Place, list[Command]] = {}
        first = 0
        while first < len(words):
            places = [
                Place(first, stop) for stop in range(first + 1, min(first + LONGEST_VALUE, len(words)) + 1)
            ]
            known = {place: self.by_value.get(_letters(words[slice(*place)])) for place in places}
            longest = [(place, commands) for place, commands in known.items() if commands][-1:]
            found.update(longest)
            first = longest[0][0].stop if longest else first + 1
        return found


_vocabulary = lru_cache(maxsize=8)(Vocabulary)


def read(text: str, question: Question, *, after_answer: bool = False) -> Reading:
    """`after_answer` says that an answer was taken a moment ago, which this may correct."""
    vocabulary, words = _vocabulary(question), _said_once(words_in(text))[:MOST_WORDS]
    values = vocabulary.values_in(words)
    plain, masked = _texts(words), _masked(words, values)
    corrects = shows("corrects", masked) or (after_answer and shows("apologises", masked))
    retracts = shows("retracts", plain) or (after_answer and shows("wavers", plain))
    if retracts and NO in question.phrases and YES not in question.phrases:
        return Reading(NO, corrects=True, withdraws=after_answer)

    reading = _last_answer(words, vocabulary, after_answer and corrects)
    reading = reading or _call_after_talk(text, words, vocabulary)
    # Unless a yes or a no was asked for, "It isn't" may well go on with a name.
    if YES not in question.phrases and shows("denies", plain) and shows("unfinished", plain):
        reading = None if reading and reading.command == NO else reading
    mentions = frozenset(command for named in values.values() for command in named)
    if reading and reading.command:
        corrects = retracts if reading.command == NO else corrects
        return replace(reading, corrects=corrects, mentions=mentions, fragile=shows("fragile", plain))
    return replace(
        reading or Reading(),
        mentions=mentions,
        corrects=corrects,
        denies=shows("denies", masked),
        # A correction that names another answer in unknown words must not leave the first one standing.
        withdraws=after_answer and (shows("withdraws", plain) or (corrects and bool(mentions))),
        unfinished=shows("unfinished", plain),
        addressed=shows("addressed", plain) and not shows("about", plain),
    )


def is_call(command: Command, question: Question) -> bool:
    return question.phrases[command][0].startswith(ADDRESS)


def _said_once(words: list[Word]) -> list[Word]:
    """As "Ben" is of "Ben, Ben, Ben"."""
    texts = _texts(words)
    lengths = (n for n in range(1, len(texts)) if texts == texts[:n] * (len(texts) // n))
    return words[: next(lengths, None)]


def _last_answer(words: list[Word], vocabulary: Vocabulary, correcting: bool) -> Reading | None:
    """The answer that `words` end on, after any that they give and correct."""
    whole = _answer(words, vocabulary, correcting)
    if whole and whole.command:
        return whole
    cuts = [cut for cut in range(1, len(words)) if shows("turns", _texts(words[cut:]))]
    if cuts and (first := _first_answer(words[: cuts[0]], vocabulary)):
        for cut in cuts:
            last = _answer(words[cut:], vocabulary, correcting=True)
            # "Ben, no wait" gives nothing. As a NO, it would take back somebody else's answer.
            if last and (last.command != NO or first.command == YES):
                return last
    return whole


def _first_answer(words: list[Word], vocabulary: Vocabulary) -> Reading | None:
    """Its value may be misheard, but loose words, such as "there is" before "no vote for Ben", are none."""
    reading = _answer(words, vocabulary)
    guessed = reading and not reading.command and reading.slot
    return None if guessed and len(words) > 1 and guessed.start == words[0].start else reading


def _call_after_talk(text: str, words: list[Word], vocabulary: Vocabulary) -> Reading | None:
    """As in "That's enough. Narrator, start the vote", or after an "Erm," that was misheard."""
    for at, word in enumerate(words):
        marks = (".", "!", "?", ",") if at == 1 else (".", "!", "?")
        if at and text[: word.start].rstrip().endswith(marks):
            rest = words[at:]
            if shows("addressed", _texts(rest)) and (call := _answer(rest, vocabulary)):
                return call
    return None


def _answer(words: list[Word], vocabulary: Vocabulary, correcting: bool = False) -> Reading | None:
    values = vocabulary.values_in(words)

    def fills(place: Place, wording: str) -> bool:
        # "No wait, Ben" need not say "I nominate" again.
        renames = correcting and wording in ("nominate", "name")
        wordings = {wording, "name", "correction"} if renames else {wording}
        # A name such as Will may also be an ordinary word, so the others are tried both ways.
        repeats = {at: SLOT for at, commands in values.items() if commands == values.get(place)}
        tries = {tuple(_masked(words, others, repeats | {place: SLOT})) for others in (values, {})}
        tries.add(tuple(_masked(words, {}, {place: SLOT})))
        return any(says(each, masked) for each in wordings for masked in tries)

    def slot(place: Place, wording: str) -> Slot:
        return Slot(words[place.first].start, words[place.stop - 1].end, tuple(vocabulary.slotted[wording]))

    for place, named in reversed(values.items()):
        for wording, commands in vocabulary.slotted.items():
            if (meant := [command for command in named if command in commands]) and fills(place, wording):
                return Reading(meant[0], slot(place, wording))
    if meant := [command for wording, command in vocabulary.plain.items() if says(wording, _texts(words))]:
        # "Narrator, skip" could also be an abstention.
        return Reading(next((command for command in meant if command != NOBODY), NOBODY))
    for place in _guesses(words, values):
        for wording in vocabulary.slotted:
            if fills(place, wording):
                return Reading(slot=slot(place, wording))
    return None


def _guesses(words: list[Word], values: dict[Place, list[Command]]) -> Iterator[Place]:
    """The places where a value may have been misheard, shortest first."""
    taken = {at for place in values for at in range(*place)}
    for length in range(1, LONGEST_GUESS + 1):
        for first in range(len(words) - length, -1, -1):
            inside = _texts(words[first : first + length])
            if taken.isdisjoint(range(first, first + length)) and not shows("denies", inside):
                yield Place(first, first + length)


def _masked(words: list[Word], others: Iterable[Place], marks: dict[Place, str] | None = None) -> list[str]:
    """The words, with a mark in place of each value."""
    masked = _texts(words)
    for place, mark in sorted((dict.fromkeys(others, OTHER) | (marks or {})).items(), reverse=True):
        masked[slice(*place)] = [mark]
    return masked


def _texts(words: Sequence[Word]) -> list[str]:
    return [word.text for word in words]


def _letters(words: Sequence[Word]) -> str:
    return "".join(_texts(words))
