"""Whole games on a virtual clock, with everything that the room saw and heard written down."""

import zlib
from bisect import bisect
from dataclasses import dataclass, replace
from functools import cache
from random import Random

import numpy as np

from narrator.audio.samples import RATE
from narrator.cli.options import stand_ins
from narrator.commands import RESUME, Command, Verb, pick
from narrator.conductor.game import conduct
from narrator.conductor.match import Chance, Match
from narrator.conductor.room import Entry
from narrator.engine.moves import Deal
from narrator.engine.rules import Mode
from narrator.presets import load_rules
from narrator.rooms.bots import BotRoom
from narrator.rooms.playback import Instant
from narrator.script.track import Cue
from narrator.table import Table
from narrator.views.scene import Panel, Scene

# No rehearsed game comes near this many seconds, so one that does has hung.
FOREVER = 12 * 3600


class Hum:
    """A voice in which each text has a sound and a length of its own."""

    @staticmethod
    @cache
    def render(text):
        seed = zlib.crc32(text.encode())
        return np.random.default_rng(seed).integers(-999, 999, RATE // 20 * len(text) + seed % 999, np.int16)

    def prepare(self, texts):
        pass


@dataclass
class Frame:
    time: float
    scene: Scene
    panel: Panel | None


class Rehearsal(BotRoom):
    def __init__(self, seed=0, **status):
        """`status` overrides fields of the room's Status."""
        super().__init__(Instant(), Random(seed))
        self.frames, self.tracks, self.pads, self.changes = [], [], [], status
        self._prompt = self._invited = None

    def status(self):
        return replace(super().status(), **self.changes)

    @property
    def said(self):
        return [beat.caption for _, track in self.tracks for beat in track.beats if beat.caption]

    @property
    def lines(self):
        """The id of each line that was played."""
        return [beat.line for _, track in self.tracks for beat in track.beats if beat.line]

    @property
    def game(self):
        """Secrets and all."""
        return self.match._game

    @property
    def beat(self):
        """The beat being played."""
        track = self.tracks[-1][1]
        return track.beats[min(bisect(track.starts, self.playback.position() + 1e-9), len(track.beats)) - 1]

    def play(self, track):
        super().play(track)
        self.tracks.append((self.now, track))

    def listen(self, prompt):
        self._prompt = prompt
        super().listen(None if self.status().hears_over_speech else prompt)

    def notice(self):
        """A narrator that hears over its own voice always listens, so guests go by the screen."""
        invited = (len(self.tracks), self.scene.prompt)
        if self.status().hears_over_speech and self.scene.listening and invited != self._invited:
            self._invited, self._unanswered = invited, self._prompt

    def wait(self, until):
        self.notice()
        assert self.now < FOREVER, f"stuck at: {self.scene.step}, {self.scene.caption}"
        return super().wait(until)

    def answer(self, prompt):
        """Bots never pause, but tests do."""
        if RESUME in prompt.keyed:
            return RESUME
        return super().answer(prompt)

    def show(self, scene, panel):
        super().show(scene, panel)
        self.frames.append(Frame(self.now, scene, panel))

    def show_phones(self, scene, pads):
        super().show_phones(scene, pads)
        self.pads.append((self.now, scene, pads))


@cache
def rules_of(source="assassin", *house_rules):
    return load_rules(source, house_rules)


def table_of(players=7, rules="assassin", mode=Mode.HANDS_FREE, house_rules=(), **options):
    rules = rules_of(rules, *house_rules)
    players = stand_ins(rules, players) if isinstance(players, int) else tuple(players)
    return Table(players, rules, Mode(mode), **{"briefing": False, "practice": False, **options})


def stage_match(table, room, seed=0, roles=None, **options):
    """With `roles`, the deal is fixed."""
    if table.mode is Mode.PHONES:
        room.phones = frozenset(player.name for player in table.players)
    match = room.match = Match(table, room, Hum(), chance=Chance.seeded(seed), **options)
    if roles:
        match.move(Deal(roles))
    return match


def rehearse(table, room=None, seed=0, roles=None, **options):
    """Plays the game out, and returns the room. Its `match` is the finished game."""
    room = room or Rehearsal(seed)
    room.rematch = conduct(stage_match(table, room, seed, roles, **options))
    return room


class Scripted(Rehearsal):
    """Bots, but for some moments at which the test steps in.

    Each step is a condition on the room and an act. The steps fire in order, each the first time that its
    condition holds. An act is a command to key, an Entry's fields, a function of the room, or None.
    """

    def __init__(self, *steps, seed=0, **status):
        super().__init__(seed, **status)
        self.steps = list(steps)

    def wait(self, until):
        self.notice()
        if self.steps and self.steps[0][0](self):
            act = self.steps.pop(0)[1]
            self._unanswered = None
            act = act(self) if callable(act) else act
            if act:
                fields = act if isinstance(act, dict) else {"command": act}
                return Entry(**{"prompt": self.scene.prompt, **fields})
        return super().wait(until)


def listening(*steps, **details):
    """A step's condition: the narrator has just started to listen, in one of these steps of the game."""

    def holds(room):
        alike = all(getattr(room.scene, key) == value for key, value in details.items())
        return room._unanswered and room.scene.step in steps and alike

    return holds


def saying(line):
    """A step's condition: the line with this id is being said."""
    return lambda room: room.scene.line == line


def heard(command, sure=True, corrects=False):
    return {"command": command, "heard": True, "sure": sure, "corrects": corrects}


def play(table, *steps, roles=None, seed=0, **status):
    room = rehearse(table, Scripted(*steps, seed=seed, **status), seed, roles)
    assert not room.steps, f"{len(room.steps)} steps never happened"
    return room


def later(act, seconds):
    """An act that takes effect after so many seconds, if no other track has begun by then."""

    def delayed(room):
        entry = act(room) if callable(act) else act
        fields = entry if isinstance(entry, dict) else {"command": entry}
        room.enter(Entry(**{"prompt": room.scene.prompt, **fields}), seconds)

    return delayed


def word_for(name):
    def say(room):
        board = room.panel or room.scene.board
        return heard(Command(Verb.WORD, next(cell.word for cell in board.cells if cell.name == name)))

    return say


def at_tone(who, act):
    """`who` is a player in their look, or a role in its turn."""

    def holds(room):
        called = room.beat.call.role if room.beat.call else room.scene.focus
        return (
            room._unanswered and room.scene.step == "night" and room.beat.cue is Cue.ANSWER and called == who
        )

    return holds, act


def ballots(*choices):
    return [(listening("vote", "runoff", line="ballot"), heard(pick(choice))) for choice in choices]


def follows(said, *lines):
    """Whether these lines were said one after another."""
    return any(tuple(said[at : at + len(lines)]) == lines for at in range(len(said)))
