"""Plays the engine directly: short scripted games, random casts, and random legal moves."""

from collections import Counter
from functools import cache

from narrator.engine import day, moves, night
from narrator.engine.duties import all_duties
from narrator.engine.game import apply, new_game
from narrator.engine.public import Phase
from narrator.engine.rules import Mode, RulesError
from narrator.presets import load_rules
from narrator.presets.casts import cast_for

LETTERS = {"K": "killer", "M": "medic", "P": "police", "T": "town"}


@cache
def rules_with(house="", preset="assassin"):
    return load_rules(preset, house.split())


def dealt(names="K1 K2 M P T1 T2 T3 T4", preset="assassin", house="", rules=None):
    """A game that has just begun. A name, less its digits, is that player's role or one of LETTERS."""
    roles = {name: name.rstrip("0123456789") for name in names.split()}
    roles = {name: LETTERS.get(role, role) for name, role in roles.items()}
    return begun(rules or rules_with(house, preset), roles)


def begun(rules, roles):
    return play(new_game(rules, list(roles), Counter(roles.values())), moves.Deal(roles), moves.Begin())


def play(game, *steps):
    for move in steps:
        game = apply(game, move)
    return game


def duty_of(game, act):
    """The duty under which somebody in this cast does `act`."""
    rules = game.public.rules
    return next(d for d in all_duties(rules, game.public.cast) if act in rules.roles[d.role].abilities)


def chosen(game, **acts):
    """Makes each choice in turn, such as kill="T1". A link takes two names."""
    for act, names in acts.items():
        for slot, name in enumerate(names.split() if names else ()):
            game = apply(game, moves.Choose(duty_of(game, act).role, act, name, slot=slot))
    return game


def sleep(game, **acts):
    """Plays a night through to its dawn."""
    return apply(chosen(game, **acts), moves.Wake())


def allowed(game, act):
    return night.allowed(game, duty_of(game, act), act)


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


def random_rules(rng, *house):
    switches = [key for key, value in rules_with() if isinstance(value, bool) and key != "traditional_cast"]
    return load_rules(
        "assassin",
        [
            *(f"{key}={rng.choice(['true', 'false'])}" for key in switches),
            f"opening={rng.choice(['night', 'day', 'quiet-night'])}",
            f"tie={rng.choice(['runoff', 'lots', 'nobody'])}",
            *house,
        ],
    )


def random_cast(players, rng, rules=None):
    """A whole cast that `rules` can play, drawn from all their roles. `cast_rule` makes it a house rule."""
    rules = rules or rules_with()
    while True:
        wanted = Counter(killer=rng.randint(0, 1 + players // 7))
        for role in rng.sample(list(rules.roles), rng.randint(1, min(players, len(rules.roles)))):
            wanted[role] += rng.choice([1, 1, 1, 1, 1, 2])
        try:
            return cast_for(rules.model_copy(update={"cast": dict(wanted)}), players)
        except RulesError:
            continue


def random_deal(seats, cast, rng):
    return dict(zip(seats, rng.sample(list(cast.elements()), len(seats)), strict=True))


def random_move(game, rng):
    """Any legal move, the rare ones included."""
    public = game.public
    anyone = rng.choice(public.living)
    if rng.random() < 0.01:
        return moves.SetMode(rng.choice(list(Mode)))
    match public.phase:
        case Phase.DEAL if game.roles:
            return moves.Begin()
        case Phase.DEAL:
            return moves.Deal(random_deal(public.seats, public.cast, rng))
        case Phase.NIGHT:
            return _random_night_move(game, rng)
        case Phase.SHOT:
            return moves.Shoot(None if rng.random() < 0.1 else anyone)
        case Phase.DISCUSSION:
            rare = rng.choice([moves.Leave(anyone), moves.Declare(anyone), moves.Declare(anyone)])
            return rare if rng.random() < 0.15 else moves.EndDiscussion()
        case Phase.NOMINATIONS if anyone in public.candidates or rng.random() < 0.4:
            return moves.EndNominations()
        case Phase.NOMINATIONS:
            return moves.Nominate(anyone)
        case Phase.VOTE | Phase.TALLY if public.ballots and rng.random() < 0.05:
            return moves.Undo(rng.choice([None, rng.choice(public.ballots)[0]]))
        case Phase.VOTE:
            return moves.Vote(public.voter, rng.choice(day.options(public, public.voter)))
        case Phase.TALLY:
            return moves.ConfirmTally()
        case Phase.LOTS:
            return moves.DrawLots(rng.choice(public.candidates))


def _random_night_move(game, rng):
    public = game.public
    duties = all_duties(public.rules, public.cast)
    if not duties or rng.random() < 0.4 / (1 + len(duties)):
        return moves.Wake()
    duty = rng.choice(duties)
    if not (options := night.options(game, duty)):
        by = rng.choice(public.living)
        suspect = moves.Suspect(by, rng.choice([None, *(name for name in public.living if name != by)]))
        return rng.choice([suspect, moves.Pass("step")])
    by = rng.choice(game.on_duty(duty))
    if rng.random() < 0.1:
        return rng.choice([moves.Retract(duty, by), moves.Tell(duty), moves.DrawVictim(rng.random())])
    # Roles often pick on the same player, or else few of their acts would ever meet at a large table.
    name = rng.choice([*options][:3] if rng.random() < 0.6 else [None, *options])
    return moves.Choose(duty.role, options.get(name, duty.act), name, rng.choice([None, by]), duty.slot)


def random_game(game, rng):
    """Yields each move of a game, with the game that it leaves."""
    while not game.public.winner:
        move = random_move(game, rng)
        game = apply(game, move)
        yield move, game
