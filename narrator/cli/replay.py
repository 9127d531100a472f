"""Shows the recap of a finished game: every role, kill, save, check and ballot."""

import argparse
from contextlib import suppress
from pathlib import Path

from narrator.errors import NarratorError
from narrator.screens import html, text
from narrator.storage import journal
from narrator.views import recap


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", type=Path, help="a saved game (default: the last one finished)")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also save the recap as one page to share")


def run(args: argparse.Namespace) -> int:
    saved = journal.read(args.game) if args.game else _last_finished()
    public = saved.game.public
    if not public.winner:
        raise NarratorError("That game is not over, so its secrets stay hidden.")
    scores = recap.scoreboard(public, saved.table.scores)
    print(*text.story(public, scores.items()), sep="\n")
    if args.html:
        if args.html.exists() and args.html.samefile(saved.path):
            raise NarratorError(f"{args.html} is the saved game itself. Choose another name.")
        try:
            args.html.write_text(html.recap_file(public, scores), encoding="utf-8")
        except OSError as error:
            raise NarratorError(f"Can't write {args.html}: {error.strerror}.") from None
        print(f"\nSaved as {args.html}")
    return 0


def _last_finished() -> journal.SavedGame:
    for path in journal.saved_games():
        with suppress(journal.JournalError):
            if (saved := journal.read(path)).game.public.winner:
                return saved
    raise NarratorError(f"There is no finished game in {journal.games_folder()}.")
