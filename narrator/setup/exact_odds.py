"""The town's exact chance with the classic roles, found by following every way in which a game can go."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from narrator.engine.roles import Cast
from narrator.engine.rules import Rules

KILLER, MEDIC, POLICE, TOWN = "killer", "medic", "police", "town"

# A suggested cast must be at least this much nearer one half.
CLEARLY = 0.1


class Seat(NamedTuple):
    """All that tells one living player from another."""

    role: str
    # The police have told the table which side this player is on.
    known: bool = False
    # Saved last night, under the house rule against the same save twice.
    saved: bool = False


Living = dict[Seat, int]
Position = frozenset[tuple[Seat, int]]
Outcomes = Iterator[tuple[float, Living]]


def town_chance(rules: Rules, cast: Cast, *, believed: bool = False) -> float:
    """From 0 to 1, at random play or with police who are believed. docs/rules.md describes both."""
    return _solver(rules, believed)(cast)


def fairer(rules: Rules, cast: Cast) -> tuple[Cast, float] | None:
    """This cast with the fairest number of killers, and its chance at random play, if clearly fairer."""
    players, chance = cast.total(), _solver(rules, believed=False)
    best, plain = cast, cast[KILLER] + cast[TOWN]
    for killers in range(1, plain + 1):
        if rules.killers_have_won(killers, players - killers):
            break
        other = +Counter({**cast, KILLER: killers, TOWN: plain - killers})
        best = min(best, other, key=lambda each: abs(chance(each) - 0.5))
        if chance(other) <= 0.5:
            break
    gain = abs(chance(cast) - 0.5) - abs(chance(best) - 0.5)
    return (best, chance(best)) if gain >= CLEARLY else None


def _solver(rules: Rules, believed: bool) -> Callable[[Cast], float]:
    """Gives the town's chance with any cast, and works out each position only once."""

    @cache
    def value(position: Position, night: bool) -> float:
        living = dict(position)
        killers = sum(count for seat, count in position if seat.role == KILLER)
        if not killers or rules.killers_have_won(killers, sum(living.values()) - killers):
            return float(not killers)
        return mean(_night(rules, living) if night else _day(living), not night)

    def mean(outcomes: Outcomes, night: bool) -> float:
        return sum(chance * value(frozenset(living.items()), night) for chance, living in outcomes)

    def chance(cast: Cast) -> float:
        # Police whom nobody heeds are townspeople.
        start = Counter(Seat(TOWN if r == POLICE and not believed else r) for r in cast.elements())
        if rules.opening == "day":
            return mean(_day(_unmask_police(start)), night=True)
        return mean(_night(rules, start, truce=rules.opening == "quiet-night"), night=False)

    return chance


def _night(rules: Rules, living: Living, *, truce: bool = False) -> Outcomes:
    for chance, saved, dusk in _saves(rules, living):
        targets = [] if truce else _targets(dusk, guarded=bool(saved and _revealed([saved])))
        for share, victim in _attacks(dusk, targets, saved):
            yield from _morning(chance * share, dusk, victim)


def _saves(rules: Rules, living: Living) -> Iterator[tuple[float, Seat | None, Living]]:
    """Each save that the medics may make, with its chance and the table that it leaves."""
    last = next((seat for seat in living if seat.saved), None)
    dusk = _swap(living, last, Seat(last.role, last.known)) if last else living
    allowed = [seat for seat in living if not seat.saved and (rules.self_save or seat.role != MEDIC)]
    if not allowed or not any(seat.role == MEDIC for seat in living):
        yield 1, None, dusk
        return
    for chance, seat in _pick(living, _revealed(allowed) or allowed):
        saved = Seat(seat.role, seat.known, saved=not rules.repeat_save)
        yield chance, saved, _swap(dusk, seat, saved)


def _targets(living: Living, guarded: bool) -> list[Seat]:
    innocents = [seat for seat in living if seat.role != KILLER]
    police = _revealed(innocents)
    if police and not guarded:
        return police
    others = [seat for seat in innocents if seat not in police]
    return [seat for seat in others if seat.known] or others


def _attacks(living: Living, targets: list[Seat], saved: Seat | None) -> list[tuple[float, Seat | None]]:
    """The chance of each victim, and of none."""
    # A seat may stand for several players, of whom only one is saved.
    kills = [(chance * (1 - (seat == saved) / living[seat]), seat) for chance, seat in _pick(living, targets)]
    rescue = 1 / sum(living[seat] for seat in targets) if saved in targets else float(not targets)
    return [(chance, victim) for chance, victim in [*kills, (rescue, None)] if chance]


def _morning(chance: float, dusk: Living, victim: Seat | None) -> Outcomes:
    """The victim is gone, and any police who are left tell of their check."""
    living = _swap(dusk, victim) if victim else dusk
    if not any(seat.role == POLICE for seat in living):
        yield chance, living
        return
    living = _unmask_police(living)
    for share, seat in _pick(dusk, [s for s in dusk if not s.known and s.role != POLICE]):
        # A check on tonight's victim tells nothing.
        if wasted := (seat == victim) / dusk[seat]:
            yield chance * share * wasted, living
        if wasted < 1:
            yield chance * share * (1 - wasted), _swap(living, seat, Seat(seat.role, True, seat.saved))


def _day(living: Living) -> Outcomes:
    found = [seat for seat in living if seat.known and seat.role == KILLER]
    for chance, seat in _pick(living, found or [seat for seat in living if not seat.known]):
        yield chance, _swap(living, seat)


def _revealed(seats: list[Seat]) -> list[Seat]:
    return [seat for seat in seats if seat.known and seat.role == POLICE]


def _unmask_police(living: Living) -> Living:
    return {Seat(s.role, True, s.saved) if s.role == POLICE else s: count for s, count in living.items()}


def _pick(living: Living, seats: list[Seat]) -> list[tuple[float, Seat]]:
    """The chance of each seat, when one of the players in `seats` is picked at random."""
    players = sum(living[seat] for seat in seats)
    return [(living[seat] / players, seat) for seat in seats]


def _swap(living: Living, old: Seat, new: Seat | None = None) -> Living:
    """The table with one player changed, or gone."""
    after = {**living, old: living[old] - 1}
    if new:
        after[new] = after.get(new, 0) + 1
    if not after[old]:
        del after[old]
    return after
