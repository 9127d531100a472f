"""Finds the mistakes in a rule set that lie between its keys: in its roles, and in its wording."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations

from narrator.engine.roles import Ability, Effect, Role, Side
from narrator.engine.rules import Rules, RulesError
from narrator.language import FIELD, text
from narrator.presets.keys import unknown

CAST_FIELDS = ("killers", "medics", "police", "town")
# The lines that any role may have of its own, and the line that stands in for each.
ROLE_LINES = {
    "{}_wake": "role_wake",
    "{}_told": "role_told",
    "{}_meet": "role_meet",
    "{}_sleep": "role_sleep",
    "brief_{}": "brief_role",
    "ask_{}": "ask_town",
}
EYES_CLOSED = re.compile(r"(night|look|deal|ask)(_.*)?|lovers_(?!win).*|morning|.*_(wake|told|meet|sleep)")
BESIDE_A_HEAL = {Effect.ATTACK, Effect.POISON, Effect.SAVE, Effect.GUARD, Effect.BLOCK}


def role_lines(roles: Iterable[str]) -> dict[str, str]:
    """From each line that one of these roles may have to its stand-in."""
    return {form.format(role): line for role in roles for form, line in ROLE_LINES.items()}


def check_roles(rules: Rules, pictures: Collection[str]) -> None:
    # All the killers are called under this role's name, so they would all see any other act that it had.
    if [*rules.roles["killer"].acts] != [Effect.KILL]:
        raise RulesError(text("rules.role.chief_killer"))
    if rules.roles["town"].side is not Side.TOWN:
        raise RulesError(text("rules.role.plain"))
    for key, role in rules.roles.items():
        if mistake := _mistake(rules, role, pictures):
            raise RulesError(text(f"rules.role.{mistake}", role=key))
    for key in rules.cast:
        if key not in rules.roles:
            raise RulesError(unknown("role", key, rules.roles))


def check_titles(rules: Rules, roles: Iterable[str]) -> None:
    for role, other in combinations(roles, 2):
        if (name := rules.called(role)).casefold() == rules.called(other).casefold():
            raise RulesError(text("rules.fault.same_title", role=role, other=other, name=name))


def check_wording(rules: Rules, originals: Mapping[str, str | Sequence[str]]) -> None:
    """A line gets only the public fields that its original has, so it can't refer to a secret."""
    stand_ins = role_lines(rules.roles)
    for key, wordings in rules.lines.items():
        sources = [originals[each] for each in (key, stand_ins.get(key, "")) if each in originals]
        allowed = [*dict.fromkeys([*FIELD.findall(str(sources)), *CAST_FIELDS])]
        if len(wordings) > 1 and EYES_CLOSED.fullmatch(key):
            raise RulesError(text("rules.fault.night_list", key=key))
        for wording in wordings:
            for name in FIELD.findall(wording):
                if name not in allowed:
                    fields = ", ".join(f"{{{field}}}" for field in allowed)
                    raise RulesError(text("rules.fault.field", key=key, field=f"{{{name}}}", allowed=fields))
            if {"{", "}"} & set(FIELD.sub("", wording)):
                raise RulesError(text("rules.fault.brace", key=key, example=f"{{{allowed[0]}}}"))


def _mistake(rules: Rules, role: Role, pictures: Collection[str]) -> str | None:
    by_effect = {ability.effect: ability for ability in role.abilities.values()}
    others = by_effect.keys() - {Effect.HEAL}
    later = rules.roles.get(role.becomes or "")
    plain = {effect: Ability(effect=effect) for effect in (Effect.KILL, Effect.INQUEST)}
    mistakes = {
        "same_effect": len(by_effect) < len(role.abilities),
        "kill": role.is_killer
        and (role.side is not Side.KILLERS or by_effect[Effect.KILL] != plain[Effect.KILL]),
        "heal": Effect.HEAL in by_effect and (len(others) > 1 or others - BESIDE_A_HEAL),
        "link": Effect.LINK in by_effect and by_effect[Effect.LINK].nights != "first",
        "inquest": by_effect.get(Effect.INQUEST) not in (None, plain[Effect.INQUEST]),
        "alone": (role.side is Side.ALONE) == (role.wins == "with_side"),
        "becomes": role.becomes and (role.is_killer or not later or not later.is_killer),
        "picture": role.picture not in (*pictures, "unknown"),
    }
    return next((mistake for mistake, made in mistakes.items() if made), None)
