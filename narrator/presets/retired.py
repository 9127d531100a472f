"""Brings a host's rules from an earlier release up to today's keys."""

from collections.abc import Mapping
from typing import Any

from narrator.presets.keys import key_of

# These lines are now the roles' cards.
CARDS = {f"aim_{role}": role for role in ("killer", "medic", "police", "town")}
PRACTICE = {"practice", "practice_turn", "practice_heard", "practice_unheard"}
RETIRED = {"timings": {"reread", "card"}, "lines": {"again", "brief_help", "night_again", *PRACTICE, *CARDS}}


def up_to_date(changes: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The same changes in today's keys, as tables to lay over a rule set in turn."""
    table, roles = dict(changes), {}
    for written, section in changes.items():
        if (name := key_of(written)) in RETIRED and isinstance(section, dict):
            table[written] = {key: each for key, each in section.items() if key_of(key) not in RETIRED[name]}
            if name == "lines":
                roles = cards_in(section)
    return [{"roles": roles}, table]


def cards_in(lines: Mapping[str, Any]) -> dict[str, Any]:
    return {CARDS[key_of(key)]: {"card": line} for key, line in lines.items() if key_of(key) in CARDS}
