"""The steps that night and day share: deaths, wins, and the start of a day or a night."""

from collections.abc import Collection
from dataclasses import replace

from narrator.engine.events import Dawn, Verdict
from narrator.engine.public import Phase, Public
from narrator.engine.record import Ending, Night
from narrator.engine.roles import Side
from narrator.engine.state import Game

LOVERS, DRAW = "lovers", "draw"


def with_lovers(game: Game, dying: Collection[str]) -> tuple[str, ...]:
    """`dying`, and whoever dies with them, in seat order."""
    grieving = game.lovers if any(name in dying for name in game.lovers) else ()
    return tuple(name for name in game.public.living if name in dying or name in grieving)


def kill(game: Game, names: tuple[str, ...], poisoned: Collection[str] = ()) -> Game:
    public, rules = game.public, game.public.rules
    armed = (name for name in names if game.role_of(name).last_shot)
    shooters = tuple(name for name in armed if rules.shot_after_poison or name not in poisoned)
    shown = {name: game.roles[name] for name in (names if rules.reveal_on_death else shooters)}
    public = replace(public, out=public.out + names, shooters=public.shooters + shooters)
    return game.with_public(replace(public, revealed={**public.revealed, **shown}))


def go_on(game: Game) -> Game:
    """After a dawn or a verdict. Any last shots come before wins are checked."""
    public = game.public
    if public.shooters and public.living:
        return game.with_public(_enter(public, Phase.SHOT))
    last = next(event for event in reversed(public.events) if isinstance(event, Dawn | Verdict))
    return start_day(game) if isinstance(last, Dawn) else start_night(game)


def start_day(game: Game) -> Game:
    if won := winner(game):
        return finish(game, *won)
    public = game.public
    first = public.seats.index(public.living_from(public.first_seat + 1)[0])
    return game.with_public(replace(_enter(public, Phase.DISCUSSION), first_seat=first))


def start_night(game: Game) -> Game:
    if won := winner(game):
        return finish(game, *won)
    public = game.public
    quiet = public.night > 0 and len(public.out) == public.out_at_dusk
    public = replace(
        public, quiet_rounds=public.quiet_rounds + 1 if quiet else 0, out_at_dusk=len(public.out)
    )
    public = replace(_enter(public, Phase.NIGHT), night=public.night + 1)
    return replace(game, public=public, nights=(*game.nights, Night()))


def winner(game: Game) -> tuple[str, tuple[str, ...]] | None:
    """The winning side or lone role, and the players who win with it."""
    public, living = game.public, game.public.living
    if (out := public.last_voted_out) and game.role_of(out).wins == "voted_out":
        return game.roles[out], (out,)
    if not living:
        return DRAW, ()
    if set(living) == set(game.lovers):
        one, other = (game.role_of(name).side for name in living)
        if one is not other or one is Side.ALONE:
            return LOVERS, living
    if loners := [name for name in living if game.role_of(name).wins == "last_standing"]:
        return (game.roles[loners[0]], (loners[0],)) if len(loners) == 1 and len(living) <= 2 else None
    killers = len(game.killers)
    if killers and not public.rules.killers_have_won(killers, len(living) - killers):
        return None
    side = Side.KILLERS if killers else Side.TOWN
    return side.value, tuple(name for name in public.seats if game.role_of(name).side is side)


def finish(game: Game, won: str, winners: tuple[str, ...]) -> Game:
    ending = Ending(won, winners, game.dealt, game.roles, game.nights)
    return game.with_public(replace(_enter(game.public, Phase.OVER), ending=ending, shooters=()))


def _enter(public: Public, phase: Phase) -> Public:
    return replace(public, phase=phase, candidates=(), ballots=(), runoff=False, passed=())
