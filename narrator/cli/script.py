"""Prints the night's lines with their times, and reads them aloud. Tables with cards can play to it."""

import argparse
from contextlib import ExitStack

from narrator.cli import options
from narrator.cli.output import add_output, open_output
from narrator.engine.rules import Mode
from narrator.language import text
from narrator.presets.casts import cast_for
from narrator.script.night import NightScript
from narrator.script.speech import Speech
from narrator.script.track import Track


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_rules(parser)
    options.add_night(parser)
    parser.add_argument("--players", type=int, default=10, metavar="N", help="5 to 40 (default: 10)")
    add_output(parser)


def run(args: argparse.Namespace) -> int:
    rules, mode = options.chosen_rules(args), Mode(args.night)
    cast = cast_for(rules, args.players)
    with ExitStack() as stack:
        voice, playback = open_output(args, stack)
        script = NightScript(Speech(rules, cast, {}, voice))
        first, night = script.first_night(mode), script.night(mode)
        if first:
            print(text("game.script.first_night"))
            _print(first)
            print(text("game.script.every_night"))
        _print(night)
        tracks, seconds = [first, night] if first else [night], night.seconds
        if mode is Mode.HANDS_FREE:
            look = script.look_seconds(options.stand_ins(rules, args.players)[0].name)
            print(f"{_time(seconds)}  {text('game.script.looks', seconds=round(look))}")
            tracks.append(script.after_looks())
            _print(tracks[-1], seconds)
            seconds += tracks[-1].seconds
        print(f"{_time(seconds)}  {text('game.script.end')}", flush=True)
        # A recording holds only what every night has in one piece.
        for track in [night] if args.record else tracks:
            playback.play(track)
            playback.sleep_until(track.seconds)
    return 0


def _print(track: Track, offset: float = 0) -> None:
    for start, beat in zip(track.starts, track.beats, strict=False):
        if beat.caption:
            print(f"{_time(offset + start)}  {beat.caption}")


def _time(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
