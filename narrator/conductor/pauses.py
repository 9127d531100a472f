"""The times when play waits for the table: a pause, lost sound, and missing phones."""

from dataclasses import replace

from narrator.commands import CAPTIONS, PAUSE, QUIT, REDEAL, REPEAT, RESUME, Command, Verb
from narrator.conductor.match import Match
from narrator.conductor.room import Prompt
from narrator.conductor.stage import Timer, Why
from narrator.engine.moves import Leave
from narrator.engine.public import DAY, Phase, Public
from narrator.engine.rules import Mode
from narrator.script.track import Beat
from narrator.views.scene import View

# How often a waiting screen looks at the room again, and how often lost sound is tried again.
POLL, SOUND_TEST = 0.25, 1.0


class Quit(Exception):
    """The host has left this game. It stays saved."""


class Redeal(Exception):
    """This game is given up for a new deal, without `leaver` if there is one."""

    def __init__(self, leaver: str | None = None) -> None:
        self.leaver = leaver


def interrupted(match: Match, why: Why) -> bool:
    """True if the game is now paused."""
    stage = match.stage
    if why is Why.AGAIN:
        return False
    asleep = stage.scene.view is View.DARK
    # Any secret leaves the screen before anything else is done.
    match.set_scene(View.PAUSE, "no_sound" if why is Why.NO_SOUND else "paused", public=_as_told(match))
    stage.show()
    if why is Why.NO_SOUND and not _await_sound(match):
        # A night that goes on starts by closing eyes again. One that is over must still open them.
        if asleep and match.public.phase not in (Phase.NIGHT, Phase.DEAL):
            stage.say([match.line("morning")])
        return False
    if asleep and not stage.by_captions:
        # Whoever was awake gets time to look asleep again.
        stage.say([*match.script.close_eyes("night_broken"), match.line("night_paused")])
    if why is Why.REDEAL:
        _offer_redeal(match)
    return True


def pause(match: Match) -> bool:
    """Wait for "continue". True if somebody has gone home meanwhile, which has yet to be told."""
    told = _as_told(match)
    beats = [match.line("paused"), *([match.line("no_talk")] if match.mid_night else [])]
    while True:
        match.set_scene(View.PAUSE, "paused", public=_as_told(match))
        public = match.public
        may_go = public.seats if public.phase in (*DAY, Phase.DEAL) else public.out
        leavers = _leavers(match, may_go if told.events == public.events and not match.mid_night else ())
        command = _menu(match, beats, [RESUME, REDEAL, *leavers])
        if command == RESUME:
            return False
        if command == REDEAL:
            _offer_redeal(match)
        elif command in leavers and command and let_go(match, command.value):
            return True


def let_go(match: Match, name: str) -> bool:
    """True if `name` has gone home. Before the game has begun, the others get a new deal."""
    if not match.asking.confirm(match.line("leave_check", name), tries=2):
        match.stage.say([match.line("stays", name)])
        return False
    if match.public.phase is Phase.DEAL:
        raise Redeal(leaver=name)
    match.move(Leave(name))
    return True


def gather_phones(match: Match, *commands: Command) -> None:
    """Wait until every living player's phone is connected, or for another mode or one of `commands`."""
    match.set_scene(View.LOBBY, "phones")
    seated = match.room.status().seated >= {*match.public.living}
    beats = [match.line("phones_wake" if seated else "phones_join")]
    leavers = _leavers(match, match.public.seats if match.public.phase is Phase.DEAL else ())
    while match.public.mode is Mode.PHONES:
        command = _menu(match, beats, [*commands, *leavers], until_online=True)
        if not command or command in commands:
            return
        if command in leavers:
            let_go(match, command.value)
        beats = []


def _as_told(match: Match) -> Public:
    """A death that has not been told yet must not show."""
    shown = match.stage.scene.public
    return match.public if shown.events == match.public.events else shown


def _leavers(match: Match, names: tuple[str, ...]) -> list[Command]:
    return [Command(Verb.LEAVE, name) for name in names if name not in match.public.leavers]


def _offer_redeal(match: Match) -> None:
    if match.asking.confirm(match.line("redeal_check"), tries=2):
        raise Redeal


def _await_sound(match: Match) -> bool:
    """Until the sound is back, or the table chooses captions. True if it pauses instead."""
    stage = match.stage
    match.set_scene(View.PAUSE, "no_sound", hint="no_sound", public=stage.scene.public)
    stage.offer(Prompt((CAPTIONS, PAUSE, QUIT)))
    # Only something that is played can show whether the sound is back.
    test = replace(match.line("sound_test"), caption="")
    stage.scene = replace(stage.scene, caption="", line="")
    while not (entry := stage.say_and_listen([test], Timer(SOUND_TEST))):
        if match.room.status().audible:
            return False
    if entry.command == QUIT:
        raise Quit
    stage.by_captions = entry.command == CAPTIONS
    return entry.command == PAUSE


def _menu(
    match: Match, beats: list[Beat], commands: list[Command], *, until_online: bool = False
) -> Command | None:
    """Wait for one of `commands`. A change of mode or of phone is carried out here, and then returned."""
    stage = match.stage
    barred = (match.public.mode, None if match.room.status().has_phones else Mode.PHONES)
    modes = [Command(Verb.MODE, mode) for mode in Mode if mode not in barred]
    # The mode is for changing between nights. Within one, that takes a click, as a way out of trouble.
    spoken, offered = (*commands, *([] if match.mid_night else modes), REPEAT), None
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
    stage = match.stage
    if command == QUIT:
        raise Quit
    if command.verb is Verb.MODE:
        news = match.change_mode(Mode(command.value))
        stage.scene = replace(stage.scene, public=_as_told(match))
        stage.say(news)
    elif command.verb is Verb.ADMIT:
        # The table hears of it before the phone gets any secret.
        stage.say([match.line("phone_admitted", command.value)])
        match.room.admit(command.value)
