"""Where `demo` and `script` send their sound: the speakers, a file, or nowhere."""

import argparse
import sys
import wave
from contextlib import ExitStack, closing
from pathlib import Path

from narrator.audio.samples import RATE
from narrator.audio.voice import load_voice
from narrator.devices.speakers import Speakers
from narrator.errors import NarratorError
from narrator.rooms.playback import Aloud, Instant, Playback
from narrator.script.speech import Captions, Renderer
from narrator.script.track import Track
from narrator.storage.settings import Settings


def add_output(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--silent", action="store_true", help="no audio and no waiting")
    group.add_argument("--record", type=Path, metavar="FILE.wav", help="save the sound instead of playing it")


def open_output(args: argparse.Namespace, stack: ExitStack) -> tuple[Renderer, Playback]:
    if args.silent:
        return Captions(), Instant()
    settings = Settings.load()
    if args.record:
        return _voice(settings), _recording(args.record, stack)
    speakers = stack.enter_context(closing(Speakers(settings.speakers)))
    speakers.ready(5)
    try:
        if speakers.fault:
            raise NarratorError(f"No sound device. {speakers.fault}")
        return _voice(settings), Aloud(speakers)
    except NarratorError as error:
        print(f"{error} Showing captions.", file=sys.stderr)
        return Captions(), Instant()


def _voice(settings: Settings) -> Renderer:
    voice = load_voice(settings.voice)
    if voice.notice:
        print(voice.notice, file=sys.stderr)
    return voice


def _recording(path: Path, stack: ExitStack) -> Playback:
    try:
        file = stack.enter_context(wave.open(stack.enter_context(path.open("wb")), "wb"))  # noqa: SIM115
    except OSError as error:
        raise NarratorError(f"Can't write {path}: {error.strerror}.") from None
    file.setparams((1, 2, RATE, 0, "NONE", ""))
    playback = Instant(file)
    stack.callback(playback.play, Track([]))  # writes out the last track
    return playback
