"""One game in progress: its state, its voice and its stage."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from random import Random, SystemRandom
from typing import Any, Protocol

from narrator.commands import NO, REPEAT, YES, Command, Verb
from narrator.conductor import looks
from narrator.conductor.codes import CodeBook
from narrator.conductor.room import Entry, Prompt, Room
from narrator.conductor.stage import Stage, Timer
from narrator.engine.game import apply
from narrator.engine.moves import Move, SetMode
from narrator.engine.public import Phase, Public
from narrator.engine.roles import Role
from narrator.engine.rules import Mode
from narrator.engine.state import Game
from narrator.script.day import new_mode
from narrator.script.night import NightScript
from narrator.script.speech import Renderer, Speech
from narrator.script.track import Beat
from narrator.table import Table
from narrator.views.scene import Panel, PhoneView, Scene, View
from narrator.words import POOL

# Tries by voice before the narrator points to the laptop.
TRIES = 3
# After speech that answered nothing, the wait for a better try before asking again.
SECOND_TRY = 1.0


class Recorder(Protocol):
    warning: str | None

    def record(self, move: Move) -> None: ...


@dataclass(frozen=True)
class Chance:
    """Two streams, so that no public lot depends on how many secrets were drawn before it."""

    public: Random = field(default_factory=SystemRandom)
    secret: Random = field(default_factory=SystemRandom)

    @classmethod
    def seeded(cls, seed: object) -> "Chance":
        return cls(Random(f"public {seed}"), Random(f"secret {seed}"))


@dataclass
class Done:
    """Steps that an interruption must not make the table sit through twice."""

    briefing: bool = False
    practised: set[str] = field(default_factory=set)
    # Everyone has had their look at the deal, or these cards have been keyed in.
    looks: bool = False
    cards: dict[str, Role] = field(default_factory=dict)
    offered_the_chair: set[str] = field(default_factory=set)
    # The last night that has begun.
    night: int = 0


class Match:
    def __init__(
        self,
        table: Table,
        room: Room,
        voice: Renderer,
        *,
        game: Game | None = None,
        journal: Recorder | None = None,
        chance: Chance | None = None,
        pool: Sequence[str] = POOL,
    ) -> None:
        """`game` is a saved game to go on with."""
        self.table, self.room, self.journal, self.pool = table, room, journal, pool
        self.resumed = game is not None
        self.game = game or table.new_game()
        self.chance = chance or Chance()
        self.timings = table.rules.timings
        spoken = {player.name: player.spoken for player in table.players}
        self.speech = Speech(table.rules, self.public.cast, spoken, voice)
        self.line = self.speech.line
        self.script = NightScript(self.speech)
        self.codes = CodeBook(pool, self.chance.secret)
        self.stage = Stage(
            room, Scene(self.public, View.WELCOME), self._pad, lambda: journal.warning if journal else None
        )
        # The board on a phone whose owner is awake, or voting.
        self.phone_board: Callable[[str], Panel | None] = _no_board
        self.done = Done(night=self.public.night if self.public.phase is Phase.NIGHT else 0)

    @property
    def public(self) -> Public:
        return self.game.public

    def move(self, move: Move) -> None:
        self.game = apply(self.game, move)
        if self.journal:
            self.journal.record(move)

    def set_scene(self, view: View, heading: str, **details: Any) -> None:
        """Screens learn of a move only here, so a death can't show before it is told."""
        self.stage.scene = Scene(self.public, view, heading, self.stage.scene.caption, **details)
        self.stage.look, self.phone_board = None, _no_board
        self.stage.offer()

    def ask(self, lead: Iterable[Beat], question: Beat, prompt: Prompt, tries: int = 0) -> Command | None:
        """Ask until there is an answer, or for so many `tries`. A doubtful name is checked first."""
        self.stage.offer(prompt.also(REPEAT))
        beats, misses = [*lead, question], 0
        while not tries or misses < tries:
            entry = self._reply(beats, misses)
            if entry and entry.command and entry.sure:
                if entry.command != REPEAT:
                    return entry.command
                beats = [*lead, question]
                continue
            doubted = entry.command if entry and YES not in prompt.spoken else None
            if doubted and doubted.verb in (Verb.NAME, Verb.NOBODY):
                if answer := self.did_you_say(doubted, prompt):
                    return answer
                self.stage.offer(prompt.also(REPEAT))
                entry = None
            misses += 1
            beats = [self.line("again") if entry else question]
            if misses == TRIES:
                beats.insert(0, self.line("use_keys"))
        return None

    def change_mode(self, mode: Mode) -> list[Beat]:
        """Returns what the table must now be told."""
        self.move(SetMode(mode))
        return new_mode(self.speech, mode, can_hear=self.room.status().can_hear)

    def confirm(self, question: Beat, lead: Iterable[Beat] = (), tries: int = 0) -> bool:
        return self.ask(lead, question, Prompt().also(YES, NO), tries) == YES

    def did_you_say(self, doubted: Command, prompt: Prompt) -> Command | None:
        """The answer to `prompt`, if there now is one. Its keys still work, and saying it again is a yes."""
        question = self.line(
            "did_you_say" if doubted.value else f"did_you_say_{doubted.verb.name.lower()}", doubted.value
        )
        answer = self.ask([], question, replace(prompt, spoken=(doubted,)).also(YES, NO), tries=2)
        return {YES: doubted, NO: None}.get(answer or NO, answer)

    def _reply(self, beats: list[Beat], misses: int) -> Entry | None:
        # A table that is using the keys, or has wandered off, is not nagged.
        patient = misses >= TRIES or not self.room.status().can_hear
        timer = Timer(self.timings.patience * (4 if patient else 1))
        entry = self.stage.say_and_listen(beats, timer)
        missed = None
        while entry and not entry.command:
            missed = entry
            timer.left = timer.left if patient else min(timer.left, SECOND_TRY)
            entry = self.stage.attend(timer)
        return entry or next(self.stage.overtime(), None) or missed

    def _pad(self, name: str, scene: Scene) -> PhoneView:
        # At night, whoever is awake could press a sleeping neighbour's phone.
        asleep = scene.view is View.DARK or (scene.view is View.PAUSE and scene.public.phase is Phase.NIGHT)
        shown = self.game.roles and not asleep
        role = looks.role_card(self.game, self.speech, name) if shown else None
        return PhoneView(name, role, self.phone_board(name), may_tap=name in self.stage.prompt.phones)


def _no_board(name: str) -> None:
    return None
