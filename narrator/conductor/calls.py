"""Plays the script's turns. The modes differ only in where a secret is shown, and how a choice gets in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from narrator.commands import REPEAT
from narrator.conductor import panels
from narrator.conductor.match import Match
from narrator.conductor.room import Entry, Prompt
from narrator.conductor.stage import Interruption, Why
from narrator.conductor.turn import Turn
from narrator.engine.moves import Pass, Tell, Wake
from narrator.engine.roles import Effect
from narrator.engine.rules import Mode
from narrator.language import text
from narrator.script.plan import Call, Purpose
from narrator.script.track import Cue, Track
from narrator.views.scene import Panel

# The lines that start a moderator's turn again, when something was said in it but no word was made out.
RETRIES = ("night_once_more", "night_use_keys")
# So that a second word in a turn proves nothing, this share of pretend turns asks for one.
PRETENDED_CORRECTIONS = 0.25


def play_calls(match: Match, calls: Sequence[Call], *, opening: str = "", morning: bool = False) -> None:
    """Play those of `calls` that are not over yet."""
    mode, misses = match.public.mode, Counter[Call]()
    while True:
        left = [call for call in calls if _step(mode, call) not in match.public.passed]
        if not (left or opening or morning):
            return
        missed = _perform(match, match.script.part(left, mode, opening=opening, morning=morning), misses)
        if not missed:
            return
        opening = RETRIES[misses[missed]]
        misses[missed] += 1


def _step(mode: Mode, call: Call) -> str:
    return f"{mode} {call.step}"


def _perform(match: Match, track: Track, misses: Counter[Call]) -> Call | None:
    """Returns the call that has to be made again, if the track was left for that."""
    stage, awake = match.stage, None
    stage.focus_on(None)
    stage.offer()
    for beat in stage.perform(track):
        if beat.call != (awake and awake.call):
            awake = beat.call and _Awake(match, beat.call)
        if beat.cue is Cue.MORNING:
            stage.show()
            match.move(Wake())
        if awake:
            if awake.missed(beat.cue) and misses[awake.call] < len(RETRIES):
                return awake.call
            awake.follow(beat.cue)
        for entry in stage.entries():
            if entry.command == REPEAT and entry.sure:
                raise Interruption(Why.AGAIN)
            if awake:
                awake.take(entry)
    return None


class _Awake:
    """The role that has been called, living or dead."""

    def __init__(self, match: Match, call: Call) -> None:
        self.match, self.call, self._mode = match, call, match.public.mode
        self._turn = Turn(match, call.duty) if call.purpose is Purpose.CHOOSE else None
        self._sealed = False
        self._pretence = ""

    def missed(self, cue: Cue) -> bool:
        """Whether a moderator's word may be lost. This follows the sound alone, in pretend turns too."""
        turn = self._turn
        if not turn or self._mode is not Mode.MODERATOR or cue not in (Cue.SEAL, Cue.PASS) or self._sealed:
            return False
        speaking = self.match.room.hearing()
        # An answer is final, so it waits for a moderator who may be correcting a word.
        return (speaking and cue is Cue.SEAL) or ((speaking or turn.unclear) and not turn.entered)

    def follow(self, cue: Cue) -> None:
        match, stage, call = self.match, self.match.stage, self.call
        if cue in (Cue.READ, Cue.GLANCE):
            self._open()
        elif cue is Cue.CARD:
            self._tell()
        self._sealed |= cue is Cue.SEAL
        # A busy laptop may still be making out the moderator's word, so it counts until the turn is over.
        if cue in (Cue.SEAL, Cue.PASS) or (self._mode is Mode.PHONES and cue in (Cue.DARK, Cue.CARD)):
            # Phones follow the public scene, so it must change for a secret to show, and to go.
            stage.offer()
        if cue is Cue.PASS:
            stage.show()
            match.move(Pass(_step(self._mode, call)))

    def take(self, entry: Entry) -> None:
        if self._turn:
            self._turn.take(entry)
            if self._mode is Mode.MODERATOR and not self._sealed:
                self.match.stage.redraw(self._moderators_board(self._turn))

    def _open(self) -> None:
        match, stage, turn = self.match, self.match.stage, self._turn
        known = match.known_to_role(self.call.role)
        if not turn:
            agree = self.call.purpose is Purpose.AGREE
            question = match.speech.text("ask_killer", role="") if agree else text("game.board.meet")
            title = text("game.board.title", role=match.speech.called(self.call.role), question=question)
            note = text("game.board.agree" if agree else "game.board.meet_note")
            # Lovers are not marked, as all the role's holders see this together.
            cells = panels.cells(match.public, marks=panels.marks(known))
            self._reveal(Panel(title, note, cells), known.holders)
            stage.offer()
        elif self._mode is Mode.PHONES:
            stage.offer(Prompt(phones=frozenset(known.holders if turn.is_open else ()), tapped=turn.names))
            stage.reveal_on_phones(
                lambda name: turn.board("taken", viewer=name) if name in known.holders else None
            )
        else:
            turn.offer_words()
            twice = match.chance.secret.random() < PRETENDED_CORRECTIONS
            decoy = match.chance.secret.choice(match.public.living)
            self._pretence = text("game.board.pretend_twice" if twice else "game.board.pretend", name=decoy)
            stage.reveal(self._moderators_board(turn))

    def _moderators_board(self, turn: Turn) -> Panel:
        key = "moderator_word" if self.match.room.status().can_hear else "moderator_key"
        if turn.duty and turn.duty.effect(self.match.public.rules) is Effect.HEAL:
            key = "moderator_victim"
        board = turn.board("taken", text(f"game.board.{key}"))
        if turn.is_open or turn.unclear:
            return board
        cells = tuple(replace(cell, picked=cell.name is None) for cell in board.cells)
        return replace(board, note=self._pretence, cells=cells)

    def _tell(self) -> None:
        match, call = self.match, self.call
        if call.purpose is Purpose.LOVE:
            lovers = match.new_lovers()
            if self._mode is Mode.PHONES:
                living = match.public.living
                match.stage.reveal_on_phones(
                    lambda name: panels.love_card(name, lovers) if name in living else None
                )
            else:
                match.stage.reveal(panels.lovers_card(lovers))
            return
        if call.duty:
            match.move(Tell(call.duty))
        known = match.known_to_role(call.role, call.duty) if call.duty else match.fate_of(call.role)
        note = panels.learned_note(known)
        if self._mode is Mode.MODERATOR:
            note = panels.sign(call.duty, known, earlier=bool(self._turn and not self._turn.is_open))
        card = panels.learned(match.public.rules, call.duty, known)
        self._reveal(Panel(match.speech.called(call.role), note, card=card), known.holders)

    def _reveal(self, panel: Panel, holders: tuple[str, ...]) -> None:
        if self._mode is Mode.PHONES:
            self.match.stage.reveal_on_phones(lambda name: panel if name in holders else None)
        else:
            self.match.stage.reveal(panel)
