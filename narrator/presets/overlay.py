"""Lays a host's changes over a rule set, and names any key that has no place in it."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from narrator.engine.roles import Ability, Role
from narrator.engine.rules import RulesError
from narrator.language import text
from narrator.presets.checks import role_lines
from narrator.presets.keys import key_of, nearest, unknown
from narrator.schema.fields import ID

Toml = dict[str, Any]

SECTION = re.compile(r"timings|lines|roles(\.\w+(\.abilities(\.\w+)?)?)?")
# Their values are words from a short list, which may be typed in any case.
CHOICES = re.compile("opening|tie|pace|side|checks_as|wins|effect|nights|becomes|picture|knows|barred")
# A key that may follow each section's name. Within a role, they go by depth.
EXAMPLES = {"timings": "discussion", "lines": "victim", "roles": "killer.one"}
WITHIN_A_ROLE = {1: "one", 2: "NAME.effect", 3: "effect"}
NAMES = {"one", "many", "card"}
WINNERS = ("killers", "lovers", "draw", "alone")


def overlay(base: Toml, changes: Mapping[str, Any]) -> Toml:
    # Roles come first, as a new one brings lines that may be set.
    for part in (True, False):
        base = _lay(base, base, {k: v for k, v in changes.items() if (key_of(k) == "roles") == part}, "")
    return base


def _flat(table: Mapping[str, Any], within: str = "") -> Iterator[tuple[str, Any]]:
    """Every value by its dotted key, each section after its contents."""
    for key, value in table.items():
        if SECTION.fullmatch(within + key):
            yield from _flat(value, f"{within}{key}.")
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
                example = f"{within}{key}.{EXAMPLES.get(within + key) or WITHIN_A_ROLE[within.count('.')]}"
                raise RulesError(text("rules.fault.section", key=within + key, example=example))
            value = _lay(whole, base.get(key, {}), value, f"{within}{key}.")
        elif CHOICES.fullmatch(key) and not within.startswith("lines."):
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
            return key in role_lines(whole["roles"])
        case ["roles"]:
            return _is_new_role(whole, key, value)
        case ["roles", _]:
            return key in Role.model_fields
        case ["roles", _, "abilities"]:
            _check_id(key)
            return True
        case ["roles", _, "abilities", _]:
            return key in Ability.model_fields
    return False


def _is_new_role(whole: Toml, key: str, value: object) -> bool:
    """False for a misspelt role that was only to be renamed, and for a house rule in the wrong section."""
    if not isinstance(value, dict):
        return False
    _check_id(key)
    if {*map(key_of, value)} <= NAMES:
        if get_close_matches(key, whole["roles"], cutoff=0.8):
            return False
        for other, role in whole["roles"].items():
            if key == key_of(str(role.get("one"))):
                raise RulesError(text("rules.role.by_name", written=key, role=other))
    if key in WINNERS or whole["lines"].keys() & role_lines([key]):
        raise RulesError(text("rules.role.reserved", role=key))
    return True


def _check_id(key: str) -> None:
    if not re.fullmatch(ID, key):
        raise RulesError(text("rules.role.id", written=f"{key!r:.60}"))


def _unknown_rule(whole: Toml, within: str, written: str, value: object) -> str:
    path = within + written
    if key_of(path) == "extends":
        return text("rules.fault.extends")
    known = [key for key, _ in _flat(whole) if key.count(".") < 2 or not within] + ["extends"]
    if (depth := within.count(".")) > 1:
        fields = Role.model_fields if depth == 2 else Ability.model_fields
        known = [*(within + field for field in fields), *whole]
    if depth == 2:
        known += [f"{within}abilities.NAME.{field}" for field in Ability.model_fields]
    # Lines share names with timings and house rules, but a number or a truth value is no wording.
    if isinstance(value, int | float) and within != "lines.":
        known = [key for key in known if not key.startswith("lines.")]
    message = unknown("rule", path, known)
    if within and "." not in nearest(path, known):
        return f"{message} {text('rules.fault.misplaced')}"
    return message
