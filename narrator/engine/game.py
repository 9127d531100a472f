"""Starts a game, and passes every move through one table."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from narrator.engine import day, moves, night, rounds
from narrator.engine.moves import IllegalMoveError, Move
from narrator.engine.public import DAY, Phase, Public
from narrator.engine.roles import Cast
from narrator.engine.rules import Mode, Rules, RulesError
from narrator.engine.state import Game
from narrator.language import text

Step = Callable[[Game, Any], Game]


def new_game(rules: Rules, seats: Sequence[str], cast: Cast, mode: Mode = Mode.HANDS_FREE) -> Game:
    if len(set(seats)) < len(seats):
        raise RulesError(text("rules.fault.same_name"))
    return Game(Public(rules, tuple(seats), cast, mode))


def apply(game: Game, move: Move) -> Game:
    """The game after `move`. An illegal move raises, and changes nothing."""
    phases, step = TRANSITIONS[type(move)]
    if game.public.phase not in phases:
        raise IllegalMoveError(f"That can't be done now, in the {game.public.phase} phase.")
    return step(game, move)


def _deal(game: Game, move: moves.Deal) -> Game:
    public = game.public
    if set(move.roles) != set(public.seats) or Counter(move.roles.values()) != public.cast:
        raise IllegalMoveError("The deal must give each player one role of the cast.")
    roles = {name: move.roles[name] for name in public.seats}
    return Game(replace(public, dealt=True), roles, roles)


def _begin(game: Game, move: moves.Begin) -> Game:
    if not game.public.dealt:
        raise IllegalMoveError("The roles are not dealt yet.")
    return rounds.start_day(game) if game.public.rules.opening == "day" else rounds.start_night(game)


def _agree_draw(game: Game, move: moves.AgreeDraw) -> Game:
    if not game.public.stalemate:
        raise IllegalMoveError("No draw is on offer.")
    # The night that was about to start never happens.
    public = replace(game.public, night=game.public.night - 1)
    return rounds.finish(replace(game, public=public, nights=game.nights[:-1]), rounds.DRAW, ())


def _set_mode(public: Public, move: moves.SetMode) -> Public:
    return replace(public, mode=move.mode, chair=move.chair)


def _close(public: Public, move: moves.Close) -> Public:
    return replace(public, closed=True)


def _openly(step: Callable[[Public, Any], Public]) -> Step:
    return lambda game, move: game.with_public(step(game.public, move))


# Each move: the phases that allow it, and what it does.
TRANSITIONS: dict[type, tuple[Sequence[Phase], Step]] = {
    moves.Deal: ([Phase.DEAL], _deal),
    moves.Begin: ([Phase.DEAL], _begin),
    moves.Choose: ([Phase.NIGHT], night.choose),
    moves.Retract: ([Phase.NIGHT], night.retract),
    moves.Suspect: ([Phase.NIGHT], night.suspect),
    moves.DrawVictim: ([Phase.NIGHT], night.draw_victim),
    moves.Tell: ([Phase.NIGHT], night.tell),
    moves.Pass: ([Phase.DEAL, Phase.NIGHT], night.pass_step),
    moves.Wake: ([Phase.NIGHT], night.wake),
    moves.AgreeDraw: ([Phase.NIGHT], _agree_draw),
    moves.Shoot: ([Phase.SHOT], day.shoot),
    moves.EndDiscussion: ([Phase.DISCUSSION], _openly(day.end_discussion)),
    moves.Nominate: ([Phase.NOMINATIONS], _openly(day.nominate)),
    moves.EndNominations: ([Phase.NOMINATIONS], day.end_nominations),
    moves.Vote: ([Phase.VOTE], _openly(day.vote)),
    moves.Undo: ([Phase.NOMINATIONS, Phase.VOTE, Phase.TALLY], _openly(day.undo)),
    moves.ConfirmTally: ([Phase.TALLY], day.confirm_tally),
    moves.DrawLots: ([Phase.LOTS], day.draw_lots),
    moves.Declare: (DAY, day.declare),
    moves.Leave: (list(Phase), day.leave),
    moves.SetMode: (list(Phase), _openly(_set_mode)),
    moves.Close: ([Phase.OVER], _openly(_close)),
}
