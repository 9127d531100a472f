"""Decides which of a question's commands an utterance is, if any.

A quick model settles the clear cases. The rest go to a larger one too, and the two are weighed together.
"""

from dataclasses import replace

from narrator.commands import NO, NOBODY, UNCLEAR, YES
from narrator.hearing import limits, prompts
from narrator.hearing.endpointer import contrast_db
from narrator.hearing.grammar import is_call
from narrator.hearing.leader import Leader, leader
from narrator.hearing.opinion import Opinion
from narrator.hearing.question import Heard, Question
from narrator.hearing.sound import HEARING_RATE, Sound
from narrator.hearing.templates import ADDRESS, is_noise, words_in
from narrator.hearing.whisper import Whisper

QUICK_MODEL, CAREFUL_MODEL = "openai/whisper-base.en", "openai/whisper-small.en"

# Below these fits, in nats, a second opinion would not help.
HOPELESS, HOPELESS_CALL, HOPELESS_IF_UNFINISHED = -9.5, -7.0, -4.5
CALL_FIT = -3.0
SHORTLIST = 12
ONE_WORD = round(1.4 * HEARING_RATE)
MOST_MISHEARD = 4  # words
# How far a sound stands out: enough to be a voice at all, and more than any swell of the murmur.
FAINTEST_DB, SPOKEN_UP_DB = 11, 20


class Recogniser:
    """It works with the quick model alone, until `add_careful`."""

    def __init__(self, quick: Whisper, careful: Whisper | None = None) -> None:
        self.quick, self.careful = quick, careful

    def add_careful(self) -> None:
        """From any thread. Raises ModelMissingError."""
        self.careful = Whisper(CAREFUL_MODEL)

    def decide(self, samples: Sound, question: Question, after_answer: bool = False) -> Heard:
        """`after_answer` says that an answer was taken a moment ago, which this may correct."""
        nothing = Heard(question, None, sure=False)
        if not question.phrases or not samples.any():
            return nothing
        if (contrast := contrast_db(samples)) < FAINTEST_DB:
            return replace(nothing, noise=True)
        spoken_up = contrast > SPOKEN_UP_DB
        prompt = prompts.expecting(question, question.phrases)
        first = Opinion(self.quick, samples, question, prompt, after_answer)
        heard = self._answer(samples, question, first, after_answer, spoken_up)
        if not (heard and heard.sure):
            heard = self._call(samples, question, first) or heard
        if heard and heard.sure and heard.command != UNCLEAR:
            return heard
        if is_noise(first.text):
            return replace(nothing, noise=True)
        if not heard and first.reading.withdraws and NO in question.phrases and YES not in question.phrases:
            heard = Heard(question, NO, sure=True, corrects=True)
        # Another name, just after an answer, may be a correction in words that were misheard.
        if after_answer and not (heard or first.reading.denies or question.open_floor):
            heard = next((Heard(question, named, sure=False) for named in first.reading.mentions), None)
        return replace(heard or nothing, unfinished=_may_go_on(samples, question, first, spoken_up))

    def _answer(
        self, samples: Sound, question: Question, first: Opinion, after_answer: bool, spoken_up: bool
    ) -> Heard | None:
        answers = [command for command in question.phrases if not is_call(command, question)]
        if not answers or first.at_first.command not in (None, *answers):
            return None
        opinions = [first]
        best = leader(opinions, answers, HOPELESS)
        if self.careful and _needs_second_opinion(best, first, question, spoken_up):
            expected = sorted(answers, key=first.score, reverse=True)[:SHORTLIST]
            prompt = prompts.expecting(question, expected)
            opinions.append(Opinion(self.careful, samples, question, prompt, after_answer))
            first.share_wordings(opinions[-1])
            best = leader(opinions, answers, HOPELESS)
        return limits.judge(best, opinions, question) if best else None

    def _call(self, samples: Sound, question: Question, first: Opinion) -> Heard | None:
        """A prompt with "Narrator" makes Whisper hear that everywhere, so a second look gets another."""
        calls = [command for command in question.phrases if is_call(command, question)]
        if first.reading.command not in calls and not first.reading.addressed:
            return None
        best = leader([first], calls, HOPELESS_CALL)
        if not best and not question.takes_unclear:
            return None
        prompt = prompts.sceptical(question.phrases[best.command][0] if best else first.text)
        second = Opinion(self.careful or self.quick, samples, question, prompt)
        first.share_wordings(second)
        meant = second.reading.command or first.reading.command
        if meant in calls and (best := leader([first, second], calls, CALL_FIT)) and best.command == meant:
            # A call that both models had to think again about is most likely talk.
            written = meant in (first.at_first.command, second.at_first.command) or first.at_first.addressed
            if written and second.reading.command == meant:
                return Heard(question, meant, sure=not meant.value or best.lead >= limits.LEAST_LEAD)
            if second.reading.addressed and not second.reading.denies:
                return Heard(question, meant, sure=False)
        if question.takes_unclear and all(_is_addressed(opinion, question) for opinion in (first, second)):
            return Heard(question, UNCLEAR, sure=True)
        return None


def _needs_second_opinion(best: Leader | None, first: Opinion, question: Question, spoken_up: bool) -> bool:
    if best and limits.is_clear(best, first, question) and spoken_up:
        return False
    # The real answer would have to wait behind a second opinion of a laugh or an "um".
    if first.at_first.unfinished or is_noise(first.text):
        return bool(best and best.fit > HOPELESS_IF_UNFINISHED)
    if first.reading.command or first.reading.slot:
        return True
    if question.open_floor:
        return bool(best)
    # Where an answer is due, the quick model may be sure of the wrong words. But a long run of them is talk.
    return bool(first.reading.mentions) or len(words_in(first.text)) <= MOST_MISHEARD


def _may_go_on(samples: Sound, question: Question, first: Opinion, spoken_up: bool) -> bool:
    if first.reading.unfinished or len(samples) > ONE_WORD:
        return first.reading.unfinished
    # Given "Narrator" alone, Whisper tends to invent the rest. And any word before a name may be a "not".
    return first.text.startswith(ADDRESS) or (NOBODY in question.phrases and spoken_up)


def _is_addressed(opinion: Opinion, question: Question) -> bool:
    reading = opinion.at_first
    return is_call(reading.command, question) if reading.command else reading.addressed


def load(careful: bool = True) -> Recogniser:
    """Fetch and convert the models if need be. Raises ModelMissingError."""
    recogniser = Recogniser(Whisper(QUICK_MODEL))
    if careful:
        recogniser.add_careful()
    return recogniser
