"""Decides which of a question's answers an utterance is, if any.

A quick model settles the clear cases. The rest go to a larger one too, and the two scores are averaged.
An answer needs a *fit*, its log probability, and a *lead* over the next answer. All limits are in nats.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from narrator.commands import NO, UNCLEAR, YES, Command, Verb
from narrator.hearing import prompts
from narrator.hearing.endpointer import contrast_db
from narrator.hearing.grammar import is_call
from narrator.hearing.opinion import Opinion
from narrator.hearing.question import Heard, Question
from narrator.hearing.sound import HEARING_RATE, Sound
from narrator.hearing.whisper import Whisper

QUICK_MODEL, CAREFUL_MODEL = "openai/whisper-base.en", "openai/whisper-small.en"

CLEAR_FIT, CLEAR_LEAD = -1.0, 4.0  # no second opinion is needed
HOPELESS_FIT = -9.0  # nor would one help
# Noise lowers the fit of a true answer: the limit for a sound that stands out by so many decibels.
FIT_BY_CONTRAST = {27: -4.3, 32: -3.3}
# A scrap fainter or shorter than this is more likely a swell of the murmur than a word.
SCRAP_DB, SCRAP_LENGTH, SCRAP_FIT = 13, round(0.6 * HEARING_RATE), -2.0
FIT_PER_LETTER = -1.2  # Many sounds are a little like "no".
CALL_FIT = -3.0
LEAD = 3.0
DOUBT = 1.5  # how far below those limits "Did you say ...?" is still worth asking

PASSES = 4
SHORTLIST = 12
ONE_WORD = round(1.3 * HEARING_RATE)


class Leader(NamedTuple):
    command: Command
    fit: float
    lead: float


class Recogniser:
    """It works with the quick model alone, until `add_careful`."""

    def __init__(self, quick: Whisper, careful: Whisper | None = None) -> None:
        self.quick, self.careful = quick, careful

    def add_careful(self) -> None:
        """From any thread. Raises ModelMissingError."""
        self.careful = Whisper(CAREFUL_MODEL)

    def decide(self, samples: Sound, question: Question, after_answer: bool = False) -> Heard:
        """`after_answer` says that an answer was taken a moment ago, which this may correct."""
        if not question.phrases or not samples.any():
            return Heard(question, None, sure=False)
        prompt = prompts.expecting(question, question.phrases)
        first = Opinion(self.quick, samples, question, prompt, after_answer)
        read = first.reading
        heard = None
        if not (read.command and is_call(read.command, question)):
            heard = self._weigh_answers(samples, question, first, after_answer)
        if heard and (heard.sure or not read.unfinished):
            return heard
        heard = self._check_call(samples, question, first)
        if heard and heard.command != UNCLEAR:
            return heard
        # Given "Narrator" alone, Whisper tends to invent the rest.
        unfinished = read.unfinished or (len(samples) < ONE_WORD and first.text.startswith("Narrator"))
        return Heard(question, heard.command if heard else None, sure=bool(heard), unfinished=unfinished)

    def _check_call(self, samples: Sound, question: Question, first: Opinion) -> Heard | None:
        """A prompt full of "Narrator" makes Whisper hear it everywhere, so the second look gets another."""
        calls = [command for command in question.phrases if is_call(command, question)]
        if first.reading.command not in calls and not first.reading.addressed:
            return None
        best = _leader([first], calls, 2 * CALL_FIT)
        if not best and not question.takes_unclear:
            return None
        phrase = question.phrases[best.command][0] if best else "Narrator, hello"
        second = Opinion(self.careful or self.quick, samples, question, prompts.sceptical(phrase))
        meant = second.reading.command or first.reading.command
        if meant in calls and (best := _leader([first, second], calls, CALL_FIT)) and best.command == meant:
            sure = second.reading.command == meant and (not meant.value or best.lead >= LEAD)
            if sure or not second.reading.denies:
                return Heard(question, meant, sure)
        if question.takes_unclear and (second.reading.addressed or second.reading.command in calls):
            return Heard(question, UNCLEAR, sure=True)
        return None

    def _weigh_answers(
        self, samples: Sound, question: Question, first: Opinion, after_answer: bool
    ) -> Heard | None:
        answers = [command for command in question.phrases if not is_call(command, question)]
        opinions = [first]
        best = _leader(opinions, answers, HOPELESS_FIT)
        if not best:
            return None
        clear = first.reading.command == best.command and best.fit >= CLEAR_FIT and best.lead >= CLEAR_LEAD
        if self.careful and (question.open_floor or not clear):
            expected = sorted(answers, key=first.score, reverse=True)[:SHORTLIST]
            prompt = prompts.expecting(question, expected)
            opinions.append(Opinion(self.careful, samples, question, prompt, after_answer))
            best = _leader(opinions, answers, HOPELESS_FIT)
        if not best:
            return None
        return judge(best, opinions, question, samples)


def judge(best: Leader, opinions: Sequence[Opinion], question: Question, samples: Sound) -> Heard | None:
    command, last = best.command, opinions[-1].reading
    if command.verb is not Verb.WORD and last.denies:
        return None
    fit = best.fit - _least_fit(command, question, samples)
    lead = best.lead - LEAD
    if fit < (0 if question.open_floor else -DOUBT) or lead < -DOUBT:
        return None
    sure = fit >= 0 and lead >= 0 and (command.verb is Verb.WORD or command not in last.mentions)
    if command == NO and YES not in question.phrases and not (sure and last.command == NO):
        return None
    return Heard(question, command, sure, corrects=last.corrects)


def _least_fit(command: Command, question: Question, samples: Sound) -> float:
    contrast = contrast_db(samples)
    if contrast < SCRAP_DB or len(samples) < SCRAP_LENGTH:
        return SCRAP_FIT
    in_noise = np.interp(contrast, list(FIT_BY_CONTRAST), list(FIT_BY_CONTRAST.values()))
    return max(float(in_noise), FIT_PER_LETTER * len(min(question.phrases[command], key=len)))


def _leader(opinions: Sequence[Opinion], commands: Sequence[Command], least_fit: float) -> Leader | None:
    """The best of `commands`, if it reaches `least_fit`. Its fit is exact, and its lead a lower bound."""

    def score(command: Command) -> float:
        return fmean(opinion.score(command) for opinion in opinions)

    def refine(command: Command) -> bool:
        return sum(opinion.refine(command) for opinion in opinions) > 0

    leader = None
    for passes_left in range(PASSES, -1, -1):
        ranked = sorted(commands, key=score, reverse=True)
        if not ranked or score(ranked[0]) < least_fit:
            return None
        best, *rivals = ranked
        if refine(best):
            continue
        leader = Leader(best, score(best), score(best) - score(rivals[0]) if rivals else np.inf)
        if leader.lead >= LEAD or not passes_left or not refine(rivals[0]):
            break
    return leader


def load(careful: bool = True) -> Recogniser:
    """Fetch and convert the models if need be. Raises ModelMissingError."""
    return Recogniser(Whisper(QUICK_MODEL), Whisper(CAREFUL_MODEL) if careful else None)
