"""Works out the cast for a table, and refuses one that can't be played."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from narrator.engine.duties import in_play
from narrator.engine.roles import Cast, Effect, Side
from narrator.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules, RulesError
from narrator.language import text
from narrator.presets.checks import check_titles
from narrator.presets.keys import key_of, unknown
from narrator.presets.shipped import shipped

# The role of every seat that a cast leaves over.
PLAIN = "town"
# The rule keys that count a role, which are also the {fields} that name it in a line.
CLASSIC = {"killers": "killer", "medics": "medic", "police": "police", "town": PLAIN}
PART = re.compile(r"([^=:]+?)(?:\s*[=:]\s*(\d{1,9}))?")


@dataclass(frozen=True)
class ReadyCast:
    id: str
    name: str
    blurb: str
    cast: Cast


def cast_for(rules: Rules, players: int) -> Cast:
    """In the order of the rules' roles, with the plain seats last."""
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise RulesError(text("rules.cast.players", least=MIN_PLAYERS, most=MAX_PLAYERS, players=players))
    return _seated(rules, rules.cast or _classic(rules, players), players)


def ready_casts(rules: Rules, players: int) -> list[ReadyCast]:
    """The game's own cast, then those of casts.toml, less any that these rules can't play at this table."""
    casts = {}
    with suppress(RulesError):
        casts["classic"] = _seated(rules, _classic(rules, players), players)
    for key, rows in shipped("casts").items():
        with suppress(RulesError):
            casts[key] = _seated(rules, {role: _at(players, row) for role, row in rows.items()}, players)
    return [
        ReadyCast(key, text(f"rules.ready.{key}.name"), text(f"rules.ready.{key}.blurb"), cast)
        for key, cast in casts.items()
    ]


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
    """The house rule that sets this cast. It leaves the plain seats out, so that guests may come and go."""
    named = [f"{role}={count}" for role, count in cast.items() if count and role != PLAIN]
    return "cast=" + ",".join(named or [f"{PLAIN}=0"])


def _seated(rules: Rules, wanted: Mapping[str, int], players: int) -> Cast:
    if (named := sum(wanted.values())) > players:
        raise RulesError(text("rules.cast.too_many", roles=named, players=players))
    cast = Counter({role: wanted[role] for role in rules.roles if role != PLAIN and wanted.get(role)})
    cast += Counter({PLAIN: players - cast.total()})
    _check(rules, cast)
    return cast


def _classic(rules: Rules, players: int) -> dict[str, int]:
    rows = {"killers": rules.killers, "medics": rules.medics, "police": rules.police}
    counts = {key: _at(players, row) for key, row in rows.items()}
    if rules.traditional_cast:
        counts["killers"] = round(players * 2 / 5)
    if not counts["killers"]:
        raise RulesError(text("rules.cast.no_killers"))
    return {CLASSIC[key]: count for key, count in counts.items()}


def _at(players: int, row: int | dict[int, int]) -> int:
    """A row is a number, or a table from the least number of players to the number at such a table."""
    if isinstance(row, int):
        return row
    fits = [least for least in row if int(least) <= players]
    return row[max(fits, key=int)] if fits else 0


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
