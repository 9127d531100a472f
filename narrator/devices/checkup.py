"""The checks before a party, for `narrator check` and the set-up page. Each failure says what to do."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from narrator.audio.samples import Signal, effect, envelope
from narrator.audio.voice import VOICES, Voice, load_voice
from narrator.devices.device import device_names
from narrator.devices.echo_probe import measure_delay
from narrator.devices.messages import BLOCK, Kind
from narrator.devices.microphone import Microphone
from narrator.devices.mute import muted
from narrator.devices.speakers import Speakers
from narrator.errors import NarratorError
from narrator.hearing.sound import Sound
from narrator.language import fill, page, text
from narrator.storage.settings import Settings

DEFAULT = "default"
LISTEN_SECONDS = 3.0
FAINTEST_DB = -55
ABOVE_ROOM_DB = 10
CLIPPED_SHARE = 0.005


@dataclass(frozen=True)
class Finding:
    subject: str  # "voice", "hearing", "speakers", "echo" or "microphone"
    text: str
    advice: str | None = None  # what to do, if anything is wrong
    result: str = ""  # the id of its wording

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
    trouble = "ambiguous" if len(fits) > 1 else "unknown"
    raise NarratorError(text(f"sound.settings.{trouble}", wanted=repr(wanted), kind=kind, choices=choices))


def check_models(voice_name: str | None) -> Iterator[Finding]:
    """Fetches all that a game needs, so that the party needs no internet."""
    from narrator.hearing import recogniser

    try:
        voice = load_voice(voice_name)
    except NarratorError as error:
        yield replace(_found("voice", "missing"), advice=str(error))
    else:
        voice.render(text("sound.check.greeting"))
        yield replace(_found("voice", "ready", name=voice.name), advice=voice.notice)
    try:
        recogniser.load()
    except NarratorError as error:
        yield replace(_found("hearing", "missing"), advice=str(error))
    else:
        yield _found("hearing", "ready")


def run(
    speakers: Speakers,
    microphone: Microphone,
    voice: Voice | None,
    ask: Callable[[str], None] = lambda _: None,
) -> Iterator[Finding]:
    """Tests open devices, blocking for some 15 s, and saves the echo delay. `ask` shows what to do now."""

    def say(line: str) -> bool:
        speech = [voice.render(text(line))] if voice else []
        return speakers.play_through(np.concatenate([*speech, effect("tone")]))

    if not (speakers.ready() and say("sound.check.greeting")):
        output = _found("speakers", "broken")
    else:
        output = _found("speakers", "muted" if "speakers" in muted(speakers, microphone) else "played")
    yield output
    if not microphone.ready():
        yield _found("microphone", "broken")
        return

    faults = microphone.faults
    delay = measure_delay(speakers, microphone) if output.ok else None
    if delay is not None:
        yield _save_delay(delay)
    ask(text("sound.check.speak" if output.ok else "sound.check.speak_now"))
    if output.ok:
        say("sound.check.speak")
        time.sleep(0.3 + (delay or 0))  # or the tone would pass for a voice
    blocks: list[Sound] = []
    with microphone.overheard(blocks.append):
        time.sleep(LISTEN_SECONDS)
    if microphone.faults != faults or not blocks:
        level = _found("microphone", "broken")
    elif delay is None and not np.any(blocks):  # One that heard the echo only has a noise gate.
        level = _found("microphone", "muted")
    else:
        level = judge_level(np.concatenate(blocks))
    if output.ok and delay is None:
        # Whoever spoke at the right moment heard the tone, so this microphone removes echo by itself.
        yield _found("echo", "cancelled" if level.ok else "unheard")
    yield level


def judge_level(heard: Signal) -> Finding:
    """Of a recording in which somebody was asked to speak."""
    if np.mean(np.abs(heard) > 0.99) > CLIPPED_SHARE:
        return _found("microphone", "overloaded")
    levels = 20 * np.log10(envelope(heard - heard.mean(), BLOCK).clip(min=1e-5))
    room, voice = np.percentile(levels, [10, 95])
    if voice < FAINTEST_DB:
        return _found("microphone", "faint")
    return _found("microphone", "drowned" if voice - room < ABOVE_ROOM_DB else "good")


def _save_delay(delay: float) -> Finding:
    finding = _found("echo", "measured", milliseconds=round(delay * 1000))
    try:
        Settings.load().but(echo_delay=delay).save()
    except NarratorError as error:
        return replace(finding, advice=str(error))
    return finding


def _found(subject: str, result: str, **fields: object) -> Finding:
    wording = page("sound")["found"][subject][result]
    return Finding(subject, fill(wording["text"], **fields), wording.get("advice"), result)
