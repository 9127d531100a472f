"""Works out the cast for a table, and refuses one that can't be played."""

import re
from collections import Counter
from collections.abc import Mapping

from narrator.engine.duties import in_play
from narrator.engine.roles import Cast, Effect, Side
from narrator.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules, RulesError
from narrator.language import text
from narrator.presets.checks import check_titles
from narrator.presets.keys import key_of, unknown

# The role of every seat that a cast leaves over.
PLAIN = "town"
# The rule keys that count a role, which are also the {fields} that name it in a line.
CLASSIC = {"killers": "killer", "medics": "medic", "police": "police", "town": PLAIN}
PART = re.compile(r"([^=:]+?)(?:\s*[=:]\s*(\d{1,9}))?")


def cast_for(rules: Rules, players: int) -> Cast:
    """In the order of the rules' roles, with the plain seats last."""
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise RulesError(text("rules.cast.players", least=MIN_PLAYERS, most=MAX_PLAYERS, players=players))
    wanted = rules.cast or _classic(rules, players)
    if (named := sum(wanted.values())) > players:
        raise RulesError(text("rules.cast.too_many", roles=named, players=players))
    cast = Counter({role: wanted.get(role, 0) for role in rules.roles if role != PLAIN})
    cast[PLAIN] = players - cast.total()
    _check(rules, +cast)
    return +cast


def parse_cast(written: str, rules: Rules) -> dict[str, int]:
    """Reads "killer=2,witch,hunter". A role may also go by its name in this game, such as "Seer"."""
    ids = {key_of(name): key for key, role in rules.roles.items() for name in (role.one, role.many)}
    ids |= CLASSIC | {key: key for key in rules.roles}
    cast: Cast = Counter()
    for part in filter(None, map(str.strip, re.split("[,;]", written))):
        if not (found := PART.fullmatch(part)):
            raise RulesError(text("rules.cast.syntax", written=f"{part!r:.60}"))
        if key_of(found[1]) not in ids:
            raise RulesError(unknown("role", found[1], ids))
        cast[ids[key_of(found[1])]] += int(found[2] or 1)
    if not cast:
        raise RulesError(text("rules.cast.syntax", written=f"{written!r:.60}"))
    return dict(cast)


def cast_rule(cast: Mapping[str, int]) -> str:
    """The house rule that sets this cast."""
    return "cast=" + ",".join(f"{role}={count}" for role, count in cast.items())


def _classic(rules: Rules, players: int) -> dict[str, int]:
    rows = {"killers": rules.killers, "medics": rules.medics, "police": rules.police}
    counts = {key: _at(players, row) for key, row in rows.items()}
    if rules.traditional_cast:
        counts["killers"] = round(players * 2 / 5)
    if not counts["killers"]:
        raise RulesError(text("rules.cast.no_killers"))
    return {CLASSIC[key]: count for key, count in counts.items()}


def _at(players: int, row: int | dict[int, int]) -> int:
    if isinstance(row, int):
        return row
    return row[max(fits)] if (fits := [least for least in row if least <= players]) else 0


def _check(rules: Rules, cast: Cast) -> None:
    roles = {key: rules.roles[key] for key in cast}
    killers, players = rules.killers_in(cast), cast.total()
    loners = any(role.wins == "last_standing" for role in roles.values())
    if not killers and not loners:
        raise RulesError(text("rules.cast.no_enemy"))
    if not loners and rules.killers_have_won(killers, players - killers):
        raise RulesError(text("rules.cast.won", killers=killers, players=players))
    for key, role in roles.items():
        if not killers and (role.side is Side.KILLERS or role.becomes):
            raise RulesError(text("rules.cast.needs_killer", role=role.one))
        if cast[key] > 1 and (role.becomes or (role.side is Side.ALONE and role.abilities)):
            raise RulesError(text("rules.cast.only_one", role=role.one))
    if sum(Effect.LINK in role.acts for role in roles.values()) > 1:
        raise RulesError(text("rules.cast.one_link"))
    check_titles(rules, in_play(rules, cast))
