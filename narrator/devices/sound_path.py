"""The speakers and the microphone as a pair: what one plays is taken out of what the other hears."""

import time

from narrator.conductor.room import Status
from narrator.devices.echo_remover import EchoRemover
from narrator.devices.microphone import Microphone, OnSound
from narrator.devices.mute import MuteSwitches
from narrator.devices.speakers import Speakers
from narrator.hearing.sound import Sound
from narrator.language import text
from narrator.storage.settings import Settings

# Sound that has waited this many seconds, as it does while the program is suspended, answers nothing now.
STALE = 2.0
# The rest of an answer that was cut takes up to this long to be said and made out.
CUT_SECONDS = 2.5
# The pauses of the night follow `echo_delay`, so it moves only when it is wrong by this many seconds.
TOO_SHORT, TOO_LONG = 0.05, 0.3


class SoundPath:
    """Calls `on_sound` from the microphone's thread, with all that it hears but the narrator."""

    def __init__(self, settings: Settings, on_sound: OnSound) -> None:
        self._settings, self._on_sound = settings, on_sound
        self.speakers = Speakers(settings.speakers)
        self._forget_echo()
        self._switches = MuteSwitches(lambda: (self.speakers, self.microphone))
        self.microphone = Microphone(self._hear, settings.microphone)

    @property
    def can_hear(self) -> bool:
        return not self._microphone_fault

    @property
    def hears_over_speech(self) -> bool:
        return self.can_hear and self.remover.hears_over_speech

    @property
    def hears_itself(self) -> bool:
        return self.remover.hears_itself and not self.muted

    @property
    def muted(self) -> str | None:
        """A sentence for the host, while the speakers take sound that nobody can hear."""
        if "speakers" in self._switches.muted:
            return text("sound.speakers.muted")
        return text("sound.speakers.gone") if self.remover.gone and self.can_hear else None

    @property
    def faults(self) -> list[str]:
        """What is wrong that may yet be put right during a game."""
        return [*filter(None, (self.speakers.fault or self.muted, self._microphone_fault))]

    def was_cut(self, ago: float) -> bool:
        """Whether part of what ended `ago` seconds back was withheld. Half of "Jack" can pass for "Alice"."""
        return time.monotonic() - ago - self.remover.cut_at < CUT_SECONDS

    def use(self, settings: Settings) -> None:
        """Switches to the devices that `settings` names."""
        old, self._settings = self._settings, settings
        if settings.speakers != old.speakers:
            self.speakers.close()
            self.speakers = Speakers(settings.speakers)
        if settings.microphone != old.microphone:
            self.microphone.close()
            self.microphone = Microphone(self._hear, settings.microphone)
        if (settings.speakers, settings.microphone) != (old.speakers, old.microphone):
            self._forget_echo()

    def close(self) -> None:
        self._switches.close()
        self.speakers.close()
        self.microphone.close()

    @property
    def _microphone_fault(self) -> str | None:
        muted = self.microphone.zeros or "microphone" in self._switches.muted
        return self.microphone.fault or (text("sound.microphone.muted") if muted else None)

    def _forget_echo(self) -> None:
        saved = self._settings.echo_delay
        self.echo_delay = Status.echo if saved is None else saved
        self.remover = EchoRemover(self.speakers.played, self.echo_delay)

    def _hear(self, block: Sound) -> None:
        when = self.microphone.recorded_at
        if time.monotonic() - when > STALE:
            return
        for sound in self.remover.hear(block, when):
            self._on_sound(sound)
        if self._microphone_fault:
            self.remover.excuse_silence()
        if not -TOO_SHORT < self.echo_delay - self.remover.delay < TOO_LONG:
            self.echo_delay = round(max(self.remover.delay, 0) + TOO_SHORT, 2)
