"""Decides which of a question's answers an utterance is, if any.

A quick model settles the clear cases. The rest go to a larger one too, and the two scores are averaged.
An answer needs a *fit*, its log probability, and a *lead* over the next answer. All limits are in nats.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from narrator.commands import Command, Verb
from narrator.hearing import wording
from narrator.hearing.endpointer import contrast_db
from narrator.hearing.opinion import Opinion
from narrator.hearing.question import Heard, Question
from narrator.hearing.sound import HEARING_RATE, Sound
from narrator.hearing.whisper import Whisper

QUICK_MODEL, CAREFUL_MODEL = "openai/whisper-base.en", "openai/whisper-small.en"

CLEAR_FIT, CLEAR_LEAD = -0.8, 5.0  # no second opinion is needed
HOPELESS_FIT = -9.5  # nor would one help
# Noise lowers the fit of a true answer: the limit for a sound that stands out by so many decibels.
FIT_BY_CONTRAST = {27: -4.3, 32: -3.3}
# A scrap fainter or shorter than this is more likely a swell of the murmur than a word.
SCRAP_DB, SCRAP_LENGTH, SCRAP_FIT = 13, round(0.6 * HEARING_RATE), -2.0
FIT_PER_LETTER = -1.2  # Many sounds are a little like "no".
SENTENCE_FIT = -3.0  # for ballots and nominations, which one changed word can turn round
CALL_FIT, CERTAIN_FIT = -2.4, -0.45  # for "Narrator, ...": from both models, and from at least one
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
    def __init__(self, quick: Whisper, careful: Whisper) -> None:
        self._quick, self._careful = quick, careful

    def decide(self, samples: Sound, question: Question) -> Heard:
        commands = list(question.phrases)
        if not commands or not samples.any():
            return Heard(question, None, sure=False)
        first = Opinion(self._quick, samples, question, wording.prompt(question, commands))
        if wording.is_lead_in(first.text, question):
            return Heard(question, None, sure=False, unfinished=True)

        calls = [c for c in commands if question.phrases[c][0].startswith(wording.ADDRESS)]
        best = _leader([first], commands, CALL_FIT) if calls else None
        if best and best.command in calls:
            heard = self._check_call(samples, question, first, best)
        else:
            heard = self._weigh_answers(samples, question, first, [c for c in commands if c not in calls])
        # Given "Narrator" alone, Whisper tends to invent the rest.
        if not heard and len(samples) < ONE_WORD and first.text.startswith(wording.ADDRESS):
            return Heard(question, None, sure=False, unfinished=True)
        return heard or Heard(question, None, sure=False)

    def _check_call(self, samples: Sound, question: Question, first: Opinion, best: Leader) -> Heard | None:
        """A prompt full of "Narrator" makes Whisper hear it everywhere, so the second model gets another."""
        phrases = question.phrases[best.command]
        if wording.only_mentions(first.text, phrases):
            return None
        alone = Question({best.command: phrases})
        second = Opinion(self._careful, samples, alone, wording.sceptical_prompt(phrases[0]))
        fits = best.fit, second.score(best.command)
        if not wording.says_only(second.text, phrases) or min(fits) < CALL_FIT or max(fits) < CERTAIN_FIT:
            # In noise the second model often garbles "Narrator" and gets the rest.
            rest = wording.letters(phrases[0].removeprefix(wording.ADDRESS))
            doubtful = best.fit >= CERTAIN_FIT and rest in wording.letters(second.text)
            return Heard(question, best.command, sure=False) if doubtful else None
        # That prompt favours one name over the others, so the first model must tell them apart.
        return Heard(question, best.command, sure=not best.command.value or best.lead >= LEAD)

    def _weigh_answers(
        self, samples: Sound, question: Question, first: Opinion, answers: list[Command]
    ) -> Heard | None:
        hopeless = 2 * SENTENCE_FIT if question.open_floor else HOPELESS_FIT
        opinions = [first]
        best = _leader(opinions, answers, hopeless)
        if not best or _only_mentioned(best.command, question, first):
            return None
        if question.open_floor or best.fit < CLEAR_FIT or best.lead < CLEAR_LEAD:
            expected = sorted(answers, key=first.score, reverse=True)[:SHORTLIST]
            opinions.append(Opinion(self._careful, samples, question, wording.prompt(question, expected)))
            best = _leader(opinions, answers, hopeless)
        if not best or any(_only_mentioned(best.command, question, opinion) for opinion in opinions):
            return None

        fit = best.fit - _least_fit(best.command, question, samples)
        lead = best.lead - LEAD
        if fit < (0 if question.open_floor else -DOUBT) or lead < -DOUBT:
            return None
        return Heard(question, best.command, sure=fit >= 0 and lead >= 0)


def _only_mentioned(command: Command, question: Question, opinion: Opinion) -> bool:
    # Nobody makes sentences of code words, so words around one are Whisper's invention.
    return command.verb is not Verb.WORD and wording.only_mentions(opinion.text, question.phrases[command])


def _least_fit(command: Command, question: Question, samples: Sound) -> float:
    contrast = contrast_db(samples)
    if contrast < SCRAP_DB or len(samples) < SCRAP_LENGTH:
        return SCRAP_FIT
    if command.verb in (Verb.NAME, Verb.NOBODY):
        return SENTENCE_FIT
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


def load() -> Recogniser:
    """Fetch and convert the models if need be. Raises ModelMissingError."""
    return Recogniser(Whisper(QUICK_MODEL), Whisper(CAREFUL_MODEL))
