"""The laptop's speakers, microphone, voice and hearing. The slow ones load while the names are typed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from narrator import background
from narrator.audio import phonemes
from narrator.audio.voice import DEFAULT_VOICE, SYSTEM, Voice, load_voice
from narrator.devices.downloads import Download, Downloader, Part, missing
from narrator.devices.microphone import Microphone
from narrator.devices.sound_path import SoundPath
from narrator.devices.speakers import Speakers
from narrator.errors import NarratorError
from narrator.hearing import recogniser
from narrator.hearing.listener import Listener
from narrator.hearing.question import Heard
from narrator.hearing.sound import Sound
from narrator.language import text
from narrator.storage.settings import Settings
from narrator.words import POOL


class Devices:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.on_heard: Callable[[Heard], None] = lambda heard: None
        self.voice: Voice | None = None
        self.listener: Listener | None = None
        self.loaded = threading.Event()  # What is already on this laptop is loaded. Downloads may go on.
        self._recogniser: recogniser.Recogniser | None = None
        self._downloader: Downloader | None = None
        self._arrived: set[Part] = set()  # These are on disk, and not yet in use.
        self._broken: dict[Part, str] = {}
        self._games = 0
        self._closed = False
        self._adopting = threading.RLock()
        self.sound = SoundPath(settings, self._feed)
        background.start(self._load)
        background.start(phonemes.learn, POOL)  # A game begins by comparing each code word with the names.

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
    def downloads(self) -> tuple[Download, ...]:
        return self._downloader.downloads if self._downloader else ()

    @property
    def notices(self) -> list[str]:
        notices = [*self.faults, self.voice and self.voice.notice, *self._broken.copy().values()]
        # With no network all parts fail alike, so one reason is enough.
        notices += [download.reason for download in self.downloads if download.reason][:1]
        awaited = [download.part for download in self.downloads if download.awaited]
        if Part.VOICE in awaited and self.voice:
            notices.append(text("laptop.awaited.voice"))
        if Part.QUICK in awaited:
            notices.append(text("laptop.awaited.quick"))
        return [notice for notice in notices if notice]

    @contextmanager
    def in_game(self) -> Iterator[None]:
        """Meanwhile, a model that arrives waits for `adopt`, so that nothing changes within a night."""
        with self._adopting:
            self._games += 1
        try:
            yield
        finally:
            with self._adopting:
                self._games -= 1
                self._adopt_if_idle()

    def adopt(self) -> None:
        """Put to use all that has arrived, which takes a second or two for each part."""
        with self._adopting:
            for part in Part:
                # The careful model is of no use without the quick one.
                if part in self._arrived and (part is not Part.CAREFUL or self._recogniser):
                    self._arrived.remove(part)
                    self._bring_in(part, self._voice_name)

    def use(self, settings: Settings) -> None:
        """Switch to the devices and the voice that `settings` names."""
        old, self.settings = self.settings, settings
        self.sound.use(settings)
        if settings.voice != old.voice:
            self._find_models(Part.VOICE)

    def close(self) -> None:
        self._closed = True
        if self._downloader:
            self._downloader.close()
        self.sound.close()
        if self.listener:
            self.listener.close()

    @property
    def _voice_name(self) -> str:
        return self.settings.voice or DEFAULT_VOICE

    def _feed(self, samples: Sound) -> None:
        if self.listener:
            self.listener.feed(samples)

    def _load(self) -> None:
        try:
            self._find_models(*Part)
            self.speakers.ready(5)
            self.microphone.ready(5)
        finally:
            self.loaded.set()

    def _find_models(self, *wanted: Part) -> None:
        """Loads those of `wanted` that are here, and sends for all that are not."""
        with self._adopting:
            if self._downloader:
                self._downloader.close()
            sources = missing(self._voice_name)
            self._downloader = Downloader(sources, self._note_arrival)
            if self._closed:  # `close` does not wait for this, so it may have missed the new downloader.
                self._downloader.close()
            self._arrived = {*self._arrived, *wanted} - set(sources)
            if Part.VOICE in sources and not self.voice:
                self._bring_in(Part.VOICE, SYSTEM)
            self.adopt()

    def _note_arrival(self, part: Part) -> None:
        with self._adopting:
            self._arrived.add(part)
            self._adopt_if_idle()

    def _adopt_if_idle(self) -> None:
        if not self._games:
            self.adopt()

    def _bring_in(self, part: Part, voice: str) -> None:
        if self._closed:
            return
        self._broken.pop(part, None)
        try:
            if part is Part.VOICE:
                self.voice = load_voice(voice)
            elif part is Part.QUICK:
                self._recogniser = recogniser.load(careful=False)
                self.listener = Listener(self._recogniser, lambda heard: self.on_heard(heard))
            elif self._recogniser:
                self._recogniser.add_careful()
        except NarratorError as error:
            self._broken[part] = text(f"laptop.broken.{part}", reason=error)
