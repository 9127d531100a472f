"""How a dawn, a verdict and a victory are told: a line of story, a held breath, and then the name."""

from collections.abc import Iterator
from dataclasses import dataclass

from narrator.engine.events import Counted, Dawn, Declared, Event, Grief, Left, Shot, Verdict
from narrator.engine.public import Public
from narrator.engine.record import Ending
from narrator.language import text
from narrator.presets.casts import PLAIN
from narrator.script.speech import Speech, sound
from narrator.script.track import Beat
from narrator.views import recap
from narrator.views.scene import Moment, MomentKind

HELD_BREATH = 1.2
ENDINGS = {"town": "town_wins", "killers": "killers_win", "lovers": "lovers_win", "draw": "draw"}


@dataclass(frozen=True)
class Telling:
    """`suspense` plays while the screen still shows things as they were, and `news` once it has changed."""

    suspense: list[Beat]
    news: list[Beat]
    moment: Moment | None = None


def tell(speech: Speech, public: Public, event: Event) -> Telling:
    line, breath = speech.line, Beat(HELD_BREATH)
    match event:
        case Dawn(dead=()):
            quiet = Moment("dawn", text("game.moment.nobody_died"))
            if public.truce:
                return Telling([], [line("quiet_dawn")], quiet)
            return Telling([line("dawn_story"), breath], [line("no_victim")], quiet)
        case Dawn(dead=dead):
            deaths = [beat for name in dead for beat in _death(speech, public, "victim", name)]
            return Telling([line("dawn_story"), breath], deaths, _moment("dawn", "died", public, dead))
        case Counted(tied=tied) if tied:
            return Telling([], [line("tie"), line("tied"), *speech.names(tied)])
        case Verdict(out=None, reason=reason):
            nobody = Moment("verdict", text("game.moment.nobody_out"), text(f"game.moment.{reason}"))
            # A tie has just been told, and a table with no nominee has just agreed to this.
            why = [line(reason)] if reason in ("no_votes", "no_majority") else []
            return Telling([], [*why, line("nobody_out")], nobody)
        case Verdict(out=str(name)):
            suspense = [line("lots" if event.by_lot else "verdict_story"), breath]
            news = [sound("gavel"), line("out", name), *_reveal(speech, public, name)]
            return Telling(suspense, news, _moment("verdict", "out", public, (name,)))
        case Shot(target=None):
            return Telling([], [line("no_shot")])
        case Shot(target=str(name)):
            return Telling(
                [], _death(speech, public, "shot", name), _moment("verdict", "shot", public, (name,))
            )
        case Grief(name=name):
            return Telling(
                [], _death(speech, public, "grief", name), _moment("verdict", "grief", public, (name,))
            )
        case Declared(name=name, role=str(role)):
            votes = public.rules.roles[role].declared_votes
            return Telling([], [line("declared", name, role=public.rules.called(role), count=votes)])
        case Declared(name=name):
            return Telling([], [line("declared_falsely", name)])
        case Left(name=name):
            return Telling([], [line("left", name)])
    return Telling([], [])


def victory(speech: Speech, public: Public, ending: Ending) -> Telling:
    if ending.winner in ENDINGS:
        won = speech.line(ENDINGS[ending.winner])
    else:
        won = speech.line("loner_wins", role=public.rules.called(ending.winner))
    moment = Moment("victory", recap.headline(public), names=ending.winners)
    return Telling([speech.line("victory_story"), Beat(HELD_BREATH)], [won, Beat(HELD_BREATH)], moment)


def curtain_call(speech: Speech, public: Public, ending: Ending) -> Iterator[Beat]:
    """Who held which role, and the best deeds of the game."""
    for role, count in public.cast.items():
        if role != PLAIN:
            yield speech.line("recap_role", role=public.rules.called(role, count))
            yield from speech.names(name for name in public.seats if ending.dealt[name] == role)
    for name in public.seats:
        if any(name in night.outcome.rescued for night in ending.nights):
            yield speech.line("recap_saved", name)
    if 0 < len(best := recap.sleuths(public)) <= 3:
        yield from (speech.line("recap_sleuth"), *speech.names(best))


def _death(speech: Speech, public: Public, key: str, name: str) -> list[Beat]:
    return [sound("death"), speech.line(key, name), *_reveal(speech, public, name)]


def _reveal(speech: Speech, public: Public, name: str) -> list[Beat]:
    return [speech.line("reveal", role=public.role_on_show(name))] if public.rules.reveal_on_death else []


def _moment(kind: MomentKind, key: str, public: Public, names: tuple[str, ...]) -> Moment:
    roles = [public.role_on_show(name) for name in names if public.rules.reveal_on_death]
    headline = text(
        f"game.moment.{key}{'_many' if len(names) > 1 else ''}", names=", ".join(names[:-1]), last=names[-1]
    )
    return Moment(kind, headline, ", ".join(roles), names)
