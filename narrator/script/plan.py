"""Who is called at night, and in what order. It follows from the rules, the starting cast and the mode."""

from dataclasses import dataclass
from enum import StrEnum

from narrator.engine.duties import Duty, all_duties, duties_of, in_play
from narrator.engine.roles import Cast, Effect
from narrator.engine.rules import Mode, Rules

# Hands-free, roles with these effects wake after the looks, to learn something.
TOLD = (Effect.SAVE, Effect.CHECK, Effect.INQUEST)


class Purpose(StrEnum):
    MEET = "meet"  # to see whom the role knows
    AGREE = "agree"  # hands-free: the killers point, and choose later in their looks
    CHOOSE = "choose"
    LEARN = "learn"
    LOVE = "love"  # the lovers learn of each other


@dataclass(frozen=True)
class Call:
    """One turn of the script."""

    purpose: Purpose
    role: str
    duty: Duty | None = None

    @property
    def step(self) -> str:
        """Its name in the saved game."""
        return f"{self.purpose} {self.role}" + (f" {self.duty.act} {self.duty.slot}" if self.duty else "")


def introductions(rules: Rules, cast: Cast) -> tuple[Call, ...]:
    """Roles that know somebody meet once. So do the killers, if there is a vote before their first night."""
    roles = [rules.chief_killer] if rules.opening == "day" and rules.killers_in(cast) > 1 else []
    for key, count in cast.items():
        role = rules.roles[key]
        if not role.is_killer and ("killers" in role.knows or (role.knows and count > 1)):
            roles.append(key)
    return tuple(Call(Purpose.MEET, role) for role in roles)


def first_night(rules: Rules, cast: Cast, mode: Mode) -> tuple[Call, ...]:
    """What comes before the first night's script, so that the script itself is the same every night."""
    calls = () if rules.opening == "day" else introductions(rules, cast)
    links = [duty for duty in all_duties(rules, cast) if duty.effect(rules) is Effect.LINK]
    if mode is Mode.HANDS_FREE or not links:
        return calls
    return (
        *calls,
        *(Call(Purpose.CHOOSE, duty.role, duty) for duty in links),
        Call(Purpose.LOVE, links[0].role),
    )


def every_night(rules: Rules, cast: Cast, mode: Mode) -> tuple[Call, ...]:
    """Hands-free, this is the part before the looks."""
    if mode is Mode.HANDS_FREE:
        return (Call(Purpose.AGREE, rules.chief_killer),) if rules.killers_in(cast) else ()
    calls = [
        Call(Purpose.LEARN if duty.effect(rules) is Effect.INQUEST else Purpose.CHOOSE, duty.role, duty)
        for duty in all_duties(rules, cast)
        if duty.effect(rules) is not Effect.LINK
    ]
    return (*calls, *_fates(rules, cast))


def by_round(rules: Rules, role: str, night: int) -> list[Duty | None]:
    """Hands-free: what a role chooses in each round of looks. To heal, it must wait for the killers."""
    rounds: list[Duty | None] = []
    for duty in duties_of(rules, role):
        effect = duty.effect(rules)
        if effect is Effect.HEAL:
            rounds.append(None)
        if effect is not Effect.INQUEST and (effect is not Effect.LINK or night == 1):
            rounds.append(duty)
    return rounds


def count_rounds(rules: Rules, cast: Cast, night: int) -> int:
    return max(len(by_round(rules, role, night)) for role in in_play(rules, cast))


def after_looks(rules: Rules, cast: Cast) -> tuple[Call, ...]:
    duties = [duty for duty in all_duties(rules, cast) if duty.effect(rules) in TOLD]
    return (*(Call(Purpose.LEARN, duty.role, duty) for duty in duties), *_fates(rules, cast))


def has_lovers(rules: Rules, cast: Cast) -> bool:
    return any(Effect.LINK in rules.roles[role].acts for role in cast)


def _fates(rules: Rules, cast: Cast) -> list[Call]:
    return [Call(Purpose.LEARN, role) for role in cast if rules.roles[role].becomes]
