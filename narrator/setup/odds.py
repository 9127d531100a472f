"""Each side's chance of winning: exact for the classic roles, and from trial games for any others."""

import math
import time
from collections import Counter
from dataclasses import dataclass
from random import Random

from narrator.engine.duties import in_play
from narrator.engine.roles import Cast, Effect, Side
from narrator.engine.rules import Rules
from narrator.language import page, text
from narrator.presets import load_rules
from narrator.presets.casts import CLASSIC, cast_for
from narrator.setup import exact_odds
from narrator.setup.trials import Trials, police_in

# Trials stop after this many games, or this many seconds if that comes first.
GAMES, SECONDS = 2400, 1.0
# All that a role is, but for these keys, bears on the odds.
LOOKS = {"one", "many", "card", "picture"}


@dataclass(frozen=True)
class Odds:
    # By winner, at random play. The town and the killers come first.
    chances: dict[str, float]
    # The town's chance when its police are believed. None if it has none.
    believed: float | None
    # How many trial games each figure rests on. There are none behind an exact one.
    games: int = 0
    # The same classic roles with a fairer number of killers, and the town's chance then.
    fairer: tuple[Cast, float] | None = None

    @property
    def margin(self) -> float:
        """The half width of a 95% interval, at its widest, which is for a chance of one half."""
        return 0.98 / math.sqrt(self.games) if self.games else 0.0

    @property
    def assumes(self) -> str:
        return text("odds.assumes.trials" if self.games else "odds.assumes.random")


def odds_for(rules: Rules, players: int) -> Odds:
    cast = cast_for(rules, players)
    if not _is_classic(rules, cast):
        return by_trials(rules, cast)
    town = exact_odds.town_chance(rules, cast)
    believed = exact_odds.town_chance(rules, cast, believed=True) if police_in(rules, cast) else None
    return Odds({"town": town, "killers": 1 - town}, believed, fairer=exact_odds.fairer(rules, cast))


def by_trials(rules: Rules, cast: Cast, games: int = GAMES, seconds: float = SECONDS) -> Odds:
    deadline = time.monotonic() + seconds
    at_random, believing = (Trials(rules, cast, Random(0), believed=each) for each in (False, True))
    has_police = bool(police_in(rules, cast))
    wins, believed_wins = Counter[str](), 0
    while wins.total() < games:
        wins[at_random.play()] += 1
        if has_police and believing.play() == "town":
            believed_wins += 1
        if time.monotonic() > deadline:
            break
    played = wins.total()
    chances = {winner: wins[winner] / played for winner in (*_contenders(rules, cast), *sorted(wins))}
    return Odds(chances, believed_wins / played if has_police else None, played)


def side_name(rules: Rules, winner: str) -> str:
    if winner in page("odds")["side"]:
        return text(f"odds.side.{winner}")
    return text("odds.lone_role", role=rules.called(winner))


def _contenders(rules: Rules, cast: Cast) -> list[str]:
    """They are listed even if no trial went their way."""
    roles = {key: rules.roles[key] for key in in_play(rules, cast)}
    lovers = ["lovers"] if any(Effect.LINK in role.acts for role in roles.values()) else []
    return ["town", "killers", *lovers, *(key for key, role in roles.items() if role.side is Side.ALONE)]


def _is_classic(rules: Rules, cast: Cast) -> bool:
    shipped = load_rules().roles
    return cast.keys() <= {*CLASSIC.values()} and all(
        rules.roles[key].model_dump(exclude=LOOKS) == shipped[key].model_dump(exclude=LOOKS) for key in cast
    )
