"""Lays a host's changes over a rule set, and names any key that has no place in it."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from narrator.engine.roles import Ability, Role
from narrator.engine.rules import RulesError
from narrator.language import text
from narrator.presets.checks import ROLE_LINES
from narrator.presets.keys import key_of, nearest, unknown

Toml = dict[str, Any]

SECTION = re.compile(r"timings|lines|roles(\.\w+(\.abilities(\.\w+)?)?)?")
# Their values are words from a short list, which may be typed in any case.
CHOICES = {
    "opening",
    "tie",
    "pace",
    "side",
    "checks_as",
    "wins",
    "effect",
    "nights",
    "becomes",
    "knows",
    "barred",
}
NAMES = {"one", "many", "card"}
WINNERS = ("killers", "lovers", "draw", "alone")


def overlay(base: Toml, changes: Mapping[str, Any]) -> Toml:
    # Roles come first, as a new one brings lines that may be set.
    for part in (True, False):
        base = _lay(base, base, {k: v for k, v in changes.items() if (key_of(k) == "roles") == part}, "")
    return base


def flat(table: Mapping[str, Any], within: str = "") -> Iterator[tuple[str, Any]]:
    """Every value by its dotted key, each section after its contents."""
    for key, value in table.items():
        if SECTION.fullmatch(within + key):
            yield from flat(value, f"{within}{key}.")
        yield within + key, value


def _lay(whole: Toml, base: Toml, changes: Mapping[str, Any], within: str) -> Toml:
    table, seen = dict(base), set()
    for written, value in changes.items():
        key = key_of(written)
        if key in seen:
            raise RulesError(text("rules.fault.twice", key=within + key))
        seen.add(key)
        if key not in base and not _may_add(whole, within, key, value):
            raise RulesError(_unknown_rule(whole, within, written, value))
        if SECTION.fullmatch(within + key):
            if not isinstance(value, dict):
                example = next(flat(base.get(key) or {"effect": ""}, f"{within}{key}."))[0]
                raise RulesError(text("rules.fault.section", key=within + key, example=example))
            value = _lay(whole, base.get(key, {}), value, f"{within}{key}.")
        elif key in CHOICES and not within.startswith("lines."):
            value = _choice(key, value)
        elif within + key == "cast" and isinstance(value, dict):
            value = {key_of(role): count for role, count in value.items()}
        table[key] = value
    return table


def _choice(key: str, value: object) -> object:
    if isinstance(value, list):
        return [key_of(each) if isinstance(each, str) else each for each in value]
    if not isinstance(value, str):
        return value
    return key_of(value).replace("_", "-") if key == "opening" else key_of(value)


def _may_add(whole: Toml, within: str, key: str, value: object) -> bool:
    match within.split(".")[:-1]:
        case ["lines"]:
            return any(key == form.format(role) for role in whole["roles"] for form in ROLE_LINES)
        case ["roles"]:
            return _is_new_role(whole, key, value)
        case ["roles", _]:
            return key in Role.model_fields
        case ["roles", _, "abilities"]:
            return True
        case ["roles", _, "abilities", _]:
            return key in Ability.model_fields
    return False


def _is_new_role(whole: Toml, key: str, value: object) -> bool:
    """False for a misspelt role that was only to be renamed, and for a house rule in the wrong section."""
    if not isinstance(value, dict):
        return False
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,23}", key):
        raise RulesError(text("rules.role.id", role=f"{key!r:.60}"))
    if {*map(key_of, value)} <= NAMES and get_close_matches(key, whole["roles"], cutoff=0.8):
        return False
    if key in WINNERS or any(form.format(key) in whole["lines"] for form in ROLE_LINES):
        raise RulesError(text("rules.role.reserved", role=key))
    return True


def _unknown_rule(whole: Toml, within: str, written: str, value: object) -> str:
    path = within + written
    if key_of(path) == "extends":
        return text("rules.fault.extends")
    known = [key for key, _ in flat(whole) if key.count(".") < 2 or not within] + ["extends"]
    if (depth := within.count(".")) > 1:
        fields = Role.model_fields if depth == 2 else Ability.model_fields
        known = [*(within + field for field in fields), *whole]
    # Lines share names with timings and house rules, but a number or a truth value is no wording.
    if isinstance(value, int | float) and within != "lines.":
        known = [key for key in known if not key.startswith("lines.")]
    message = unknown("rule", path, known)
    return (
        f"{message} {text('rules.fault.misplaced')}"
        if within and "." not in nearest(path, known)
        else message
    )
