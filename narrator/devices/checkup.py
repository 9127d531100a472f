"""The checks before a party, for `narrator check` and the set-up page. Each failure says what to do."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from narrator.audio.samples import Signal, effect, envelope
from narrator.audio.voice import VOICES, Voice, load_voice
from narrator.devices import echo
from narrator.devices.device import Device, device_names
from narrator.devices.messages import BLOCK, Kind
from narrator.devices.microphone import Microphone
from narrator.devices.speakers import Speakers
from narrator.errors import NarratorError
from narrator.storage.settings import Settings

__all__ = ["Finding", "check_models", "choose", "device_names", "run"]

DEFAULT = "default"
GREETING = "This is your narrator. Everyone at the table should hear me clearly."
PROMPT = "After the tone, say a few words from the farthest seat."
LISTEN_SECONDS = 3.0
FAINTEST_DB = -55
ABOVE_ROOM_DB = 10
CLIPPED_SHARE = 0.005


@dataclass(frozen=True)
class Finding:
    subject: str  # "voice", "hearing", "speakers", "echo" or "microphone"
    text: str
    advice: str | None = None  # what to do, if anything is wrong

    @property
    def ok(self) -> bool:
        return self.advice is None


def choose(voice: str | None = None, speakers: str | None = None, microphone: str | None = None) -> Settings:
    """Saves those that are given. A name may be any part that fits only one, or "default"."""
    saved = settings = Settings.load()
    if voice is not None:
        settings = settings.but(voice=_match("voice", voice, list(VOICES)))
    wanted: dict[Kind, str | None] = {"speakers": speakers, "microphone": microphone}
    for kind, name in wanted.items():
        if name is not None and (device := _match(kind, name, device_names()[kind])) != getattr(saved, kind):
            settings = settings.but(**{kind: device}, echo_delay=None)  # that was the old device's
    if settings != saved:
        settings.save()
    return settings


def _match(kind: str, wanted: str, names: list[str]) -> str | None:
    if wanted == DEFAULT:
        return None
    if wanted in names:
        return wanted
    fits = [name for name in names if wanted.casefold() in name.casefold()]
    if len(fits) == 1 and wanted.strip():
        return fits[0]
    choices = ", ".join(map(repr, dict.fromkeys([*(fits or names), DEFAULT])))
    trouble = "fits more than one choice" if len(fits) > 1 else "is not a choice"
    raise NarratorError(f"{wanted!r} {trouble} of {kind}. Choose from {choices}.")


def check_models(voice_name: str | None) -> Iterator[Finding]:
    """Fetches all that a game needs, so that the party needs no internet."""
    from narrator.hearing import recogniser

    try:
        voice = load_voice(voice_name)
    except NarratorError as error:
        yield Finding("voice", "There is no voice, so there will only be captions.", str(error))
    else:
        voice.render(GREETING)
        yield Finding("voice", f"The voice is {voice.name}.", voice.notice)
    try:
        recogniser.load()
    except NarratorError as error:
        yield Finding("hearing", "Speech can't be recognised, so only keys and clicks will work.", str(error))
    else:
        yield Finding("hearing", "The speech recogniser is ready, and needs no internet.")


def run(
    speakers: Speakers,
    microphone: Microphone,
    voice: Voice | None,
    ask: Callable[[str], None] = lambda _: None,
) -> Iterator[Finding]:
    """Tests open devices, blocking for some 15 s, and saves the echo delay. `ask` shows what to do now."""

    def say(line: str) -> bool:
        speech = [voice.render(line)] if voice else []
        return speakers.play_through(np.concatenate([*speech, effect("tone")]))

    if playing := speakers.ready() and say(GREETING):
        yield Finding("speakers", "A greeting was played. Set the volume so that the whole table hears it.")
    else:
        yield _broken("speakers", speakers)
    if not microphone.ready():
        yield _broken("microphone", microphone)
        return

    faults = microphone.faults
    delay = echo.measure_delay(speakers, microphone) if playing else None
    if playing:
        yield _save_delay(delay)
    ask(PROMPT if playing else "Now say a few words from the farthest seat.")
    if playing:
        say(PROMPT)
        time.sleep(0.3 + (delay or 0))  # or the tone would pass for a voice
    blocks: list[NDArray[np.float32]] = []
    with microphone.overheard(blocks.append):
        time.sleep(LISTEN_SECONDS)
    if microphone.faults != faults or not blocks:
        yield _broken("microphone", microphone)
    elif delay is None and not np.any(blocks):  # one that heard the echo only has a noise gate
        yield Finding(
            "microphone",
            "The microphone gives pure zeros, so it is muted or this program may not use it.",
            "Unmute it, and allow your terminal to use the microphone in the system's privacy settings.",
        )
    else:
        yield judge_level(np.concatenate(blocks))


def judge_level(heard: Signal) -> Finding:
    """Of a recording in which somebody was asked to speak."""
    if np.mean(np.abs(heard) > 0.99) > CLIPPED_SHARE:
        return Finding("microphone", "The microphone is overloaded.", "Turn its input level down.")
    levels = 20 * np.log10(envelope(heard - heard.mean(), BLOCK).clip(min=1e-5))
    room, voice = np.percentile(levels, [10, 95])
    measured = f"{voice:.0f} dBFS at its loudest, over a room at {room:.0f} dBFS"
    if voice < FAINTEST_DB:
        advice = "Turn its input level up or move the laptop closer, and speak after the tone."
        return Finding("microphone", f"Next to nothing was heard: {measured}.", advice)
    if voice - room < ABOVE_ROOM_DB:
        advice = "Turn any music down or move the laptop closer, and speak after the tone."
        return Finding("microphone", f"No voice stood out: {measured}.", advice)
    return Finding("microphone", f"The level is good: {measured}.")


def _save_delay(delay: float | None) -> Finding:
    if delay is None:
        return Finding(
            "echo",
            "The microphone did not hear the speakers, so the delay is not measured.",
            "Turn the volume up and unplug any headphones. If you heard two sweeps clearly and the "
            "microphone passes, it cancels echo by itself, and all is well.",
        )
    text = f"The microphone hears the speakers {delay * 1000:.0f} ms late."
    try:
        Settings.load().but(echo_delay=delay).save()
    except NarratorError as error:
        return Finding("echo", text, str(error))
    return Finding("echo", f"{text} The narrator will wait that out before it listens.")


def _broken(kind: Kind, device: Device) -> Finding:
    return Finding(
        kind,
        f"No sound flows ({device.cause or 'the test was interrupted'}).",
        f"Plug in the {kind}, or pick from `narrator check --list` with `narrator check --{kind} NAME`.",
    )
