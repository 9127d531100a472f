"""Resolves a night, once and in one order: link, block, save and guard, attack, heal, check."""

from collections import defaultdict

from narrator.engine.duties import Duty, all_duties
from narrator.engine.moves import Choose
from narrator.engine.record import Finding, Outcome
from narrator.engine.roles import Effect
from narrator.engine.state import Game

UNBLOCKABLE = (Effect.LINK, Effect.BLOCK)


def resolve(game: Game) -> Outcome:
    """What tonight's choices come to. Whoever dies tonight still acts tonight."""
    rules, tonight = game.public.rules, game.tonight
    effects = {duty: rules.roles[c.role].abilities[c.act].effect for duty, c in tonight.choices.items()}
    blocked = {tonight.target(duty) for duty, effect in effects.items() if effect is Effect.BLOCK}

    done: list[Choose] = []
    hit: dict[Effect, set[str]] = defaultdict(set)
    guards: dict[str, str] = {}
    for duty, choice in tonight.choices.items():
        # A shared act fails only if all who share it are blocked.
        free = [name for name in game.on_duty(duty) if name not in blocked or effects[duty] in UNBLOCKABLE]
        if free and choice.target:
            done.append(choice)
            hit[effects[duty]].add(choice.target)
            if effects[duty] is Effect.GUARD:
                guards[choice.target] = choice.by if choice.by and choice.by in free else free[0]

    saved, healed = hit[Effect.SAVE], hit[Effect.HEAL]
    if not rules.saved_and_healed_lives:
        saved, healed = saved - healed, healed - saved
    attacked = hit[Effect.KILL] | hit[Effect.ATTACK]
    shielded = saved.union(guards)
    dead = {guard for name, guard in guards.items() if name in attacked - saved}
    dead |= hit[Effect.POISON] | (hit[Effect.ATTACK] - shielded)

    outlived = turned = None
    for victim in hit[Effect.KILL] - shielded - healed - dead:
        role = game.role_of(victim)
        if sum(night.outcome.outlived == victim for night in game.nights) < role.outlives:
            outlived = victim
        elif role.becomes:
            turned = victim
        else:
            dead.add(victim)

    return Outcome(
        done=tuple(done),
        dead=frozenset(dead),
        poisoned=frozenset(hit[Effect.POISON]),
        rescued=frozenset(attacked - dead - {outlived, turned}),
        outlived=outlived,
        turned=turned,
        lovers=tuple(sorted(hit[Effect.LINK])) if len(hit[Effect.LINK]) == 2 else (),
        findings=_findings(game, blocked, turned) | dict(tonight.told),
    )


def _findings(game: Game, blocked: set[str | None], turned: str | None) -> dict[Duty, Finding]:
    rules, findings = game.public.rules, {}
    for duty in all_duties(rules, game.public.cast):
        effect = duty.effect(rules)
        about = game.public.last_voted_out if effect is Effect.INQUEST else game.tonight.target(duty)
        if effect in (Effect.CHECK, Effect.INQUEST) and about and (askers := game.on_duty(duty)):
            role = game.role_of(about)
            if about == turned and role.becomes:
                role = rules.roles[role.becomes]
            is_disguised = effect is Effect.CHECK and role.checks_as
            answer = role.checks_as == "killer" if is_disguised else role.is_killer
            findings[duty] = Finding(about, None if blocked.issuperset(askers) else answer)
    return findings
