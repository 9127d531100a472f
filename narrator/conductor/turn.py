"""One secret choice: its board, its entries and its result. All three night modes go through this."""

from narrator.commands import REPEAT, Command, Verb, pick
from narrator.conductor import looks
from narrator.conductor.codes import Code
from narrator.conductor.match import Match
from narrator.conductor.room import Entry, Prompt
from narrator.engine import night
from narrator.engine.moves import Choose, Suspect
from narrator.engine.roles import Role
from narrator.views.scene import Panel


class Turn:
    def __init__(self, match: Match, role: Role, player: str | None = None) -> None:
        """The turn of a whole role, or of one `player` who holds it."""
        self.match, self.role, self.player = match, role, player
        # The question put: a role with no choice left to make names a suspect like the town.
        self.duty = role if role is not Role.TOWN and night.may_choose(match.game, role) else Role.TOWN
        self.barred = night.barred(match.game, self.duty, player)
        self.code: Code = {}
        self._meanings: Code = {}
        # The latest entry of each who has made one, oldest first.
        self.picks: dict[str | None, str | None] = {}

    @property
    def pretend(self) -> bool:
        """The role is called, but nothing that is entered counts."""
        return self.duty is Role.TOWN and self.player is None

    @property
    def picked(self) -> str | None:
        return next(reversed(self.picks.values()), looks.UNPICKED)

    @property
    def names(self) -> tuple[Command, ...]:
        """The same for every role, living or dead."""
        return tuple(map(pick, (*self.match.public.living, None)))

    def new_words(self, *also: Command) -> None:
        """A player's old words are void. A moderator's first word may yet be made out, and counts."""
        second_tone = bool(self.code) and not self.player
        self.code = self.match.codes.draw(self.match.public.living)
        self._meanings |= self.code
        words = tuple(Command(Verb.WORD, word) for word in sorted(self.code))
        prompt = Prompt(self.names, words).also(*also, REPEAT)
        self.match.stage.offer(prompt, same_question=second_tone)

    def take(self, entry: Entry) -> bool:
        """Note a choice, if `entry` is one. A barred name means nobody, and so is taken like any other."""
        command = entry.command
        if not command or not entry.sure or command.verb not in (Verb.WORD, Verb.NAME, Verb.NOBODY):
            return False
        name = command.value or None
        if command.verb is Verb.WORD:
            self.match.codes.spoken(command.value)
            name = self._meanings[command.value]
        by = entry.phone or self.player
        self.picks.pop(by, None)
        self.picks[by] = None if name in self.barred else name
        return True

    def seal(self) -> None:
        """Make the last entry final. No entry is no action."""
        self.match.stage.offer()
        self.match.stage.show()
        if self.picks and not self.pretend:
            by, target = next(reversed(self.picks.items()))
            self.match.move(
                Suspect(by, target) if by and self.duty is Role.TOWN else Choose(self.role, target, by)
            )

    def board(self, note: str = "", picked: str | None = looks.UNPICKED) -> Panel:
        match, game = self.match, self.match.game
        picked = self.picked if picked == looks.UNPICKED else picked
        marks = looks.knowledge(
            game, self.role, [name for by, name in self.picks.items() if by != self.player]
        )
        question = match.speech.text(f"ask_{self.duty if self.player else self.role}")
        cells = looks.cells(match.public, self.code, picked, self.barred, marks)
        return Panel(f"{self._title}: {question}", note or looks.LEGENDS[self.role], cells)

    def card(self, note: str = "") -> Panel:
        role = self.role if self.role is Role.POLICE else self.duty
        return Panel(self._title, note, card=looks.result(self.match.game, role, self.picked))

    @property
    def _title(self) -> str:
        public = self.match.public
        return public.rules.called(self.role, 1 if self.player else public.cast.count(self.role))
