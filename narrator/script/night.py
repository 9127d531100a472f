"""The night's tracks. They follow the rules, the starting cast and the mode, and nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from narrator.engine.roles import Effect
from narrator.engine.rules import Mode
from narrator.script import plan
from narrator.script.plan import Call, Purpose
from narrator.script.speech import Speech, sound
from narrator.script.track import Beat, Cue, Track

BREATH = 0.3
# For the verdict on a word that ended just as its window closed.
GRACE = 0.6
# The journal is written in a beat of its own, so that a slow disk delays nothing public.
SAVING = 0.2
# Between one role's sleep and the next one's call, the saving included.
LULL = 0.5
# Phones are updated on this pulse, and never because somebody else tapped.
PULSE = 1.0
NAMED, LAST_WORD = 1.2, 0.4
WALK_BACK = 6.0
# The least time between one player's secret and the next one's, however short the lines are.
BLANK = 1.2
# From the tone to the verdict on a word, for a player who has found theirs.
SAYING = 1.0
# From the tone to the reminder. Most have spoken by then, and one who missed their call can still read.
REMIND = 2.0
# That wait comes in so many beats, and the narrator notes at each whether somebody is speaking.
GLIMPSES = 8
WAKE_LINES = {
    Purpose.MEET: "{}_meet",
    Purpose.AGREE: "{}_wake",
    Purpose.CHOOSE: "{}_wake",
    Purpose.LEARN: "{}_told",
}


class NightScript:
    def __init__(self, speech: Speech) -> None:
        self.speech, self.line = speech, speech.line
        self.rules, self.cast, self.timings = speech.rules, speech.cast, speech.rules.paced
        self._parts: dict[object, Track] = {}

    def part(self, calls: Sequence[Call], mode: Mode, *, opening: str = "", morning: bool = False) -> Track:
        """Some turns as one buffer, which is mixed once and played every night."""
        key = (tuple(calls), mode, opening, morning)
        if key not in self._parts:
            beats = self.close_eyes(opening) if opening else []
            for call in calls:
                beats += [replace(beat, call=call) for beat in self._turn(call, mode)]
            if morning:
                # The line starts over the last of the music.
                beats += [replace(sound("dawn", Cue.MORNING), seconds=1.0), self.line("morning"), Beat(LULL)]
            self._parts[key] = Track(beats, night=True)
        return self._parts[key]

    def first_night(self, mode: Mode) -> Track | None:
        calls = plan.first_night(self.rules, self.cast, mode)
        return self.part(calls, mode, opening="night_first") if calls else None

    def night(self, mode: Mode) -> Track:
        """Hands-free, the looks and `after_looks` follow it."""
        calls = plan.every_night(self.rules, self.cast, mode)
        return self.part(calls, mode, opening="night", morning=mode is not Mode.HANDS_FREE)

    def after_looks(self) -> Track:
        return self.part(plan.after_looks(self.rules, self.cast), Mode.HANDS_FREE, morning=True)

    def close_eyes(self, key: str) -> list[Beat]:
        return [self.line(key, cue=Cue.DARK), Beat(self.timings.settle)]

    def _turn(self, call: Call, mode: Mode) -> Iterator[Beat]:
        if call.purpose is Purpose.LOVE:
            yield from self._lovers(mode)
        else:
            yield from self._role(call, mode)
        yield from (Beat(SAVING, Cue.PASS), Beat(LULL - SAVING))

    def _role(self, call: Call, mode: Mode) -> Iterator[Beat]:
        timings, effect = self.timings, call.duty and call.duty.effect(self.rules)
        by_word = call.purpose is Purpose.CHOOSE and mode is Mode.MODERATOR
        cue = Cue.READ if by_word else Cue.CARD if call.purpose is Purpose.LEARN else Cue.GLANCE
        wake = self.speech.role_line(WAKE_LINES[call.purpose], call.role, Cue.DARK)
        if call.duty and call.duty.slot:
            wake = self.line("night_next", cue=Cue.DARK, role=self.speech.called(call.role))
        # The screen stays blank until the role has heard its name, in case the last to look is slow to sleep.
        named = min(NAMED, wake.seconds / 2)
        yield from (replace(wake, seconds=named), Beat(wake.seconds - named, cue))
        if call.purpose is Purpose.LEARN:
            yield Beat(timings.glance if effect is Effect.SAVE else timings.nod)
        elif call.purpose is not Purpose.CHOOSE:
            yield Beat(timings.point)
        elif by_word:
            yield Beat(timings.point if effect is Effect.KILL else timings.choose)
            yield from (sound("tone"), Beat(timings.answer, Cue.ANSWER), Beat(GRACE))
        else:
            pulses = max(1, round(timings.tap / PULSE))
            yield from (Beat(PULSE, Cue.TAP, clock=left * PULSE) for left in range(pulses, 0, -1))
        if call.purpose is Purpose.CHOOSE and effect is Effect.CHECK:
            yield from (Beat(SAVING, Cue.SEAL), Beat(timings.nod, Cue.CARD))
        if call.duty and effect is Effect.LINK and not call.duty.slot:
            yield Beat(SAVING, Cue.DARK)
        else:
            yield self.speech.role_line("{}_sleep", call.role, Cue.DARK)

    def _lovers(self, mode: Mode) -> Iterator[Beat]:
        timings = self.timings
        if mode is Mode.PHONES:
            yield from (self.line("lovers_phones", cue=Cue.CARD), Beat(timings.point + timings.nod))
            yield from self.close_eyes("night_broken")
            return
        yield from (self.line("lovers_tapped", cue=Cue.CARD), Beat(timings.walk / 2))
        yield from (self.line("lovers_wake"), Beat(timings.nod), self.line("lovers_sleep", cue=Cue.DARK))

    def look(self, key: str, name: str) -> Track:
        """A call, time to read, the tone, and the longest wait for a word."""
        call = self.line(key, name, Cue.DARK)
        # The board comes up as the last word of the call begins.
        dark = max(BLANK / 2, call.seconds - min(LAST_WORD, self.timings.read))
        beats = [replace(call, seconds=dark), Beat(self.timings.read, Cue.READ)]
        wait = [Beat(self.timings.look, Cue.ANSWER)]
        if self.timings.look > 2 * REMIND:
            wait = [Beat(REMIND / GLIMPSES, Cue.ANSWER)] * GLIMPSES
            wait.append(Beat(self.timings.look - REMIND, Cue.LATE))
        return Track([*beats, sound("tone"), *wait], night=True)

    def reminder(self, name: str, seconds: float) -> Track:
        """The last `seconds` of a look, with a second call at their start."""
        return Track([replace(self.line("look_reminder", name, Cue.ANSWER), seconds=seconds)], night=True)

    def look_by_click(self, name: str) -> Track:
        wait = Beat(self.timings.read + self.timings.look, Cue.ANSWER)
        return Track([self.line("look_click", name, Cue.DARK), Beat(BREATH, Cue.READ), wait], night=True)

    def correction(self, *, walked: bool = False) -> Track:
        return Track([Beat(self.timings.correct * (3 if walked else 1), Cue.CORRECT)], night=True)

    def call_back(self, name: str) -> Track:
        """It leaves time for eyes to open before a `correction`."""
        return Track([self.line("look", name, Cue.DARK), Beat(BREATH)], night=True)

    def end_of_look(self, key: str = "look_end") -> Track:
        line = self.line(key, cue=Cue.DARK)
        rest = WALK_BACK if key == "look_return" else max(0.1, BLANK / 2 - line.seconds)
        return Track([line, Beat(rest)], night=True)

    def card(self, name: str, seconds: float) -> Track:
        """A look of a fixed length, which needs no answer."""
        return Track([self.line("look", name, Cue.DARK), Beat(seconds, Cue.CARD)], night=True)

    def look_seconds(self, name: str) -> float:
        """A look whose word comes straight after the tone."""
        tracks = (self.look("look", name), self.correction(), self.end_of_look())
        return sum(track.seconds for track in tracks) - self.timings.look + SAYING

    def seconds(self, mode: Mode, names: Sequence[str], night: int = 1) -> float:
        """How long a night takes with everyone alive, if nobody is asked twice."""
        first = self.first_night(mode) if night == 1 else None
        seconds = self.night(mode).seconds + (first.seconds if first else 0)
        if mode is not Mode.HANDS_FREE:
            return seconds
        seconds += plan.count_rounds(self.rules, self.cast, night) * sum(map(self.look_seconds, names))
        if night == 1 and plan.has_lovers(self.rules, self.cast):
            seconds += sum(
                self.card(name, self.timings.nod).seconds + self.end_of_look().seconds for name in names
            )
        return seconds + self.after_looks().seconds
