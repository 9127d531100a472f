"""Reads rule sets: a preset or a host's own TOML file, with house rules laid over it."""

import os
import re
import reprlib
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, reduce
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from narrator.engine.rules import MAX_PLAYERS, Rules, RulesError
from narrator.language import page, text
from narrator.presets import checks
from narrator.presets.casts import CLASSIC, parse_cast
from narrator.presets.keys import key_of, unknown
from narrator.presets.overlay import Toml, overlay
from narrator.presets.retired import up_to_date
from narrator.presets.shipped import shipped

PRESETS = ("assassin", "mafia", "werewolf")
MAX_BYTES = 100_000
TEXT = re.compile(r"title|lines\.\w+|roles\.\w+\.(one|many|card)")


def load_rules(source: str = "assassin", house_rules: Iterable[str] = ()) -> Rules:
    """`source` is a preset's name or a file's path. Each house rule is KEY=VALUE."""
    if source.lower() in PRESETS:
        table = _preset(source.lower())
    elif Path(source).suffix or os.path.lexists(source):
        table = _own_file(Path(source))
    else:
        raise RulesError(unknown("rule_set", source, PRESETS))
    return _checked(reduce(_changed, map(_house_rule, house_rules), table))


def saved_rules(saved: Mapping[str, Any]) -> Rules:
    """Rules from a saved game. Its roles stay as they were, and it outlives any retired line or timing."""
    today = _preset(PRESETS[0])
    roles = today["roles"] | {key: today["roles"].get(key, {}) | role for key, role in saved["roles"].items()}
    known = {"timings": today["timings"], "lines": {*today["lines"], *checks.role_lines(roles)}}
    kept = {
        section: today[section] | {key: value for key, value in saved[section].items() if key in keys}
        for section, keys in known.items()
    }
    return _checked({**today, **saved, **kept, "roles": roles})


def _changed(table: Toml, changes: Mapping[str, Any]) -> Toml:
    changed = reduce(overlay, up_to_date(changes), table)
    # A host who rewords a role's call hears it in every mode, unless they word both calls.
    sections = [section for name, section in changes.items() if key_of(name) == "lines"]
    given = {key_of(key) for section in sections for key in section}
    before, lines = table["lines"], dict(changed["lines"])
    for role in changed["roles"]:
        wake, told = f"{role}_wake", f"{role}_told"
        if lines.get(wake) != before.get(wake) and told in before and told not in given:
            lines[told] = lines[wake]
    return {**changed, "lines": lines}


def _checked(table: Toml) -> Rules:
    cast, roles = table["cast"], {key: _with_names(key, role) for key, role in table["roles"].items()}
    if isinstance(cast, str):
        cast = parse_cast(cast, _checked({**table, "cast": {}}))
    try:
        rules = Rules.model_validate({**table, "cast": cast, "roles": roles})
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(part for part in fault["loc"] if isinstance(part, str) and part != "[key]")
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "missing":
            raise RulesError(text("rules.fault.missing", key=key)) from None
        if (row := str(fault["loc"][0])) in CLASSIC:
            key, cause = row, text("rules.fault.count", most=MAX_PLAYERS, example="{ 5 = 1, 8 = 2 }")
        value = reprlib.repr(fault["input"])
        raise RulesError(text("rules.fault.value", key=key, value=value, cause=cause)) from None
    checks.check_wording(rules, page(PRESETS[0])["lines"])
    checks.check_roles(rules, pictures=shipped("roles"))
    # Other roles may share a name until they are in one cast.
    checks.check_titles(rules, CLASSIC.values())
    return rules


def _with_names(key: str, role: Toml) -> Toml:
    """A host's role needs no text: its id names it, and its card says what it does."""
    one, cards = role.get("one", key.replace("_", " ").title()), page("rules")["card"]
    effects = [ability.get("effect") for ability in role.get("abilities", {}).values()]
    traits = [trait for trait in ("outlives", "becomes", "last_shot", "declared_votes") if role.get(trait)]
    aim = role.get("wins") if role.get("side") == "alone" else role.get("side", "town")
    # A part that has no sentence is a mistake, which is named later.
    card = " ".join(cards.get(str(part), key) for part in (*effects[:3], *traits, aim))
    return {"one": one, "many": text("rules.card.many", one=str(one)[:23]), "card": card, **role}


@cache
def _preset(name: str) -> Toml:
    table, words = dict(shipped(name)), page(name)
    if "extends" in table:
        return overlay(_preset(table.pop("extends")), table | words)
    roles = {key: {"picture": key, **role, **words["roles"][key]} for key, role in shipped("roles").items()}
    return table | words | {"roles": roles}


def _own_file(path: Path) -> Toml:
    try:
        with path.open(encoding="utf-8-sig") as file:
            written = file.read(MAX_BYTES + 1)
        if len(written) > MAX_BYTES:
            raise RulesError(text("rules.fault.too_long", most=f"{MAX_BYTES:,}"))
        if not (table := tomllib.loads(written)):
            raise RulesError(text("rules.fault.empty"))
        extends = next((key for key in table if key_of(key) == "extends"), "extends")
        if (base := key_of(str(table.pop(extends, PRESETS[0])))) not in PRESETS:
            raise RulesError(unknown("preset", base, PRESETS))
        return _changed(_preset(base), table)
    except OSError as error:
        raise RulesError(text("rules.fault.unreadable", path=path, cause=error.strerror)) from None
    except UnicodeDecodeError:
        raise RulesError(text("rules.fault.not_utf8", path=path)) from None
    except (ValueError, RecursionError) as error:
        raise RulesError(text("rules.fault.not_toml", path=path, cause=error)) from None
    except RulesError as error:
        raise RulesError(f"{path}: {error}") from None


def _house_rule(rule: str) -> Toml:
    key, equals, word = (part.strip() for part in rule.partition("="))
    if not equals:
        raise RulesError(text("rules.fault.house_rule", written=repr(rule)))
    try:
        value = tomllib.loads(f"value = {word}")["value"]
    except (ValueError, RecursionError):
        value = word
    # Text needs no quotes, even where it looks like a number.
    if TEXT.fullmatch(key_of(key)) and not isinstance(value, str | list):
        value = word
    for part in reversed(key.split(".")):
        value = {part: value}
    return dict(value)
