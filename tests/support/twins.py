"""Two tables with different roles and secret choices, at which the same public things happen."""

import zlib
from collections import Counter
from dataclasses import replace
from itertools import groupby, takewhile
from random import Random

from narrator.commands import NO, PAUSE, REPEAT, RESUME, YES, Command, Verb, pick
from narrator.conductor.game import conduct
from narrator.conductor.room import Entry
from narrator.engine import moves, night
from narrator.engine.duties import all_duties, kill_duty
from narrator.engine.game import apply
from narrator.engine.rules import Mode
from narrator.screens import html, text
from narrator.screens.phone import Frame
from narrator.script.plan import by_round
from narrator.script.track import Cue
from narrator.views.scene import View
from tests.support.rehearsal import Rehearsal, stage_match


class Twin(Rehearsal):
    """`chance` is the same at both tables, and drives all that is public. `secret` is this table's own."""

    def __init__(self, seed, side, doomed, **status):
        """`doomed` are the players whose death gives nothing away at either table."""
        super().__init__(seed, **status)
        self.seed, self.secret, self.doomed = seed, Random(f"{seed} {side}"), doomed
        # One table is quick to spend its potions and bullets.
        self.spends = side == "a"
        self.seen, self.history = Counter(), []
        self._plans, self._missed, self._errand = {}, set(), None

    # It stands in for the journal, to note when each thing became public.
    warning = None

    def record(self, move):
        public = self.game.public
        facts = (public.events, public.shooters, public.revealed, public.winner)
        if not self.history or self.history[-1][1] != facts:
            self.history.append((self.now, facts))

    def silent(self):
        """Who says nothing all night. Now and then that is most of the table, as in a pact."""
        public = self.game.public
        chance = Random(f"{self.seed} pact {public.night}")
        pact = chance.random() < 0.3 and public.mode is Mode.HANDS_FREE
        return {name for name in public.living if pact and chance.random() < 0.8}

    def target(self, duty):
        public = self.game.public
        if public.night not in self._plans:
            self._plans[public.night] = self._plan()
        return self._plans[public.night].get(duty, self.secret.choice([*public.living, None]))

    def _plan(self):
        """Random choices for every role, tried until they lead to tonight's public outcome."""
        public, secret, silent = self.game.public, self.secret, self.silent()
        fated = [name for name in public.living if name in self.doomed and not public.truce]
        victim = Random(f"{self.seed} {public.night}").choice(
            [*fated, *fated, *([] if silent and fated else [None] * 3)]
        )
        for attempt in range(60):
            game, plan, thrifty = self.game, {}, False
            for duty in all_duties(public.rules, public.cast):
                options, kill = night.options(game, duty), duty == kill_duty(public.rules)
                name = secret.choice(
                    [None, victim, plan.get(kill_duty(public.rules)), secret.choice(public.living)]
                )
                mute = silent >= {*game.on_duty(duty)}
                if mute and kill and name not in options and options:
                    name = secret.choice([*options])
                plan[duty] = name if name in options and (kill or not mute) else None
                thrifty |= bool(
                    options and public.rules.roles[duty.role].abilities[duty.act].uses and not plan[duty]
                )
                if plan[duty]:
                    game = apply(game, moves.Choose(duty.role, options[name], name, slot=duty.slot))
            if thrifty and self.spends and attempt < 30:
                continue
            if apply(game, moves.Wake()).public.events[-1].dead == ((victim,) if victim else ()):
                break
        return plan

    def rig(self):
        """One word, or one lot, has to mean another player at each table."""
        match, draw, move = self.match, self.match.codes.draw, self.match.move

        def rigged_words(living):
            code, public = draw(living), match.public
            if (player := match.stage.scene.focus) and public.night:
                duties = by_round(public.rules, self.game.roles[player], public.night)
                number = sum(step.startswith("round") for step in public.passed)
                wanted = self.target(duties[number] if number < len(duties) else None)
                said, its_word = min(code), next(word for word in code if code[word] == wanted)
                code[said], code[its_word] = code[its_word], code[said]
            return code

        def rigged_lots(made):
            if isinstance(made, moves.DrawVictim):
                duty = kill_duty(self.game.public.rules)
                names = [*night.options(self.game, duty)]
                if duty not in self.game.tonight.choices and self.target(duty) in names:
                    self.seen["lots"] += 1
                    made = replace(made, lot=(names.index(self.target(duty)) + 0.5) / len(names))
            move(made)

        match.codes.draw, match.move = rigged_words, rigged_lots

    def respond(self, prompt):
        scene, chance = self.scene, self.chance
        if scene.step != "night":
            return super().respond(prompt)
        if not self.panel:
            words = [command for command in prompt.spoken if command.verb is Verb.WORD]
            if scene.line == "look_end" and words and chance.random() < 0.1:
                self.seen["second thought"] += 1
                self.enter(Entry(words[0], prompt.number, heard=True), 0.1)
            return None
        self.seen[scene.line] += 1
        if chance.random() < 0.01:
            self.seen["pause"] += 1
            return self.enter(Entry(chance.choice([PAUSE, REPEAT]), prompt.number, heard=True), 0.5)
        (self._look if scene.focus else self._moderate)(prompt)

    def answer(self, prompt):
        """By day, somebody may go home, or the mode may change."""
        scene, chance = self.scene, self.chance
        doomed = [name for name in scene.public.living if name in self.doomed]
        if scene.public.rules.reveal_on_death and doomed:
            self._rumours.setdefault(scene.public.living, doomed[0])
        if scene.step == "discussion" and not self._errand and chance.random() < 0.25:
            other = Mode.MODERATOR if scene.public.mode is Mode.HANDS_FREE else Mode.HANDS_FREE
            leaver = Command(Verb.LEAVE, chance.choice(scene.public.seats))
            self._errand = chance.choice([leaver, Command(Verb.MODE, other)])
            return PAUSE
        if RESUME in prompt.keyed and (errand := self._errand):
            self._errand = None
            if errand in prompt.keyed:
                self.seen[errand.verb.name.lower()] += 1
                return errand
        return YES if scene.line == "leave_check" else super().answer(prompt)

    def _moderate(self, prompt):
        """By word or by key, early or late. Only a turn in which no word is made out sounds different."""
        secret, name = self.secret, self.target(self.beat.call.duty)
        if self.chance.random() < 0.1:
            self.seen["retry"] += 1
            return self.enter(Entry(None, prompt.number, heard=True), 1)
        if name is None and secret.random() < 0.3:
            return
        word = next(cell.word for cell in self.panel.cells if cell.name == name)
        by_word = secret.random() < 0.5
        self.enter(Entry(None, prompt.number, heard=True), secret.random())
        command = Command(Verb.WORD, word) if by_word else pick(name)
        self.enter(Entry(command, prompt.number, heard=by_word), secret.uniform(1, 2.5))

    def _look(self, prompt):
        """The very same sounds at both tables."""
        chance, scene = self.chance, self.scene
        word = next(command for command in prompt.spoken if command.verb is Verb.WORD)
        look = (scene.public.night, scene.focus)
        mishaps = ["no"] if self.beat.cue is Cue.CORRECT else ["silence", "mumble", "doubt", "click"]
        mishap = chance.choice([*mishaps, *[None] * 5]) if look not in self._missed else None
        if scene.focus in self.silent():
            return
        self.seen[mishap] += 1
        if mishap in ("no", "silence"):
            self._missed.add(look)
        if mishap == "no":
            self.enter(Entry(NO, prompt.number, heard=True), 0.3)
        elif mishap == "click":
            name = next(cell.name for cell in self.panel.cells if cell.word == word.value)
            self.enter(Entry(pick(name), prompt.number), chance.uniform(0.3, 4))
        elif mishap != "silence" and self.beat.cue is not Cue.CORRECT:
            if mishap:
                self.enter(Entry(word if mishap == "doubt" else None, prompt.number, True, sure=False), 0.2)
            delay = chance.uniform(0.3, 4)
            self.seen["early"] += self.beat.cue is Cue.READ and delay < 2
            self.enter(Entry(word, prompt.number, heard=True), delay)

    def show_phones(self, scene, views):
        if len(views) > 1:  # the rest are replies, each to the one phone that tapped
            self.pads.append((self.now, scene, views))
        for name, view in views.items():
            if view.may_tap and scene.view is View.DARK and (name, scene.prompt) not in self._tapped:
                self._tapped.add((name, scene.prompt))

                first, final = self.secret.choice(scene.public.living), self.target(self.beat.call.duty)
                self.enter(Entry(pick(first), scene.prompt, phone=name), self.secret.uniform(0, 1))
                self.enter(Entry(pick(None), scene.prompt, phone=name), 1.1)
                self.enter(Entry(pick(final), scene.prompt, phone=name), self.secret.uniform(1.2, 2))


