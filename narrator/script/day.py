"""What is said with eyes open."""

from collections.abc import Iterator

from narrator.commands import Command, Verb
from narrator.engine.events import Counted
from narrator.engine.public import Public
from narrator.engine.rules import Mode
from narrator.language import FIELD
from narrator.presets.casts import PLAIN
from narrator.script.speech import Speech
from narrator.script.track import Beat

# Lines that come before any other, and those said to each player, in the order of need.
FIRST = (
    "welcome",
    "brief_",
    "practi",
    "can_",
    "deal",
    "look",
    "night",
    "killer_",
    "medic_",
    "police_",
    "morning",
)
UNSPOKEN = ("ask_", "minute")


def prepare(speech: Speech) -> None:
    """Render ahead whatever this table is likely to hear, so that no reply waits for the voice.

    A line with several wordings is left to its moment, which has a pause before it anyway.
    """
    lines, timings, texts = speech.rules.lines, speech.rules.paced, []
    for key in sorted(lines, key=lambda key: not key.startswith(FIRST)):
        fields = {*FIELD.findall(lines[key][0])}
        if key == "votes":
            texts += [speech.aloud(key, count=count) for count in range(2, len(speech.spoken) + 1)]
        elif key == "discussion":
            texts.append(speech.aloud(key, time=speech.time(timings.discussion)))
        elif key == "time_left":
            texts += [speech.aloud(key, time=speech.time(seconds)) for seconds in range(30, 330, 30)]
        elif (
            len(lines[key]) == 1
            and not key.startswith(UNSPOKEN)
            and not fields & {"role", "time", "count", "other", "cast", "card"}
        ):
            texts += [speech.aloud(key, name) for name in (speech.spoken if "name" in fields else [""])]
    speech.voice.prepare(texts)


def briefing(speech: Speech, mode: Mode, *, can_hear: bool) -> Iterator[Beat]:
    yield speech.line("brief_aim")
    for role in speech.cast:
        if role not in (speech.rules.chief_killer, PLAIN):
            yield speech.role_line("brief_{}", role)
    yield speech.line("brief_secret")
    yield _how(speech, mode, can_hear)


def new_mode(speech: Speech, mode: Mode, *, can_hear: bool) -> list[Beat]:
    return [speech.line(f"mode_{mode.name.lower()}"), _how(speech, mode, can_hear)]


def _how(speech: Speech, mode: Mode, can_hear: bool) -> Beat:
    return speech.line(
        "brief_clicks" if mode is Mode.HANDS_FREE and not can_hear else f"brief_{mode.name.lower()}"
    )


def ballot(speech: Speech, choice: str | None) -> Beat:
    return speech.line("ballot_for", choice) if choice else speech.line("ballot_nobody")


def tally(speech: Speech, votes: list[tuple[str, int]]) -> Iterator[Beat]:
    """The first two places, and all who are level with them. The screen has the rest."""
    if not votes:
        yield speech.line("no_votes")
    for name, count in votes:
        if count >= votes[:2][-1][1]:
            yield speech.line("name", name)
            yield speech.line("one_vote" if count == 1 else "votes", count=count)


def reply(speech: Speech, public: Public, asked: Command) -> list[Beat]:
    """The answer to a question about the game."""
    match asked.verb:
        case Verb.WHO_IS_ALIVE:
            return [speech.line("alive"), *speech.names(public.living)]
        case Verb.WHO_DIED:
            return (
                [speech.line("dead"), *speech.names(public.out)] if public.out else [speech.line("no_dead")]
            )
        case Verb.VOTES:
            counts = [event for event in public.events if isinstance(event, Counted)]
            return [*tally(speech, [*counts[-1].tally])] if counts else [speech.line("no_tally")]
        case Verb.CAST:
            return [speech.line("cast", cast=public.rules.describe(public.cast))]
        case Verb.EXPLAIN:
            role = next(role for role in public.cast if public.rules.called(role) == asked.value)
            return [speech.role_line("brief_{}", role)]
    return [speech.line("unclear")]
