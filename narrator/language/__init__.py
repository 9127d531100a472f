"""All that is spoken, heard or shown, as data under ids. A language is a folder of TOML files here."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

LANGUAGE = "en"
FIELD = re.compile(r"\{([^{}]*)\}")


@cache
def page(name: str) -> dict[str, Any]:
    """The whole of the file `name`.toml. It is shared, so do not change it."""
    return tomllib.loads((files(__name__) / LANGUAGE / f"{name}.toml").read_text(encoding="utf-8"))


def text(key: str, /, **fields: object) -> str:
    """The text under `key`, which is a file's name and a path in it, such as "game.heading.night"."""
    name, *path = key.split(".")
    entry: Any = page(name)
    for part in path:
        entry = entry[part]
    return fill(entry, **fields)


def fill(wording: str, /, **fields: object) -> str:
    """In one pass, so that a guest called "{name}" keeps that name."""
    return FIELD.sub(lambda field: str(fields[field[1]]), wording)
