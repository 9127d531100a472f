"""A live evening: game after game on a thread of its own, saved as it goes."""

import logging
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from pydantic import Field
from wakepy import keep

from narrator.audio.samples import silence
from narrator.commands import Command
from narrator.conductor.game import conduct
from narrator.conductor.match import Match
from narrator.conductor.room import Entry
from narrator.devices.laptop import Devices
from narrator.engine.rules import RulesError
from narrator.engine.state import Game
from narrator.language import text
from narrator.rooms.live import Closed, LiveRoom, PhoneLink
from narrator.script.speech import Captions
from narrator.setup.alike import sound_alike
from narrator.setup.draft import playable
from narrator.storage.journal import Journal
from narrator.storage.remembered import Remembered, from_tonight
from narrator.table import Table
from narrator.views.scene import Scene
from narrator.views.secret import Secret
from narrator.words import POOL

log = logging.getLogger(__name__)


class Told(Remembered):
    """The wordings that this evening has heard, so that none comes twice while others are left."""

    file = "told.json"

    wordings: list[str] = Field(default_factory=list)


class Evening:
    def __init__(
        self,
        devices: Devices,
        start: Table | Path,
        show: Callable[[Scene, Secret | None], object],
        ended: Callable[[str], object],
        phones: PhoneLink | None = None,
        next_table: Callable[[Table], Table] = lambda table: table,
    ) -> None:
        """Start a new table, or take up a saved game. `ended` gets the reason, if it was not the host's wish.

        `next_table` may change who plays in each later game. All callbacks run on the evening's thread.
        """
        self._devices, self._ended, self._next_table = devices, ended, next_table
        game = None
        if isinstance(start, Path):
            journal, saved = Journal.reopen(start)
            self.table, game = saved.table, saved.game
        else:
            start.new_game()  # refuses a bad cast before anything is saved
            self.table, journal = start, Journal.start(start)
        # The room listens for these names, which change from game to game.
        self._spoken: dict[str, str] = {}
        self._room = LiveRoom(devices, self._spoken, show, phones)
        self._thread = threading.Thread(target=self._run, args=(journal, game), name="conductor", daemon=True)
        self._thread.start()

    def enter(self, command: Command, prompt: int, phone: str | None = None) -> None:
        """A key, a click or a tap, in answer to the scene that had this `prompt`."""
        self._room.enter(Entry(command, prompt, phone=phone))

    def close(self) -> None:
        self._room.close()
        self._thread.join(2)

    def _run(self, journal: Journal, game: Game | None) -> None:
        reason, last_words = "", silence(0)
        told = Told.last() if from_tonight(Told.path()) else Told()
        try:
            self._devices.loaded.wait()
            with self._devices.in_game(), keep.presenting(on_fail="pass"):
                self._play(journal, game, told.wordings)
        except Closed:
            pass
        except RulesError as error:
            reason = str(error)
        except Exception:
            log.exception("The game stopped")
            reason = text("setup.trouble")
            # Eyes may be closed, and the table must not be left in silence.
            last_words = (self._devices.voice or Captions()).render(self.table.rules.lines["trouble"][0])
        finally:
            told.remember()
            self._room.listen(None)
            self._devices.speakers.play(last_words)
            self._ended(reason)

    def _play(self, journal: Journal, game: Game | None, told: list[str]) -> None:
        while True:
            self._spoken.clear()
            self._spoken.update((player.name, player.spoken) for player in self.table.players)
            names, voice = self._spoken.values(), self._room.refresh()
            pool = [word for word in POOL if not any(sound_alike(word, name) for name in names)]
            with closing(journal):
                match = Match(self.table, self._room, voice, game=game, journal=journal, pool=pool, told=told)
                rematch = conduct(match)
            if not rematch:
                return
            # Leavers may have left too few.
            self.table = playable(self._next_table(rematch))
            journal, game = Journal.start(self.table), None
