"""The day's talk: the discussion, nominations and defences. Its clocks outlast a pause."""

from narrator import questions
from narrator.commands import START_VOTE, UNDO, Verb
from narrator.conductor.floor import hold_floor, time_left
from narrator.conductor.match import Match
from narrator.conductor.stage import Timer
from narrator.engine import moves
from narrator.script.track import Beat
from narrator.views.scene import View

WARNING = 30.0


class Day:
    def __init__(self, match: Match) -> None:
        self.match, self.line = match, match.line
        self._discussion = Timer(match.timings.discussion, shown=True)
        self._nominations = Timer(match.timings.nominations, shown=True)
        self._defences: dict[str, Timer] = {}
        # What the next question opens with.
        self._lead: list[Beat] = []

    def discuss(self, news: list[Beat]) -> None:
        """`news` is what "repeat" says again."""
        match, timer = self.match, self._discussion
        match.set_scene(View.DAY, "discussion")
        # Coming back by undo, the table needs time to speak in.
        timer.left = timer.left or match.timings.more_time
        beats = [*self.take_lead(), self.line("discussion", time=match.speech.time(timer.left))]
        while True:
            stop_at = WARNING if timer.left > WARNING else 0
            entry = hold_floor(
                match,
                questions.discussion(),
                beats,
                timer,
                more=match.timings.more_time,
                stop_at=stop_at,
                repeat=news,
            )
            if entry and entry.command == START_VOTE:
                break
            if entry:
                beats = [self.line("nothing_to_undo")]
            elif timer.left:
                beats = [time_left(match, timer)]
            else:
                self._lead = [self.line("time_up")]
                break
        match.move(moves.EndDiscussion())

    def nominate(self) -> None:
        match, public = self.match, self.match.public
        match.set_scene(View.DAY, "nominations")
        self._defences = {name: timer for name, timer in self._defences.items() if name in public.candidates}
        beats, call = self.take_lead(), self.line("nominations")
        just_nominated = any(beat.line == "nominated" for beat in beats)
        if not public.candidates or not beats:
            beats.append(call)
        entry = hold_floor(
            match, questions.nominations(public.living), beats, self._nominations, repeat=[call]
        )
        command = entry.command if entry else None
        self._nominations = Timer(match.timings.nominations, shown=True)
        if command == UNDO:
            self.undo()
        elif entry and command and command.verb is Verb.NAME:
            if entry.corrects and just_nominated:
                match.move(moves.Undo())
            if command.value not in match.public.candidates:
                match.move(moves.Nominate(command.value))
            self._lead = [self.line("nominated", command.value)]
        elif public.candidates or match.asking.confirm(self.line("no_nominee")):
            match.move(moves.EndNominations())

    def hear_defences(self) -> bool:
        """False if the table went back to the nominations."""
        match, seconds, command = self.match, self.match.timings.defence, None
        for name in match.public.candidates:
            timer = self._defences.setdefault(name, Timer(seconds, shown=True))
            if timer.left and command != START_VOTE:
                match.set_scene(View.DAY, "defence", focus=name)
                beats = [*self.take_lead(), self.line("defence", name)]
                entry = hold_floor(match, questions.defence(), beats, timer, more=seconds, repeat=beats[-1:])
                command = entry.command if entry else None
                if command == UNDO:
                    self.undo()
                    return False
            timer.left = 0
        return True

    def undo(self, voter: str | None = None) -> None:
        try:
            self.match.move(moves.Undo(voter))
            self._lead = [self.line("undone")]
        except moves.IllegalMoveError:
            self._lead = [self.line("nothing_to_undo")]

    def take_lead(self) -> list[Beat]:
        lead, self._lead = self._lead, []
        return lead
