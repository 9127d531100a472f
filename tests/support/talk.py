"""Simulated guests' side of the conversation: when they speak, and how often they have to say it again."""

import time
from collections import Counter, deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from random import Random

from narrator.audio.samples import RATE
from narrator.audio.voice import DEFAULT_VOICE
from narrator.hearing.sound import HEARING_RATE
from tests.support.manners import Manner, Manners
from tests.support.voices import Speaker, voice

# The least time between two things that guests say.
GAP = 0.5


@dataclass(frozen=True)
class Answer:
    # Two answers with the same `turn` are two tries at one answer.
    turn: tuple
    speaker: str
    # A kind of wording in `manners`, the name or code word that fills it, and one that might slip out.
    kind: str
    value: str = ""
    wrong: str = ""
    may_miss: bool = False
    # How long the speaker waits for any sign of being heard, before saying it again.
    patience: float = 14.0


@dataclass(frozen=True)
class Speech:
    answer: Answer
    words: str
    manner: Manner
    sound: Future


class Talk:
    def __init__(self, names, room, seed, log):
        # The manner of each answer's first try.
        self.manners = Counter()
        # The narrator's line at each further try, or "absent" if the try before it was missed on purpose.
        self.asked_again = Counter()
        # The longest that a guest was kept waiting by the rendering of their voice.
        self.lateness = 0.0
        self._room, self._log = room, log
        self._speakers = {name: Speaker(seat, seed) for seat, name in enumerate(names)}
        self._manners, self._chance = Manners(seed), Random(seed)
        self._renderer = ThreadPoolExecutor(1)
        self._prepared = {}
        # The manner of each answer's latest try. It is None from when a try is asked for until it is made.
        self._tries = {}
        self._due = deque()
        self._unheard = self._dozing = None
        self._line = ""
        self._line_ends = self._quiet_at = 0.0

    def close(self):
        self._renderer.shutdown()

    def hear(self, line, caption):
        """The narrator begins a line. Its recording tells how long it lasts, as the guests' ears would."""
        self._line = line
        self._line_ends = time.monotonic() + len(voice(DEFAULT_VOICE).render(caption)) / RATE

    def after_line(self):
        """When a guest who lets the narrator finish starts to speak."""
        return max(time.monotonic(), self._line_ends) + self._chance.uniform(0.35, 1.0)

    def hush(self):
        """What has not been said yet is no longer wanted."""
        self._due.clear()
        self._unheard = self._dozing = None

    def remark(self, speaker, kind, value):
        """Something that is not meant for the narrator."""
        self._due.append((self.after_line(), self._speech(Answer((), speaker, kind, value), Manner.ORDINARY)))

    def prepare(self, answer):
        self._prepared[answer.turn] = self._speech(answer, self._manner(answer))

    def give(self, answer, at=None, early=None):
        """It is said `at` that time, or `early` by an eager guest: by default after the line, or over it."""
        speech = self._prepared.pop(answer.turn, None) or self._speech(answer, self._manner(answer))
        self._count(answer, speech.manner)
        self._unheard = answer
        if speech.manner is Manner.EARLY:
            over_the_line = max(time.monotonic() + 0.4, self._line_ends - self._chance.uniform(0.4, 0.8))
            self._due.append((early or over_the_line, speech))
        elif speech.manner is not Manner.ABSENT:
            self._due.append((at or self.after_line(), speech))
        else:
            self._tries[answer.turn] = Manner.ABSENT
            # At night they doze until they are called again.
            self._unheard, self._dozing = (None, answer) if answer.kind == "word" else (answer, None)

    def give_needlessly(self, answer):
        """The narrator asks only because it has misheard, or is in doubt."""
        self._tries[answer.turn] = Manner.ORDINARY
        self.give(answer)

    def object(self, answer):
        """The narrator has taken another name."""
        self.hush()
        self.give(replace(answer, kind="correction"), at=time.monotonic() + GAP)

    def take_hint(self):
        """The narrator has said what would work. Whoever is answering already does not start again."""
        if self._due:
            self._due[0] = (self.after_line(), self._due[0][1])
        elif (answer := self._unheard) and time.monotonic() > self._quiet_at:
            plain = {"accept": "yes", "ready": "yes", "decline": "no", "ballot": "name", "shot": "name"}
            self.give(replace(answer, kind=plain.get(answer.kind, answer.kind)))

    def take_reminder(self, at):
        """A guest who dozed answers `at` that time. One who is about to speak does, even over the line."""
        if self._dozing:
            self.give(self._dozing, at)
        elif not self._due:
            self.take_hint()

    def tick(self):
        """Speak, if it is time to."""
        now = time.monotonic()
        if self._due:
            if now >= max(self._due[0][0], self._quiet_at + GAP):
                self._say(self._due.popleft()[1])
        elif self._unheard and now > max(self._quiet_at, self._line_ends) + self._unheard.patience:
            self.give(self._unheard, at=now)

    def _say(self, speech):
        start = time.monotonic()
        samples, seconds = speech.sound.result()
        self.lateness = max(self.lateness, time.monotonic() - start)
        self._room.say(samples, HEARING_RATE, wait=False)
        self._quiet_at, self._tries[speech.answer.turn] = time.monotonic() + seconds, speech.manner
        self._log(f"  {speech.answer.speaker} ({speech.manner}, {seconds:.1f} s): {speech.words}")

    def _manner(self, answer):
        """Whoever is asked again pays attention."""
        if answer.turn in self._tries:
            return Manner.ORDINARY
        manner = self._manners.manner(answer.kind)
        if manner in (Manner.SLIP, Manner.SECOND_THOUGHT) and not answer.wrong:
            return Manner.ORDINARY
        return Manner.ORDINARY if manner is Manner.ABSENT and not answer.may_miss else manner

    def _speech(self, answer, manner):
        words = self._manners.words(answer.kind, answer.value, manner, answer.wrong)
        sound = self._renderer.submit(self._speakers[answer.speaker].sound, words)
        return Speech(answer, words, manner, sound)

    def _count(self, answer, manner):
        """A guest's own second thought is not counted as being asked again."""
        if answer.turn not in self._tries:
            self.manners[manner] += 1
        before, self._tries[answer.turn] = self._tries.get(answer.turn), None
        if before and (before, answer.kind) != (Manner.SECOND_THOUGHT, "correction"):
            cause = "absent" if before is Manner.ABSENT else self._line
            self.asked_again[cause] += 1
            self._log(f"  asked again: {cause}")
