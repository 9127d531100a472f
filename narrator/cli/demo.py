"""Bots play a whole game through the real conductor."""

import argparse
import json
from contextlib import ExitStack
from pathlib import Path
from random import Random, SystemRandom

from narrator.cli import options
from narrator.cli.output import add_output, open_output
from narrator.conductor.game import conduct
from narrator.conductor.match import Chance, Match
from narrator.engine.rules import Mode
from narrator.errors import NarratorError
from narrator.rooms.bots import BotRoom
from narrator.setup.roster import read_roster
from narrator.table import Player, Table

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
        room = BotRoom(playback, Random(f"bots {seed}"), lambda caption: print(caption, flush=True))
        if table.mode is Mode.PHONES:
            room.phones = frozenset(player.name for player in table.players)
        match = Match(table, room, voice, chance=Chance.seeded(seed))
        conduct(match)
    public = match.public
    if args.json:
        print(
            json.dumps(
                {"winner": public.winner, "nights": public.night, "cast": public.revealed, "out": public.out}
            )
        )
    return 0


def _players(args: argparse.Namespace) -> tuple[Player, ...]:
    if not args.roster:
        return options.stand_ins(
            options.chosen_rules(args), PLAYERS if args.players is None else args.players
        )
    players = tuple(read_roster(args.roster))
    if args.players not in (None, len(players)):
        raise NarratorError(f"--players is {args.players}, but {args.roster} names {len(players)}.")
    return players
