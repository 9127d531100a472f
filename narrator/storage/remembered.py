"""Small things that are kept from one run to the next, and whose loss does no harm."""

from contextlib import suppress
from typing import ClassVar, Self

from pydantic import BaseModel, ValidationError

from narrator.storage import folders


class Remembered(BaseModel):
    file: ClassVar[str]

    @classmethod
    def last(cls) -> Self:
        try:
            return cls.model_validate_json((folders.home() / cls.file).read_bytes())
        except (OSError, ValidationError):
            return cls()

    def remember(self) -> None:
        # The journal already warns of a full disk.
        with suppress(OSError):
            folders.write_private(folders.home() / self.file, self.model_dump_json(indent=2))
