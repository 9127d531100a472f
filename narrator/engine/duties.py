"""The choices that a night asks for. They follow from the rules and the starting cast alone."""

from dataclasses import dataclass

from narrator.engine.roles import Cast, Effect
from narrator.engine.rules import Rules


@dataclass(frozen=True)
class Duty:
    """One choice a night, shared by all who hold the role. A link takes two, told apart by `slot`."""

    role: str
    act: str
    slot: int = 0

    def effect(self, rules: Rules) -> Effect:
        return rules.roles[self.role].abilities[self.act].effect


def kill_duty(rules: Rules) -> Duty:
    return Duty(rules.chief_killer, rules.roles[rules.chief_killer].acts[Effect.KILL])


def duty_for(rules: Rules, role: str, act: str, slot: int = 0) -> Duty:
    """All killers share one duty. A role that heals has only one, so it heals or does its other act."""
    acts = rules.roles[role].acts
    return kill_duty(rules) if act == acts.get(Effect.KILL) else Duty(role, acts.get(Effect.HEAL, act), slot)


def duties_of(rules: Rules, role: str) -> list[Duty]:
    """The kill comes first."""
    acts = rules.roles[role].acts
    found = [duty_for(rules, role, act) for act in acts.values()]
    if Effect.LINK in acts:
        found.append(Duty(role, acts[Effect.LINK], slot=1))
    return sorted(dict.fromkeys(found), key=lambda duty: duty.effect(rules) is not Effect.KILL)


def in_play(rules: Rules, cast: Cast) -> list[str]:
    """The roles that were dealt, and any that one of them may become."""
    later = {rules.roles[role].becomes for role in cast}
    return [role for role in rules.roles if role in cast or role in later]


def all_duties(rules: Rules, cast: Cast) -> list[Duty]:
    """In the order of calling."""
    found = dict.fromkeys(duty for role in in_play(rules, cast) for duty in duties_of(rules, role))
    return sorted(found, key=lambda duty: list(Effect).index(duty.effect(rules)))
