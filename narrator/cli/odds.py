"""Show the town's chance of winning with a given cast, and suggest a fairer one."""

import argparse
import json
import textwrap

from narrator.cli import options
from narrator.engine.roles import Cast
from narrator.presets.casts import CLASSIC, cast_for
from narrator.setup import odds

COUNTS = ("killers", "medics", "police")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", type=int, required=True, metavar="N", help="not counting a moderator")
    for key in COUNTS:
        parser.add_argument(f"--{key}", type=int, metavar="N", help="default: as the rules say")
    options.add_rules(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object, with chances from 0 to 1")


def run(args: argparse.Namespace) -> int:
    args.rule += [f"{key}={count}" for key in COUNTS if (count := getattr(args, key)) is not None]
    if args.killers is not None:
        args.rule.append("traditional_cast=false")
    rules = options.chosen_rules(args)
    cast = cast_for(rules, args.players)
    town = odds.town_chance(rules, args.players)
    believed = odds.town_chance(rules, args.players, believed=True)
    fairer = odds.fairer(rules, args.players)
    if args.json:
        report = {
            "town": round(town, 4),
            "town_believed": round(believed, 4),
            "cast": _counts(cast),
            "fairer": fairer and {"town": round(fairer[1], 4), "cast": _counts(fairer[0])},
            "assumes": {"town": odds.RANDOM_PLAY, "town_believed": odds.BELIEVED_PLAY},
        }
        print(json.dumps(report))
        return 0
    print(f"{rules.title}, {args.players} players: {rules.describe(cast)}.")
    _show(f"The town wins {town:.1%} of games at random play.", odds.RANDOM_PLAY)
    if cast["police"]:
        _show(f"It wins {believed:.1%} if the police speak up.", odds.BELIEVED_PLAY)
    if fairer:
        print(f"\nFairer at random play, with {fairer[1]:.1%}: {rules.describe(fairer[0])}.")
    return 0


def _show(figure: str, assumption: str) -> None:
    print(f"\n{figure}\n{textwrap.indent(textwrap.fill(assumption, 76), '  ')}")


def _counts(cast: Cast) -> dict[str, int]:
    return {key: cast[role] for key, role in CLASSIC.items()}
