"""Plays one whole game by voice with unruly guests, at the standard pace, with music and the speakers' echo.

The guests read the page in Chromium and speak into a virtual microphone. Linux only.
"""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter
from itertools import pairwise

from tests.support.guests import Guests
from tests.support.live_game import lost_choices, play_live
from tests.support.plots import LuckyTown, Romance


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="assassin")
    parser.add_argument("--night", default="hands-free", choices=["hands-free", "moderator"])
    parser.add_argument("--players", type=int, default=10)
    parser.add_argument("--echo-ms", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0, help="for the guests; the narrator deals at random")
    parser.add_argument("--first-time", action="store_true", help="with the briefing and the practice")
    parser.add_argument("--handover", action="store_true", help="somebody takes the moderator's chair")
    parser.add_argument("--romance", action="store_true", help="with a witch, a hunter and cupid")
    args = parser.parse_args()
    plot = (Romance if args.romance else LuckyTown)(takes_the_chair=args.handover)
    options = {"first_time": args.first_time, "echo_ms": args.echo_ms, "seed": args.seed, "log": log}
    with tempfile.TemporaryDirectory() as home:
        os.environ["NARRATOR_HOME"] = home
        game, guests = play_live(plot, args.players, args.rules, args.night, **options)
    show(guests)
    print(f"Night choices lost or taken wrongly: {len(lost_choices(game, guests))} of {len(guests.choices)}")


def log(message: str) -> None:
    print(f"{time.monotonic() % 10000:7.2f} {message}", file=sys.stderr)


def show(guests: Guests) -> None:
    talk, steps = guests.talk, guests.steps
    answers, again = talk.manners.total(), Counter(talk.asked_again)
    print("The game ended as the guests meant, with no key pressed.")
    print(f"Answers: {answers} ({listed(talk.manners)})")
    print(f"Asked again: {again.total()}, or {again.total() / answers:.1%}")
    print(f"  after a turn missed on purpose: {again.pop('absent', 0)}")
    print(f"  otherwise: {again.total()} ({listed(again)})")
    print(f"First discussion: after {dict(reversed(steps))['discussion'] - steps[0][1]:.0f} s")
    nights = [end - start for (step, start), (_, end) in pairwise(steps) if step == "night"]
    print(f"Nights: {', '.join(f'{seconds:.1f} s' for seconds in nights)}")
    print(f"Longest wait for a guest's voice to be rendered: {talk.lateness:.2f} s")


def listed(counts: Counter) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.most_common())


if __name__ == "__main__":
    main()
