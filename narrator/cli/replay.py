"""Shows the recap of a finished game: every role, kill, save, check and ballot."""

import argparse
from contextlib import suppress
from pathlib import Path

from narrator.cli.terminal import printable, writing
from narrator.errors import NarratorError
from narrator.language import text
from narrator.screens import html
from narrator.screens.text import story
from narrator.storage import journal
from narrator.views import recap


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", type=Path, help="a saved game (default: the last one finished)")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also save the recap as one page to share")


def run(args: argparse.Namespace) -> int:
    saved = journal.read(args.game) if args.game else _last_finished()
    public = saved.game.public
    if not public.winner:
        raise NarratorError(text("terminal.replay.not_over"))
    scores = recap.scoreboard(public, saved.table.scores)
    print(*map(printable, story(public, scores.items())), sep="\n")
    if args.html:
        if args.html.exists() and args.html.samefile(saved.path):
            raise NarratorError(text("terminal.replay.same_file", path=args.html))
        with writing(args.html):
            args.html.write_text(html.recap_file(public, scores), encoding="utf-8")
        print("", text("terminal.replay.saved", path=args.html), sep="\n")
    return 0


def _last_finished() -> journal.SavedGame:
    for path in journal.saved_games():
        with suppress(journal.JournalError):
            if (saved := journal.read(path)).game.public.winner:
                return saved
    raise NarratorError(text("terminal.replay.none", folder=journal.games_folder()))
