"""One secret choice: its board and its entries. All three night modes go through this."""

from collections.abc import Iterable
from dataclasses import replace

from narrator import questions
from narrator.commands import NO, REPEAT, Command, Verb, pick
from narrator.conductor import panels
from narrator.conductor.asking import Doubts
from narrator.conductor.codes import Code
from narrator.conductor.match import Match
from narrator.conductor.room import Entry, Prompt
from narrator.engine.duties import Duty
from narrator.engine.knowledge import Knowledge
from narrator.engine.moves import Choose, Retract, Suspect
from narrator.engine.roles import Effect
from narrator.language import text
from narrator.views.scene import Mark, Panel


class Turn:
    def __init__(self, match: Match, duty: Duty | None, player: str | None = None) -> None:
        """The turn of a whole role, or one `player`'s look. A player with no choice names a suspect."""
        self.match, self.player, self.duty = match, player, duty
        self.is_open = bool(duty and self._known().options)
        if player and not self.is_open:
            self.duty = None
        self.code: Code = {}
        # The latest name from each who has entered one, allowed or not.
        self.entered: dict[str | None, str | None] = {}
        # The last thing heard was no word on the board.
        self.unclear = False
        self._doubts = Doubts()

    @property
    def names(self) -> tuple[Command, ...]:
        """The same for every role, living or dead."""
        return tuple(map(pick, (*self.match.public.living, None)))

    def offer_words(self) -> None:
        self.code, self._doubts = self.match.codes.draw(self.match.public.living), Doubts()
        keyed = (*self.names, *([NO] if self.player else []), REPEAT)
        self.match.stage.offer(Prompt(keyed, questions.choice(self.code)))

    def take(self, entry: Entry) -> bool:
        """Make a choice, if `entry` is one. A barred name is taken too, so that it sounds the same."""
        command = entry.command
        if command and command.verb not in (Verb.WORD, Verb.NAME, Verb.NOBODY):
            return False
        if not command or not self._doubts.believe(entry):
            self.unclear = True
            return False
        name = command.value or None
        if command.verb is Verb.WORD:
            self.match.codes.spoken(command.value)
            name = self.code[command.value]
        by = entry.phone or self.player
        self.entered[by], self.unclear = name, False
        if self.duty and self.is_open:
            self._choose(self.duty, name, by)
        elif self.player:
            self.match.move(Suspect(self.player, None if name == self.player else name))
        return True

    def take_back(self) -> None:
        """The player has said that the name on the screen is wrong."""
        if self.player and self.player in self.entered:
            del self.entered[self.player]
            self.match.move(Retract(self.duty, self.player) if self.duty else Suspect(self.player, None))

    def board(self, taken: str, note: str = "", viewer: str | None = None) -> Panel:
        """`taken` is the id of the note once a choice is made, and `note` is for the time before."""
        match, viewer = self.match, viewer or self.player
        known, public = self._known(viewer), match.public
        effect = self.duty.effect(public.rules) if self.duty else None
        allowed: Iterable[str] = known.options if self.duty else {*public.living} - {viewer}
        barred = {*public.living} - {*allowed} if self.is_open or self.player else set()
        picked: str | None = panels.UNPICKED
        if viewer in self.entered:
            picked = known.choice.target if known.choice else None if self.duty else known.suspect
            name, entered = picked or text("game.board.nobody"), self.entered[viewer]
            note = text(f"game.board.{'barred' if entered in barred else taken}", name=name, barred=entered)
        elif self.unclear:
            note = text("game.board.unclear")
        marks = panels.marks(known, effect)
        if self.duty and effect is Effect.LINK:
            other = self._known(viewer, replace(self.duty, slot=1 - self.duty.slot)).choice
            marks |= {other.target: Mark.LOVER} if other and other.target else {}
        title = public.rules.called(known.role) if viewer else match.speech.called(known.role)
        title = text("game.board.title", role=title, question=self._question(known))
        return Panel(
            title, note or panels.legend(effect), panels.cells(public, self.code, picked, barred, marks)
        )

    def _choose(self, duty: Duty, name: str | None, by: str | None) -> None:
        known = self._known(by)
        if name and name in known.options:
            self.match.move(Choose(duty.role, known.options[name], name, by, duty.slot))
        # A barred name means nobody, but must not cancel a choice that stands.
        elif name is None or not known.choice:
            self.match.move(Choose(duty.role, duty.act, None, by, duty.slot))

    def _known(self, viewer: str | None = None, duty: Duty | None = None) -> Knowledge:
        duty = duty or self.duty
        if viewer := viewer or self.player:
            return self.match.known_to(viewer, duty)
        assert duty, "only a player's look can be without a duty"
        return self.match.known_to_role(duty.role, duty)

    def _question(self, known: Knowledge) -> str:
        speech, rules = self.match.speech, self.match.public.rules
        if not self.duty:
            return speech.text("ask_town")
        role, abilities = self.duty.role, rules.roles[self.duty.role].abilities
        acts = {*known.options.values()} or {self.duty.act}
        if len(acts) > 1:
            return text("game.ask.either", act=min(acts - {self.duty.act}).replace("_", " "))
        if len(abilities) == 1 and f"ask_{role}" in rules.lines:
            return speech.text(f"ask_{role}", role=speech.called(role))
        return text(f"game.ask.{abilities[min(acts)].effect}")
