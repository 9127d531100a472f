"""What commands share when they print and write."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from narrator.errors import NarratorError
from narrator.language import text

# These would move a terminal's cursor, change its state or turn its text round.
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(line: str) -> str:
    """For text from a file that anybody may have edited."""
    return CONTROLS.sub("\ufffd", line)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure to write into an error that names the file."""
    try:
        yield
    except OSError as error:
        raise NarratorError(text("terminal.cannot_write", path=path, reason=error.strerror)) from None
