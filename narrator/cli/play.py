"""Host a game. What the options leave out is set on the page, which starts from the last table."""

import argparse
import asyncio
import errno
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from narrator.cli import options
from narrator.console import guests
from narrator.devices.laptop import Devices
from narrator.engine.rules import Mode
from narrator.errors import NarratorError
from narrator.language import text
from narrator.presets import PRESETS
from narrator.setup.draft import Draft
from narrator.storage import folders
from narrator.storage.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--roster", type=Path, metavar="FILE", help="the players' names, in seat order")
    options.add_rules(parser)
    options.add_night(parser, default=None)
    parser.add_argument("--console", action="store_true", help="play in this terminal, with a moderator")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    parser.add_argument("--port", type=int, default=0, help="the page's port (default: any that is free)")
    parser.add_argument("--address", type=IPv4Address, help="this laptop's address on the phones' network")


def run(args: argparse.Namespace) -> int:
    draft = _draft(args)
    if args.console:
        from narrator.console.app import play

        return play(draft, Mode(args.night or Mode.MODERATOR), ask_names=not args.roster)
    address_file = folders.home() / "page.txt"
    with ExitStack() as stack:
        try:
            folders.home().mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(address_file.with_suffix(".lock"), timeout=0))
        except Timeout:
            # Most likely the host closed the tab, and wants it back.
            print(text("terminal.play.already_running"))
            with suppress(OSError):
                _open(address_file.read_text(encoding="utf-8"), args)
            return 0
        except OSError:
            pass  # a full disk, of which the journal warns

        def ready(url: str) -> None:
            with suppress(OSError):
                folders.write_private(address_file, url)
            _open(url, args)

        # Windows's usual loop closes a listening socket for good if one connection is reset as it arrives.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.get_loop().set_exception_handler(_report_unless_reset)
            runner.run(_serve(draft, args, stack, ready))
    return 0


def _report_unless_reset(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """On Windows, accepting a connection that a phone has already reset is an error, and a harmless one."""
    error = context.get("exception")
    if not (isinstance(error, OSError) and error.errno in (errno.ECONNRESET, errno.ENOTCONN)):
        loop.default_exception_handler(context)


async def _serve(
    draft: Draft, args: argparse.Namespace, stack: ExitStack, ready: Callable[[str], None]
) -> None:
    from narrator.web.host import Host
    from narrator.web.server import serve

    devices = stack.enter_context(closing(Devices(Settings.load())))
    await serve(Host(devices, draft, args.address and str(args.address)), args.port, ready)


def _open(url: str, args: argparse.Namespace) -> None:
    print(text("terminal.play.address", url=url), flush=True)
    if not args.no_browser:
        # Some browsers keep their caller waiting until they close.
        subprocess.Popen([sys.executable, "-P", "-m", "webbrowser", "-t", url], stdout=subprocess.DEVNULL)


def _draft(args: argparse.Namespace) -> Draft:
    draft = Draft.last()
    if args.roster:
        draft = draft.seating(guests.from_file(args.roster, ask=sys.stdin.isatty()))
    if args.rules:
        preset = args.rules.lower()
        draft = draft.but(source=preset if preset in PRESETS else args.rules, house_rules=())
        draft.rules()
        draft = draft if preset in PRESETS else draft.but(source=str(Path(args.rules).resolve()))
    else:
        try:
            draft.rules()
        except NarratorError as error:
            print(text("terminal.play.standard_rules", reason=error))
            draft = draft.but(source=PRESETS[0], house_rules=())
    for rule in args.rule:
        draft = draft.ruling(rule)
    return draft.but(mode=args.night) if args.night else draft
