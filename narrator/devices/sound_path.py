"""The speakers and the microphone as a pair."""

from narrator.devices.microphone import Microphone, OnSound
from narrator.devices.speakers import Speakers
from narrator.storage.settings import Settings


class SoundPath:
    """Calls `on_sound` from the microphone's thread."""

    def __init__(self, settings: Settings, on_sound: OnSound) -> None:
        self._settings, self._on_sound = settings, on_sound
        self.speakers = Speakers(settings.speakers)
        self.microphone = Microphone(on_sound, settings.microphone)

    @property
    def can_hear(self) -> bool:
        return not self.microphone.fault

    @property
    def faults(self) -> list[str]:
        """What is wrong that may yet be put right during a game."""
        return [*filter(None, (self.speakers.fault, self.microphone.fault))]

    def use(self, settings: Settings) -> None:
        """Switches to the devices that `settings` names."""
        old, self._settings = self._settings, settings
        if settings.speakers != old.speakers:
            self.speakers.close()
            self.speakers = Speakers(settings.speakers)
        if settings.microphone != old.microphone:
            self.microphone.close()
            self.microphone = Microphone(self._on_sound, settings.microphone)

    def close(self) -> None:
        self.speakers.close()
        self.microphone.close()
