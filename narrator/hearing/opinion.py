"""One model's view of an utterance: what it writes, how that reads, and a score for each answer.

Scoring every answer in full would take a pass each. But one transcript already puts a ceiling on them all,
so most are ruled out without a pass of their own, however many there are.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from narrator.commands import Command, Verb
from narrator.hearing import grammar
from narrator.hearing.prompts import capital
from narrator.hearing.question import Question
from narrator.hearing.sound import HEARING_RATE, Sound
from narrator.hearing.templates import shows, words_in
from narrator.hearing.whisper import Tokens, Transcript, Whisper
from narrator.language import page

TOKENS_A_SECOND = 4.5
ENDING = 2  # tokens that show whether the speech stops: a mark, and what follows it
ENDING_WEIGHT = 0.6  # Whisper is less sure of where speech stops than of its words.
# People put one meaning in many ways, so doubt about the words around an answer counts for less.
# Below UNLIKELY, a word was probably not said, and counts in full.
WORDING_WEIGHT, UNLIKELY = 0.3, -3.0
SURE_STOP = -1.6
GOES_ON = -5.0  # for a phrase that is only the start of what the model wrote, as "No" is of "No idea"

# A word that the model nearly wrote: how many are tried, and how much less likely they may be.
RUNNERS_UP, RUNNER_UP, OPENER_RUNNER_UP = 5, 3.5, 5.0
LONGEST_RETHOUGHT = 9  # words


class Spelling(NamedTuple):
    """One way in which a transcript could go, if it meant a certain command."""

    tokens: Tokens
    # The tokens that carry the meaning. The rest are only wording. With none, the least likely carries it.
    key: range


class Opinion:
    """Scores are log probabilities."""

    def __init__(
        self, whisper: Whisper, samples: Sound, question: Question, prompt: str, after_answer: bool = False
    ) -> None:
        self._whisper = whisper
        self._sound = whisper.encode(samples)
        self._prompt = whisper.tokens(prompt)
        self._limit = round(TOKENS_A_SECOND * len(samples) / HEARING_RATE) + 1 + ENDING
        self._transcripts: list[Transcript] = []
        self._own = self._transcribe((), self._limit)
        # The reading of its first thought. That of a second may take its place in `reading`.
        self.at_first = self.reading = grammar.read(self.text, question, after_answer=after_answer)
        self._first_words = self._own_words()
        if not (self.reading.command or self.reading.unfinished):
            self._think_again(question, after_answer)
        self._spellings = {
            command: set(spellings) for command, spellings in _taught(whisper, question).items()
        }
        for command, spelling in self._own_spellings(question):
            self._spellings[command].add(spelling)

    @property
    def text(self) -> str:
        return self._whisper.text(self._own.tokens)

    @property
    def sureness(self) -> float:
        """The log probability of the words that it first wrote, whatever they mean."""
        return sum(self._transcripts[0].fits(self._first_words))

    @property
    def may_have_stopped_early(self) -> bool:
        """Whisper can write "Lucy" for "Lucy or Anna", but then it doubts that the speech stops there."""
        first, words = self._transcripts[0], self._first_words
        return bool(words) and first.holds(words) and self._stops_after(words, first) < SURE_STOP

    def share_wordings(self, other: "Opinion") -> None:
        """Let each model be asked about the sentence that the other wrote."""
        for command, spellings in self._spellings.items():
            spellings |= other._spellings[command]
        other._spellings = self._spellings

    def score(self, command: Command) -> float:
        """Exact once `refine` has nothing left to do, and too high until then."""
        return max(self._score(command, spelling) for spelling in self._spellings[command])

    def refine(self, command: Command) -> bool:
        """Score the likeliest spelling of `command` in full. False if that was done already."""
        tokens = max(self._spellings[command], key=lambda spelling: self._score(command, spelling)).tokens
        if any(transcript.holds(tokens) for transcript in self._transcripts):
            return False
        self._transcribe(tokens, len(tokens) + ENDING)
        return True

    def _transcribe(self, prefix: Tokens, limit: int) -> Transcript:
        self._transcripts.append(self._whisper.transcribe(self._sound, self._prompt, limit, prefix))
        return self._transcripts[-1]

    def _think_again(self, question: Question, after_answer: bool) -> None:
        """One misheard word spoils a sentence, so take a runner-up if that makes an answer of it."""
        for _, prefix, text in sorted(self._variants()):
            reading = grammar.read(text, question, after_answer=after_answer)
            if reading.unfinished and (reading.denies or reading.addressed):
                self.reading = replace(self.reading, unfinished=True)
            # An answer of one word is scored anyway, as a taught phrase.
            if reading.command and " " in text:
                other = self._transcribe(prefix, self._limit + 1)
                reading = grammar.read(self._whisper.text(other.tokens), question, after_answer=after_answer)
                if reading.command:
                    self._own, self.reading = other, reading
                return

    def _variants(self) -> Iterator[tuple[float, Tokens, str]]:
        """Its text with one word in place of up to three, after that word's cost and the tokens to it."""
        text, openers = self.text, [self._whisper.tokens(word) for word in page("heard")["often_garbled"]]
        words = words_in(text)
        if len(words) > LONGEST_RETHOUGHT:
            return
        for at, word in enumerate(words):
            before = self._own_tokens(word.start)
            step = self._own.steps[len(before)]
            costs = step.max() - step
            near = sorted(np.flatnonzero(costs < RUNNER_UP), key=costs.__getitem__)[1 : RUNNERS_UP + 1]
            others: list[Tokens] = [(int(token),) for token in near]
            if at < 2:
                others += [opener for opener in openers if costs[opener[0]] < OPENER_RUNNER_UP]
            for other, last in product(others, words[at : at + 3]):
                replaced = [each.text for each in words if word.start <= each.start <= last.start]
                if not shows("denies", replaced):
                    variant = text[: word.start] + self._whisper.text(other) + text[last.end : words[-1].end]
                    yield float(costs[other[0]]), (*before, *other), variant

    def _own_spellings(self, question: Question) -> Iterator[tuple[Command, Spelling]]:
        """The sentence that it wrote, with each value that could stand in it."""
        command, slot, tokens = self.reading.command, self.reading.slot, self._own_words()
        if slot:
            start, end = len(self._own_tokens(slot.start)), len(self._own_tokens(slot.end))
            for rival in slot.commands:
                value = question.values[rival][0]
                key = self._whisper.tokens(value if start else capital(value))
                yield rival, Spelling((*tokens[:start], *key, *tokens[end:]), range(start, start + len(key)))
            if command:
                yield command, Spelling(tokens, range(start, end))
        elif command:
            yield command, Spelling(tokens, range(0))

    def _own_words(self) -> Tokens:
        """Its transcript, without its last mark."""
        words = words_in(self.text)
        return self._own_tokens(words[-1].end if words else len(self.text))

    def _own_tokens(self, length: int) -> Tokens:
        """Those that spell the first `length` characters of its text."""
        tokens, wanted = self._own.tokens, len(self.text[:length].rstrip())
        starts = (tokens[:count] for count in range(len(tokens) + 1))
        return next(start for start in starts if len(self._whisper.text(start)) >= wanted)

    def _score(self, command: Command, spelling: Spelling) -> float:
        tokens = spelling.tokens
        closest = max(
            self._transcripts, key=lambda transcript: (transcript.holds(tokens), transcript.shares(tokens))
        )
        fits = closest.fits(tokens)
        key = spelling.key or [int(np.argmin(fits))]
        score = sum(fit if at in key else _as_wording(fit) for at, fit in enumerate(fits))
        if closest.holds(tokens):
            score += ENDING_WEIGHT * self._stops_after(tokens, closest)
        # Nobody makes sentences of code words, so what follows one is mostly Whisper's invention.
        goes_on = len(self._first_words) > len(tokens) and self._first_words[: len(tokens)] == tokens
        return score + GOES_ON if goes_on and command.verb is not Verb.WORD else score

    def _stops_after(self, tokens: Tokens, transcript: Transcript) -> float:
        """That no other words follow."""
        marks = self._whisper.punctuation
        steps = transcript.steps[len(tokens) :][:ENDING, [self._whisper.end, *marks]]
        after, *later = np.exp(steps.astype(float))
        stops_at_mark = later[0][0] if later and transcript.tokens[len(tokens)] in marks else 1
        return float(np.log(after[0] + after[1:].sum() * stops_at_mark + 1e-30))


def _as_wording(fit: float) -> float:
    return WORDING_WEIGHT * max(fit, UNLIKELY) + min(0.0, fit - UNLIKELY)


@lru_cache(maxsize=8)
def _taught(whisper: Whisper, question: Question) -> dict[Command, list[Spelling]]:
    spelt = {
        command: [whisper.tokens(capital(phrase)) for phrase in phrases]
        for command, phrases in question.phrases.items()
    }
    return {command: [Spelling(each, range(len(each))) for each in spelt[command]] for command in spelt}
