"""Saved games: a header line, then one JSON line for each accepted move."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, get_args

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from narrator.engine.game import apply
from narrator.engine.moves import Choose, Close, Move, Retract, Suspect, Tell
from narrator.engine.state import Game
from narrator.errors import NarratorError
from narrator.language import text
from narrator.presets import saved_rules
from narrator.storage import folders
from narrator.storage.upgrade import upgraded_header, upgraded_moves
from narrator.table import Table

FORMAT = 2
MAX_BYTES = 5_000_000
MOVES = {kind.__name__: kind for kind in get_args(Move)}
# In UTC, so that the order of games does not go back with the clocks.
TIME = "%Y-%m-%d-%H%M%S-%f"
# Waiting for the disk after one of these could delay something public, so the next move waits for both.
SECRET = (Choose, Retract, Suspect, Tell)
# What reading a line that this program did not write may raise.
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError, NarratorError)


class JournalError(NarratorError):
    pass


@dataclass(frozen=True)
class SavedGame:
    path: Path
    table: Table
    game: Game
    moves: tuple[Move, ...]


class Journal:
    """Appends to one saved game, which no other copy of the program may write meanwhile."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warning: str | None = None
        self._lock = FileLock(path.with_suffix(".lock"), timeout=0, mode=0o600, thread_local=False)
        self._text = b""
        # How much of the text is in the file.
        self._size = 0

    @classmethod
    def start(cls, table: Table) -> "Journal":
        started = _now()
        journal = cls(games_folder() / f"{started}.jsonl")
        journal._text = _header(table, started)
        journal._save()
        return journal

    @classmethod
    def reopen(cls, path: Path) -> tuple["Journal", SavedGame]:
        journal = cls(path)
        try:
            journal._lock.acquire()
        except Timeout:
            raise JournalError(text("saves.in_use")) from None
        except OSError:
            pass  # a full disk: the first write tries again, and warns
        try:
            written = _whole_lines(path)
            saved = _replay(path, written)
        except JournalError:
            journal.close()
            raise
        # A game of an earlier format is written anew, with its next move.
        started = _started(path, written) or _now()
        journal._text = _header(saved.table, started) + b"".join(map(_move, saved.moves))
        journal._size = len(written) if written == journal._text else 0
        return journal, saved

    def record(self, move: Move) -> None:
        self._text += _move(move)
        self._save(to_disk=not isinstance(move, SECRET))

    def close(self) -> None:
        if self.warning:
            self._save()
        self._lock.release(force=True)

    def _save(self, *, to_disk: bool = True) -> None:
        """Write all that the file lacks, be it after a full disk or because the file was deleted."""
        # A file is started under another name, so that what it replaces is never lost.
        draft = self.path if self._size else self.path.with_suffix(".new")
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._lock.is_locked:
                self._lock.acquire()
            with open(draft, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                self._size = file.truncate(min(self._size, file.tell()))
                file.write(self._text[self._size :])
                file.flush()
                if to_disk or draft != self.path:
                    os.fsync(file.fileno())
            if draft != self.path:
                draft.replace(self.path)
        except OSError as error:
            self.warning = text("saves.not_saving", cause=error.strerror or error)
        else:
            self._size, self.warning = len(self._text), None


def games_folder() -> Path:
    return folders.home() / "games"


def saved_games() -> list[Path]:
    """Newest first, whatever they are called now. Files that are no games are left out."""
    games = []
    for path in filter(Path.is_file, games_folder().glob("*.jsonl")):
        with suppress(OSError), path.open("rb") as file:
            if (started := _started(path, file.readline(MAX_BYTES))) is not None:
                # A copy that was taken in mid-game is shorter than the game itself.
                games.append((started, path.stat().st_size if started else path.stat().st_mtime, path))
    return [path for _, _, path in sorted(games, reverse=True)]


def unfinished() -> SavedGame | None:
    """The latest game, if its ending has not been told yet."""
    if not (games := saved_games()):
        return None
    saved = read(games[0])
    return None if saved.game.public.closed else saved


def read(path: Path) -> SavedGame:
    return _replay(path, _whole_lines(path))


def _now() -> str:
    return f"{datetime.now(UTC):{TIME}}"


def _started(path: Path, written: bytes) -> str | None:
    """When a game began. It is None for a file that is no game, and empty if the time is lost."""
    first, is_whole, _ = written.partition(b"\n")
    if not is_whole:
        return None
    with suppress(ValueError):
        return f"{datetime.strptime(path.stem, TIME):{TIME}}"
    try:
        header = json.loads(first)
        # Format 1 kept the time in the file's name alone.
        if header["format"] == 1 and header["players"]:
            return ""
        return f"{datetime.strptime(header['started'], TIME):{TIME}}"
    except DAMAGE:
        return None


def _header(table: Table, started: str) -> bytes:
    fields = {**asdict(table), "rules": table.rules.model_dump(mode="json")}
    return _line({"format": FORMAT, "started": started, **fields})


def _move(move: Move) -> bytes:
    return _line({"move": type(move).__name__, **asdict(move)})


def _line(entry: Mapping[str, Any]) -> bytes:
    return json.dumps(entry).encode() + b"\n"


def _whole_lines(path: Path) -> bytes:
    """Whatever follows the last line end was cut off in mid-write."""
    try:
        with path.open("rb") as file:
            written = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise JournalError(text("saves.unreadable", path=path, cause=error.strerror)) from None
    if len(written) > MAX_BYTES:
        raise JournalError(text("saves.too_large", path=path, most=f"{MAX_BYTES:,}"))
    return written[: written.rfind(b"\n") + 1]


def _replay(path: Path, written: bytes) -> SavedGame:
    lines, number = written.splitlines(), 1
    moves: list[Move] = []
    try:
        header = json.loads(lines[0])
        if header["format"] > FORMAT:
            raise JournalError(text("saves.newer", path=path))
        if is_old := header["format"] == 1:
            header = upgraded_header(header)
        table: Table = _adapter(Table).validate_python({**header, "rules": saved_rules(header["rules"])})
        game = table.new_game()
        for line in lines[1:]:
            number += 1
            written_move = json.loads(line)
            for entry in upgraded_moves(written_move) if is_old else [written_move]:
                moves.append(_adapter(MOVES[entry["move"]]).validate_python(entry))
                game = apply(game, moves[-1])
    except JournalError:
        raise
    except DAMAGE:
        # The cause is left out, as it could quote a role.
        raise JournalError(text("saves.damaged", path=path, line=number)) from None
    # Format 1 had no move for showing the ending.
    if is_old and game.public.winner:
        moves.append(Close())
        game = apply(game, Close())
    return SavedGame(path, table, game, tuple(moves))


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
