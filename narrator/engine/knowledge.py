"""The one way by which a secret leaves the engine before the end: as what one audience may know."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from narrator.engine import night
from narrator.engine.duties import Duty, duties_of, kill_duty
from narrator.engine.moves import Choose
from narrator.engine.outcome import resolve
from narrator.engine.public import Phase
from narrator.engine.record import Finding
from narrator.engine.roles import Effect
from narrator.engine.state import Game


@dataclass(frozen=True)
class Knowledge:
    role: str
    # The living players who wake when the role is called.
    holders: tuple[str, ...] = ()
    allies: tuple[str, ...] = ()
    lovers: tuple[str, ...] = ()
    # Every answer that the role has been told, oldest first.
    findings: tuple[Finding, ...] = ()
    suspect: str | None = None
    # The rest is about one duty, tonight. `options` maps each name that may be chosen to its act.
    options: Mapping[str, str] = field(default_factory=dict)
    choice: Choose | None = None
    answer: Finding | None = None
    last_target: str | None = None
    victim: str | None = None
    turned: bool = False


def of_role(game: Game, role: str, duty: Duty | None = None) -> Knowledge:
    """What the holders of `role` know together, and so what a moderator is shown in their turn."""
    rules = game.public.rules
    holders = game.killers if role == rules.chief_killer else game.holders(role)
    if not holders:
        return Knowledge(role)
    own = duties_of(rules, role)
    # Tonight has no outcome yet, so it gives only what has been told.
    answers = [pair for each in game.nights for pair in (each.outcome.findings or each.told).items()]
    findings = tuple(finding for asked, finding in answers if asked in own)
    known = Knowledge(role, holders, night.allies(game, role), findings=findings)
    if not duty:
        return known
    return replace(
        known,
        options=night.options(game, duty),
        choice=game.tonight.choices.get(duty),
        answer=game.tonight.told.get(duty),
        last_target=night.last_target(game, duty),
        victim=game.tonight.target(kill_duty(rules)) if duty.effect(rules) is Effect.HEAL else None,
    )


def of_player(game: Game, name: str, duty: Duty | None = None) -> Knowledge:
    suspect = game.tonight.suspects.get(name) if game.nights else None
    lovers = game.lovers if name in game.lovers else ()
    return replace(of_role(game, game.roles[name], duty), lovers=lovers, suspect=suspect)


def of_fate(game: Game, role: str) -> Knowledge:
    """For a role that the killers' attack would turn: whether it has been turned tonight."""
    known = of_role(game, role)
    return replace(known, turned=resolve(game).turned in known.holders)


def new_lovers(game: Game) -> tuple[str, ...]:
    """For the lovers themselves, or for the moderator who wakes them."""
    return resolve(game).lovers if game.public.phase is Phase.NIGHT else ()
