"""What `narrator check` has chosen and measured for this laptop."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from narrator.errors import NarratorError
from narrator.language import text
from narrator.storage import folders


class Settings(BaseModel, frozen=True):
    """None stands for the default."""

    voice: str | None = None
    speakers: str | None = None
    microphone: str | None = None
    echo_delay: float | None = Field(default=None, ge=0, le=2)  # seconds from playing to hearing it

    @classmethod
    def load(cls) -> Self:
        try:
            return cls.model_validate_json(_path().read_bytes())
        except FileNotFoundError:
            return cls()
        except (OSError, ValidationError) as error:
            raise NarratorError(text("sound.settings.unreadable", file=_path())) from error

    def save(self) -> None:
        draft = _path().with_suffix(".new")  # so that a full disk leaves the old settings whole
        try:
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(self.model_dump_json(indent=2).encode())
            draft.replace(_path())
        except OSError as error:
            raise NarratorError(text("sound.settings.unsaved", file=_path(), cause=error.strerror)) from error

    def but(self, **changes: str | float | None) -> Self:
        return self.model_validate({**dict(self), **changes})


def _path() -> Path:
    return folders.home() / "settings.json"
