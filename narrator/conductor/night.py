"""The night: one script, and three ways for a secret to get in."""

from collections.abc import Callable

from narrator.commands import REPEAT
from narrator.conductor import hands_free, looks
from narrator.conductor.match import Match
from narrator.conductor.room import Prompt
from narrator.conductor.stage import Interruption, Why
from narrator.conductor.turn import Turn
from narrator.engine.moves import Wake
from narrator.engine.roles import Role
from narrator.engine.rules import Mode
from narrator.script.track import Cue, Track
from narrator.views.scene import Panel, View


def run_night(match: Match) -> None:
    mode = match.public.mode
    match.set_scene(View.DARK, f"Night {match.public.night}")
    _perform(match, match.script.night(mode), WAYS_IN[mode])
    if mode is Mode.HANDS_FREE:
        for name in match.public.living:
            hands_free.take_look(match, name)
        _perform(match, match.script.morning(), _glance)


def _perform(match: Match, track: Track, present: Callable[[Turn, Cue], None]) -> None:
    stage = match.stage
    turns = {role: Turn(match, role) for role in match.public.cast.wakers}
    cue = Cue.DARK
    for beat in stage.perform(track):
        turn = turns[beat.role] if beat.role else None
        cue = cue if beat.cue in (Cue.HOLD, Cue.SEAL) else beat.cue
        if beat.cue is Cue.MORNING:
            stage.show()
            match.move(Wake())
        if turn:
            if beat.cue is Cue.READ:
                turn.new_words()
            elif beat.cue is Cue.SEAL:
                turn.seal()
            present(turn, cue)
        for entry in stage.entries():
            if entry.command == REPEAT and entry.sure:
                raise Interruption(Why.REPEAT)
            if turn and turn.take(entry):
                present(turn, cue)


def _glance(turn: Turn, cue: Cue) -> None:
    """Hands-free: the role only sees what it knows. Its choice comes later, in the looks."""
    note = "◆ one of you. Agree by pointing, in silence" if turn.role is Role.KILLER else ""
    if not note and turn.match.public.night == 1:
        note = "Stay silent. You choose when your name is called"
    turn.match.stage.look = None if cue is Cue.DARK else turn.board(note)


def _moderator(turn: Turn, cue: Cue) -> None:
    """The moderator must sound the same for a dead role as for a living one."""
    stage, enter = turn.match.stage, "say the word" if turn.match.room.status().can_hear else "press the key"
    if cue is Cue.DARK:
        stage.look = None
    elif cue is Cue.CARD:
        stage.look = turn.card(looks.sign(turn.match.game, earlier=turn.pretend))
    elif turn.pretend:
        stage.look = turn.board(f"A pretend turn. At each tone, {enter} for Nobody", picked=None)
    elif turn.picks:
        stage.look = turn.board(f"Taken: {turn.picked or 'Nobody'}. Still {enter} at each tone")
    else:
        stage.look = turn.board(f"At each tone, {enter} for their pick, or Nobody")


def _phones(turn: Turn, cue: Cue) -> None:
    match = turn.match
    awake = () if cue is Cue.DARK else match.game.holders(turn.role)
    if cue is Cue.GLANCE and not match.stage.prompt.tapped:
        match.stage.offer(Prompt(phones=frozenset(() if turn.pretend else awake), tapped=turn.names))
    elif cue in (Cue.CARD, Cue.DARK):
        # Pads follow the public scene, so it must change for the answer to show, and to go.
        match.stage.offer()

    def board(name: str) -> Panel | None:
        if name not in awake:
            return None
        return turn.card() if cue is Cue.CARD else turn.board()

    match.phone_board = board


WAYS_IN = {Mode.HANDS_FREE: _glance, Mode.MODERATOR: _moderator, Mode.PHONES: _phones}
