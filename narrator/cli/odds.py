"""Show each side's chance of winning with a given cast, and suggest a fairer one."""

import argparse
import json
import textwrap

from narrator.cli import options
from narrator.engine.roles import Cast
from narrator.engine.rules import Rules
from narrator.language import text
from narrator.presets.casts import CLASSIC, cast_for, cast_rule
from narrator.setup.odds import Odds, odds_for, side_name

COUNTS = ("killers", "medics", "police")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", type=int, required=True, metavar="N", help="not counting a moderator")
    for key in COUNTS:
        parser.add_argument(f"--{key}", type=int, metavar="N", help="default: as the rules say")
    options.add_rules(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object, with chances from 0 to 1")


def run(args: argparse.Namespace) -> int:
    rules = _rules(args)
    cast, odds = cast_for(rules, args.players), odds_for(rules, args.players)
    if args.json:
        print(json.dumps(_report(cast, odds)))
    else:
        _print(rules, cast, odds)
    return 0


def _rules(args: argparse.Namespace) -> Rules:
    """The counts on the command line outrank the rules, and any cast that they name."""
    counts = {key: count for key in COUNTS if (count := getattr(args, key)) is not None}
    args.rule += [f"{key}={count}" for key, count in counts.items()]
    if "killers" in counts:
        args.rule.append("traditional_cast=false")
    rules = options.chosen_rules(args)
    if not (counts and rules.cast):
        return rules
    args.rule.append(cast_rule(rules.cast | {CLASSIC[key]: count for key, count in counts.items()}))
    return options.chosen_rules(args)


def _report(cast: Cast, odds: Odds) -> dict[str, object]:
    town = odds.chances["town"]
    return {
        "town": round(town, 4),
        "town_believed": round(town if odds.believed is None else odds.believed, 4),
        "chances": {winner: round(chance, 4) for winner, chance in odds.chances.items()},
        "margin": round(odds.margin, 4),
        "games": odds.games,
        "cast": _counts(cast),
        "fairer": odds.fairer and {"town": round(odds.fairer[1], 4), "cast": _counts(odds.fairer[0])},
        "assumes": {"town": odds.assumes, "town_believed": text("odds.assumes.believed")},
    }


def _counts(cast: Cast) -> dict[str, int]:
    """The classic roles go by their rule keys, and the others by their ids."""
    others = {role: count for role, count in cast.items() if role not in CLASSIC.values()}
    return {key: cast[role] for key, role in CLASSIC.items()} | others


def _print(rules: Rules, cast: Cast, odds: Odds) -> None:
    def percent(chance: float) -> str:
        return f"{chance:.0%}" if odds.games else f"{chance:.1%}"

    print(text("odds.report.table", title=rules.title, players=cast.total(), cast=rules.describe(cast)))
    _show(text("odds.report.random", chance=percent(odds.chances["town"])), odds.assumes)
    print()
    for winner, chance in odds.chances.items():
        print(f"  {percent(chance):>6}  {side_name(rules, winner)}")
    if odds.believed is not None:
        _show(text("odds.report.believed", chance=percent(odds.believed)), text("odds.assumes.believed"))
    print()
    if odds.fairer:
        print(text("odds.report.fairer", chance=percent(odds.fairer[1]), cast=rules.describe(odds.fairer[0])))
    if odds.games:
        print(text("odds.report.margin", games=f"{odds.games:,}", points=f"{100 * odds.margin:.1f}"))
    else:
        print(text("odds.report.exact"))


def _show(figure: str, assumption: str) -> None:
    print(f"\n{figure}\n{textwrap.indent(textwrap.fill(assumption, 76), '  ')}")
