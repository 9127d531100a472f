"""One game in progress. Its secrets stay in here: the rest of the conductor gets one audience's knowledge."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random, SystemRandom
from typing import Protocol

from narrator.conductor import panels
from narrator.conductor.asking import Asking
from narrator.conductor.codes import CodeBook
from narrator.conductor.room import Room
from narrator.conductor.stage import Stage
from narrator.engine import knowledge
from narrator.engine.duties import Duty
from narrator.engine.game import apply
from narrator.engine.knowledge import Knowledge
from narrator.engine.moves import Move, SetMode
from narrator.engine.public import Phase, Public
from narrator.engine.rules import Mode
from narrator.engine.state import Game
from narrator.language import text
from narrator.script import day
from narrator.script.night import NightScript
from narrator.script.speech import Renderer, Speech, Variety
from narrator.script.track import Beat
from narrator.table import Table
from narrator.views import recap
from narrator.views.scene import Moment, Panel, Scene, View
from narrator.words import POOL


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
        told: list[str] | None = None,
    ) -> None:
        """`game` is a saved game to go on with. `told` collects the wordings that this evening has heard."""
        self.table, self.room, self.pool, self._journal = table, room, pool, journal
        self.resumed = game is not None
        self._game = game or table.new_game()
        self.chance = chance or Chance()
        self.timings = table.rules.paced
        spoken = {player.name: player.spoken for player in table.players}
        variety = Variety(self.chance.public, [] if told is None else told)
        self.speech = Speech(table.rules, self.public.cast, spoken, voice, variety)
        self.line = self.speech.line
        self.script = NightScript(self.speech)
        self.codes = CodeBook(pool, self.chance.secret)
        # Phones are redrawn far more often than the game changes.
        self._cards: dict[str, Panel] = {}
        scene = Scene(self.public, View.WELCOME)
        self.stage = Stage(room, scene, self._role_card, lambda: journal.warning if journal else None)
        self.asking = Asking(self.stage, self.speech)

    @property
    def public(self) -> Public:
        return self._game.public

    @property
    def mid_night(self) -> bool:
        return self.public.phase is Phase.NIGHT and "dusk" in self.public.passed

    def known_to(self, player: str, duty: Duty | None = None) -> Knowledge:
        return knowledge.of_player(self._game, player, duty)

    def known_to_role(self, role: str, duty: Duty | None = None) -> Knowledge:
        return knowledge.of_role(self._game, role, duty)

    def fate_of(self, role: str) -> Knowledge:
        return knowledge.of_fate(self._game, role)

    def new_lovers(self) -> tuple[str, ...]:
        return knowledge.new_lovers(self._game)

    def move(self, move: Move) -> None:
        self._game, self._cards = apply(self._game, move), {}
        if self._journal:
            self._journal.record(move)

    def change_mode(self, mode: Mode, chair: str | None = None) -> list[Beat]:
        """Returns what the table must now be told."""
        self.move(SetMode(mode, chair))
        return day.new_mode(self.speech, mode, can_hear=self.room.status().can_hear)

    def refresh_voice(self) -> None:
        """Take up a voice that has been fetched since the game began."""
        if (voice := self.room.refresh()) and voice != self.speech.voice:
            self.speech.voice = voice
            self.script = NightScript(self.speech)
            day.prepare(self.speech)

    def set_scene(
        self,
        view: View,
        step: str,
        *,
        focus: str | None = None,
        board: Panel | None = None,
        moment: Moment | None = None,
        hint: str = "",
        public: Public | None = None,
    ) -> None:
        """Screens learn of a move only here. An earlier `public` keeps a death off them until it is told."""
        public = public or self.public
        over = view is View.END
        headline = recap.headline(public) if over else ""
        heading = text(
            f"game.heading.{step}", title=public.rules.title, night=public.night, headline=headline
        )
        scores = tuple(recap.scoreboard(public, self.table.scores).items()) if over else ()
        hint = hint and text(f"game.hint.{hint}")
        self.stage.set_scene(
            Scene(
                public,
                view,
                heading,
                step=step,
                hint=hint,
                focus=focus,
                board=board,
                moment=moment,
                scores=scores,
            )
        )

    def _role_card(self, name: str, scene: Scene) -> Panel | None:
        # At night, whoever is awake could press a sleeping neighbour's phone.
        asleep = scene.view is View.DARK or (scene.view is View.PAUSE and scene.public.phase is Phase.NIGHT)
        if asleep or not self.public.dealt:
            return None
        if name not in self._cards:
            self._cards[name] = panels.role_card(self.public.rules, name, self.known_to(name))
        return self._cards[name]
