"""Hands-free: each player's look at the screen. What happens next follows the sound, and never the role."""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import chain
from math import ceil
from typing import Protocol

from narrator.commands import NO, REPEAT
from narrator.conductor.match import Match
from narrator.conductor.room import Entry
from narrator.conductor.turn import Turn
from narrator.engine.moves import Pass
from narrator.script.plan import by_round
from narrator.script.track import Cue, Track

# How often a player may have new words, or change their word, within one look.
CHANGES = 3


class Outcome(Enum):
    SILENCE = auto()
    # Something was said, but no word was made out.
    UNCLEAR = auto()
    TAKEN = auto()
    REFUSED = auto()


class Look(Protocol):
    def show(self) -> None:
        """Draw new words, offer them, and put the secret on the screen."""

    def take(self, entry: Entry) -> Outcome:
        """Act on an entry, and update the screen."""


def await_word(match: Match, track: Track, look: Look) -> Outcome:
    """A word before the tone is taken, but only after the tone does it end the wait."""
    stage, outcome = match.stage, Outcome.SILENCE
    settled = (Outcome.TAKEN, Outcome.REFUSED)
    stage.offer()
    for beat in stage.perform(track):
        if beat.cue is Cue.READ:
            look.show()
        if beat.cue is Cue.ANSWER and outcome in settled:
            return outcome
        for entry in stage.entries():
            if (latest := look.take(entry)) in settled or outcome not in settled:
                outcome = latest
            if beat.cue is Cue.ANSWER and outcome in settled:
                return outcome
    # Nobody may be looking, so the secret does not wait for a late word.
    stage.conceal()
    for entry in stage.overtime():
        if (outcome := look.take(entry)) in settled:
            break
    return outcome


def end_look(match: Match, key: str, step: str = "") -> None:
    """`step` is saved as over, so that an interruption does not call this player again."""
    match.stage.offer()
    for beat in match.stage.perform(match.script.end_of_look(key)):
        if beat.cue is Cue.PASS and step:
            match.move(Pass(step))
        list(match.stage.entries())
    match.stage.focus_on(None)


def run_round(match: Match, number: int) -> None:
    """Everyone looks once. Whoever misses their call holds nobody up, and is called again at the end."""
    steps = {name: f"look {number} {name}" for name in match.public.living}
    heard: set[str] = set()
    for attempt in ("look", "look_again", "look_click"):
        for name in [name for name in steps if steps[name] not in match.public.passed]:
            by_click = attempt == "look_click" or not match.room.status().can_hear
            # Calling the silent to the screen a third time would only keep the table waiting.
            if attempt == "look_click" and name not in heard:
                continue
            outcome = _choose(match, name, number, "look_click" if by_click else attempt)
            if outcome is not Outcome.SILENCE:
                heard.add(name)
            end_look(
                match,
                "look_return" if by_click else "look_end",
                steps[name] if outcome is Outcome.TAKEN else "",
            )


class _Choice:
    def __init__(self, match: Match, name: str, number: int) -> None:
        duties = by_round(match.public.rules, match.known_to(name).role, match.public.night)
        self._turn = Turn(match, duties[number] if number < len(duties) else None, name)
        self._stage = match.stage

    def show(self) -> None:
        self._turn.offer_words()
        self._turn.entered.clear()
        self._turn.unclear = False
        self._stage.reveal(self._turn.board("taken"))

    def take(self, entry: Entry) -> Outcome:
        if entry.command == NO or (entry.command == REPEAT and entry.sure):
            # A doubtful "no" is worth new words, but takes nothing back.
            if entry.command == NO and entry.sure:
                self._turn.take_back()
            outcome = Outcome.REFUSED
        else:
            outcome = Outcome.TAKEN if self._turn.take(entry) else Outcome.UNCLEAR
        self._stage.reveal(self._turn.board("taken_by_word" if entry.heard else "taken_by_click"))
        return outcome


def _choose(match: Match, name: str, number: int, call: str) -> Outcome:
    script, look, by_click = match.script, _Choice(match, name, number), call == "look_click"
    match.stage.focus_on(name)
    for _ in range(CHANGES):
        tracks: Iterable[Track] = [script.look(call, name)]
        if by_click:
            # The walk may be long, but the board is never left up for longer than in any other look.
            track = script.look_by_click(name)
            tracks = [track] * ceil(match.timings.walk / track.seconds)
        for track in tracks:
            if (outcome := await_word(match, track, look)) in (Outcome.TAKEN, Outcome.REFUSED):
                break
        if outcome is Outcome.TAKEN:
            outcome = _let_correct(match, look, by_click)
        if outcome is not Outcome.REFUSED:
            return outcome
        call = "look_anew"
    return Outcome.UNCLEAR


def _let_correct(match: Match, look: Look, by_click: bool) -> Outcome:
    """The screen shows whom it took. Another word changes that, "no" refuses it, a laugh does neither."""
    stage = match.stage
    for _ in range(CHANGES):
        entries = chain(stage.play(match.script.correction(walked=by_click)), stage.overtime())
        change = next((each for each in map(look.take, entries) if each is not Outcome.UNCLEAR), None)
        if change is not Outcome.TAKEN:
            return change or Outcome.TAKEN
    return Outcome.TAKEN
