"""The command line. Each subcommand is a module here, imported only when it is chosen."""

import argparse
import errno
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from narrator.cli.terminal import printable
from narrator.errors import NarratorError

COMMANDS = {
    "play": "host a game (the default)",
    "demo": "watch bots play a whole game",
    "script": "print and read the night's script",
    "check": "test the speakers and microphone, and fetch the models",
    "hear": "try the recogniser on recordings or on your room",
    "odds": "the town's chance with a given cast",
    "replay": "show the recap of a finished game",
}


def main(argv: Sequence[str] | None = None) -> int:
    # A name that the terminal has no letters for must not end the game.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        # A job in the background may take a moment to end. Another Ctrl-C then ends the program outright.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        return 130
    except (NarratorError, OSError) as error:
        _flush_or_discard()
        if _is_closed_pipe(error):
            return 1
        print(f"narrator: {printable(str(error))}", file=sys.stderr)
        return 2


def _is_closed_pipe(error: Exception) -> bool:
    """As in `narrator demo | head`. Windows calls it an invalid argument."""
    return isinstance(error, OSError) and error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename


def _flush_or_discard() -> None:
    """Or else Python would try again as it exits, and print its own complaint."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(words: list[str]) -> int:
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "play")
    parser = argparse.ArgumentParser("narrator", description="A spoken moderator for Assassin and Mafia.")
    parser.add_argument("--version", action="version", version=version("narrator"))
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name == words[0]:
            module = import_module(f"{__name__}.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    return int(args.run(args))
