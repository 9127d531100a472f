"""Fetch the models, test the speakers and the microphone, and choose devices and a voice."""

import argparse
from collections.abc import Iterable
from contextlib import suppress

from narrator.audio.voice import DEFAULT_VOICE, VOICES, load_voice
from narrator.devices import checkup
from narrator.devices.device import device_names
from narrator.devices.microphone import Microphone
from narrator.devices.speakers import Speakers
from narrator.errors import NarratorError
from narrator.language import text
from narrator.storage.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--voice", metavar="NAME", help=f"from now on, speak as one of: {', '.join(VOICES)}")
    for kind in ("speakers", "microphone"):
        parser.add_argument(
            f"--{kind}", metavar="NAME", help='from now on, use this device: part of its name, or "default"'
        )
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--list", action="store_true", help="only list the voices and devices")
    only.add_argument("--fetch", action="store_true", help="only fetch the models")


def run(args: argparse.Namespace) -> int:
    settings = checkup.choose(args.voice, args.speakers, args.microphone)
    if args.list:
        _list(settings)
        return 0
    ok = _show(checkup.check_models(settings.voice))
    if not args.fetch:
        voice = None
        with suppress(NarratorError):  # reported just above
            voice = load_voice(settings.voice)
        with Speakers(settings.speakers) as speakers, Microphone(lambda _: None, settings.microphone) as mic:
            ok &= _show(checkup.run(speakers, mic, voice, lambda prompt: print(f"\n{prompt}\n", flush=True)))
    return 0 if ok else 1


def _show(findings: Iterable[checkup.Finding]) -> bool:
    """Prints each as it comes, and tells whether all is well."""
    ok = True
    for finding in findings:
        verdict = text("sound.check.ok" if finding.ok else "sound.check.fix")
        print(f"{verdict:4}{finding.subject:12}{finding.text}", flush=True)
        if not finding.ok:
            print(f"{'':16}{finding.advice}", flush=True)
        if finding.result == "broken":
            print(f"{'':16}{text('sound.list.hint', kind=finding.subject)}", flush=True)
        ok &= finding.ok
    return ok


def _list(settings: Settings) -> None:
    _list_choices("voice", VOICES, settings.voice or DEFAULT_VOICE)
    for kind, names in device_names().items():
        _list_choices(kind, [checkup.DEFAULT, *names] if names else [], getattr(settings, kind))


def _list_choices(kind: str, names: Iterable[str], chosen: str | None) -> None:
    names = list(dict.fromkeys(names))
    print(f"--{kind}" if names else text("sound.list.none", kind=kind))
    for name in names:
        print(f"  {'*' if name == (chosen or checkup.DEFAULT) else ' '} {name!r}")
    if chosen and chosen not in names:
        print("  *", text("sound.list.not_found", name=repr(chosen)))
