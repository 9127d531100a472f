"""The ear on a thread of its own, so that neither the microphone nor the game waits for a verdict."""

import logging
import threading
from collections import deque
from collections.abc import Callable

import numpy as np

from narrator.hearing.ear import Ear
from narrator.hearing.question import Heard, Question
from narrator.hearing.recogniser import Recogniser
from narrator.hearing.sound import HEARING_RATE, Sound

BACKLOG = 10 * HEARING_RATE  # On a machine too slow to keep up, audio beyond this is dropped.

log = logging.getLogger(__name__)


class Listener:
    """Calls `on_heard` from its own thread, once for each utterance while a question is open."""

    def __init__(self, recogniser: Recogniser, on_heard: Callable[[Heard], None]) -> None:
        self._recogniser = recogniser
        self._on_heard = on_heard
        self._ear = Ear(recogniser, on_heard)
        # Audio and questions share one queue, which keeps them in the order in which they came.
        self._queue: deque[Sound | Question | None] = deque()
        self._queued_samples = 0
        self._queued_closings = 0
        self._asking = False
        self._closed = False
        self._changed = threading.Condition()
        self._worker = threading.Thread(target=self._work, name="listener", daemon=True)
        self._worker.start()

    @property
    def busy(self) -> bool:
        """An utterance is under way or being decided. After `ask(None)`, False means all is delivered."""
        return self._queued_closings > 0 or self._ear.busy

    @property
    def level(self) -> float:
        """From 0 to 1, for a meter."""
        return self._ear.level

    @property
    def lag(self) -> float:
        """Seconds of sound that have come, and are still to be heard."""
        return self._queued_samples / HEARING_RATE

    def feed(self, samples: Sound) -> None:
        with self._changed:
            if self._queued_samples < BACKLOG and not self._closed:
                self._queued_samples += len(samples)
                self._queue.append(np.array(samples, np.float32))
                self._changed.notify_all()

    def ask(self, question: Question | None) -> None:
        """Take speech that begins from now on as an answer to `question`.

        What is under way runs to its end, and answers the question before. But None decides it at once.
        """
        with self._changed:
            if question:
                self._queue.append(question)
            elif self._asking:
                self._queued_closings += 1
                self._queue.append(None)
            self._asking = question is not None
            self._changed.notify_all()

    def drain(self) -> None:
        """Wait until all that was fed has been heard. For feeding faster than a microphone does."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._closed or not (self._queued_samples or self._queued_closings)
            )

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        if threading.current_thread() is not self._worker:
            self._worker.join()

    def _work(self) -> None:
        question: Question | None = None
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queue or self._closed)
                if self._closed:
                    return
                item = self._queue.popleft()
            try:
                if isinstance(item, np.ndarray):
                    self._ear.hear(item)
                    if not self._queue:
                        self._ear.think_ahead()
                else:
                    question = item
                    self._ear.ask(question)
            except Exception:  # One utterance is lost, but the narrator does not go deaf.
                log.exception("Hearing failed")
                self._ear = Ear(self._recogniser, self._on_heard)
                self._ear.ask(question)
            with self._changed:
                if isinstance(item, np.ndarray):
                    self._queued_samples -= len(item)
                elif item is None:
                    self._queued_closings -= 1
                self._changed.notify_all()
