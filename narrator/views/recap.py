"""The story of a finished game, from its public view, which by then holds every secret."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from narrator.engine.events import Counted, Dawn, Event, Left, Verdict
from narrator.engine.public import Night, Public
from narrator.engine.roles import Role, Winner


@dataclass
class Round:
    """A night and the day after it. A game that opens with a day has no first night."""

    number: int
    night: Night | None = None
    victim: str | None = None
    day: list[Event] = field(default_factory=list)

    @property
    def saved(self) -> str | None:
        return self.night.targets.get(Role.KILLER) if self.night and not self.victim else None


def rounds(public: Public) -> list[Round]:
    story = [Round(0)]
    for event in public.events:
        if isinstance(event, Dawn):
            story.append(Round(len(story), public.nights[len(story) - 1], event.victim))
        else:
            story[-1].day.append(event)
    return [part for part in story if part.night or part.day]


def suspicions(public: Public) -> list[tuple[str, int, int]]:
    """Each innocent's name, hits and tries, best first. A try is a night's suspect or a ballot."""
    named = [pair for night in public.nights for pair in night.suspects.items()]
    named += [ballot for event in public.events if isinstance(event, Counted) for ballot in event.ballots]
    killers = {name for name, role in public.revealed.items() if role is Role.KILLER}
    tries = Counter(by for by, target in named if target and by not in killers)
    hits = Counter(by for by, target in named if target in killers)
    return sorted(((name, hits[name], n) for name, n in tries.items()), key=lambda row: (-row[1], row[2]))


def sleuths(public: Public) -> list[str]:
    """Those who share the best score, if anyone ever suspected a killer."""
    rows = suspicions(public)
    return [name for name, hits, tries in rows if hits and (hits, tries) == rows[0][1:]]


def scoreboard(public: Public, before: Mapping[str, int]) -> dict[str, int]:
    """Games won this evening, this one included, best first."""
    won = [name for name, role in public.revealed.items() if public.winner and public.winner.includes(role)]
    scores = {name: before.get(name, 0) + (name in won) for name in public.seats}
    return dict(sorted(scores.items(), key=lambda score: -score[1]))


def headline(public: Public) -> str:
    if public.winner is Winner.DRAW:
        return "A draw"
    role = Role.KILLER if public.winner is Winner.KILLERS else Role.TOWN
    return f"Victory to the {public.rules.called(role, public.cast.killers if role is Role.KILLER else 2)}"


class Name(str):
    """A player's name within a sentence, which a screen may colour by role."""


@dataclass(frozen=True)
class Sentence:
    kind: str  # "deed", "aside" or "outcome"
    parts: tuple[str, ...]


def timeline(public: Public) -> Iterator[tuple[str, list[Sentence]]]:
    """A heading and its sentences, for each night and each day."""
    for part in rounds(public):
        if part.night:
            yield f"Night {part.number}", list(_night(public, part, part.night))
        if part.day:
            yield f"Day {part.number + (public.rules.opening == 'day')}", list(map(_day, part.day))


def _night(public: Public, part: Round, night: Night) -> Iterator[Sentence]:
    for role, deed in ((Role.KILLER, "attacked"), (Role.MEDIC, "guarded"), (Role.POLICE, "checked")):
        if target := night.targets.get(role):
            answer = ": yes." if public.revealed[target] is Role.KILLER else ": no."
            who = public.rules.called(role, public.cast.count(role))
            yield Sentence(
                "deed", (f"The {who} {deed} ", Name(target), answer if role is Role.POLICE else ".")
            )
    if night.suspects:
        yield _arrows("Suspects: ", night.suspects.items())
    if name := part.victim or part.saved:
        yield Sentence("outcome", (Name(name), " died." if part.victim else " was saved."))
    else:
        yield Sentence("outcome", ("Nobody died.",))


def _day(event: Event) -> Sentence:
    match event:
        case Counted():
            return _arrows("Ballots, tied: " if event.tied else "Ballots: ", event.ballots)
        case Verdict(out=str(name)):
            return Sentence(
                "outcome", (Name(name), " was put out by lot." if event.by_lot else " was put out.")
            )
        case Left():
            return Sentence("deed", (Name(event.name), " went home."))
    return Sentence("outcome", ("Nobody was put out.",))


def _arrows(lead: str, pairs: Iterable[tuple[str, str | None]]) -> Sentence:
    parts = [part for by, name in pairs for part in (", ", Name(by), " → ", Name(name) if name else "nobody")]
    return Sentence("aside", (lead, *parts[1:]))


def standings(public: Public, scores: Iterable[tuple[str, int]]) -> Iterator[tuple[str, str, str, int]]:
    """Each player's name, role, record of suspicions and wins."""
    best = sleuths(public)
    records = {
        name: f"{hits} of {tries}{' ★ best' * (name in best)}" for name, hits, tries in suspicions(public)
    }
    for name, wins in scores:
        yield name, public.rules.called(public.revealed[name]), records.get(name, ""), wins
