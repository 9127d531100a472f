"""The night's moves, and who may be chosen."""

from dataclasses import replace

from narrator.engine import rounds
from narrator.engine.duties import Duty, all_duties, duties_of, duty_for
from narrator.engine.events import Dawn
from narrator.engine.moves import Choose, DrawVictim, IllegalMoveError, Pass, Retract, Suspect, Tell, Wake
from narrator.engine.outcome import resolve
from narrator.engine.roles import Effect
from narrator.engine.state import Game

HARMFUL = (Effect.KILL, Effect.ATTACK, Effect.POISON)


def kill_duty(game: Game) -> Duty:
    return duties_of(game.public.rules, game.public.rules.chief_killer)[0]


def allies(game: Game, key: str) -> tuple[str, ...]:
    """The living players whom a role knows. Those who share an act know each other."""
    role = game.public.rules.roles[key]
    killers = game.killers if role.is_killer or "killers" in role.knows else ()
    fellows = game.holders(key) if role.abilities or "fellows" in role.knows else ()
    return tuple(name for name in game.public.living if name in killers or name in fellows)


def last_target(game: Game, duty: Duty) -> str | None:
    return game.nights[-2].target(duty) if len(game.nights) > 1 else None


def allowed(game: Game, duty: Duty, act: str) -> list[str]:
    """Whom `act` may name tonight. Nobody, if it is spent, out of its season or has had its answer."""
    public, rules = game.public, game.public.rules
    ability = rules.roles[duty.role].abilities[act]
    effect, first = ability.effect, public.night == 1
    used = sum((c.role, c.act) == (duty.role, act) for night in game.nights for c in night.outcome.done)
    if (
        not (holders := game.on_duty(duty))
        or effect is Effect.INQUEST
        or duty in game.tonight.told
        or (ability.uses and used >= ability.uses * max(1, public.cast[duty.role]))
        or (ability.nights == "later" if first else ability.nights == "first" or effect is Effect.LINK)
        or (public.truce and effect in HARMFUL)
    ):
        return []
    barred: set[str | None] = set()
    for_oneself = {Effect.SAVE: rules.self_save, Effect.HEAL: rules.self_heal}.get(effect, True)
    if "self" in ability.barred or not for_oneself:
        barred.update(holders)
    if "allies" in ability.barred:
        barred.update(allies(game, duty.role))
    if "repeat" in ability.barred or (effect is Effect.SAVE and not rules.repeat_save):
        barred.add(last_target(game, duty))
    if effect is Effect.LINK:
        barred.add(game.tonight.target(replace(duty, slot=1 - duty.slot)))
    victim = game.tonight.target(kill_duty(game)) if effect is Effect.HEAL else None
    return [
        name for name in public.living if name not in barred and (effect is not Effect.HEAL or name == victim)
    ]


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
    if duty.effect(rules) is Effect.KILL:
        move = replace(move, role=duty.role, act=duty.act)
    holders = game.on_duty(duty)
    if not holders or duty in game.tonight.told or duty not in duties_of(rules, duty.role):
        raise IllegalMoveError(f"The {move.role} has no choice to make.")
    if move.by is not None and move.by not in holders:
        raise IllegalMoveError(f"{move.by} does not choose for the {move.role}.")
    if move.target is not None and move.target not in allowed(game, duty, move.act):
        raise IllegalMoveError(f"{move.target} can't be chosen.")
    return game.with_tonight(replace(game.tonight, entries=(*game.tonight.entries, (duty, move))))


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
    """Or else a pact among the innocent to stay silent would show who the killer is."""
    duty = kill_duty(game)
    names = allowed(game, duty, duty.act)
    if duty in game.tonight.choices or not names:
        return game
    game = choose(game, Choose(duty.role, duty.act, names[int(move.lot * len(names))]))
    return game.with_tonight(replace(game.tonight, victim_by_lot=True))


def tell(game: Game, move: Tell) -> Game:
    if move.duty not in all_duties(game.public.rules, game.public.cast):
        raise IllegalMoveError("No such role is in this game.")
    finding = resolve(game).findings.get(move.duty)
    # With no choice there was no answer, so a night that is taken up in another mode may still ask.
    if not finding or not finding.about:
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
