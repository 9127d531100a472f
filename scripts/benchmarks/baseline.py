"""The hearing that a user would write: stock SpeechRecognition, faster-whisper base and a fuzzy match.

As a program it takes the arguments of `narrator hear` and prints the same lines.
"""

import argparse
from collections.abc import Iterator, Sequence

import numpy as np
import speech_recognition as sr
from faster_whisper import WhisperModel
from rapidfuzz import fuzz, process, utils

from narrator.cli import hear
from narrator.hearing.convert import converted
from narrator.hearing.question import Question
from narrator.hearing.sound import HEARING_RATE

FUZZY_CUTOFF = 70


class Baseline:
    """`phrases` maps what may be said to the answer that it gives. The model is loaded once."""

    def __init__(self, phrases: dict[str, str]) -> None:
        self.recognizer = sr.Recognizer()
        self._phrases = phrases
        self._model = WhisperModel(str(converted("openai/whisper-base")), device="cpu", compute_type="int8")

    def answer(self, audio: sr.AudioData) -> str | None:
        """The answer in one result of `self.recognizer.listen`."""
        samples = np.frombuffer(audio.get_raw_data(HEARING_RATE, 2), np.int16).astype(np.float32) / 32768
        segments, _ = self._model.transcribe(samples, language="en", initial_prompt=", ".join(self._phrases))
        match = process.extractOne(
            "".join(segment.text for segment in segments),
            list(self._phrases),
            scorer=fuzz.ratio,
            processor=utils.default_process,
            score_cutoff=FUZZY_CUTOFF,
        )
        return self._phrases[match[0]] if match else None

    def answers(self, file: str) -> Iterator[str]:
        self.recognizer = sr.Recognizer()
        with sr.AudioFile(file) as source:
            source.CHUNK = 1024  # as from a Microphone
            self.recognizer.adjust_for_ambient_noise(source)
            while (audio := self.recognizer.listen(source)).frame_data:
                if self._holds_sound(audio) and (answer := self.answer(audio)):
                    yield answer

    def _holds_sound(self, audio: sr.AudioData) -> bool:
        """At the end of a file `listen` returns its lead-in of silence, which live it never would."""
        seconds = len(audio.frame_data) / audio.sample_width / audio.sample_rate
        return seconds > self.recognizer.non_speaking_duration + 0.1


def phrases_of(question: Question, answers: Sequence[str] = ()) -> dict[str, str]:
    """The taught phrase for each command, or only for `answers`."""
    phrases = {said[0]: hear.answer(command) for command, said in question.phrases.items()}
    return {phrase: answer for phrase, answer in phrases.items() if not answers or answer in answers}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    hear.add_arguments(parser)
    args = parser.parse_args()
    choices = args.choices.split(",") if args.choices else []
    wanted = ["yes", "no"] if args.question == "confirm" else choices
    baseline = Baseline(phrases_of(hear.game_question(args.question, choices), wanted))
    for file in args.files:
        print(file, ",".join(baseline.answers(file)) or "-", sep="\t")


if __name__ == "__main__":
    main()
