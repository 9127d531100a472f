"""Bots play a whole game through the real conductor."""

import argparse
import json
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from random import Random, SystemRandom

from narrator.cli import options
from narrator.cli.output import add_output, open_output
from narrator.conductor.game import conduct
from narrator.conductor.match import Chance, Match
from narrator.console import guests
from narrator.engine.public import Phase
from narrator.engine.rules import Mode
from narrator.errors import NarratorError
from narrator.language import text
from narrator.rooms.bots import BotRoom
from narrator.table import Player, Table
from narrator.views.scene import Scene

PLAYERS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_rules(parser)
    options.add_night(parser)
    parser.add_argument("--players", type=int, metavar="N", help=f"5 to 40 (default: {PLAYERS})")
    parser.add_argument("--roster", type=Path, metavar="FILE", help="the players' names, in seat order")
    parser.add_argument("--seed", help="the same seed plays the same game")
    parser.add_argument("--json", action="store_true", help="end with the result as one line of JSON")
    add_output(parser)


def run(args: argparse.Namespace) -> int:
    table = Table(
        _players(args), options.chosen_rules(args), Mode(args.night), briefing=False, practice=False
    )
    table.new_game()
    seed = SystemRandom().random() if args.seed is None else args.seed
    with ExitStack() as stack:
        voice, playback = open_output(args, stack)
        log = _Log()
        room: BotRoom = BotRoom(playback, Random(f"bots {seed}"), lambda scene: log.note(scene, room.now))
        if table.mode is Mode.PHONES:
            room.phones = frozenset(player.name for player in table.players)
        match = Match(table, room, voice, chance=Chance.seeded(seed))
        conduct(match)
        seconds = log.seconds(room.now)
    public = match.public
    if args.json and (ending := public.ending):
        result = {"winner": ending.winner, "nights": public.night, "cast": ending.dealt, "out": public.out}
        print(json.dumps({**result, "seconds": seconds}))
    return 0


class _Log:
    """Prints each caption, and notes when the deal, each night and each day begin."""

    def __init__(self) -> None:
        self._caption = ""
        self._parts = [("deal", 0.0)]

    def note(self, scene: Scene, now: float) -> None:
        if scene.caption != self._caption:
            print(scene.caption, flush=True)
        self._caption, part = scene.caption, self._parts[-1][0]
        # A night is the time with eyes closed. What comes before the first one belongs to the deal.
        if scene.step == "night":
            part = "nights"
        elif part == "nights" or scene.public.phase is Phase.DISCUSSION:
            part = "days"
        if part != self._parts[-1][0]:
            self._parts.append((part, now))

    def seconds(self, end: float) -> dict[str, float | list[float]]:
        lengths = [
            (part, round(until - since, 3))
            for (part, since), (_, until) in pairwise([*self._parts, ("", end)])
        ]
        return {"deal": lengths[0][1]} | {
            kind: [seconds for part, seconds in lengths if part == kind] for kind in ("nights", "days")
        }


def _players(args: argparse.Namespace) -> tuple[Player, ...]:
    if not args.roster:
        return options.stand_ins(
            options.chosen_rules(args), PLAYERS if args.players is None else args.players
        )
    players = guests.from_file(args.roster, ask=False)
    if args.players not in (None, len(players)):
        raise NarratorError(
            text("game.script.other_count", players=args.players, roster=args.roster, named=len(players))
        )
    return players
