"""Trial games: bots play the real engine, in the same two ways that exact_odds.py works out."""

from collections.abc import Collection
from random import Random

from narrator.engine import day, knowledge, night
from narrator.engine.duties import Duty, all_duties
from narrator.engine.events import Verdict
from narrator.engine.game import apply, new_game
from narrator.engine.moves import Begin, Choose, Deal, Shoot, Wake
from narrator.engine.public import Phase
from narrator.engine.roles import Cast, Effect, Side
from narrator.engine.rules import Rules
from narrator.engine.state import Game

# The chance that an ability with few uses is spent on any one night.
SPENDING = 0.5


def police_in(rules: Rules, cast: Cast) -> list[str]:
    """The town's roles that can check a player."""
    return [
        key for key in cast if rules.roles[key].side is Side.TOWN and Effect.CHECK in rules.roles[key].acts
    ]


class Trials:
    def __init__(self, rules: Rules, cast: Cast, chance: Random, *, believed: bool) -> None:
        self._chance = chance
        # Bots pay no heed to the order of seats, so one deal serves for every game.
        roles = {str(seat): role for seat, role in enumerate(cast.elements())}
        self._start = apply(apply(new_game(rules, list(roles), cast), Deal(roles)), Begin())
        # Saves come first, since the killers can tell whether the police will be protected.
        self._duties = sorted(all_duties(rules, cast), key=lambda duty: duty.effect(rules) is not Effect.SAVE)
        self._heeded = police_in(rules, cast) if believed else []
        # The police who have revealed themselves, and what they have told: is this player a killer?
        self._police: set[str] = set()
        self._told: dict[str, bool] = {}

    def play(self) -> str:
        """Plays one game, and returns its winner."""
        game, self._police, self._told = self._start, set(), {}
        while not game.public.winner:
            if game.public.phase is Phase.NIGHT:
                game = self._night(game)
            elif game.public.phase is Phase.SHOT:
                game = apply(game, Shoot(self._suspect(game)))
            else:
                self._hear_police(game)
                game = day.end_day(game, Verdict(self._suspect(game)))
        return game.public.winner

    def _hear_police(self, game: Game) -> None:
        for role in self._heeded:
            known = knowledge.of_role(game, role)
            self._police.update(known.holders)
            self._told |= {f.about: f.killer for f in known.findings if f.killer is not None}
        self._told |= dict.fromkeys(self._police, False)

    def _suspect(self, game: Game) -> str:
        living = game.public.living
        found = [name for name in living if self._told.get(name)]
        return self._chance.choice(found or [name for name in living if name not in self._told] or living)

    def _night(self, game: Game) -> Game:
        abilities = {key: role.abilities for key, role in game.public.rules.roles.items()}
        for duty in self._duties:
            if not (options := night.options(game, duty)):
                continue
            acts = sorted(set(options.values()))
            act = self._chance.choice(acts)
            ability = abilities[duty.role][act]
            if ability.uses and self._chance.random() > SPENDING:
                continue
            names = [name for name in options if options[name] == act]
            if wanted := self._wanted(game, duty, names) if self._told else names:
                game = apply(game, Choose(duty.role, act, self._chance.choice(wanted), slot=duty.slot))
        return apply(game, Wake())

    def _wanted(self, game: Game, duty: Duty, names: Collection[str]) -> list[str]:
        """Whom a role would rather choose, once the police have spoken."""
        police = [name for name in names if name in self._police]
        others = [name for name in names if name not in self._police]
        match duty.effect(game.public.rules):
            case Effect.SAVE | Effect.GUARD:
                return police or others
            case Effect.KILL if police and not self._protected(game):
                return police
            case Effect.KILL:
                return [name for name in others if name in self._told] or others
            case Effect.CHECK:
                return [name for name in names if name not in self._told]
        return list(names)

    def _protected(self, game: Game) -> bool:
        choices = game.tonight.choices.items()
        saved = {choice.target for duty, choice in choices if duty.effect(game.public.rules) is Effect.SAVE}
        return bool(saved & self._police)
