"""The evening from game to game: who is here, who is in the game that is on, and the score."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from narrator.engine.public import Public
from narrator.engine.rules import MAX_PLAYERS
from narrator.setup.draft import Draft
from narrator.setup.guests import Guest, Guests
from narrator.storage import journal
from narrator.storage.remembered import from_tonight
from narrator.table import Table
from narrator.views import recap
from narrator.views.scene import Scene


@dataclass(frozen=True)
class Result:
    """A finished game, and the evening's score after it."""

    public: Public
    scores: Mapping[str, int]


class Party:
    """Saves every change. A game knows its players by name, and this says which guests they are."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        # From each name in the game that is on to its guest's id, and the names of those who went home.
        self._dealt_in: dict[str, str] = {}
        self._leavers: set[str] = set()

    @property
    def draft(self) -> Draft:
        return self._draft

    @draft.setter
    def draft(self, draft: Draft) -> None:
        if draft != self._draft:
            self._draft = draft
            draft.remember()

    @property
    def guests(self) -> Guests:
        return self._draft.guests

    @guests.setter
    def guests(self, guests: Guests) -> None:
        self.draft = self._draft.with_guests(guests)

    @property
    def playing(self) -> dict[str, str]:
        """From a guest's id to their name in the game that is on. Empty between games."""
        return {guest: name for name, guest in self._dealt_in.items() if name not in self._leavers}

    @property
    def latecomers(self) -> list[Guest]:
        playing = self.playing
        return [guest for guest in self.guests.seated if playing and guest.id not in playing]

    def begin(self, table: Table) -> Table:
        """A new game is starting, at a table that was made from the guests."""
        self._dealt_in, self._leavers = {player.name: player.guest for player in table.players}, set()
        self._draft.remember()
        return table

    def resume(self, table: Table, public: Public) -> None:
        """A saved game is taken up. Its players take their seats again, whatever was edited meanwhile."""
        known, guests = self._recognise(table), self.guests
        present = [player for player in table.players if player.name not in public.leavers]
        for player in present:
            guest = Guest(player.name, player.say)
            known.setdefault(player.name, replace(guest, id=player.guest or guest.id))
        # Where the table is too full for both, the game's players come before newer guests.
        others = [guest for guest in guests.seated if guest not in [known[each.name] for each in present]]
        for guest in others[MAX_PLAYERS - len(present) :]:
            guests = guests.unseat(guest)
        for seat, player in enumerate(present):
            if known[player.name] not in guests.seated:
                guests = guests.seat(known[player.name], seat)
        self.guests = guests
        self._dealt_in, self._leavers = {name: guest.id for name, guest in known.items()}, {*public.leavers}
        self._score(self._dealt_in, table.scores)

    def follow(self, scene: Scene) -> None:
        self._see_off(scene.public.leavers)
        self._score(self._dealt_in, dict(scene.scores))

    def next_table(self, table: Table) -> Table:
        """The conductor's table for the next deal, with the latecomers."""
        self._see_off(self._dealt_in.keys() - {player.name for player in table.players})
        return self.begin(replace(table, players=self.guests.players, scores=self.guests.scores))

    def end(self) -> None:
        self._dealt_in, self._leavers = {}, set()

    def last_result(self) -> Result | None:
        """The last game, if it was finished tonight. It is counted now, if a crash kept it from the score."""
        path = next(iter(journal.saved_games()), None)
        if not path or not from_tonight(path) or not (saved := journal.read(path)).game.public.winner:
            return None
        scores = recap.scoreboard(saved.game.public, saved.table.scores)
        if self._draft.counted != path.name:
            self._score({name: guest.id for name, guest in self._recognise(saved.table).items()}, scores)
            self.draft = self._draft.but(counted=path.name)
        return Result(saved.game.public, scores)

    def _recognise(self, table: Table) -> dict[str, Guest]:
        """The guest behind each name. A game saved by narrator 0.1 has only the names to go by."""
        found = {
            player.name: self.guests.get(player.guest) if player.guest else self.guests.named(player.name)
            for player in table.players
        }
        return {name: guest for name, guest in found.items() if guest}

    def _see_off(self, names: Iterable[str]) -> None:
        for name in {*names} - self._leavers:
            self._leavers.add(name)
            if guest := self.guests.get(self._dealt_in.get(name, "")):
                self.guests = self.guests.unseat(guest)

    def _score(self, ids: Mapping[str, str], scores: Mapping[str, int]) -> None:
        guests = self.guests
        for name, wins in scores.items():
            if guest := guests.get(ids.get(name, "")):
                guests = guests.update(replace(guest, wins=wins))
        if guests != self.guests:
            self.guests = guests
