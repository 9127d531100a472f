"""One model's scores for the answers to a question, worked out only as far as the verdict needs.

Scoring every phrase in full would take a pass each. But one transcript already puts a ceiling on them all,
so most answers are ruled out without a pass of their own, however many there are.
"""

from functools import lru_cache

import numpy as np

from narrator.commands import Command
from narrator.hearing.question import Question
from narrator.hearing.sound import HEARING_RATE, Sound
from narrator.hearing.whisper import Tokens, Transcript, Whisper
from narrator.hearing.wording import capital, letters

ENDING = 2  # tokens that show whether the speech stops: a mark, and what follows it
ENDING_WEIGHT = 0.6  # Whisper is less sure of where speech stops than of its words.
TOKENS_A_SECOND = 4


class Opinion:
    """Scores are log probabilities. `text` is what the model writes when left to itself."""

    def __init__(self, whisper: Whisper, samples: Sound, question: Question, prompt: str) -> None:
        self._whisper = whisper
        self._sound = whisper.encode(samples)
        self._prompt = whisper.tokens(prompt)
        self._spellings = dict(_spellings(whisper, question))

        longest = max(len(tokens) for spellings in self._spellings.values() for tokens in spellings)
        limit = min(longest + 1, round(TOKENS_A_SECOND * len(samples) / HEARING_RATE) + 2) + ENDING
        free = whisper.transcribe(self._sound, self._prompt, limit)
        self._transcripts = [free]
        self.text = whisper.text(free.tokens)

        # If it wrote a phrase in its own way, as "Bumble bee" or "narrator pause", that spelling counts.
        starts: dict[str, Tokens] = {}
        for length in range(1, len(free.tokens)):
            starts.setdefault(letters(whisper.text(free.tokens[:length])), free.tokens[:length])
        starts.pop("", None)
        for command, phrases in question.phrases.items():
            self._spellings[command] += tuple(starts[key] for key in map(letters, phrases) if key in starts)

    def score(self, command: Command) -> float:
        """Exact once `refine` has nothing left to do, and too high until then."""
        return max(map(self._score, self._spellings[command]))

    def refine(self, command: Command) -> bool:
        """Score the likeliest phrase for `command` in full. False if that was done already."""
        tokens = max(self._spellings[command], key=self._score)
        if any(transcript.holds(tokens) for transcript in self._transcripts):
            return False
        limit = len(tokens) + ENDING
        self._transcripts.append(self._whisper.transcribe(self._sound, self._prompt, limit, tokens))
        return True

    def _score(self, tokens: Tokens) -> float:
        for transcript in self._transcripts:
            if transcript.holds(tokens):
                return transcript.ceiling(tokens) + ENDING_WEIGHT * self._stops_after(tokens, transcript)
        return min(transcript.ceiling(tokens) for transcript in self._transcripts)

    def _stops_after(self, tokens: Tokens, transcript: Transcript) -> float:
        """That no other words follow. Whisper often writes a short phrase twice, which is no other word."""
        stops, marks = [self._whisper.end, tokens[0]], self._whisper.punctuation
        after, *later = np.exp(transcript.steps[len(tokens) :][:ENDING, [*stops, *marks]].astype(float))
        stops_at_mark = later[0][:2].sum() if later and transcript.tokens[len(tokens)] in marks else 1
        return float(np.log(after[:2].sum() + after[2:].sum() * stops_at_mark + 1e-30))


@lru_cache(maxsize=4)
def _spellings(whisper: Whisper, question: Question) -> dict[Command, tuple[Tokens, ...]]:
    return {
        command: tuple(whisper.tokens(capital(phrase)) for phrase in phrases)
        for command, phrases in question.phrases.items()
    }
