"""The laptop's speakers, microphone, voice and hearing. The slow ones load while the names are typed."""

import threading
from collections.abc import Callable

from narrator.audio.voice import Voice, load_voice
from narrator.devices.microphone import Microphone
from narrator.devices.sound_path import SoundPath
from narrator.devices.speakers import Speakers
from narrator.errors import NarratorError
from narrator.hearing import recogniser
from narrator.hearing.listener import Listener
from narrator.hearing.question import Heard
from narrator.hearing.sound import Sound
from narrator.storage.settings import Settings


class Devices:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.on_heard: Callable[[Heard], None] = lambda heard: None
        self.voice: Voice | None = None
        self.listener: Listener | None = None
        self.loaded = threading.Event()
        self._missing: list[str] = []
        self.sound = SoundPath(settings, self._feed)
        threading.Thread(target=self._load, name="models", daemon=True).start()

    @property
    def speakers(self) -> Speakers:
        return self.sound.speakers

    @property
    def microphone(self) -> Microphone:
        return self.sound.microphone

    @property
    def can_hear(self) -> bool:
        return bool(self.listener) and self.sound.can_hear

    @property
    def faults(self) -> list[str]:
        """What is wrong that may yet be put right during a game."""
        return self.sound.faults

    @property
    def notices(self) -> list[str]:
        voice = self.voice.notice if self.voice else None
        return [*self.faults, *filter(None, [voice]), *self._missing]

    def use(self, settings: Settings) -> None:
        """Switch to the devices and the voice that `settings` names."""
        old, self.settings = self.settings, settings
        self.sound.use(settings)
        if settings.voice != old.voice:
            self.voice = load_voice(settings.voice)

    def close(self) -> None:
        self.sound.close()
        if self.listener:
            self.listener.close()

    def _feed(self, samples: Sound) -> None:
        if self.listener:
            self.listener.feed(samples)

    def _load(self) -> None:
        try:
            try:
                self.voice = load_voice(self.settings.voice)
            except NarratorError as error:
                self._missing.append(f"{error} Captions stand in for the voice.")
            try:
                self.listener = Listener(recogniser.load(), lambda heard: self.on_heard(heard))
            except NarratorError as error:
                self._missing.append(f"{error} Until then, answer by keys and clicks.")
            self.speakers.ready(5)
            self.microphone.ready(5)
        finally:
            self.loaded.set()
