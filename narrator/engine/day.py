"""The day's moves. Those that take only `Public` can't depend on a secret."""

from dataclasses import replace

from narrator.engine import moves, rounds
from narrator.engine.events import Counted, Declared, Grief, Left, Shot, Verdict
from narrator.engine.moves import IllegalMoveError
from narrator.engine.public import DAY, Phase, Public
from narrator.engine.state import Game


def options(public: Public, voter: str) -> list[str | None]:
    """The ballots that `voter` may cast. None is a vote for nobody."""
    names: list[str | None] = [name for name in public.candidates if name != voter]
    # A lone nominee has no one else to vote for.
    return [*names, None] if public.rules.abstain or not names else names


def end_discussion(public: Public, move: moves.EndDiscussion) -> Public:
    if public.rules.nominations:
        return replace(public, phase=Phase.NOMINATIONS)
    return replace(public, phase=Phase.VOTE, candidates=public.living)


def nominate(public: Public, move: moves.Nominate) -> Public:
    public.require_living(move.name)
    if move.name in public.candidates:
        raise IllegalMoveError(f"{move.name} is already nominated.")
    return replace(public, candidates=(*public.candidates, move.name))


def end_nominations(game: Game, move: moves.EndNominations) -> Game:
    if game.public.candidates:
        return game.with_public(replace(game.public, phase=Phase.VOTE))
    return end_day(game, Verdict(None, reason="no_nominee"))


def vote(public: Public, move: moves.Vote) -> Public:
    public.require_living(move.voter)
    if move.voter in dict(public.ballots):
        raise IllegalMoveError(f"{move.voter} has voted.")
    if move.choice not in options(public, move.voter):
        raise IllegalMoveError(f"{move.voter} can't vote for {move.choice or 'nobody'}.")
    ballots = (*public.ballots, (move.voter, move.choice))
    phase = Phase.VOTE if len(ballots) < len(public.living) else Phase.TALLY
    return replace(public, ballots=ballots, phase=phase)


def undo(public: Public, move: moves.Undo) -> Public:
    if move.voter is not None and move.voter not in dict(public.ballots):
        raise IllegalMoveError(f"{move.voter} has no ballot to take back.")
    if public.ballots:
        voter = move.voter or public.ballots[-1][0]
        return replace(public, phase=Phase.VOTE, ballots=tuple(b for b in public.ballots if b[0] != voter))
    if public.runoff:
        raise IllegalMoveError("The first tally was confirmed, and is final.")
    if public.phase is Phase.VOTE and public.rules.nominations:
        return replace(public, phase=Phase.NOMINATIONS)
    if public.phase is Phase.NOMINATIONS and public.candidates:
        return replace(public, candidates=public.candidates[:-1])
    return replace(public, phase=Phase.DISCUSSION, candidates=())


def confirm_tally(game: Game, move: moves.ConfirmTally) -> Game:
    public, rules = game.public, game.public.rules
    votes, declared = dict(public.tally), public.declared
    most = max(votes.values(), default=0)
    enough = 2 * most >= sum(declared.get(name, 1) for name in public.living) or not rules.majority
    leaders = tuple(name for name in public.seats if votes.get(name) == most and enough)
    tied = leaders if len(leaders) > 1 else ()
    runoff = bool(tied) and rules.tie == "runoff" and not public.runoff
    game = game.announce(Counted(public.ballots, tuple(public.tally), tied, runoff))
    if len(leaders) == 1:
        return end_day(game, Verdict(leaders[0]))
    if not leaders:
        return end_day(game, Verdict(None, reason="no_majority" if votes else "no_votes"))
    if rules.tie == "nobody":
        return end_day(game, Verdict(None, reason="tie"))
    phase = Phase.VOTE if runoff else Phase.LOTS
    return game.with_public(replace(game.public, phase=phase, candidates=tied, ballots=(), runoff=runoff))


def draw_lots(game: Game, move: moves.DrawLots) -> Game:
    if move.drawn not in game.public.candidates:
        raise IllegalMoveError(f"{move.drawn} is not among the tied.")
    return end_day(game, Verdict(move.drawn, by_lot=True))


def end_day(game: Game, verdict: Verdict) -> Game:
    return _put_out(game.announce(verdict), verdict.out)


def shoot(game: Game, move: moves.Shoot) -> Game:
    if move.target is not None:
        game.public.require_living(move.target)
    shooter, *others = game.public.shooters
    game = game.with_public(replace(game.public, shooters=tuple(others)))
    return _put_out(game.announce(Shot(shooter, move.target)), move.target)


def declare(game: Game, move: moves.Declare) -> Game:
    public = game.public
    public.require_living(move.name)
    if game.role_of(move.name).declared_votes == 1:
        return game.announce(Declared(move.name, None))
    role = game.roles[move.name]
    public = replace(public, revealed={**public.revealed, move.name: role})
    return game.with_public(public).announce(Declared(move.name, role))


def leave(game: Game, move: moves.Leave) -> Game:
    """Going home is no death. Ballots may name a living leaver, so the day then starts afresh."""
    public = game.public
    not_playing = public.seats if public.ending else public.out
    if move.name in not_playing and move.name not in public.leavers:
        return game.announce(Left(move.name, was_playing=False))
    public.require_living(move.name)
    if public.phase not in DAY:
        raise IllegalMoveError("The living leave by day.")
    # The same player votes first again.
    public = replace(public, out=(*public.out, move.name), first_seat=public.first_seat - 1)
    return rounds.start_day(game.with_public(public).announce(Left(move.name)))


def _put_out(game: Game, name: str | None) -> Game:
    named = (name,) if name else ()
    grieving = tuple(other for other in rounds.with_lovers(game, named) if other != name)
    return rounds.go_on(rounds.kill(game, named + grieving).announce(*map(Grief, grieving)))
