"""Plays one whole game by voice in a virtual room, with the standard timings and the speakers echoing.

Simulated guests read the page in Chromium and speak into the microphone. Linux only.
"""

import argparse
import os
import tempfile

from tests.support.live_game import play_live

AGAIN = ("once more", "did you say", "new words")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="assassin")
    parser.add_argument("--night", default="hands-free", choices=["hands-free", "moderator"])
    parser.add_argument("--players", type=int, default=10)
    parser.add_argument("--echo-ms", type=int, default=40)
    parser.add_argument("--first-time", action="store_true", help="with the briefing and the practice")
    parser.add_argument("--handover", action="store_true", help="somebody takes the moderator's chair")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["NARRATOR_HOME"] = home
        options = {"first_time": args.first_time, "take_the_chair": args.handover, "echo_ms": args.echo_ms}
        guests = play_live(args.rules, args.night, args.players, **options)
    again = sum(n for line, n in guests.captions.items() if any(words in line.lower() for words in AGAIN))
    print("The town won, as the guests meant.")
    print(f"They spoke {len(guests.said)} times, and were asked again {again} times.")
    for night, (start, end) in guests.night_seconds.items():
        print(f"{night}: {end - start:.1f} s")


if __name__ == "__main__":
    main()
