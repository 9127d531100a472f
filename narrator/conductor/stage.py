"""Keeps sound, screens and listening in step with the playback position."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from narrator import questions
from narrator.commands import MORE_TIME, PAUSE, REDEAL, UNDO, Command, Verb
from narrator.conductor.room import Entry, Prompt, Room
from narrator.script.night import BREATH
from narrator.script.track import Beat, Cue, Track
from narrator.views.scene import Panel, PhoneView, Scene, View

# For the room to fall quiet after the narrator's echo.
REVERBERATION = 0.15
# The longest that a window stays open for somebody who is still speaking, and how often that is checked.
OVERTIME, GLIMPSE = 3.0, 0.1
# A key that comes again this soon was pressed twice by accident, and must not answer the next question.
BOUNCE = 0.6
NOTHING = Prompt()


class Why(Enum):
    PAUSE = auto()
    REDEAL = auto()
    NO_SOUND = auto()
    AGAIN = auto()


class Interruption(Exception):
    """Abandons the step under way. The conductor later takes it up from the game's state."""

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
        role_card: Callable[[str, Scene], Panel | None],
        notice: Callable[[], str | None],
    ) -> None:
        self.room, self.scene, self._role_card, self._notice = room, scene, role_card, notice
        self.prompt = NOTHING
        # The table has agreed that somebody reads the night aloud from the captions.
        self.by_captions = False
        self._panel: Panel | None = None
        self._phone_board: Callable[[str], Panel | None] = lambda name: None
        self._asked = NOTHING
        self._until = 0.0
        # The narrator is silent and waiting; the screen invites an answer; what the room is listening for.
        self._waiting = self._inviting = False
        self._listening: Prompt | None = None
        self._pressed: Command | None = None
        self._bouncing: Command | None = None
        self._shown: tuple[Scene | None, Panel | None] = (None, None)

    @property
    def _in_play(self) -> bool:
        return self.scene.view not in (View.PAUSE, View.END)

    def set_scene(self, scene: Scene) -> None:
        self.scene = replace(scene, caption=self.scene.caption, line=self.scene.line)
        self.conceal()
        self.offer()

    def focus_on(self, name: str | None) -> None:
        self.scene = replace(self.scene, focus=name)

    def reveal(self, panel: Panel) -> None:
        """Put a secret on the laptop's screen, until the next dark beat."""
        self._panel = panel

    def redraw(self, panel: Panel) -> None:
        """Change the secret on the screen, unless it has gone: a late entry must not bring it back."""
        if self._panel:
            self._panel = panel

    def reveal_on_phones(self, board: Callable[[str], Panel | None]) -> None:
        self._phone_board = board

    def conceal(self) -> None:
        self._panel, self._phone_board = None, lambda name: None

    def offer(self, prompt: Prompt = NOTHING) -> None:
        """Replace what may be entered. With the same keys it keeps its number, so none is lost between."""
        self._waiting, self._inviting = False, bool(prompt.spoken)
        if prompt == self._asked != NOTHING:
            return
        in_play = self._in_play
        same_keys = prompt.keyed and replace(prompt, spoken=()) == replace(self._asked, spoken=())
        self._asked, self.prompt = (
            prompt,
            replace(
                prompt,
                keyed=prompt.keyed + ((PAUSE,) if in_play else ()),
                spoken=prompt.spoken + (questions.ALWAYS if in_play else ()),
                open_floor=prompt.open_floor or not prompt.spoken,
                number=self.prompt.number + (0 if same_keys else 1),
            ),
        )

    def perform(self, track: Track) -> Iterator[Beat]:
        """Play `track`, yielding as each beat starts. The caller then waits the beat out."""
        self._waiting = False
        self._listen()
        self.room.play(track)
        self._bouncing, self._pressed = self._pressed or self._bouncing, None
        self.by_captions &= not self.room.status().audible
        for beat, self._until in zip(track.beats, track.starts[1:], strict=True):
            if beat.cue in (Cue.DARK, Cue.MORNING):
                self.conceal()
            if beat.caption:
                self.scene = replace(self.scene, caption=beat.caption, line=beat.line)
            if track.night:
                self.scene = replace(self.scene, clock=beat.clock)
            self._waiting = beat.cue.listens
            yield beat

    def entries(self) -> Iterator[Entry]:
        """Whatever answers the prompt, until the beat ends."""
        self.show()
        while entry := self._next_entry():
            if entry.sure and not entry.phone and self._in_play:
                if entry.command == PAUSE:
                    raise Interruption(Why.PAUSE)
                if entry.command == REDEAL:
                    raise Interruption(Why.REDEAL)
            if self._answers(entry):
                if not (entry.heard or entry.phone or entry.command in (UNDO, MORE_TIME)):
                    self._pressed = entry.command
                yield entry
            self.show()
            if entry.phone:
                # Every tap gets a reply, whether it counted or not, and no other phone hears of it.
                self.room.show_phones(self.scene, {entry.phone: self._phone_view(entry.phone)})

    def overtime(self) -> Iterator[Entry]:
        """Close the window, but let whoever is speaking finish. Only the sound decides how long that is."""
        for _ in range(round(OVERTIME / GLIMPSE)):
            if not self.room.hearing():
                break
            self._until += GLIMPSE
            yield from self.entries()
        self._waiting = False
        # A verdict may have come in since the last wait.
        yield from self.entries()

    def play(self, track: Track) -> Iterator[Entry]:
        """Whatever is entered while `track` plays."""
        for _ in self.perform(track):
            yield from self.entries()

    def run(self, track: Track) -> None:
        """Play `track` to its end."""
        for _ in self.play(track):
            pass

    def say(self, beats: Iterable[Beat], cut_by: tuple[Command, ...] = ()) -> Entry | None:
        spoken = cut_by if self.room.status().hears_over_speech else ()
        self.offer(Prompt(cut_by, spoken, open_floor=True))
        return next(
            (entry for entry in self.play(_spoken(beats, BREATH)) if entry.command and entry.sure), None
        )

    def say_aside(self, beats: Iterable[Beat], *, hear_out: bool = False) -> Iterator[Entry]:
        """Say `beats` before the question on offer. Its keys work already, but nobody is invited to speak."""
        self._inviting = False
        yield from self.play(_spoken(beats, BREATH))
        if hear_out:
            yield from self.overtime()

    def say_and_listen(self, beats: Iterable[Beat], timer: Timer, stop_at: float = 0) -> Entry | None:
        """The first answer over `beats`, or else the first entry after them, before the timer runs down."""
        self._inviting = bool(self._asked.spoken)
        self.scene = replace(self.scene, clock=timer.left if timer.shown else None)
        track = _spoken(beats, self.room.status().echo + REVERBERATION)
        return next((entry for entry in self.play(track) if entry.command), None) or self.attend(
            timer, stop_at
        )

    def attend(self, timer: Timer, stop_at: float = 0) -> Entry | None:
        """Go on listening. An open floor is full of talk that answers nothing, which is passed over."""
        self._waiting = True
        while timer.left > stop_at:
            self.scene = replace(self.scene, clock=timer.left if timer.shown else None)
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
        self._listen()
        scene = self.scene = replace(
            self.scene,
            notice=" ".join(filter(None, (status.notice, self._notice()))),
            prompt=prompt.number,
            keyed=prompt.keyed,
            spoken=tuple(c for c in prompt.spoken if c.verb is not Verb.WORD and self._asked.spoken),
            open_floor=self._asked.open_floor,
            can_hear=status.can_hear,
            listening=bool(self._listening) and self._inviting and status.can_hear,
            # Who unlocks a phone in the night is a secret.
            online=frozenset() if self.scene.view is View.DARK else status.online,
        )
        before, self._shown = self._shown, (scene, self._panel)
        if self._shown != before:
            self.room.show(scene, self._panel)
        # Phones are written to when the public scene changes and only then, so their traffic is public too.
        if scene != before[0] and status.seated:
            seated = (name for name in scene.public.seats if name in status.seated)
            self.room.show_phones(scene, {name: self._phone_view(name) for name in seated})

    def _phone_view(self, name: str) -> PhoneView:
        role = self._role_card(name, self.scene)
        return PhoneView(name, role, self._phone_board(name), may_tap=name in self.prompt.phones)

    def _next_entry(self) -> Entry | None:
        if self._bouncing:
            while entry := self.room.wait(min(self._until, BOUNCE)):
                if entry.heard or entry.phone or entry.command != self._bouncing:
                    return entry
            if self._until < BOUNCE:
                return None
            self._bouncing = None
        return self.room.wait(self._until)

    def _answers(self, entry: Entry) -> bool:
        prompt = self.prompt
        if entry.prompt != prompt.number:
            return False
        if entry.phone:
            return entry.phone in prompt.phones and entry.command in prompt.tapped
        if entry.heard:
            # On an open floor even a doubtful "stop" gets a reply. Elsewhere it is passed over.
            spoken = prompt.spoken if self._asked.open_floor else self._asked.spoken
            return bool(self._asked.spoken) and entry.command in (None, *spoken)
        return entry.command in prompt.keyed

    def _listen(self) -> None:
        """Where its own voice can't be removed from what it hears, the narrator listens only in silence."""
        wanted = self.prompt if self._waiting or self.room.status().hears_over_speech else None
        if wanted is not self._listening:
            self._listening = wanted
            self.room.listen(wanted)


def _spoken(beats: Iterable[Beat], rest: float) -> Track:
    return Track([*[part for beat in beats for part in (Beat(BREATH), beat)][1:], Beat(rest)])
