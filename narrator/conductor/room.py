"""The clock and devices that the conductor is given."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from narrator.commands import Command
from narrator.script.speech import Renderer
from narrator.script.track import Track
from narrator.views.scene import Panel, PhoneView, Scene


@dataclass(frozen=True)
class Prompt:
    """What may be entered now, and how."""

    keyed: tuple[Command, ...] = ()
    spoken: tuple[Command, ...] = ()
    open_floor: bool = False
    # The players whose phones may answer, and what they may tap. At night both are secret.
    phones: frozenset[str] = frozenset()
    tapped: tuple[Command, ...] = ()
    number: int = 0

    def also(self, *commands: Command) -> "Prompt":
        """With `commands` as well, by key or by voice."""
        return replace(self, keyed=_joined(self.keyed, commands), spoken=_joined(self.spoken, commands))


def _joined(first: tuple[Command, ...], second: tuple[Command, ...]) -> tuple[Command, ...]:
    return tuple(dict.fromkeys(first + second))


@dataclass(frozen=True)
class Entry:
    """A key, click, tap or utterance. With no command, it is speech that answered nothing."""

    command: Command | None
    prompt: int
    heard: bool = False
    sure: bool = True
    phone: str | None = None
    # It opens by taking something back, as "No wait, Alice" does.
    corrects: bool = False


# Answers no prompt: it only makes the conductor look at the room's status again.
NUDGE = Entry(None, prompt=-1)


@dataclass(frozen=True)
class Status:
    can_hear: bool = True
    # The current track is coming out of the speakers, and has been from its start.
    audible: bool = True
    # How long the narrator's voice takes to come back through the microphone.
    echo: float = 0.2
    # The narrator's voice is being removed from the microphone's signal, so it may listen while it speaks.
    hears_over_speech: bool = False
    # The microphone picked up the narrator's last line, so the table can hear it too.
    hears_itself: bool = False
    notice: str = ""
    has_phones: bool = True
    # Phones: the players who have one, those connected now, and those asking for a new one.
    seated: frozenset[str] = frozenset()
    online: frozenset[str] = frozenset()
    knocking: frozenset[str] = frozenset()


class Room(Protocol):
    def status(self) -> Status: ...

    def play(self, track: Track) -> None:
        """Replace whatever is playing, and restart the clock."""

    def wait(self, until: float) -> Entry | None:
        """The next entry, or None at `until` seconds of playback. Past a track's end the clock runs on."""

    def listen(self, prompt: Prompt | None) -> None: ...

    def hearing(self) -> bool:
        """Somebody is speaking, or their words are still being made out."""

    def show(self, scene: Scene, look: Panel | None) -> None: ...

    def show_phones(self, scene: Scene, pads: Mapping[str, PhoneView]) -> None: ...

    def refresh(self) -> Renderer | None:
        """Bring in any voice or hearing that has arrived. Returns the voice, unless it never changes."""

    def admit(self, name: str) -> None:
        """Move a player's seat to the phone that is asking for it."""
