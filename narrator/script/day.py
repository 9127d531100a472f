"""What is said with eyes open."""

from collections.abc import Iterator

from narrator.engine.events import Counted, Dawn, Event, Left, Verdict
from narrator.engine.public import Public
from narrator.engine.roles import Role, Winner
from narrator.engine.rules import Mode
from narrator.presets import FIELD
from narrator.script.speech import Speech, sound
from narrator.script.track import Beat
from narrator.views import recap

# Lines that come before any other, and those said to each player, in the order of need.
FIRST = ("welcome", "brief_", "practice", "deal", "look", "night", "killer_", "medic_", "police_", "morning")
UNSPOKEN = ("aim_", "ask_", "minute")
ENDINGS = {Winner.TOWN: "town_wins", Winner.KILLERS: "killers_win", Winner.DRAW: "draw"}


def prepare(speech: Speech) -> None:
    """Render ahead whatever this table is likely to hear, so that no reply waits for the voice."""
    lines, timings, texts = speech.rules.lines, speech.rules.timings, []
    for key in sorted(lines, key=lambda key: not key.startswith(FIRST)):
        fields = FIELD.findall(lines[key])
        if key == "votes":
            texts += [speech.aloud(key, count=count) for count in range(2, len(speech.spoken) + 1)]
        elif key == "discussion":
            texts.append(speech.aloud(key, time=speech.time(timings.discussion)))
        elif key == "time_left":
            texts += [speech.aloud(key, time=speech.time(seconds)) for seconds in range(30, 330, 30)]
        elif not key.startswith(UNSPOKEN) and not {"role", "time", "count"} & {*fields}:
            texts += [speech.aloud(key, name) for name in (speech.spoken if "name" in fields else [""])]
    speech.voice.prepare(texts)


def briefing(speech: Speech, mode: Mode, *, can_hear: bool) -> list[Beat]:
    helpers = [role for role in speech.cast.wakers if role is not Role.KILLER]
    topics = ["aim", *helpers, "secret", _how(mode, can_hear), *(["help"] if can_hear else [])]
    return [speech.line(f"brief_{topic}") for topic in topics]


def new_mode(speech: Speech, mode: Mode, *, can_hear: bool) -> list[Beat]:
    return [speech.line(f"mode_{mode.name.lower()}"), speech.line(f"brief_{_how(mode, can_hear)}")]


def _how(mode: Mode, can_hear: bool) -> str:
    return "clicks" if mode is Mode.HANDS_FREE and not can_hear else mode.name.lower()


def news(speech: Speech, public: Public, event: Event) -> Iterator[Beat]:
    match event:
        case Dawn(victim=None):
            yield speech.line("quiet_dawn" if public.truce else "no_victim")
        case Dawn(victim=str(name)):
            yield speech.line("victim", name)
            yield from _reveal(speech, public, name)
        case Counted(tied=tied) if tied:
            yield speech.line("tie")
        case Verdict(out=None):
            yield speech.line("nobody_out")
        case Verdict(out=str(name), by_lot=by_lot):
            yield from [speech.line("lots")] if by_lot else []
            yield from (sound("gavel"), speech.line("out", name))
            yield from _reveal(speech, public, name)
        case Left(name=name):
            yield speech.line("left", name)


def _reveal(speech: Speech, public: Public, name: str) -> Iterator[Beat]:
    if role := public.role_on_show(name):
        yield speech.line("reveal", role=role)


def ballot(speech: Speech, choice: str | None) -> Beat:
    return speech.line("ballot_for", choice) if choice else speech.line("ballot_nobody")


def tally(speech: Speech, public: Public) -> Iterator[Beat]:
    """The leaders and the runner-up. The screen has the rest."""
    if not public.tally:
        yield speech.line("no_votes")
    for place, (name, votes) in enumerate(public.tally):
        if place < 2 or votes == public.tally[0][1]:
            yield speech.line("name", name)
            yield speech.line("one_vote" if votes == 1 else "votes", count=votes)


def ending(speech: Speech, public: Public, winner: Winner) -> Iterator[Beat]:
    yield speech.line(ENDINGS[winner])
    for role in public.cast.wakers:
        yield speech.line("recap_role", role=public.rules.called(role, public.cast.count(role)))
        yield from speech.names(name for name in public.seats if public.revealed[name] is role)
    for name in dict.fromkeys(part.saved for part in recap.rounds(public)):
        if name:
            yield speech.line("recap_saved", name)
    if 0 < len(best := recap.sleuths(public)) <= 3:
        yield from (speech.line("recap_sleuth"), *speech.names(best))
