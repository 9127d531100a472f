"""Hands-free: each player's look at the screen. What happens next follows the sound, and never the role."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import chain
from math import ceil
from typing import Protocol

from narrator.commands import NO, REPEAT, Command
from narrator.conductor.match import Match
from narrator.conductor.room import Entry
from narrator.conductor.turn import Turn
from narrator.engine.moves import Pass
from narrator.script.plan import by_round
from narrator.script.track import Beat, Cue, Track
from narrator.views.scene import Panel

# How often a player may have new words, or change their word, within one look.
CHANGES = 3


class Outcome(Enum):
    SILENCE = auto()
    # Something was said, but no word was made out.
    UNCLEAR = auto()
    TAKEN = auto()
    REFUSED = auto()


SETTLED = (Outcome.TAKEN, Outcome.REFUSED)


class Look(Protocol):
    def show(self) -> None:
        """Draw new words, offer them, and put the secret on the screen."""

    def take(self, entry: Entry) -> Outcome:
        """Act on an entry, and update the screen if the secret is still up."""


def await_word(match: Match, track: Track, look: Look) -> Outcome:
    """A word before the tone is taken, but only after the tone does it end the wait."""
    stage, outcome = match.stage, Outcome.SILENCE
    stage.offer()
    for beat in _with_reminder(match, track):
        if beat.cue is Cue.READ:
            look.show()
        if beat.cue.listens and outcome in SETTLED:
            return outcome
        for entry in stage.entries():
            if (latest := look.take(entry)) in SETTLED or outcome not in SETTLED:
                outcome = latest
            if beat.cue.listens and outcome in SETTLED:
                return outcome
    # Nobody may be looking, so the secret does not wait for a late word.
    stage.conceal()
    for entry in stage.overtime():
        if (outcome := look.take(entry)) in SETTLED:
            break
    return outcome


def _with_reminder(match: Match, track: Track) -> Iterator[Beat]:
    """A second call wakes whoever missed the first. It must not cost a slow reader their word."""
    stage, room, name = match.stage, match.room, match.stage.scene.focus
    spoke = False
    for beat in stage.perform(track):
        # After a laugh or an "um", the word is on its way.
        spoke |= beat.cue.listens and room.hearing()
        if name and beat.cue is Cue.LATE and not spoke and room.status().hears_over_speech:
            yield from stage.perform(match.script.reminder(name, beat.seconds))
        else:
            yield beat


def end_look(match: Match, key: str, step: str = "") -> None:
    """`step` is saved as over, so that an interruption does not call this player again."""
    match.stage.offer()
    match.stage.run(match.script.end_of_look(key))
    if step:
        match.move(Pass(step))


def run_round(match: Match, number: int) -> None:
    """Everyone looks once. Whoever misses their call holds nobody up, and is called again at the end."""
    steps = {name: f"look {number} {name}" for name in match.public.living}
    heard: set[str] = set()
    for call in ("look", "look_again", "look_click"):
        for name in [name for name in steps if steps[name] not in match.public.passed]:
            # Calling the silent to the screen a third time would only keep the table waiting.
            if call == "look_click" and name not in heard:
                continue
            outcome = _choose(match, name, number, call if match.room.status().can_hear else "look_click")
            if outcome is not Outcome.SILENCE:
                heard.add(name)
            if outcome is Outcome.TAKEN:
                match.move(Pass(steps[name]))
    match.stage.focus_on(None)


class _Choice:
    def __init__(self, match: Match, name: str, number: int) -> None:
        duties = by_round(match.public.rules, match.known_to(name).role, match.public.night)
        self._turn = Turn(match, duties[number] if number < len(duties) else None, name)
        self._stage, self._by_word = match.stage, True
        self._word: Command | None = None

    def board(self) -> Panel:
        return self._turn.board("taken_by_word" if self._by_word else "taken_by_click")

    def show(self) -> None:
        self._turn.offer_words()
        self._turn.entered.clear()
        self._turn.unclear = False
        self._stage.reveal(self.board())

    def take(self, entry: Entry) -> Outcome:
        was_taken = bool(self._turn.entered)
        if entry.command == NO or (entry.command == REPEAT and entry.sure):
            # A doubtful "no" is worth new words, but takes nothing back.
            if entry.command == NO and entry.sure:
                self._turn.take_back()
            outcome = Outcome.REFUSED
        elif self._turn.take(entry):
            outcome = Outcome.TAKEN
        else:
            # A doubtful word after one that was taken may be a correction, so the player is asked again.
            other_word = entry.command not in (None, REPEAT, self._word)
            outcome = Outcome.REFUSED if was_taken and other_word else Outcome.UNCLEAR
        if outcome is Outcome.TAKEN:
            self._word = entry.command
        self._by_word = entry.heard
        self._stage.redraw(self.board())
        return outcome


def _choose(match: Match, name: str, number: int, call: str) -> Outcome:
    script, look, by_click = match.script, _Choice(match, name, number), call == "look_click"
    end = "look_return" if by_click else "look_end"
    match.stage.focus_on(name)
    outcome = Outcome.UNCLEAR
    for _ in range(CHANGES):
        tracks = [script.look(call, name)]
        if by_click:
            # The walk may be long, but the board is never left up for longer than in any other look.
            track = script.look_by_click(name)
            tracks = [track] * ceil(match.timings.walk / track.seconds)
        for track in tracks:
            if (outcome := await_word(match, track, look)) in SETTLED:
                break
        if outcome is Outcome.TAKEN and _stands(match, look, name, by_click, end):
            return outcome
        if outcome not in SETTLED:
            break
        call, outcome = "look_anew", Outcome.UNCLEAR
    end_look(match, end)
    return outcome


def _stands(match: Match, look: _Choice, name: str, by_click: bool, end: str) -> bool:
    """The screen shows whom it took. Another word changes that, "no" refuses it, a laugh does neither."""
    stage, script = match.stage, match.script
    for _ in range(CHANGES):
        stage.reveal(look.board())
        change = _change(look, chain(stage.play(script.correction(walked=by_click)), stage.overtime()))
        if not change:
            # A second thought takes a moment to come out, so it still counts over the word to sleep.
            entries = chain(stage.play(script.end_of_look(end)), stage.overtime())
            change = _change(look, (entry for entry in entries if entry.heard))
            if not change:
                return True
            if change is Outcome.TAKEN:
                # The board has gone, so the player is called back to see whom it took.
                change = _change(look, stage.play(script.call_back(name)))
        if change is Outcome.REFUSED:
            return False
    end_look(match, end)
    return True


def _change(look: _Choice, entries: Iterable[Entry]) -> Outcome | None:
    return next((outcome for outcome in map(look.take, entries) if outcome in SETTLED), None)
