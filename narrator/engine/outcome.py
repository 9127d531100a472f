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
    rules = game.public.rules
    chosen = [(duty, choice) for duty, choice in game.tonight.choices.items() if choice.target]
    blocked = {choice.target for duty, choice in chosen if duty.effect(rules) is Effect.BLOCK}

    def free(duty: Duty) -> list[str]:
        """A shared act fails only if all who share it are blocked."""
        return [name for name in game.on_duty(duty) if name not in blocked]

    # For each effect, from its target to the player who brings it about.
    hit: dict[Effect, dict[str, str]] = defaultdict(dict)
    done: list[Choose] = []
    for duty, choice in chosen:
        effect = rules.roles[choice.role].abilities[choice.act].effect
        actors = game.on_duty(duty) if effect in UNBLOCKABLE else free(duty)
        if actors and choice.target:
            hit[effect].setdefault(
                choice.target, choice.by if choice.by and choice.by in actors else actors[0]
            )
            done.append(choice)

    attacked = {*hit[Effect.KILL], *hit[Effect.ATTACK]}
    unsaved = attacked - {*hit[Effect.SAVE]}
    struck = unsaved - {*hit[Effect.GUARD]}
    dead = {hit[Effect.GUARD][name] for name in unsaved - struck}
    dead |= {*hit[Effect.POISON]} | (struck & {*hit[Effect.ATTACK]})
    if not rules.saved_and_healed_lives:
        dead |= hit[Effect.SAVE].keys() & hit[Effect.HEAL].keys()

    outlived = turned = None
    for victim in (struck & {*hit[Effect.KILL]}) - {*hit[Effect.HEAL]} - dead:
        role = game.role_of(victim)
        if sum(night.outcome.outlived == victim for night in game.nights) < role.outlives:
            outlived = victim
        elif role.becomes:
            turned = victim
        else:
            dead.add(victim)

    asking = [
        d for d in all_duties(rules, game.public.cast) if d.effect(rules) in (Effect.CHECK, Effect.INQUEST)
    ]
    findings = {duty: _finding(game, duty, turned, answered=bool(free(duty))) for duty in asking}
    return Outcome(
        done=tuple(done),
        dead=frozenset(dead),
        poisoned=frozenset(hit[Effect.POISON]),
        rescued=frozenset(attacked - dead - {outlived, turned}),
        outlived=outlived,
        turned=turned,
        lovers=tuple(hit[Effect.LINK]) if len(hit[Effect.LINK]) == 2 else (),
        findings=findings | dict(game.tonight.told),
    )


def _finding(game: Game, duty: Duty, turned: str | None, *, answered: bool) -> Finding:
    rules, voted_out = game.public.rules, game.public.voted_out
    if duty.effect(rules) is Effect.INQUEST:
        about = voted_out[-1] if voted_out and game.on_duty(duty) else None
        return Finding(about, game.role_of(about).is_killer if about and answered else None)
    if not (about := game.tonight.target(duty)) or not answered:
        return Finding(about, None)
    role = game.role_of(about)
    if about == turned and role.becomes:
        role = rules.roles[role.becomes]
    return Finding(about, role.seems_killer)
