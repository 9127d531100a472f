"""The day: discussion, nominations, ballots and the tally."""

from narrator.commands import (
    MORE_TIME,
    NO,
    NOBODY,
    REPEAT,
    SKIP,
    START_VOTE,
    UNDO,
    WHO_IS_ALIVE,
    YES,
    Command,
    Verb,
    pick,
)
from narrator.conductor import looks
from narrator.conductor.match import Match
from narrator.conductor.room import Prompt
from narrator.conductor.stage import Timer
from narrator.engine import moves
from narrator.engine.day import options
from narrator.script import day as script
from narrator.script.track import Beat
from narrator.views.scene import Panel, View

WARNING = 30.0
LONGEST = 3600.0


class Day:
    """Holds the clock through pauses, and the read-back that the next question opens with."""

    def __init__(self, match: Match) -> None:
        self.match, self.stage, self.line = match, match.stage, match.line
        self.timer = Timer(match.timings.discussion, shown=True)
        self._lead: list[Beat] = []
        self._defended: set[str] = set()

    def discuss(self) -> None:
        match, timer = self.match, self.timer
        match.set_scene(View.DAY, "Discussion")
        # Coming back by undo, the table needs time to speak in.
        timer.left = timer.left or match.timings.more_time
        beats = [*self._take_lead(), self.line("discussion", time=match.speech.time(timer.left))]
        floor = _open_floor(START_VOTE, MORE_TIME, WHO_IS_ALIVE, UNDO)
        while (
            command := self._hold_floor(floor, beats, timer, WARNING if timer.left > WARNING else 0)
        ) != START_VOTE:
            if command == MORE_TIME:
                timer.left = min(LONGEST, timer.left + match.timings.more_time)
            if command == WHO_IS_ALIVE:
                beats = [self.line("alive"), *match.speech.names(match.public.living)]
            elif command == UNDO:
                beats = [self.line("nothing_to_undo")]
            elif timer.left:
                news = match.public.events[-1:] if command == REPEAT else ()
                beats = [beat for event in news for beat in script.news(match.speech, match.public, event)]
                beats.append(self.line("time_left", time=match.speech.time(timer.left)))
            else:
                self._lead = [self.line("time_up")]
                break
        match.move(moves.EndDiscussion())

    def nominate(self) -> None:
        match, public = self.match, self.match.public
        match.set_scene(View.DAY, "Nominations")
        self._defended &= {*public.candidates}
        beats = self._take_lead()
        if not public.candidates or not beats:
            beats.append(self.line("nominations"))
        floor = _open_floor(*map(pick, public.living), START_VOTE, UNDO)
        command = self._hold_floor(floor, beats, Timer(match.timings.nominations, shown=True))
        if command == UNDO:
            self._undo()
        elif command and command.verb is Verb.NAME:
            if command.value not in public.candidates:
                match.move(moves.Nominate(command.value))
            self._lead = [self.line("nominated", command.value)]
        elif command != REPEAT and (public.candidates or match.confirm(self.line("no_nominee"))):
            match.move(moves.EndNominations())

    def vote(self) -> None:
        match, public = self.match, self.match.public
        voter = public.voter
        assert voter, "the vote ends with the last ballot"
        if public.rules.nominations and not public.ballots and not public.runoff and not self._defences():
            return
        lead = self._take_lead()
        if not public.ballots and public.runoff:
            lead += [self.line("runoff"), *match.speech.names(public.candidates)]
        elif not public.ballots:
            lead += map(self.line, ["vote", *["majority"] * public.rules.majority])
        match.set_scene(View.DAY, "Run-off" if public.runoff else "The vote", focus=voter)
        allowed = options(public, voter)
        ballots = tuple(map(pick, allowed))
        barred = [name for name in public.living if name not in allowed]
        board = Panel(
            "Your vote", "Tap a name", looks.cells(public, barred=barred)[: None if None in allowed else -1]
        )
        match.phone_board = lambda name: board if name == voter else None
        # Every name is listened for, so that a barred one is not mistaken for one that is allowed.
        spoken = (*map(pick, public.seats), NOBODY, UNDO)
        prompt = Prompt((*ballots, UNDO), spoken, phones=frozenset([voter]), tapped=ballots)
        command = match.ask(lead, self.line("ballot", voter), prompt)
        while command and command not in prompt.keyed:
            why = self.line("not_yourself" if command.value == voter else "not_allowed")
            command = match.ask([why], self.line("ballot", voter), prompt)
        if command == UNDO:
            self._undo()
        elif command:
            match.move(moves.Vote(voter, command.value or None))
            self._lead = [script.ballot(match.speech, command.value or None)]

    def count(self) -> None:
        match, public = self.match, self.match.public
        match.set_scene(View.DAY, "The tally")
        lead = [*self._take_lead(), *script.tally(match.speech, public)]
        command = match.ask(lead, self.line("tally_check"), Prompt().also(YES, NO, UNDO))
        if command == YES:
            match.move(moves.ConfirmTally())
        elif command == UNDO:
            self._undo()
        else:
            match.set_scene(View.DAY, "Whose ballot?")
            voters = tuple(map(pick, (*public.living, None)))
            if (
                wrong := match.ask([], self.line("whose_ballot"), Prompt().also(*voters), tries=3)
            ) and wrong.value:
                self._undo(wrong.value)

    def draw_lots(self) -> None:
        self.match.move(moves.DrawLots(self.match.chance.public.choice(self.match.public.candidates)))

    def _defences(self) -> bool:
        """False if the table went back to the nominations."""
        match = self.match
        for name in match.public.candidates:
            if name in self._defended:
                continue
            match.set_scene(View.DAY, "Defence", focus=name)
            timer, command = Timer(match.timings.defence, shown=True), REPEAT
            floor = _open_floor(SKIP, START_VOTE, MORE_TIME, UNDO)
            while command in (REPEAT, MORE_TIME):
                timer.left = min(LONGEST, timer.left + match.timings.defence * (command == MORE_TIME))
                command = (
                    self._hold_floor(floor, [*self._take_lead(), self.line("defence", name)], timer) or SKIP
                )
            if command == UNDO:
                self._undo()
                return False
            self._defended.update(match.public.candidates if command == START_VOTE else [name])
        return True

    def _hold_floor(
        self, floor: Prompt, beats: list[Beat], timer: Timer, stop_at: float = 0
    ) -> Command | None:
        """The first command that is certain, or None when the time is up."""
        self.stage.offer(floor)
        entry = self.stage.say_and_listen(beats, timer, stop_at)
        while entry and entry.command and not entry.sure:
            if entry.command.verb in (Verb.NAME, Verb.START_VOTE):
                if answer := self.match.did_you_say(entry.command, Prompt(floor.keyed)):
                    return answer
                self.stage.offer(floor)
            entry = self.stage.attend(timer, stop_at)
        if not (entry or stop_at):
            entry = next((late for late in self.stage.overtime() if late.command and late.sure), None)
        return entry.command if entry else None

    def _undo(self, voter: str | None = None) -> None:
        try:
            self.match.move(moves.Undo(voter))
            self._lead = [self.line("undone")]
        except moves.IllegalMoveError:
            self._lead = [self.line("nothing_to_undo")]

    def _take_lead(self) -> list[Beat]:
        lead, self._lead = self._lead, []
        return lead


def _open_floor(*commands: Command) -> Prompt:
    return Prompt(open_floor=True).also(*commands, REPEAT)
