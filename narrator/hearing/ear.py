"""Endpointer and recogniser joined, with no thread and no clock: the same for a file as for a microphone."""

from collections.abc import Callable

import numpy as np

from narrator.commands import NO, YES, Command
from narrator.hearing.endpointer import FRAME, SILENCE_DB, TAIL, Endpointer, Utterance, frames_in
from narrator.hearing.question import Heard, Question
from narrator.hearing.recogniser import Recogniser
from narrator.hearing.sound import Sound

PAUSE = frames_in(0.35)  # ends an utterance
HESITATION = frames_in(1.8)  # ends one that is only the start of a phrase, such as "It isn't"
SHORT_HESITATION = frames_in(1.2)  # if that may be an answer already, about which the narrator will ask
SECOND_THOUGHT = frames_in(3)  # how soon after an answer "No, Alice" needs no more words


class Ear:
    def __init__(self, recogniser: Recogniser, on_heard: Callable[[Heard], None]) -> None:
        self._recogniser = recogniser
        self._on_heard = on_heard
        self._endpointer = Endpointer()
        self._question: Question | None = None
        # An utterance answers the question that was open when it began.
        self._answering: Question | None = None
        self._last_answer: Command | None = None
        self._since_answer = SECOND_THOUGHT
        self._spare: Sound = np.zeros(0, np.float32)
        # The verdict on the utterance so far. More speech voids it.
        self._verdict: Heard | None = None
        self._stands_out = False

    @property
    def busy(self) -> bool:
        """Somebody may be speaking. A swell of the murmur or of music keeps nobody waiting."""
        return self._stands_out and self._endpointer.utterance is not None

    @property
    def level(self) -> float:
        """From 0 at silence to 1 at full scale, even in decibels."""
        return min(1.0, 1 - self._endpointer.level / SILENCE_DB)

    def ask(self, question: Question | None) -> None:
        """From here on listen for `question`. None also decides what is under way, without waiting."""
        if not (question and self._question):
            if self._answering and (utterance := self._endpointer.utterance):
                self._deliver(utterance, self._answering)
            self._spare = self._spare[:0]
            self._endpointer.open()
        self._question = question

    def hear(self, samples: Sound) -> None:
        samples = np.concatenate([self._spare, samples])
        whole = len(samples) - len(samples) % FRAME
        self._spare = samples[whole:]
        for frame in samples[:whole].reshape(-1, FRAME):
            if not self._endpointer.utterance:
                self._answering = self._question
                self._since_answer += 1
            if self._answering:
                self._step(frame, self._answering)
            else:
                self._endpointer.overhear(frame)

    def think_ahead(self) -> None:
        """Decide during the pause, so that the verdict is ready when it ends. It changes no verdict."""
        utterance = self._endpointer.utterance
        if self._answering and utterance and utterance.pause >= TAIL:
            self._decide(utterance, self._answering)

    def _step(self, frame: Sound, question: Question) -> None:
        self._endpointer.add(frame)
        utterance = self._endpointer.utterance
        self._stands_out = utterance is not None and not utterance.slight
        if not utterance:
            return
        if utterance.pause == 0:
            self._verdict = None
        elif utterance.pause >= PAUSE:
            verdict = self._decide(utterance, question)
            longest = SHORT_HESITATION if verdict and verdict.command else HESITATION
            if not (verdict and verdict.unfinished) or utterance.pause >= longest:
                self._deliver(utterance, question)

    def _decide(self, utterance: Utterance, question: Question) -> Heard | None:
        if self._verdict is None and not utterance.slight:
            if utterance.too_long:
                self._verdict = Heard(question, None, sure=False)
            else:
                after_answer = self._since_answer < SECOND_THOUGHT
                self._verdict = self._recogniser.decide(utterance.samples, question, after_answer)
        return self._verdict

    def _deliver(self, utterance: Utterance, question: Question) -> None:
        if (verdict := self._decide(utterance, question)) and not verdict.noise:
            after_no = self._last_answer == NO and self._since_answer < SECOND_THOUGHT
            if after_no and verdict.fragile and verdict.command == YES:
                verdict = Heard(question, None, sure=False)  # It is the end of "No ... I didn't".
            if verdict.command and (verdict.command.value or verdict.command == NO):
                self._last_answer, self._since_answer = verdict.command, 0
            self._on_heard(verdict)
        self._verdict = None
        self._endpointer.finish()


def hear_recording(recogniser: Recogniser, samples: Sound, question: Question) -> list[Heard]:
    heard: list[Heard] = []
    ear = Ear(recogniser, heard.append)
    ear.ask(question)
    ear.hear(samples)
    ear.ask(None)
    return heard
