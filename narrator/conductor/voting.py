"""Ballots, their read-backs and corrections, and the tally."""

from dataclasses import replace

from narrator import questions
from narrator.commands import NO, REPEAT, UNDO, YES, Command, Verb, pick
from narrator.conductor import floor, panels
from narrator.conductor.asking import NAMING, YES_OR_NO
from narrator.conductor.day import Day
from narrator.conductor.match import Match
from narrator.conductor.room import Entry, Prompt
from narrator.conductor.stage import Interruption, Why
from narrator.engine import moves
from narrator.engine.day import options
from narrator.language import text
from narrator.script import day as script
from narrator.script.track import Beat
from narrator.views.scene import Panel, View


class Voting:
    def __init__(self, match: Match, day: Day) -> None:
        self.match, self.day, self.line = match, day, match.line
        # The ballot that was cast last, until it has been read back.
        self._unread: moves.Vote | None = None

    def vote(self) -> None:
        match, public = self.match, self.match.public
        voter = public.voter
        assert voter, "the vote ends with the last ballot"
        if public.rules.nominations and not (public.ballots or public.runoff or self.day.hear_defences()):
            return
        match.set_scene(View.DAY, "runoff" if public.runoff else "vote", focus=voter)
        prompt = floor.with_declarations(match, offer_names(match, voter, options(public, voter), "vote"))
        prompt = replace(
            prompt,
            keyed=(*prompt.keyed, UNDO),
            spoken=tuple(dict.fromkeys(prompt.spoken + questions.ballot(public.seats))),
        )
        last, lead = self._unread, self._opening()
        entry = self._read_back(prompt)
        while True:
            entry = entry or match.asking.ask(self.line("ballot", voter), prompt, lead)
            assert entry and entry.command, "it asks until there is an answer"
            command, lead = entry.command, []
            # "No wait, Alice" may come late from the last voter, or be this one's own second thought.
            corrects = entry.corrects and command.verb in NAMING
            if last and command != pick(last.choice) and (command == NO or corrects):
                self._change(last, command, certain=False)
            last = entry = None
            if command == UNDO:
                return self.day.undo()
            if command.verb is Verb.DECLARE:
                floor.declare(match, command.value)
            elif command in prompt.tapped:
                return self._cast(voter, command)
            elif command != NO:
                lead = [self.line("not_yourself" if command.value == voter else "not_allowed")]

    def count(self) -> None:
        match, public = self.match, self.match.public
        match.set_scene(View.DAY, "tally")
        prompt = YES_OR_NO.also(UNDO)
        entry = self._read_back(replace(prompt, spoken=questions.ballot(public.seats)))
        lead = [*self.day.take_lead(), *script.tally(match.speech, public.tally)]
        command = entry.command if entry else match.asking.choose(self.line("tally_check"), prompt, lead)
        if command == YES:
            match.move(moves.ConfirmTally())
        elif command == UNDO:
            self.day.undo()
        else:
            match.set_scene(View.DAY, "whose_ballot")
            voters = Prompt().also(*questions.name(public.living))
            if (wrong := match.asking.choose(self.line("whose_ballot"), voters, tries=3)) and wrong.value:
                self.day.undo(wrong.value)

    def _opening(self) -> list[Beat]:
        public, lead = self.match.public, self.day.take_lead()
        if public.ballots or (lead and lead[0].line == "undone"):
            return lead
        if public.runoff:
            return [*lead, self.line("runoff"), *self.match.speech.names(public.candidates)]
        return [*lead, self.line("vote"), *([self.line("majority")] if public.rules.majority else [])]

    def _cast(self, voter: str, choice: Command) -> None:
        self._unread = moves.Vote(voter, choice.value or None)
        self.match.move(self._unread)

    def _read_back(self, prompt: Prompt) -> Entry | None:
        """What is said over the read-back is about that ballot. A key answers `prompt`, and is returned."""
        match, vote = self.match, self._unread
        if not vote:
            return None
        match.stage.offer(prompt)
        self._unread = None
        for entry in match.stage.say_aside([script.ballot(match.speech, vote.choice)], hear_out=True):
            command = entry.command
            if not entry.heard and command != REPEAT:
                return entry
            if command and command != pick(vote.choice) and (command in (NO, UNDO) or command.verb in NAMING):
                # A bare name could also be the next voter, too early.
                self._change(vote, command, certain=entry.sure and (entry.corrects or command in (NO, UNDO)))
                break
        return None

    def _change(self, vote: moves.Vote, command: Command, *, certain: bool) -> None:
        """Take a ballot back, and cast the one that `command` names. If it does, the step starts again."""
        match = self.match
        if not (certain or match.asking.confirm(self.line("ballot_changed", vote.voter), tries=1)):
            return
        self.day.undo(vote.voter)
        if command.verb in NAMING and (command.value or None) in options(match.public, vote.voter):
            self.day.take_lead()
            self._cast(vote.voter, command)
        raise Interruption(Why.AGAIN)


def offer_names(match: Match, chooser: str, allowed: list[str | None], title: str) -> Prompt:
    """The prompt for one player's open choice of a name. Their phone gets a board for it."""
    public, choices = match.public, tuple(map(pick, allowed))
    cells = panels.cells(public, barred=[name for name in public.living if name not in allowed])
    board = Panel(
        text(f"game.board.{title}"), text("game.board.tap"), cells if None in allowed else cells[:-1]
    )
    match.stage.reveal_on_phones(lambda name: board if name == chooser else None)
    return Prompt(
        (*choices, REPEAT), questions.name(public.seats), phones=frozenset([chooser]), tapped=choices
    )
