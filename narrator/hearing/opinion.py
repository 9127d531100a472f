"""One model's view of an utterance: what it writes, how that reads, and a score for each answer.

Scoring every answer in full would take a pass each. But one transcript already puts a ceiling on them all,
so most are ruled out without a pass of their own, however many there are.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from narrator.commands import Command
from narrator.hearing import grammar
from narrator.hearing.prompts import capital
from narrator.hearing.question import Question
from narrator.hearing.sound import HEARING_RATE, Sound
from narrator.hearing.templates import ADDRESS, words_in
from narrator.hearing.whisper import Tokens, Transcript, Whisper

ENDING = 2  # tokens that show whether the speech stops: a mark, and what follows it
ENDING_WEIGHT = 0.6  # Whisper is less sure of where speech stops than of its words.
# People put one meaning in many ways, so doubt about the words around an answer counts for less.
WORDING_WEIGHT = 0.3
TOKENS_A_SECOND = 4.5
LEAST_ADDRESS_FIT = -5.0
GOES_ON = -6.0


class Spelling(NamedTuple):
    """One way in which a transcript could begin, if it meant a certain command."""

    tokens: Tokens
    # What is given back for the part that is only wording.
    allowance: float = 0.0
    # The token that goes on from there, if the speech does not stop.
    followed_by: int | None = None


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
        self.reading = grammar.read(self.text, question, after_answer=after_answer)
        if not self.reading.command:
            self._try_address(question)
        self._spellings = {
            command: [self._unless_more_follows(command, tokens) for tokens in phrases]
            for command, phrases in _taught(whisper, question).items()
        }
        self._add_own_wording(question)

    @property
    def text(self) -> str:
        """What the model writes when left to itself."""
        return self._whisper.text(self._own.tokens)

    @property
    def sureness(self) -> float:
        """The score of its own words, whatever they mean."""
        return self._own.ceiling(self._own_words)

    def score(self, command: Command) -> float:
        """Exact once `refine` has nothing left to do, and too high until then."""
        return max(map(self._score, self._spellings[command]))

    def refine(self, command: Command) -> bool:
        """Score the likeliest spelling of `command` in full. False if that was done already."""
        tokens = max(self._spellings[command], key=self._score).tokens
        if any(transcript.holds(tokens) for transcript in self._transcripts):
            return False
        self._transcribe(tokens, len(tokens) + ENDING)
        return True

    def _transcribe(self, prefix: Tokens, limit: int) -> Transcript:
        self._transcripts.append(self._whisper.transcribe(self._sound, self._prompt, limit, prefix))
        return self._transcripts[-1]

    def _try_address(self, question: Question) -> None:
        """In noise "Narrator" is often garbled, while the rest of a call comes through."""
        if (start := grammar.misheard_address(self.text, question)) is None:
            return
        prefix = (*self._own_tokens(start), *self._whisper.tokens(ADDRESS))
        if self._own.ceiling(prefix) < LEAST_ADDRESS_FIT:
            return
        called = self._transcribe(prefix, self._limit + 1)
        reading = grammar.read(self._whisper.text(called.tokens), question)
        if reading.command and called.ceiling(prefix) >= LEAST_ADDRESS_FIT:
            self._own, self.reading = called, reading

    def _unless_more_follows(self, command: Command, tokens: Tokens) -> Spelling:
        """ "No idea" and "No wait, Ben" begin with "No". But what follows a code word is mostly invented."""
        goes_on = self._own.holds(tokens) and len(self._own_words) > len(tokens)
        return Spelling(tokens, GOES_ON if goes_on and not command.value else 0)

    def _add_own_wording(self, question: Question) -> None:
        """Let each value be tried in the sentence that the model wrote."""
        command, slot = self.reading.command, self.reading.slot
        if slot:
            before, through = self._own_tokens(slot.start), self._own_tokens(slot.end)
            allowance = -(1 - WORDING_WEIGHT) * self._own.ceiling(before)
            follower = self._follower(through) if through != self._own_words else None
            for rival in slot.commands:
                value = question.values[rival][0]
                tokens = self._whisper.tokens(value if before else capital(value))
                self._spellings[rival].append(Spelling((*before, *tokens), allowance, follower))
            if command:
                self._spellings[command].append(Spelling(through, allowance, follower))
        elif command:
            tokens = self._own_words
            fits = [float(step[token]) for step, token in zip(self._own.steps, tokens, strict=False)]
            allowance = -(1 - WORDING_WEIGHT) * (sum(fits) - min(fits))
            self._spellings[command].append(Spelling(tokens, allowance))

    @cached_property
    def _own_words(self) -> Tokens:
        """Its transcript, without repeats or a last mark."""
        words = grammar.without_repeats(words_in(self.text))
        return self._own_tokens(words[-1].end if words else len(self.text))

    def _own_tokens(self, length: int) -> Tokens:
        """Those that spell the first `length` characters of its text."""
        tokens, wanted = self._own.tokens, len(self.text[:length].rstrip())
        return next(
            tokens[:n] for n in range(len(tokens) + 1) if len(self._whisper.text(tokens[:n])) >= wanted
        )

    def _follower(self, tokens: Tokens) -> int | None:
        return next(iter(self._own.tokens[len(tokens) :]), None)

    def _score(self, spelling: Spelling) -> float:
        tokens = spelling.tokens
        for transcript in self._transcripts:
            if transcript.holds(tokens):
                ending = ENDING_WEIGHT * self._ends(spelling, transcript)
                return transcript.ceiling(tokens) + ending + spelling.allowance
        return min(transcript.ceiling(tokens) for transcript in self._transcripts) + spelling.allowance

    def _ends(self, spelling: Spelling, transcript: Transcript) -> float:
        """That no other words follow. Whisper often writes a short phrase twice, which is no other word."""
        tokens, marks = spelling.tokens, self._whisper.punctuation
        steps = transcript.steps[len(tokens) :][:ENDING]
        if spelling.followed_by is not None:
            return float(
                np.logaddexp.reduce(steps[0, list({self._whisper.end, spelling.followed_by, *marks})])
            )
        after, *later = np.exp(steps[:, [self._whisper.end, tokens[0], *marks]].astype(float))
        stops_at_mark = later[0][:2].sum() if later and transcript.tokens[len(tokens)] in marks else 1
        return float(np.log(after[:2].sum() + after[2:].sum() * stops_at_mark + 1e-30))


@lru_cache(maxsize=8)
def _taught(whisper: Whisper, question: Question) -> dict[Command, list[Tokens]]:
    return {
        command: [whisper.tokens(capital(phrase)) for phrase in phrases]
        for command, phrases in question.phrases.items()
    }
