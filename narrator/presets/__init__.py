"""Reads rule sets: a preset or a host's own TOML file, with house rules laid over it."""

import difflib
import os
import re
import reprlib
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, reduce
from importlib.resources import files
from itertools import combinations
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from narrator.engine.rules import MAX_PLAYERS, Rules, RulesError

PRESETS = ("assassin", "mafia", "werewolf")
MAX_BYTES = 100_000
FIELD = re.compile(r"\{([^{}]*)\}")
CAST_FIELDS = ("killers", "medics", "police", "town")
SECTIONS = ("roles", "timings", "lines")

Toml = dict[str, Any]


def load_rules(source: str = "assassin", house_rules: Iterable[str] = ()) -> Rules:
    """`source` is a preset's name or a file's path. Each house rule is KEY=VALUE."""
    if source.lower() in PRESETS:
        table = _preset(source.lower())
    elif Path(source).suffix or os.path.lexists(source):
        table = _own_file(Path(source))
    else:
        raise RulesError(_unknown("rule set", source, _nearest(source, PRESETS)))
    return rules_from(reduce(_overlay, map(_house_rule, house_rules), table))


def rules_from(table: Mapping[str, Any]) -> Rules:
    """Rules from a table that may be partial."""
    try:
        rules = Rules.model_validate(_overlay(_preset(PRESETS[0]), table))
    except ValidationError as error:
        fault = error.errors()[0]
        key, cause = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
        if (row := str(fault["loc"][0])) in CAST_FIELDS:
            key, cause = row, f"Give a number from 0 to {MAX_PLAYERS}, or a table such as {{ 5 = 1, 8 = 2 }}"
        raise RulesError(f"{key} can't be {reprlib.repr(fault['input'])}. {cause}.") from None
    _check_wording(rules)
    _check_role_names(rules)
    return rules


def saved_rules(table: Mapping[str, Any]) -> Rules:
    """Rules from a saved game, which outlives the lines and timings of the version that saved it."""
    today = _preset(PRESETS[0])
    kept = {
        section: {key: value for key, value in table[section].items() if key in today[section]}
        for section in ("timings", "lines")
    }
    return rules_from({**table, **kept})


def _check_role_names(rules: Rules) -> None:
    for (role, name), (other, other_name) in combinations(rules.roles.items(), 2):
        if name.one.casefold() == other_name.one.casefold():
            raise RulesError(f"roles.{role} and roles.{other} are both called {name.one}. Rename one.")


def _check_wording(rules: Rules) -> None:
    """A line gets only the public fields that its original has, so it can't refer to a secret."""
    for key, original in _preset(PRESETS[0])["lines"].items():
        allowed = [*dict.fromkeys([*FIELD.findall(original), *CAST_FIELDS])]
        for name in FIELD.findall(rules.lines[key]):
            if name not in allowed:
                fields = ", ".join(f"{{{field}}}" for field in allowed)
                raise RulesError(f"lines.{key} can't use {{{name}}}. It may use {fields}.")
        if {"{", "}"} & set(FIELD.sub("", rules.lines[key])):
            raise RulesError(f"lines.{key} has a stray brace. Write a field as {{{allowed[0]}}}.")


@cache
def _preset(name: str) -> Toml:
    table = tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))
    return _overlay(_preset(table.pop("extends")), table) if "extends" in table else table


def _own_file(path: Path) -> Toml:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise RulesError(f"A rules file holds at most {MAX_BYTES:,} characters.")
        if not (table := tomllib.loads(text)):
            raise RulesError("It holds no rules.")
        extends = next((key for key in table if _key(key) == "extends"), "extends")
        if (base := str(table.pop(extends, PRESETS[0])).strip().lower()) not in PRESETS:
            raise RulesError(_unknown("preset", base, _nearest(base, PRESETS)))
        return _overlay(_preset(base), table)
    except OSError as error:
        raise RulesError(f"Can't read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise RulesError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise RulesError(f"{path} is not valid TOML: {error}.") from None
    except RulesError as error:
        raise RulesError(f"{path}: {error}") from None


def _house_rule(text: str) -> Toml:
    key, equals, word = (part.strip() for part in text.partition("="))
    if not equals:
        raise RulesError(f"Write a house rule as KEY=VALUE, such as parity_win=true, not {text!r}.")
    try:
        value = tomllib.loads(f"value = {word}")["value"]
    except (ValueError, RecursionError):
        value = word
    # Text needs no quotes, even where it looks like a number.
    if isinstance(_flat(_preset(PRESETS[0])).get(_key(key)), str) and not isinstance(value, str):
        value = word
    for part in reversed(key.split(".")):
        value = {part: value}
    return dict(value)


def _overlay(base: Mapping[str, Any], changes: Mapping[str, Any], within: str = "") -> Toml:
    table, seen = dict(base), set()
    for written, value in changes.items():
        if (key := _key(written)) not in base:
            raise RulesError(_unknown_rule(within + written, value))
        if key in seen:
            raise RulesError(f"{within}{key} is given twice.")
        seen.add(key)
        if isinstance(base[key], dict) and (within or key in SECTIONS):
            if not isinstance(value, dict):
                example = next(iter(_flat(base[key], f"{within}{key}.")))
                raise RulesError(f"{within}{key} is a section. Set one key, such as {example}.")
            value = _overlay(base[key], value, f"{within}{key}.")
        elif key in ("opening", "tie") and isinstance(value, str):
            value = value.strip().lower().replace("_", "-")
        table[key] = value
    return table


def _key(written: str) -> str:
    return written.strip().lower().replace("-", "_")


def _flat(table: Mapping[str, Any], within: str = "") -> Toml:
    """Every value by its dotted key, each section after its contents."""
    flat: Toml = {}
    for key, value in table.items():
        if isinstance(value, dict) and (within or key in SECTIONS):
            flat |= _flat(value, f"{within}{key}.")
        flat[within + key] = value
    return flat


def _unknown_rule(written: str, value: object) -> str:
    if _key(written) == "extends":
        return "extends belongs in a rules file, once. On the command line, use --rules."
    known = [*_flat(_preset(PRESETS[0])), "extends"]
    # Lines share names with timings and house rules, but a number or a truth value is no wording.
    if isinstance(value, int | float) and not written.startswith("lines."):
        known = [key for key in known if not key.startswith("lines.")]
    nearest = _nearest(written, known)
    misplaced = "." in written and "." not in nearest
    return _unknown("rule", written, nearest) + " That goes above the first [section]." * misplaced


def _nearest(written: str, known: Iterable[str]) -> str:
    typo = _key(written)[:60]

    def likeness(key: str) -> float:
        # A right key in the wrong section is the nearest of all.
        pairs = [(typo, key), (typo.split(".")[-1], key.split(".")[-1])]
        return sum(difflib.SequenceMatcher(None, a, b).ratio() for a, b in pairs)

    return max(known, key=likeness)


def _unknown(kind: str, written: str, nearest: str) -> str:
    return f"There is no {kind} called {written!r:.60}. Did you mean {nearest}?"
