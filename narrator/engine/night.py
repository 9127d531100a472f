"""The night's moves, and who may be chosen."""

from dataclasses import replace

from narrator.engine import rounds
from narrator.engine.duties import Duty, duties_of, duty_for, kill_duty
from narrator.engine.events import Dawn
from narrator.engine.moves import Choose, DrawVictim, IllegalMoveError, Pass, Retract, Suspect, Tell, Wake
from narrator.engine.outcome import resolve
from narrator.engine.roles import Ability, Effect
from narrator.engine.state import Game

HARMFUL = (Effect.KILL, Effect.ATTACK, Effect.POISON)


def allies(game: Game, key: str) -> tuple[str, ...]:
    """The living players whom a role knows. Those who share an act know each other."""
    role = game.public.rules.roles[key]
    killers = game.killers if role.is_killer or "killers" in role.knows else ()
    fellows = game.holders(key) if role.abilities or "fellows" in role.knows else ()
    return tuple(name for name in game.public.living if name in killers or name in fellows)


def last_target(game: Game, duty: Duty) -> str | None:
    return game.nights[-2].target(duty) if len(game.nights) > 1 else None


def _is_ready(game: Game, role: str, act: str, ability: Ability) -> bool:
    """Whether this is a night for the ability, and it has a use left."""
    public = game.public
    if ability.effect is Effect.INQUEST or (public.truce and ability.effect in HARMFUL):
        return False
    if ability.nights not in ("every", "first" if public.night == 1 else "later"):
        return False
    used = (c for night in game.nights for c in night.outcome.done if (c.role, c.act) == (role, act))
    return not ability.uses or len(list(used)) < ability.uses * max(1, public.cast[role])


def allowed(game: Game, duty: Duty, act: str) -> list[str]:
    """Whom `act` may name tonight."""
    rules, holders = game.public.rules, game.on_duty(duty)
    ability = rules.roles[duty.role].abilities[act]
    if not holders or duty in game.tonight.told or not _is_ready(game, duty.role, act, ability):
        return []
    saves, heals = ability.effect is Effect.SAVE, ability.effect is Effect.HEAL
    names = {game.tonight.target(kill_duty(rules))} if heals else set(game.public.living)
    if "self" in ability.barred or (saves and not rules.self_save) or (heals and not rules.self_heal):
        names -= set(holders)
    if "allies" in ability.barred:
        names -= set(allies(game, duty.role))
    if "repeat" in ability.barred or (saves and not rules.repeat_save):
        names.discard(last_target(game, duty))
    if ability.effect is Effect.LINK:
        names.discard(game.tonight.target(replace(duty, slot=1 - duty.slot)))
    return [name for name in game.public.living if name in names]


def options(game: Game, duty: Duty) -> dict[str, str]:
    """From each name that may be chosen to the act that it stands for. The victim's name is a heal."""
    rules = game.public.rules
    others = rules.roles[duty.role].abilities if duty.effect(rules) is Effect.HEAL else {}
    return {name: act for act in (*others, duty.act) for name in allowed(game, duty, act)}


def choose(game: Game, move: Choose) -> Game:
    rules = game.public.rules
    if move.role not in rules.roles or move.act not in rules.roles[move.role].abilities:
        raise IllegalMoveError(f"A {move.role} can't {move.act}.")
    duty = duty_for(rules, move.role, move.act, move.slot)
    if duty == kill_duty(rules):
        move = replace(move, role=duty.role, act=duty.act)
    holders = game.on_duty(duty)
    if not holders or duty in game.tonight.told or duty not in duties_of(rules, duty.role):
        raise IllegalMoveError(f"The {move.role} has no choice to make.")
    if move.by is not None and move.by not in holders:
        raise IllegalMoveError(f"{move.by} does not choose for the {move.role}.")
    if move.target is not None and move.target not in allowed(game, duty, move.act):
        raise IllegalMoveError(f"{move.target} can't be chosen.")
    entries = game.tonight.entries
    if duty == kill_duty(rules) and move.target != game.tonight.target(duty):
        # A night that is taken up in another mode may get a new victim. A heal of the old one is not spent.
        entries = tuple((d, c) for d, c in entries if rules.roles[c.role].acts.get(Effect.HEAL) != c.act)
    return game.with_tonight(replace(game.tonight, entries=(*entries, (duty, move))))


def retract(game: Game, move: Retract) -> Game:
    if move.duty in game.tonight.told:
        raise IllegalMoveError("An answer is final.")
    kept = tuple((duty, c) for duty, c in game.tonight.entries if (duty, c.by) != (move.duty, move.by))
    return game.with_tonight(replace(game.tonight, entries=kept))


def suspect(game: Game, move: Suspect) -> Game:
    game.public.require_living(move.by)
    if move.target == move.by or move.target not in (*game.public.living, None):
        raise IllegalMoveError(f"{move.target} can't be chosen.")
    return game.with_tonight(replace(game.tonight, suspects={**game.tonight.suspects, move.by: move.target}))


def draw_victim(game: Game, move: DrawVictim) -> Game:
    """Without this, a pact among the innocent to stay silent would show who the killers are."""
    duty = kill_duty(game.public.rules)
    names = allowed(game, duty, duty.act)
    if duty in game.tonight.choices or not names:
        return game
    game = choose(game, Choose(duty.role, duty.act, names[int(move.lot * len(names))]))
    return game.with_tonight(replace(game.tonight, victim_by_lot=True))


def tell(game: Game, move: Tell) -> Game:
    # With no choice there was no answer, so a night that is taken up in another mode may still ask.
    if not (finding := resolve(game).findings.get(move.duty)):
        return game
    return game.with_tonight(replace(game.tonight, told={**game.tonight.told, move.duty: finding}))


def pass_step(game: Game, move: Pass) -> Game:
    return game.with_public(replace(game.public, passed=(*game.public.passed, move.step)))


def wake(game: Game, move: Wake) -> Game:
    outcome = resolve(game)
    game = game.with_tonight(replace(game.tonight, outcome=outcome))
    if outcome.turned and (role := game.role_of(outcome.turned).becomes):
        game = replace(game, roles={**game.roles, outcome.turned: role})
    dead = rounds.with_lovers(game, outcome.dead)
    return rounds.go_on(rounds.kill(game, dead, outcome.poisoned).announce(Dawn(dead)))
