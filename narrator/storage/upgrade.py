"""Turns a saved game of format 1 into one of format 2."""

from collections.abc import Iterator
from typing import Any

from narrator.presets.retired import cards_in

Line = dict[str, Any]

ACTS = {"killer": "kill", "medic": "save", "police": "check"}


def upgraded_header(header: Line) -> Line:
    rules = header["rules"]
    cards = cards_in(rules["lines"])
    roles = {key: names | cards.get(key, {}) for key, names in rules["roles"].items()}
    return header | {"rules": rules | {"roles": roles}}


def upgraded_moves(line: Line) -> Iterator[Line]:
    if line["move"] != "Choose":
        yield line
        return
    duty = {"role": line["role"], "act": ACTS[line["role"]]}
    yield line | duty
    # Format 1 gave the police their answer as soon as they chose.
    if line["role"] == "police":
        yield {"move": "Tell", "duty": duty}
