"""Keys as hosts type them, and the nearest known key to a wrong one."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from narrator.language import text


def key_of(written: str) -> str:
    return re.sub(r"[-\s]+", "_", written.strip().lower())


def nearest(written: str, known: Iterable[str]) -> str:
    typo = key_of(written[:60])

    def likeness(key: str) -> float:
        # A right key in the wrong section is the nearest of all.
        pairs = [(typo, key), (typo.split(".")[-1], key.split(".")[-1])]
        return sum(SequenceMatcher(None, a, b).ratio() for a, b in pairs)

    return max(known, key=likeness)


def unknown(kind: str, written: str, known: Iterable[str]) -> str:
    return text(f"rules.fault.unknown_{kind}", written=f"{written!r:.60}", nearest=nearest(written, known))
