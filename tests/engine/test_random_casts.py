"""Seeded random casts, house rules and moves, held against a second statement of the rules.

The referee here knows the twenty roles by name, and shares no code with the engine, which knows effects.
"""

import random
from collections import Counter

import pytest

from narrator.engine import moves
from narrator.engine.game import new_game
from narrator.engine.public import Phase
from tests.support.engine_play import random_cast, random_game, random_rules, rules_with

KILLERS = {"killer", "godfather"}
SIDES = {
    "killer": "killers",
    "godfather": "killers",
    "minion": "killers",
    "jester": "j",
    "serial_killer": "s",
}
CROWDED = [
    Counter(["killer", "serial_killer", "cupid", "hunter", "vigilante"]),
    Counter(["elder", "cursed", "killer", "witch", "medic", "bodyguard", "blocker", "serial_killer"]),
    Counter(["miller", "police", "godfather", "cupid", "minion"]),
]


class Referee:
    """Follows a game's moves, and says who should be alive, what should be found and who should have won."""

    def __init__(self, rules, roles):
        self.rules, self.roles, self.living = rules, dict(roles), set(roles)
        self.lovers, self.scarred, self.spent = set(), set(), Counter()
        self.dealt, self.shots, self.voted_out = Counter(roles.values()), 0, None

    def holders(self, *roles):
        return [name for name, role in self.roles.items() if role in roles and name in self.living]

    def night(self, choices):
        """`choices` has each role's last entry. Returns what a check should show."""
        by_act = {choice.act: choice for choice in choices if choice.target}
        blocked = by_act["block"].target if "block" in by_act else None

        def free(act):
            holders = self.holders(*KILLERS) if act == "kill" else self.holders(by_act[act].role)
            return [name for name in holders if name != blocked]

        aim = {act: choice.target for act, choice in by_act.items() if free(act)}
        self.spent.update(act for act in aim if act in ("shoot", "heal", "poison"))
        assert self.spent["shoot"] <= self.dealt["vigilante"]
        assert max(self.spent["heal"], self.spent["poison"]) <= self.dealt["witch"]
        if len(linked := {choice.target for choice in choices if choice.act == "link"} - {None}) == 2:
            self.lovers = linked
        dead = {aim["poison"]} if "poison" in aim else set()
        if "guard" in aim:
            guard = by_act["guard"].by if by_act["guard"].by in free("guard") else free("guard")[0]
        bitten = None
        for name in self.living:
            attacks = {act for act in ("kill", "stab", "shoot") if aim.get(act) == name}
            saved, healed = aim.get("save") == name, aim.get("heal") == name
            if saved and healed and not self.rules.saved_and_healed_lives:
                saved = healed = False
            if not attacks or saved:
                continue
            if aim.get("guard") == name:
                dead.add(guard)
            elif attacks != {"kill"}:
                dead.add(name)
            elif not healed:
                bitten = name
        if bitten and bitten not in dead:
            self.bite(bitten, dead)
        self.die(dead, silenced=None if self.rules.shot_after_poison else aim.get("poison"))
        return self.roles[aim["check"]] in ("killer", "serial_killer", "miller") if "check" in aim else None

    def bite(self, name, dead):
        if self.roles[name] == "cursed":
            self.roles[name] = "killer"
        elif self.roles[name] == "elder" and name not in self.scarred:
            self.scarred.add(name)
        else:
            dead.add(name)

    def die(self, names, silenced=None):
        if names & self.lovers:
            names = names | (self.lovers & self.living)
        self.living -= names
        self.shots += sum(self.roles[name] == "hunter" and name != silenced for name in names)

    def winner(self):
        left = [self.roles[name] for name in self.living]
        killers = sum(role in KILLERS for role in left)
        others = len(left) - killers
        if self.shots and left:
            return None
        if self.roles.get(self.voted_out) == "jester":
            return "jester"
        if not left:
            return "draw"
        sides = {SIDES.get(role, "town") for role in left}
        if self.living == self.lovers and (len(sides) == 2 or sides == {"j"}):
            return "lovers"
        if "serial_killer" in left:
            return "serial_killer" if len(left) <= 2 else None
        if not killers:
            return "town"
        at_parity = self.rules.parity_win and killers >= others
        return (
            "killers" if not others or at_parity or (self.rules.one_on_one_win and len(left) == 2) else None
        )


def refereed(rules, cast, rng):
    """Plays one game, checks it after every move, and returns its end."""
    players = cast.total()
    before = new_game(rules, [f"Player {seat}" for seat in range(players)], cast)
    for move, game in random_game(before, rng):
        public = game.public
        match move:
            case moves.Deal():
                referee = Referee(rules, move.roles)
            case moves.Wake():
                answer = referee.night(before.tonight.choices.values())
                for duty, finding in game.nights[before.public.night - 1].outcome.findings.items():
                    assert duty.act != "check" or duty in before.tonight.told or finding.killer is answer
            case moves.Shoot():
                referee.shots -= 1
                referee.die({move.target} - {None})
            case moves.Leave():
                referee.living.remove(move.name)
            case moves.ConfirmTally() | moves.DrawLots() if len(public.out) > len(before.public.out):
                referee.voted_out = public.out[len(before.public.out)]
                referee.die({referee.voted_out})
        if public.dealt:
            assert (set(public.living), game.roles) == (referee.living, referee.roles)
            assert (public.phase is Phase.SHOT) == bool(referee.shots and referee.living)
            assert public.winner == referee.winner()
        assert public.night < 10 * players
        before = game
    assert len(public.out) == len(set(public.out)) == players - len(public.living)
    return public


def test_random_casts_end_lawfully_at_every_size():
    rng = random.Random("every size")
    for players in range(5, 41):
        rules = random_rules(rng)
        refereed(rules, random_cast(players, rng, rules), rng)


def test_small_tables_meet_every_role_and_every_ending():
    rng, roles, winners = random.Random("small tables"), set(), set()
    for _ in range(20):
        rules = random_rules(rng)
        casts = [random_cast(rng.randint(5, 9), rng, rules) for _ in range(12)]
        # Lovers and nights on which many acts meet are too rare in casts that are drawn at random.
        for cast in (*casts, *CROWDED, *CROWDED):
            public = refereed(rules, cast, rng)
            roles.update(public.cast)
            winners.add(public.winner)
    assert roles == rules_with().roles.keys()
    assert winners == {"town", "killers", "jester", "serial_killer", "lovers", "draw"}


@pytest.mark.parametrize("fault", ["roles.elder.outlives=2", "roles.miller.checks_as=innocent"])
def test_the_referee_catches_a_planted_fault(fault):
    rng = random.Random(0)
    with pytest.raises(AssertionError):
        for _ in range(2000):
            refereed(rules_with(fault), rng.choice(CROWDED), rng)
