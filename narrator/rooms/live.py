"""The real room: speakers, a microphone, a screen and perhaps phones."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Protocol
from weakref import WeakKeyDictionary

from narrator.commands import PAUSE
from narrator.conductor.room import NUDGE, Entry, Prompt, Status
from narrator.devices.laptop import Devices
from narrator.hearing.question import Heard, Question, question
from narrator.rooms.playback import Aloud
from narrator.script.speech import Captions, Renderer
from narrator.script.track import Track
from narrator.views.scene import Panel, PhoneView, Scene
from narrator.views.secret import LIFETIME, Secret

# Seconds after which a secret is shown again. A screen blanks a secret whose pulse stops.
PULSE = 0.25


class Closed(Exception):
    """The program is ending. The game stays saved."""


class PhoneLink(Protocol):
    def status(self, status: Status) -> Status:
        """`status`, with the phones filled in."""

    def show_phones(self, scene: Scene, pads: Mapping[str, PhoneView]) -> None: ...

    def admit(self, name: str) -> None: ...


class LiveRoom:
    """The conductor's thread calls every method but `enter` and `close`."""

    def __init__(
        self,
        devices: Devices,
        spoken: Mapping[str, str],
        show: Callable[[Scene, Secret | None], object],
        phones: PhoneLink | None = None,
    ) -> None:
        self._devices, self._spoken, self._show, self._phones = devices, spoken, show, phones
        self._playback = Aloud(devices.speakers)
        self._entries: SimpleQueue[Entry] = SimpleQueue()
        self._prompts: WeakKeyDictionary[Question, int] = WeakKeyDictionary()
        self._held: Entry | None = None
        self._closed = False
        # Some of this track was played to muted speakers.
        self._muted = False
        self._secret: tuple[Scene, Panel] | None = None
        self._shown_at = 0.0
        self._status = self.status()
        devices.on_heard = self._heard

    def enter(self, entry: Entry) -> None:
        self._entries.put(entry)

    def close(self) -> None:
        self._closed = True
        self.enter(NUDGE)

    def status(self) -> Status:
        devices, sound = self._devices, self._devices.sound
        self._muted |= bool(sound.muted)
        status = Status(
            can_hear=devices.can_hear,
            audible=self._playback.audible and not self._muted and devices.voice is not None,
            echo=sound.echo_delay,
            hears_over_speech=sound.hears_over_speech,
            hears_itself=sound.hears_itself,
            notice=" ".join(devices.faults if devices.voice else devices.notices),
        )
        return self._phones.status(status) if self._phones else replace(status, has_phones=False)

    def play(self, track: Track) -> None:
        self._playback.play(track)
        self._muted = False

    def wait(self, until: float) -> Entry | None:
        while not self._closed:
            before, self._status = self._status, self.status()
            if self._status != before:
                return NUDGE
            if self._playback.lost_the_night:
                # Where there is sound, its break has been noticed already. This is a game by captions.
                return Entry(PAUSE, NUDGE.prompt)
            if self._secret and abs(self._playback.followed_at - self._shown_at) >= PULSE:
                self.show(*self._secret)
            patience = self._playback.patience(until)
            try:
                entry, self._held = self._held or self._entries.get(timeout=patience), None
            except Empty:
                if not patience:
                    return None
            else:
                if patience or not entry.phone:
                    return entry
                # However fast phones tap, the night keeps its time. The next beat judges this tap.
                self._held = entry
                return None
        raise Closed

    def listen(self, prompt: Prompt | None) -> None:
        asked = None
        if prompt and prompt.spoken:
            asked = question(prompt.spoken, self._spoken, open_floor=prompt.open_floor)
            self._prompts[asked] = prompt.number
        if self._devices.listener:
            self._devices.listener.ask(asked)

    def hearing(self) -> bool:
        return bool(self._devices.listener and self._devices.listener.busy)

    def show(self, scene: Scene, panel: Panel | None) -> None:
        self._secret, self._shown_at = (scene, panel) if panel else None, self._playback.followed_at
        self._show(scene, Secret(panel, self._shown_at + LIFETIME) if panel else None)

    def show_phones(self, scene: Scene, pads: Mapping[str, PhoneView]) -> None:
        if self._phones:
            self._phones.show_phones(scene, pads)

    def refresh(self) -> Renderer:
        self._devices.adopt()
        return self._devices.voice or Captions()

    def admit(self, name: str) -> None:
        if self._phones:
            self._phones.admit(name)

    def _heard(self, heard: Heard) -> None:
        prompt = self._prompts.get(heard.question, NUDGE.prompt)
        listener = self._devices.listener
        sure = heard.sure and not self._devices.sound.was_cut(listener.lag if listener else 0)
        self.enter(Entry(heard.command, prompt, heard=True, sure=sure, corrects=heard.corrects))
