"""Small things that are kept from one run to the next, and whose loss does no harm."""

import time
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Self

from pydantic import BaseModel, ValidationError

from narrator.storage import folders

# After this long with no game and no change, the evening is over.
EVENING_SECONDS = 12 * 3600


class Remembered(BaseModel):
    file: ClassVar[str]

    @classmethod
    def path(cls) -> Path:
        return folders.home() / cls.file

    @classmethod
    def last(cls) -> Self:
        try:
            return cls.model_validate_json(cls.path().read_bytes())
        except (OSError, ValidationError):
            return cls()

    def remember(self) -> None:
        # The journal already warns of a full disk.
        with suppress(OSError):
            folders.write_private(self.path(), self.model_dump_json(indent=2))


def from_tonight(path: Path) -> bool:
    try:
        return time.time() - path.stat().st_mtime < EVENING_SECONDS
    except OSError:
        return False
