"""Where `demo` and `script` send their sound: the speakers, a file, or nowhere."""

import argparse
import sys
import wave
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from narrator.audio.samples import RATE
from narrator.audio.voice import load_voice
from narrator.cli.terminal import writing
from narrator.devices.speakers import Speakers
from narrator.errors import NarratorError
from narrator.language import text
from narrator.rooms.playback import Aloud, Instant, Playback
from narrator.script.speech import Captions, Renderer
from narrator.script.track import Track
from narrator.storage.settings import Settings

LARGEST_WAV = 2**32 - 64  # Its header counts bytes in 32 bits.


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
            raise NarratorError(text("terminal.output.no_device", reason=speakers.fault))
        return _voice(settings), Aloud(speakers)
    except NarratorError as error:
        print(text("terminal.output.captions", reason=error), file=sys.stderr)
        return Captions(), Instant()


def _voice(settings: Settings) -> Renderer:
    voice = load_voice(settings.voice)
    if voice.notice:
        print(voice.notice, file=sys.stderr)
    return voice


def _recording(path: Path, stack: ExitStack) -> Playback:
    with writing(path):
        path.write_bytes(b"")  # A Wave_write that can't open its file prints a traceback as it is freed.
    playback = Instant(stack.enter_context(closing(Recording(path))))
    stack.callback(playback.play, Track([]))  # writes out the last track
    return playback


class Recording(wave.Wave_write):
    """A WAV file. If it can take no more, what it has so far still plays."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self.setparams((1, 2, RATE, 0, "NONE", ""))
        self._path = path

    def writeframes(self, data: Any) -> None:
        if 2 * self.tell() + len(data) > LARGEST_WAV:
            raise NarratorError(text("terminal.output.too_long", path=self._path))
        with writing(self._path):
            super().writeframes(data)

    def close(self) -> None:
        with writing(self._path):
            super().close()
