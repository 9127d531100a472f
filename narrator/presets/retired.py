"""Brings rules from an earlier release up to today's keys: rules files, house rules and saved games alike."""

from collections.abc import Mapping
from typing import Any

from narrator.presets.keys import key_of

RETIRED = {
    "timings": {"reread", "card"},
    "lines": {
        *("again", "brief_help", "night_again"),
        *("practice", "practice_turn", "practice_heard", "practice_unheard"),
    },
}
# These lines are now the roles' cards.
CARDS = {f"aim_{role}": role for role in ("killer", "medic", "police", "town")}


def up_to_date(changes: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The same changes in today's keys, as tables to lay over a rule set in turn."""
    table = dict(changes)
    cards: dict[str, Any] = {}
    for written, section in changes.items():
        if (name := key_of(written)) in RETIRED and isinstance(section, dict):
            dropped = RETIRED[name] | CARDS.keys()
            table[written] = {key: value for key, value in section.items() if key_of(key) not in dropped}
            cards |= {CARDS[key_of(k)]: {"card": card} for k, card in section.items() if key_of(k) in CARDS}
    return [{"roles": cards}, table]
