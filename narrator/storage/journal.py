"""Saved games: a header line, then one JSON line for each accepted move."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, get_args

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from narrator.engine.game import apply
from narrator.engine.moves import Move
from narrator.engine.state import Game
from narrator.errors import NarratorError
from narrator.presets import saved_rules
from narrator.storage import folders
from narrator.table import Table

FORMAT = 1
MAX_BYTES = 5_000_000
MOVES = {kind.__name__: kind for kind in get_args(Move)}


class JournalError(NarratorError):
    pass


@dataclass(frozen=True)
class SavedGame:
    path: Path
    table: Table
    game: Game


class Journal:
    """Appends to one saved game, which no other copy of the program may write meanwhile."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warning: str | None = None
        self._lock = FileLock(path.with_suffix(".lock"), timeout=0, mode=0o600, thread_local=False)
        self._text = b""
        # How much of the text is safely on disk.
        self._size = 0

    @classmethod
    def start(cls, table: Table) -> "Journal":
        # Names give the order of games, so they must not go back with the clocks.
        journal = cls(games_folder() / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}.jsonl")
        header = {**asdict(table), "rules": table.rules.model_dump(mode="json")}
        journal._write({"format": FORMAT, **header})
        return journal

    @classmethod
    def reopen(cls, path: Path) -> tuple["Journal", SavedGame]:
        journal = cls(path)
        try:
            journal._lock.acquire()
        except Timeout:
            raise JournalError(
                "That game is open in another copy of narrator. Close that one first."
            ) from None
        except OSError:
            pass  # a full disk: the first write tries again, and warns
        try:
            text = _whole_lines(path)
            saved = _replay(path, text)
        except JournalError:
            journal.close()
            raise
        journal._text, journal._size = text, len(text)
        return journal, saved

    def record(self, move: Move) -> None:
        self._write({"move": type(move).__name__, **asdict(move)})

    def close(self) -> None:
        if self.warning:
            self._save()
        self._lock.release(force=True)

    def _write(self, entry: Mapping[str, Any]) -> None:
        self._text += json.dumps(entry).encode() + b"\n"
        self._save()

    def _save(self) -> None:
        """Write all that the file lacks, be it after a full disk or because the file was deleted."""
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._lock.is_locked:
                self._lock.acquire()
            with open(self.path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                self._size = file.truncate(min(self._size, file.tell()))
                file.write(self._text[self._size :])
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            self.warning = f"The game is not being saved ({error.strerror or error}). Play goes on."
        else:
            self._size, self.warning = len(self._text), None


def games_folder() -> Path:
    return folders.home() / "games"


def saved_games() -> list[Path]:
    """Newest first."""
    return sorted(games_folder().glob("*.jsonl"), reverse=True)


def unfinished() -> SavedGame | None:
    """The latest game, if it has no winner yet."""
    for path in saved_games():
        # A crash within the header's own write leaves no game.
        if text := _whole_lines(path):
            saved = _replay(path, text)
            return None if saved.game.public.winner else saved
    return None


def read(path: Path) -> SavedGame:
    return _replay(path, _whole_lines(path))


def _whole_lines(path: Path) -> bytes:
    """Whatever follows the last line end was cut off in mid-write."""
    try:
        with path.open("rb") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise JournalError(f"Can't read {path}: {error.strerror}.") from None
    if len(text) > MAX_BYTES:
        raise JournalError(f"{path} is not a saved game: it has over {MAX_BYTES:,} bytes.")
    return text[: text.rfind(b"\n") + 1]


def _replay(path: Path, text: bytes) -> SavedGame:
    lines, number = text.splitlines(), 1
    try:
        table = _table(path, json.loads(lines[0]))
        game = table.new_game()
        for line in lines[1:]:
            number += 1
            entry = json.loads(line)
            game = apply(game, _adapter(MOVES[entry.pop("move")]).validate_python(entry))
    except JournalError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, NarratorError):
        # The cause is left out, as it could quote a role.
        raise JournalError(f"{path} is not a saved game, or is damaged at line {number}.") from None
    return SavedGame(path, table, game)


def _table(path: Path, header: dict[str, Any]) -> Table:
    if header.pop("format") > FORMAT:
        raise JournalError(f"{path} was saved by a newer narrator. Upgrade to open it.")
    table: Table = _adapter(Table).validate_python({**header, "rules": saved_rules(header["rules"])})
    return table


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
