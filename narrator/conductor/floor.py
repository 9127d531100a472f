"""An open floor: the table talks, and whatever is addressed to the narrator gets a reply."""

from collections.abc import Sequence
from dataclasses import replace

from narrator import questions
from narrator.commands import MORE_TIME, REPEAT, TIME_LEFT, UNCLEAR, WHO_IS_ALIVE, Command, Verb, pick
from narrator.conductor.match import Match
from narrator.conductor.room import Entry, Prompt
from narrator.conductor.stage import Interruption, Timer, Why
from narrator.engine.moves import Declare
from narrator.engine.public import DAY
from narrator.script import day
from narrator.script.track import Beat

LONGEST = 3600.0


def hold_floor(
    match: Match,
    commands: Sequence[Command],
    beats: list[Beat],
    timer: Timer,
    *,
    more: float = 0,
    stop_at: float = 0,
    repeat: Sequence[Beat] | None = None,
) -> Entry | None:
    """The first sure entry of `commands`, or None when the time is up. "More time" adds `more`."""
    stage, public, repeat = match.stage, match.public, beats if repeat is None else repeat
    enquiries = questions.enquiries(map(public.rules.called, public.cast))
    floor = Prompt((*commands, WHO_IS_ALIVE, REPEAT), (*commands, *enquiries), open_floor=True)
    floor = with_declarations(match, floor)
    while True:
        stage.offer(floor)
        entry = stage.say_and_listen(beats, timer, stop_at)
        if not (entry or stop_at):
            entry = next((late for late in stage.overtime() if late.command and late.sure), None)
        if not entry or not (command := entry.command):
            return None
        if not entry.sure and command.verb in (Verb.NAME, Verb.START_VOTE):
            checked = match.asking.did_you_say(command, floor)
            if not checked:
                beats = [match.line("as_you_were")]
                continue
            command = checked
        elif not entry.sure and command in commands:
            command = UNCLEAR
        if command == MORE_TIME:
            timer.left = min(LONGEST, timer.left + more)
        if command in (MORE_TIME, TIME_LEFT, REPEAT):
            beats = [*(repeat if command == REPEAT else ()), time_left(match, timer)]
        elif command in commands:
            return replace(entry, command=command, sure=True)
        elif command.verb is Verb.DECLARE:
            declare(match, command.value)
            beats = [match.line("as_you_were")]
        else:
            beats = day.reply(match.speech, public, command)


def time_left(match: Match, timer: Timer) -> Beat:
    return match.line("time_left", time=match.speech.time(timer.left))


def with_declarations(match: Match, prompt: Prompt) -> Prompt:
    """If the starting cast has a role that may declare itself."""
    if not _declaring_role(match) or match.public.phase not in DAY:
        return prompt
    spoken = questions.declarations(match.public.living)
    keyed = tuple(command for command in spoken if command.value)
    return replace(prompt, keyed=prompt.keyed + keyed, spoken=prompt.spoken + spoken)


def declare(match: Match, name: str) -> None:
    """The claim is tested in public, so the player must confirm it. If they do, the step starts again."""
    public = match.public
    if not name:
        prompt = Prompt((*map(pick, (*public.living, None)), REPEAT), questions.name(public.living))
        who = match.asking.choose(match.line("who_declares"), prompt, tries=2)
        name = who.value if who else ""
    if name and match.asking.confirm(match.line("declare_check", name, role=_declaring_role(match)), tries=2):
        match.move(Declare(name))
        raise Interruption(Why.AGAIN)


def _declaring_role(match: Match) -> str:
    roles = (match.public.rules.roles[key] for key in match.public.cast)
    return next((role.one for role in roles if role.declared_votes > 1), "")
