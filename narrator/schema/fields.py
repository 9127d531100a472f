"""The kinds of value that a rules file may hold."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from narrator.language import text


def _no_switch(value: object) -> object:
    """Pydantic would take true for 1."""
    if isinstance(value, bool):
        raise ValueError(text("rules.fault.number"))
    return value


def _one_line(written: str) -> str:
    line = " ".join(unicodedata.normalize("NFC", written).split())
    if any(unicodedata.category(letter) == "Cc" for letter in line):
        raise ValueError(text("rules.fault.control"))
    if not any(letter.isalnum() for letter in line):
        raise ValueError(text("rules.fault.unsayable"))
    return line


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Number = BeforeValidator(_no_switch)
OneOrMore = BeforeValidator(_listed)
ID = "[a-z][a-z0-9_]{0,23}"
Id = Annotated[str, StringConstraints(pattern=f"^{ID}$")]
Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=24), AfterValidator(_one_line)]
Wording = Annotated[str, StringConstraints(strip_whitespace=True, max_length=240), AfterValidator(_one_line)]
Wordings = Annotated[tuple[Wording, ...], Field(min_length=1, max_length=100), OneOrMore]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
