"""The story of a finished game, from its public view, which by then holds every secret."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from narrator.engine.events import Counted, Dawn, Declared, Event, Grief, Left, Shot, Verdict
from narrator.engine.public import Public
from narrator.engine.record import Ending, Night
from narrator.engine.roles import Effect
from narrator.language import FIELD, page, text
from narrator.presets.casts import PLAIN


class Name(str):
    """A player's name within a sentence, which a screen may colour by side."""


@dataclass(frozen=True)
class Sentence:
    kind: str  # "deed", "aside" or "outcome"
    parts: tuple[str, ...]


@dataclass
class Chapter:
    heading: str
    by_night: bool
    sentences: list[Sentence] = field(default_factory=list)


def suspicions(public: Public) -> list[tuple[str, int, int]]:
    """Each innocent's name, hits and tries, best first. A try is a night's suspect or a ballot."""
    ending = _ending(public)
    named = [pair for night in ending.nights for pair in night.suspects.items()]
    named += [ballot for event in public.events if isinstance(event, Counted) for ballot in event.ballots]
    roles = {name: public.rules.roles[role] for name, role in ending.roles.items()}
    enemies = {name for name, role in roles.items() if role.side == "killers" or role.wins == "last_standing"}
    tries = Counter(by for by, target in named if target and by not in enemies)
    hits = Counter(by for by, target in named if target in enemies)
    return sorted(((name, hits[name], n) for name, n in tries.items()), key=lambda row: (-row[1], row[2]))


def sleuths(public: Public) -> list[str]:
    """Those who share the best score, if anyone ever suspected a killer."""
    rows = suspicions(public)
    return [name for name, hits, tries in rows if hits and (hits, tries) == rows[0][1:]]


def scoreboard(public: Public, before: Mapping[str, int]) -> dict[str, int]:
    """Games won this evening, this one included, best first."""
    scores = {name: before.get(name, 0) + (name in _ending(public).winners) for name in public.seats}
    return dict(sorted(scores.items(), key=lambda score: -score[1]))


def headline(public: Public) -> str:
    rules = public.rules
    match winner := _ending(public).winner:
        case "draw":
            return text("game.recap.draw")
        case "town":
            winners = rules.roles[PLAIN].many
        case "killers":
            winners = rules.called(rules.chief_killer, rules.killers_in(public.cast))
        case "lovers":
            winners = text("game.recap.lovers")
        case _:
            winners = rules.called(winner)
    return text("game.recap.victory", winners=winners)


def role_of(public: Public, name: str) -> str:
    ending = _ending(public)
    dealt, role = (public.rules.called(roles[name]) for roles in (ending.dealt, ending.roles))
    return role if role == dealt else text("game.recap.became", dealt=dealt, role=role)


def side_of(public: Public, name: str) -> str:
    """For a colour: "killers", "alone", "town", or "helper" for a role of the town's that has a power."""
    key = _ending(public).roles[name]
    side = public.rules.roles[key].side
    return "helper" if side == "town" and key != PLAIN else side.value


def standings(public: Public, scores: Iterable[tuple[str, int]]) -> Iterator[tuple[str, str, str, int]]:
    """Each player's name, role, record of suspicions and wins."""
    best = sleuths(public)
    records = {
        name: text("game.recap.record_best" if name in best else "game.recap.record", hits=hits, tries=tries)
        for name, hits, tries in suspicions(public)
    }
    for name, wins in scores:
        yield name, role_of(public, name), records.get(name, ""), wins


def timeline(public: Public) -> list[Chapter]:
    """Each night and each day on which something happened."""
    nights, first_day = enumerate(_ending(public).nights, 1), int(public.rules.opening == "day")
    chapters = [Chapter(text("game.recap.day", number=1), by_night=False)]
    for event in public.events:
        if isinstance(event, Dawn):
            number, night = next(nights)
            chapters.append(
                Chapter(text("game.recap.night", number=number), True, [*_night(public, night, event)])
            )
            chapters.append(Chapter(text("game.recap.day", number=number + first_day), by_night=False))
        else:
            chapters[-1].sentences.append(_day(public, event))
    return [chapter for chapter in chapters if chapter.sentences]


def _ending(public: Public) -> Ending:
    assert public.ending, "there is a recap only when the game is over"
    return public.ending


def _night(public: Public, night: Night, dawn: Dawn) -> Iterator[Sentence]:
    rules, outcome = public.rules, night.outcome

    def deed(key: str, role: str, name: str, killer: bool | None = None) -> Sentence:
        count = rules.killers_in(public.cast) if role == rules.chief_killer else public.cast[role]
        answer = text("game.recap.yes" if killer else "game.recap.no")
        return _sentence("deed", key, name=Name(name), role=rules.called(role, count), answer=answer)

    if night.victim_by_lot:
        yield _sentence("deed", "by_lot")
    for duty, choice in sorted(
        night.choices.items(), key=lambda each: [*Effect].index(each[0].effect(rules))
    ):
        if choice.target:
            effect, found = rules.roles[choice.role].abilities[choice.act].effect, outcome.findings.get(duty)
            yield deed(
                effect if choice in outcome.done else "blocked",
                duty.role,
                choice.target,
                found.killer if found else None,
            )
    for duty, found in outcome.findings.items():
        if duty.effect(rules) is Effect.INQUEST and found.about and found.killer is not None:
            yield deed(Effect.INQUEST, duty.role, found.about, found.killer)
    if night.suspects:
        yield _arrows("suspects", night.suspects.items())
    fates = [("rescued", name) for name in public.seats if name in outcome.rescued - {*dawn.dead}]
    fates += [
        (key, name) for key, name in (("outlived", outcome.outlived), ("turned", outcome.turned)) if name
    ]
    fates += [("died", name) for name in dawn.dead]
    for key, name in fates or [("nobody_died", "")]:
        yield _sentence("outcome", key, name=Name(name))


def _day(public: Public, event: Event) -> Sentence:
    match event:
        case Counted():
            return _arrows("ballots_tied" if event.tied else "ballots", event.ballots)
        case Verdict(out=str(name)):
            return _sentence("outcome", "out_by_lot" if event.by_lot else "out", name=Name(name))
        case Shot(by=by, target=target):
            return _sentence("outcome", "shot" if target else "no_shot", other=Name(by), name=Name(target))
        case Grief():
            return _sentence("outcome", "grief", name=Name(event.name))
        case Declared(role=str(role)):
            return _sentence("deed", "declared", name=Name(event.name), role=public.rules.called(role))
        case Declared():
            return _sentence("deed", "declared_falsely", name=Name(event.name))
        case Left():
            return _sentence("deed", "left", name=Name(event.name))
    return _sentence("outcome", "nobody_out")


def _sentence(kind: str, key: str, **fields: str) -> Sentence:
    """Splitting at the fields leaves every second part a field's name."""
    parts = FIELD.split(page("game")["recap"][key])
    return Sentence(kind, tuple(fields[part] if place % 2 else part for place, part in enumerate(parts)))


def _arrows(key: str, pairs: Iterable[tuple[str, str | None]]) -> Sentence:
    nobody = text("game.recap.nobody")
    parts = [part for by, name in pairs for part in (", ", Name(by), " → ", Name(name) if name else nobody)]
    return Sentence("aside", (text(f"game.recap.{key}"), *parts[1:]))
