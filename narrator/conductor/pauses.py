"""The times when play waits for the table: a pause, lost sound, phones, and the offers made at dusk."""

from narrator.commands import QUIT, REPEAT, RESUME, SKIP, YES, Command, Verb
from narrator.conductor.match import Match
from narrator.conductor.room import Prompt
from narrator.conductor.stage import Timer, Why
from narrator.engine.moves import AgreeDraw, Leave
from narrator.engine.public import DAY, Phase
from narrator.engine.rules import Mode
from narrator.script.track import Beat, Track
from narrator.views.scene import View

CHAIR_JOB = (
    "Watch where each role points, and at both tones say the word beside that name. "
    "When the screen gives an answer, nod or shake your head."
)
NO_SOUND = (
    "The night starts again when the sound is back. "
    "Or continue, and have somebody who isn't playing read the captions aloud."
)
# For the table to take in the news, before it is told to close its eyes.
DUSK = 2.0
# How often a waiting screen looks at the room again.
POLL = 0.25


class Quit(Exception):
    """The host has left this game. It stays saved."""


def interrupted(match: Match, why: Why) -> None:
    asleep = match.stage.scene.view is View.DARK
    if why is Why.REPEAT:
        # Eyes stay closed, and the night's first line puts whoever is awake back to sleep.
        return
    if why is Why.NO_SOUND:
        _await_sound(match)
    # The old scene's public view: a death that has not been told yet must not show.
    told = match.stage.scene.public
    match.set_scene(View.PAUSE, "Paused")
    match.stage.update(public=told)
    if asleep and not match.stage.by_captions:
        # Whoever was awake gets time to look asleep again.
        match.stage.say([*match.script.close_eyes("night_broken"), match.line("night_paused")])
    if why is Why.PAUSE:
        _pause(match)


def _await_sound(match: Match) -> None:
    stage, told = match.stage, match.stage.scene.public
    match.set_scene(View.PAUSE, "No sound", hint=NO_SOUND)
    stage.update(public=told, caption="")
    stage.offer(Prompt((RESUME, QUIT), (RESUME,)))
    while True:
        match.room.play(Track([]))
        if match.room.status().audible:
            return
        if entry := stage.say_and_listen([], Timer(POLL)):
            if entry.command == QUIT:
                raise Quit
            if entry.command == RESUME and entry.sure:
                stage.by_captions = True
                return


def _pause(match: Match) -> None:
    beats = [match.line(key) for key in ["paused", *["no_talk"] * _mid_night(match)]]
    while True:
        may_leave = match.public.phase in DAY and match.stage.scene.public == match.public
        leavers = [Command(Verb.LEAVE, name) for name in match.public.living if may_leave]
        command = _menu(match, beats, [RESUME, *leavers])
        if command == RESUME:
            return
        if (
            command
            and command.verb is Verb.LEAVE
            and match.confirm(match.line("leave_check", command.value), tries=2)
        ):
            match.move(Leave(command.value))
            return


def gather_phones(match: Match, *commands: Command) -> None:
    """Wait until every living player's phone is connected, or for another mode or one of `commands`."""
    match.set_scene(View.LOBBY, "Phones")
    seated = match.room.status().seated >= {*match.public.living}
    beats = [match.line("phones_wake" if seated else "phones_join")]
    while match.public.mode is Mode.PHONES:
        if _menu(match, beats, [*commands], until_online=True) in (*commands, None):
            return
        beats = []


def _menu(
    match: Match, beats: list[Beat], commands: list[Command], *, until_online: bool = False
) -> Command | None:
    """Wait for one of `commands`. A change of mode or of phone is carried out here, and then returned."""
    stage = match.stage
    barred = (match.public.mode, None if match.room.status().has_phones else Mode.PHONES)
    modes = [Command(Verb.MODE, mode) for mode in Mode if mode not in barred]
    # The mode is for changing between nights. Within one, that takes a click, as a way out of trouble.
    spoken, offered = (*commands, *([] if _mid_night(match) else modes), REPEAT), None
    unsaid: list[Beat] | None = beats
    while True:
        status = match.room.status()
        if unsaid is None and until_online and status.online >= {*match.public.living}:
            return None
        if status.knocking != offered:
            offered = status.knocking
            admit = [Command(Verb.ADMIT, name) for name in match.public.seats if name in offered]
            stage.offer(Prompt((*commands, *modes, REPEAT, *admit, QUIT), spoken, open_floor=True))
        entry = stage.attend(Timer(POLL)) if unsaid is None else stage.say_and_listen(unsaid, Timer(0))
        command = entry.command if entry and entry.sure else None
        unsaid = beats if command == REPEAT else None
        if command and command != REPEAT:
            _carry_out(match, command)
            return command


def _carry_out(match: Match, command: Command) -> None:
    if command == QUIT:
        raise Quit
    if command.verb is Verb.MODE:
        current = match.stage.scene.public == match.public
        news = match.change_mode(Mode(command.value))
        if current:
            match.stage.update(public=match.public)
        match.stage.say(news)
    elif command.verb is Verb.ADMIT:
        # The table hears of it before the phone gets any secret.
        match.stage.say([match.line("phone_admitted", command.value)])
        match.room.admit(command.value)


def dusk(match: Match) -> None:
    """What is settled, with eyes open, before a night."""
    public = match.public
    again = _mid_night(match)
    # After "repeat", eyes are still closed.
    match.set_scene(View.DARK if match.stage.scene.view is View.DARK else View.DAY, "Dusk")
    if not again:
        match.stage.say([Beat(DUSK)])
        if public.stalemate and match.confirm(match.line("draw_offer"), tries=2):
            match.move(AgreeDraw())
            return
        _offer_chair(match)
        match.codes.new_night()
    if match.public.mode is Mode.PHONES:
        gather_phones(match, SKIP)
    if notes := ["night_again"] * again + ["truce"] * public.truce:
        match.stage.say(map(match.line, notes))
    match.done.night = public.night


def _mid_night(match: Match) -> bool:
    return match.public.phase is Phase.NIGHT and match.done.night == match.public.night


def _offer_chair(match: Match) -> None:
    public = match.public
    name = next((name for name in reversed(public.out) if name not in public.leavers), None)
    if public.mode is not Mode.HANDS_FREE or not name or name in match.done.offered_the_chair:
        return
    match.set_scene(View.DAY, "The moderator's chair", focus=name, hint=CHAIR_JOB)
    taken = match.confirm(match.line("chair", name), tries=2)
    if taken and match.ask([], match.line("chair_taken"), Prompt().also(YES), tries=4):
        news = match.change_mode(Mode.MODERATOR)
    else:
        news = [match.line("chair_declined")]
    match.done.offered_the_chair.add(name)
    match.stage.say(news)
