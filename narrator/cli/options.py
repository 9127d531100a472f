"""Options that several subcommands share."""

import argparse

from narrator.engine.rules import Mode, Rules
from narrator.presets import PRESETS, load_rules
from narrator.presets.casts import cast_for
from narrator.table import Player

STAND_INS = (
    "Alice Ben Carla David Emma Felix Grace Henry Isla Jack Kate Leo Maya Noah Olivia Peter Quinn Rosa Sam "
    "Tina Umar Vera Walter Xena Yusuf Zoe Arthur Bella Colin Diana Edgar Fiona George Hazel Ivan Julia "
    "Kevin Lucy Marcus Nora"
)


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", metavar="NAME|FILE", help=f"{', '.join(PRESETS)}, or your own TOML file")
    parser.add_argument(
        "--rule", action="append", default=[], metavar="KEY=VALUE", help="a house rule; may be repeated"
    )
    parser.add_argument(
        "--cast",
        dest="rule",
        action="append",
        type="cast={}".format,
        metavar="ROLE=N,…",
        help="the whole cast, such as killer=2,witch,hunter; the other seats are town",
    )


def add_night(parser: argparse.ArgumentParser, default: Mode | None = Mode.HANDS_FREE) -> None:
    parser.add_argument(
        "--night",
        type=str.lower,
        choices=[mode.value for mode in Mode],
        default=default,
        help="how secrets are entered at night (default: hands-free)",
    )


def chosen_rules(args: argparse.Namespace) -> Rules:
    return load_rules(args.rules or PRESETS[0], args.rule)


def stand_ins(rules: Rules, count: int) -> tuple[Player, ...]:
    """Names for a table that has none."""
    cast_for(rules, count)  # refuses a bad count
    return tuple(map(Player, STAND_INS.split()[:count]))
