"""Slow work leaves the event loop so that pages and phones are always answered."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

from narrator import background

Question = TypeVar("Question")
Answer = TypeVar("Answer")


def in_background(work: Callable[[], Answer], then: Callable[[Answer | None], object]) -> None:
    """`then` runs on the event loop. It gets None if the work failed, which is logged."""

    def finish(job: "asyncio.Future[Answer]") -> None:
        then(None if job.cancelled() or job.exception() else job.result())

    asyncio.wrap_future(background.start(work)).add_done_callback(finish)


class Latest(Generic[Question, Answer]):
    """Keeps up with a question that changes faster than it can be answered."""

    def __init__(self, work: Callable[[Question], Answer], on_answer: Callable[[], None]) -> None:
        self._work, self._on_answer = work, on_answer
        self._answered: Question | None = None
        self._busy = False
        self.answer: Answer | None = None

    def ready(self, question: Question) -> bool:
        """Whether `answer` is for this question. If not, ask again after `on_answer` is called."""

        def finish(answer: Answer | None) -> None:
            self._answered, self.answer, self._busy = question, answer, False
            self._on_answer()

        if question != self._answered and not self._busy:
            self._busy = True
            in_background(lambda: self._work(question), finish)
        return question == self._answered
