"""Keeps sound, screens and listening in step with the playback position."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from narrator.commands import PAUSE, Command, Verb
from narrator.conductor.room import Entry, Prompt, Room
from narrator.script.night import BREATH
from narrator.script.track import Beat, Cue, Track
from narrator.views.scene import Panel, PhoneView, Scene, View

# For the room to fall quiet after the narrator's echo.
REVERBERATION = 0.15
# The longest that a window stays open for somebody who is still speaking, and how often that is checked.
OVERTIME, GLIMPSE = 3.0, 0.1
NOTHING = Prompt()


class Why(Enum):
    PAUSE = auto()
    REPEAT = auto()
    NO_SOUND = auto()


class Interruption(Exception):
    """Abandons the step under way. The conductor later starts it afresh from the game's state."""

    def __init__(self, why: Why) -> None:
        self.why = why


@dataclass
class Timer:
    left: float
    shown: bool = False


class Stage:
    def __init__(
        self,
        room: Room,
        scene: Scene,
        pad: Callable[[str, Scene], PhoneView],
        notice: Callable[[], str | None],
    ) -> None:
        self.room, self.scene, self._pad, self._notice = room, scene, pad, notice
        self.look: Panel | None = None
        self.prompt = NOTHING
        # The table has agreed that somebody reads the night aloud from the captions.
        self.by_captions = False
        self._spoken: tuple[Command, ...] = ()
        self._until = 0.0
        self._listening = False
        self._shown: tuple[Scene | None, Panel | None] = (None, None)

    def update(self, **changes: Any) -> None:
        self.scene = replace(self.scene, **changes)

    def offer(self, prompt: Prompt = NOTHING, *, same_question: bool = False) -> None:
        """Replace what may be entered. Pause always may, except in a pause.

        With `same_question`, a late answer to the last prompt still counts.
        """
        self._listen(False)
        pause = () if self.scene.view in (View.PAUSE, View.END) else (PAUSE,)
        spoken = prompt.spoken + pause if prompt.spoken else ()
        number = self.prompt.number + (not same_question)
        self.prompt = replace(prompt, keyed=prompt.keyed + pause, spoken=spoken, number=number)
        self._spoken = spoken + self._spoken * same_question

    def perform(self, track: Track) -> Iterator[Beat]:
        """Play `track`, yielding as each beat starts. The caller then waits the beat out."""
        self._listen(False)
        self.room.play(track)
        self.by_captions &= not self.room.status().audible
        for beat, self._until in zip(track.beats, track.starts[1:], strict=True):
            if beat.cue in (Cue.DARK, Cue.MORNING):
                self.look = None
            self.update(caption=beat.caption or self.scene.caption)
            if track.night:
                self.update(clock=beat.clock)
            self._listen(beat.cue.listens)
            yield beat

    def entries(self) -> Iterator[Entry]:
        """Whatever answers the prompt, until the beat ends."""
        self.show()
        while entry := self.room.wait(self._until):
            if entry.command == PAUSE and entry.sure and not entry.phone and PAUSE in self.prompt.keyed:
                raise Interruption(Why.PAUSE)
            if self._answers(entry):
                yield entry
            self.show()
            if entry.phone:
                # Every tap gets a reply, whether it counted or not, and no other phone hears of it.
                self.room.show_phones(self.scene, {entry.phone: self._pad(entry.phone, self.scene)})

    def overtime(self) -> Iterator[Entry]:
        """Close the window, but let whoever is speaking finish. Only the sound decides how long that is."""
        for _ in range(round(OVERTIME / GLIMPSE)):
            if not self.room.hearing():
                break
            self._until += GLIMPSE
            yield from self.entries()
        self._listen(False)
        # A verdict may have come in since the last wait.
        yield from self.entries()

    def run(self, track: Track) -> Entry | None:
        """Play `track` to its end, or until a key cuts it short."""
        for _ in self.perform(track):
            for entry in self.entries():
                if entry.command and entry.sure:
                    return entry
        return None

    def say(self, beats: Iterable[Beat], cut_by: tuple[Command, ...] = ()) -> Entry | None:
        self.offer(Prompt(keyed=cut_by))
        return self.run(Track([*_spaced(beats), Beat(BREATH)]))

    def say_and_listen(self, beats: Iterable[Beat], timer: Timer, stop_at: float = 0) -> Entry | None:
        """Say `beats`, wait for the echo to pass, then take the first entry before the timer runs down."""
        self.update(clock=timer.left if timer.shown else None)
        quiet = Beat(self.room.status().echo + REVERBERATION)
        return self.run(Track([*_spaced(beats), quiet])) or self.attend(timer, stop_at)

    def attend(self, timer: Timer, stop_at: float = 0) -> Entry | None:
        """Go on listening. An open floor is full of talk that answers nothing, which is passed over."""
        self._listen(True)
        while timer.left > stop_at:
            self.update(clock=timer.left if timer.shown else None)
            step = min(1.0, timer.left - stop_at)
            self._until += step
            timer.left -= step
            for entry in self.entries():
                if entry.command or not self.prompt.open_floor:
                    return entry
        return None

    def show(self) -> None:
        status, prompt = self.room.status(), self.prompt
        if self.scene.view is View.DARK and not (status.audible or self.by_captions):
            raise Interruption(Why.NO_SOUND)
        self.update(
            notice=" ".join(filter(None, (status.notice, self._notice()))),
            prompt=prompt.number,
            keyed=prompt.keyed,
            spoken=tuple(command for command in prompt.spoken if command.verb is not Verb.WORD),
            open_floor=prompt.open_floor,
            can_hear=status.can_hear,
            listening=self._listening and status.can_hear,
            # Who unlocks a phone in the night is a secret.
            online=frozenset() if self.scene.view is View.DARK else status.online,
        )
        scene, before = self.scene, self._shown
        if (scene, self.look) != before:
            self._shown = (scene, self.look)
            self.room.show(scene, self.look)
        # Phones are written to when the public scene changes and only then, so their traffic is public too.
        if scene != before[0] and status.seated:
            seated = (name for name in scene.public.seats if name in status.seated)
            self.room.show_phones(scene, {name: self._pad(name, scene) for name in seated})

    def _answers(self, entry: Entry) -> bool:
        prompt = self.prompt
        if entry.prompt != prompt.number:
            return False
        if entry.phone:
            return entry.phone in prompt.phones and entry.command in prompt.tapped
        if entry.heard:
            return entry.command is None or entry.command in self._spoken
        return entry.command in prompt.keyed

    def _listen(self, listening: bool) -> None:
        if listening != self._listening:
            self._listening = listening
            self.room.listen(self.prompt if listening else None)


def _spaced(beats: Iterable[Beat]) -> list[Beat]:
    return [part for beat in beats for part in (Beat(BREATH), beat)][1:]