class Twins:
    def __init__(self, table, seed, plant=None):
        chance, public = Random(seed), table.new_game().public
        cards = chance.sample([*public.cast.elements()], len(public.seats))
        # Roles that are announced must be the same at both tables, so some seats keep theirs.
        kept = len(cards) // 2 if public.rules.reveal_on_death else 0
        shuffled = cards[:kept] + chance.sample(cards[kept:], len(cards) - kept)
        deals = [dict(zip(public.seats, each, strict=True)) for each in (cards, shuffled)]
        doomed = {
            name
            for name in public.seats[: kept or None]
            if all(_dies_plainly(public, d[name]) for d in deals)
        }
        self.rooms = [Twin(seed, side, doomed, hears_over_speech=bool(seed % 2)) for side in "ab"]
        for room, deal in zip(self.rooms, deals, strict=True):
            match = stage_match(table, room, seed, deal, journal=room)
            room.rig()
            if plant:
                plant(match)
            conduct(match)
        # Once something different is announced, the tables may differ.
        pairs = zip(*(room.history for room in self.rooms), strict=False)
        self.end = next(min(a[0], b[0]) for a, b in pairs if a[1] != b[1] or a[1][-1])

    def assert_alike(self, *, to_the_byte=False):
        """Screens are drawn from a Scene alone, and a track is mixed from its beats alone."""
        first, second = self.rooms
        assert self._sound(first, to_the_byte) == self._sound(second, to_the_byte), (
            "the sound or its timing differs"
        )
        assert self._screens(first, to_the_byte) == self._screens(second, to_the_byte), (
            "a public screen differs"
        )
        assert self._traffic(first, to_the_byte) == self._traffic(second, to_the_byte), (
            "a phone's traffic differs"
        )

    def hidden_differences(self):
        """The roles of which the two tables had different numbers alive during some night."""
        found = set()
        for living in {f.scene.public.living for f in self._frames(self.rooms[0]) if f.scene.step == "night"}:
            first, second = (Counter(room.game.dealt[name] for name in living) for room in self.rooms)
            found |= {*(first - second), *(second - first)}
        return found

    @property
    def nights(self):
        return self._frames(self.rooms[0])[-1].scene.public.night

    def _frames(self, room):
        return list(takewhile(lambda frame: frame.time < self.end, room.frames))

    def _sound(self, room, to_the_byte):
        tracks = takewhile(lambda each: each[0] < self.end, room.tracks)
        if to_the_byte:
            return [(time, zlib.crc32(track.samples)) for time, track in tracks]
        return [
            (time, track.night, [(b.seconds, b.cue, id(b.sound)) for b in track.beats])
            for time, track in tracks
        ]

    def _screens(self, room, to_the_byte):
        frames = [next(same) for _, same in groupby(self._frames(room), lambda frame: frame.scene)]
        if to_the_byte:
            return [(f.time, html.stage(f.scene), text.screen(f.scene, None, 80)) for f in frames]
        return [(frame.time, frame.scene) for frame in frames]

    def _traffic(self, room, to_the_byte):
        """When each phone is written to and how much; and, if it is in the town at both tables, what."""
        town = {
            name for name in room.game.dealt if {each.game.dealt[name] for each in self.rooms} == {"town"}
        }
        if "cupid" in room.game.public.cast:
            town = set()
        sent = []
        for time, scene, views in takewhile(lambda each: each[0] < self.end, room.pads):
            sizes = (
                [len(message.encode()) for message in map(Frame(scene).message, views.values())]
                if to_the_byte
                else []
            )
            sent.append((time, [*views], sizes, [views[name] for name in views if name in town]))
        return sent


def _dies_plainly(public, key):
    role = public.rules.roles[key]
    return not (role.is_killer or role.last_shot or role.outlives or role.becomes)
