"""Prints the town's chance with each ready cast, at random play and with believed police."""

import argparse
import math

from narrator.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from narrator.presets import load_rules
from narrator.presets.casts import ready_casts
from narrator.setup.odds import by_trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="*", type=int, default=range(MIN_PLAYERS, MAX_PLAYERS + 1))
    parser.add_argument("--games", type=int, default=400, help="for each figure")
    args, rules = parser.parse_args(), load_rules()
    for players in args.players:
        cells = []
        for ready in ready_casts(rules, players)[1:]:
            odds = by_trials(rules, ready.cast, args.games, math.inf)
            cells.append(f"{ready.id} {odds.chances['town']:4.0%} /{odds.believed:4.0%}")
        print(f"{players:2}", *cells, sep="   ", flush=True)


if __name__ == "__main__":
    main()
