"""Plays the engine directly: short scripted games, and bots that follow the odds' two models."""

from narrator.engine import day, moves, night
from narrator.engine.game import apply, new_game
from narrator.engine.public import Phase
from narrator.engine.roles import Role
from narrator.presets import load_rules

LETTERS = {role[0].upper(): role for role in Role}


def dealt(names="K1 K2 M P T1 T2 T3 T4", preset="assassin", house=""):
    """A game that has just begun. A name's first letter is that player's role."""
    roles = {name: LETTERS[name[0]] for name in names.split()}
    count = list(roles.values()).count
    cast = [f"killers={count(Role.KILLER)}", f"medics={count(Role.MEDIC)}", f"police={count(Role.POLICE)}"]
    return begun(load_rules(preset, [*cast, *house.split()]), roles)


def begun(rules, roles):
    return play(new_game(rules, list(roles)), moves.Deal(roles), moves.Begin())


def play(game, *steps):
    for move in steps:
        game = apply(game, move)
    return game


def sleep(game, kill=None, save=None, check=None):
    """Plays a night through to its dawn."""
    targets = {Role.KILLER: kill, Role.MEDIC: save, Role.POLICE: check}
    return play(game, *(moves.Choose(role, name) for role, name in targets.items() if name), moves.Wake())


def open_vote(game, *nominees):
    game = apply(game, moves.EndDiscussion())
    if game.public.phase is Phase.NOMINATIONS:
        game = play(game, *map(moves.Nominate, nominees), moves.EndNominations())
    return game


def cast_ballots(game, choices):
    """One choice for each living player, in seat order. A dash is a vote for nobody."""
    for voter, choice in zip(game.public.living, choices.split(), strict=True):
        game = apply(game, moves.Vote(voter, None if choice == "-" else choice))
    return game


def count(game, choices):
    return apply(cast_ballots(game, choices), moves.ConfirmTally())


def vote_out(game, name):
    """Plays a day on which everyone who can votes for `name`."""
    game = open_vote(game, name)
    while game.public.phase is Phase.VOTE:
        voter = game.public.voter
        options = day.options(game.public, voter)
        game = apply(game, moves.Vote(voter, name if name in options else options[-1]))
        if game.public.phase is Phase.TALLY:
            game = apply(game, moves.ConfirmTally())
    # The last two players can only tie.
    return apply(game, moves.DrawLots(name)) if game.public.phase is Phase.LOTS else game


def random_deal(rules, players, rng):
    cards = rules.cast(players).cards
    rng.shuffle(cards)
    return {f"Player {seat}": role for seat, role in enumerate(cards, 1)}


def allowed(game, role, by=None):
    barred = night.barred(game, role, by)
    return [name for name in game.public.living if name not in barred]


def bot_game(rules, players, rng, believed=False):
    """The winner of one game, played as odds.RANDOM_PLAY or odds.BELIEVED_PLAY says."""
    game = begun(rules, random_deal(rules, players, rng))
    # What the police have told the table: is this player a killer?
    told = {}
    while not game.public.winner:
        if game.public.phase is Phase.NIGHT:
            game = _bot_night(game, told, rng)
            continue
        if believed and (police := game.holders(Role.POLICE)):
            told = night.checks(game) | dict.fromkeys(police, False)
        found = [name for name in game.public.living if told.get(name)]
        game = vote_out(game, rng.choice(found or [name for name in game.public.living if name not in told]))
    return game.public.winner


def _bot_night(game, told, rng):
    def pick(role, *wishes):
        names = allowed(game, role) if night.may_choose(game, role) else []
        for wish in wishes:
            if wanted := [name for name in names if name in wish]:
                return rng.choice(wanted)
        return None

    living = set(game.public.living)
    police = set(game.holders(Role.POLICE)) & set(told)
    save = pick(Role.MEDIC, police, living)
    kill = pick(Role.KILLER, () if save in police else police, set(told) - police, living - police)
    return sleep(game, kill, save, pick(Role.POLICE, living - set(told)))


def random_move(game, rng):
    """Any legal move, the rare ones included."""
    public = game.public
    anyone = rng.choice(public.living)
    if rng.random() < 0.01:
        return moves.SetMode(rng.choice(list(type(public.mode))))
    match public.phase:
        case Phase.DEAL if game.roles:
            return moves.Begin()
        case Phase.DEAL:
            cards = public.cast.cards
            return moves.Deal(dict(zip(public.seats, rng.sample(cards, len(cards)), strict=True)))
        case Phase.NIGHT:
            return _random_night_move(game, rng)
        case Phase.DISCUSSION:
            return moves.Leave(anyone) if rng.random() < 0.05 else moves.EndDiscussion()
        case Phase.NOMINATIONS:
            return (
                moves.EndNominations()
                if anyone in public.candidates or rng.random() < 0.4
                else moves.Nominate(anyone)
            )
        case Phase.VOTE | Phase.TALLY if public.ballots and rng.random() < 0.05:
            return moves.Undo(rng.choice([None, rng.choice(public.ballots)[0]]))
        case Phase.VOTE:
            return moves.Vote(public.voter, rng.choice(day.options(public, public.voter)))
        case Phase.TALLY:
            return moves.ConfirmTally()
        case Phase.LOTS:
            return moves.DrawLots(rng.choice(public.candidates))


def _random_night_move(game, rng):
    if rng.random() < 0.15:
        return moves.Wake()
    role = rng.choice(list(Role))
    if role is Role.TOWN or not night.may_choose(game, role):
        by = rng.choice(game.public.living)
        return moves.Suspect(by, rng.choice([None, *allowed(game, Role.TOWN, by)]))
    return moves.Choose(
        role, rng.choice([None, *allowed(game, role)]), rng.choice([None, *game.holders(role)])
    )


def random_game(game, rng):
    """Yields each move of a game, with the game that it leaves."""
    while not game.public.winner:
        move = random_move(game, rng)
        game = apply(game, move)
        yield move, game
