"""The promise: what can be heard, timed or seen in public depends on public events alone.

Two tables get different roles and make different secret choices, but the same public things happen at both.
Until one of the two games ends, nothing public may differ.
"""

import zlib
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import groupby, takewhile
from random import Random

import pytest

from narrator.commands import NO, PAUSE, REPEAT, Command, Verb, pick
from narrator.conductor.codes import CodeBook
from narrator.conductor.game import conduct
from narrator.conductor.room import Entry
from narrator.engine import night
from narrator.engine.roles import Role
from narrator.engine.rules import Mode
from narrator.screens import html, text
from narrator.screens.phone import Frame
from narrator.script.track import Cue, Track
from narrator.views.scene import View
from narrator.words import POOL
from tests.support.rehearsal import Rehearsal, rehearse, stage_match, table_of

HOUSE_RULES = [
    (),
    (),
    ("opening=day",),
    ("opening=quiet-night",),
    ("self_save=false", "medics=2", "police=2"),
]


class Twin(Rehearsal):
    """`chance` is the same at both tables, and drives all that is public. `secret` is this table's own."""

    def __init__(self, seed, secret, innocents):
        super().__init__(seed)
        self.seed, self.secret, self.innocents = seed, Random(secret), innocents
        self.mishaps = Counter()
        self._plans = {}

    def target(self, role, player=None):
        """Any choice that leads to tonight's public outcome."""
        game, secret = self.match.game, self.secret
        public = game.public
        if public.night not in self._plans:
            fated = [name for name in public.living if name in self.innocents and not public.truce]
            victim = Random(f"{self.seed} {public.night}").choice([*fated, *fated, None])
            free = [name for name in public.living if name not in night.barred(game, Role.MEDIC)]
            saved = secret.choice([None, *(name for name in free if name != victim)])
            # With no victim, the attack was either saved or never made.
            attacked = victim or (saved if game.holders(Role.MEDIC) and secret.random() < 0.7 else None)
            self._plans[public.night] = {Role.KILLER: attacked, Role.MEDIC: saved}
        return self._plans[public.night].get(role, secret.choice([*public.living, None]))

    def respond(self, prompt):
        if self.scene.view is not View.DARK:
            return super().respond(prompt)
        if self.chance.random() < 0.01:
            self.mishaps["pause"] += 1
            return self.enter(Entry(self.chance.choice([PAUSE, REPEAT]), prompt.number, heard=True), 0.5)
        (self._look if self.scene.focus else self._moderate)(prompt)

    def _moderate(self, prompt):
        """By word or by key, early or late, and for a role that changes nothing, perhaps not at all."""
        role, secret = self.beat.role, self.secret
        name = self.target(role)
        if role is Role.POLICE and secret.random() < 0.3:
            return
        word = next(cell.word for cell in self.look.cells if cell.name == name)
        by_word = secret.random() < 0.5
        self.enter(Entry(None, prompt.number, heard=True), secret.random())
        command = Command(Verb.WORD, word) if by_word else pick(name)
        self.enter(Entry(command, prompt.number, heard=by_word), secret.uniform(0, 2.5))

    def _look(self, prompt):
        """The very same sounds at both tables."""
        chance, words = self.chance, [command for command in prompt.spoken if command.verb is Verb.WORD]
        mishap = chance.choice(["silence", "mumble", "doubt", *[None] * 4] if words else ["no", *[None] * 5])
        self.mishaps[mishap] += 1
        self.mishaps["click"] += self.scene.caption.endswith("click your choice.")
        if (mishap == "silence" and "click" not in self.scene.caption) or not (words or mishap):
            return
        command = NO if mishap == "no" else words[0]
        if mishap in ("mumble", "doubt"):
            self.enter(Entry(command if mishap == "doubt" else None, prompt.number, True, sure=False), 0.2)
            if "click" not in self.scene.caption:
                return
        self.enter(Entry(command, prompt.number, heard=True), chance.uniform(0.3, 1.5))

    def rig(self, codes):
        """The same word has to mean another player at each table, so pair it with this table's choice."""
        draw = codes.draw

        def rigged(living):
            code = draw(living)
            if player := self.match.stage.scene.focus:
                wanted = self.target(self.match.game.roles[player])
                said, its_word = min(code), next(word for word in code if code[word] == wanted)
                code[said], code[its_word] = code[its_word], code[said]
            return code

        codes.draw = rigged

    def show_phones(self, scene, pads):
        if len(pads) > 1:  # the rest are replies, each to the one phone that tapped
            self.pads.append((self.now, scene, pads))
        for name, pad in pads.items():
            if pad.may_tap and scene.view is View.DARK and (name, scene.prompt) not in self._tapped:
                self._tapped.add((name, scene.prompt))
                final = pick(self.target(self.match.game.roles[name]))
                first = pick(self.secret.choice(scene.public.living))
                self.enter(Entry(first, scene.prompt, phone=name), self.secret.uniform(0, 2))
                self.enter(Entry(final, scene.prompt, phone=name), self.secret.uniform(2, 3))


def twins(seed, mode, plant=None):
    chance = Random(seed)
    house_rules = (*chance.choice(HOUSE_RULES), "timings.tap=3")
    table = table_of(chance.randint(8, 11), chance.choice(["assassin", "mafia"]), mode, house_rules)
    public = table.new_game().public
    deals = [
        dict(zip(public.seats, chance.sample(public.cast.cards, len(public.seats)), strict=True))
        for _ in "ab"
    ]
    innocents = {name for name in public.seats if all(deal[name] is not Role.KILLER for deal in deals)}
    rooms = [Twin(seed, f"{seed} {side}", innocents) for side in "ab"]
    for room, deal in zip(rooms, deals, strict=True):
        match = stage_match(table, room, seed, deal)
        room.rig(match.codes)
        if plant:
            plant(match)
        conduct(match)
    end = min(next(frame.time for frame in room.frames if frame.scene.view is View.END) for room in rooms)
    return rooms, end


def before(end, timed):
    return list(takewhile(lambda each: each[0] < end, timed))


def audio(room, end):
    return [(time, zlib.crc32(track.samples)) for time, track in before(end, room.tracks)]


def public_screens(room, end):
    scenes = [next(same) for _, same in groupby(room.frames, lambda frame: frame.scene)]
    frames = before(end, [(frame.time, frame.scene) for frame in scenes])
    return [(time, html.stage(scene), text.screen(scene, None, 80)) for time, scene in frames]


def traffic(room, end, townsfolk):
    """When each phone is written to and how much; and, if it is in the town at both tables, the bytes."""
    sent = []
    for time, scene, pads in before(end, room.pads):
        for name, message in zip(pads, map(Frame(scene).message, pads.values()), strict=True):
            sent.append((time, name, len(message.encode()), message if name in townsfolk else None))
    return sent


def assert_alike(rooms, end):
    first, second = rooms
    assert audio(first, end) == audio(second, end), "the sound or its timing differs"
    assert public_screens(first, end) == public_screens(second, end), "a public screen differs"
    town = {
        name for name in first.match.public.seats if {r.match.game.roles[name] for r in rooms} == {Role.TOWN}
    }
    assert traffic(first, end, town) == traffic(second, end, town), "a phone's traffic differs"


def hidden_differences(rooms, end):
    """The roles of which the two tables had different numbers alive during some night."""
    found = set()
    for living in {
        f.scene.public.living for f in rooms[0].frames if f.time < end and f.scene.view is View.DARK
    }:
        first, second = (Counter(room.match.game.roles[name] for name in living) for room in rooms)
        found |= {role for role in Role if first[role] != second[role]}
    return found


@pytest.mark.parametrize(("mode", "games"), [(Mode.MODERATOR, 14), (Mode.HANDS_FREE, 6), (Mode.PHONES, 5)])
def test_secrets_change_nothing_public(mode, games):
    differences, mishaps = set(), Counter()
    for seed in range(games):
        rooms, end = twins(seed, mode)
        assert_alike(rooms, end)
        differences |= hidden_differences(rooms, end)
        mishaps += rooms[0].mishaps
    assert differences == set(Role), "these games never tried a dead role against a living one"
    if mode is Mode.HANDS_FREE:
        assert {"silence", "mumble", "doubt", "no", "click", "pause"} <= set(mishaps)


def skip_a_dead_medic(match):
    whole = match.script.night

    def without(mode):
        dead = not match.game.holders(Role.MEDIC)
        return Track(
            [beat for beat in whole(mode).beats if not (dead and beat.role is Role.MEDIC)], night=True
        )

    match.script.night = without


def say_assassin_to_the_last_one(match):
    whole = match.script.night

    def reworded(mode):
        called = match.public.rules.called(Role.KILLER, len(match.game.holders(Role.KILLER)))
        line = match.line("killer_sleep", killers=called)
        beats = whole(mode).beats
        is_it = lambda beat: beat.role is Role.KILLER and beat.cue is Cue.DARK  # noqa: E731
        return Track([replace(beat, sound=line.sound) if is_it(beat) else beat for beat in beats], night=True)

    match.script.night = reworded


def count_the_killers_on_screen(match):
    set_scene = match.set_scene
    match.set_scene = lambda view, heading, **details: set_scene(
        view, f"{heading} ({len(match.game.holders(Role.KILLER))})", **details
    )


def update_all_phones_on_a_tap(match):
    show = match.room.show_phones
    match.room.show_phones = lambda scene, pads: show(
        scene, {n: match._pad(n, scene) for n in match.public.seats}
    )


@pytest.mark.parametrize(
    ("plant", "mode", "caught"),
    [
        (skip_a_dead_medic, Mode.MODERATOR, "sound"),
        (say_assassin_to_the_last_one, Mode.MODERATOR, "sound"),
        (count_the_killers_on_screen, Mode.MODERATOR, "public screen"),
        (update_all_phones_on_a_tap, Mode.PHONES, "traffic"),
    ],
)
def test_a_planted_leak_is_caught(plant, mode, caught):
    with pytest.raises(AssertionError, match=caught):
        for seed in range(14):
            assert_alike(*twins(seed, mode, plant))


def test_the_spoken_word_tells_nothing_about_the_choice():
    """Whoever is chosen, every word is as likely. Chi-squared, on a table of names against words."""
    names, pool, draws = ["Alice", "Ben", "Carla", "David"], POOL[:10], 20_000
    codes, counts = CodeBook(pool, Random(1)), Counter()
    for _ in range(draws):
        codes.new_night()
        counts.update(codes.draw(names).items())
    expected = draws / len(pool)
    chi_squared = sum(
        (counts[word, name] - expected) ** 2 / expected for word in pool for name in [*names, None]
    )
    assert chi_squared < 80  # 45 degrees of freedom: the 0.1% point


@pytest.mark.parametrize("players", [10, 40])
def test_no_word_is_offered_after_it_was_spoken_that_night(players):
    class Eavesdropper(Rehearsal):
        def answer(self, prompt):
            said = spoken.setdefault(self.scene.public.night, set())
            assert not said & {*prompt.spoken}
            if (command := super().answer(prompt)) and command.verb is Verb.WORD:
                said.add(command)
            return command

    spoken = {}
    rehearse(table_of(players), Eavesdropper())
    assert len(spoken[1]) == players


@cache
def game_in(mode):
    return rehearse(table_of(9, mode=mode, briefing=True, practice=True), seed=4)


@pytest.mark.parametrize("mode", Mode)
def test_secrets_show_only_while_eyes_are_closed(mode):
    frames = game_in(mode).frames
    assert all(frame.scene.view is View.DARK for frame in frames if frame.look)
    assert any(frame.look for frame in frames) == (mode is not Mode.PHONES)


@pytest.mark.parametrize("mode", [Mode.HANDS_FREE, Mode.MODERATOR])
def test_a_secret_is_gone_before_anyone_else_is_called(mode):
    """Between two audiences the screen is blank, from the start of "sleep", for a second or more."""
    frames, changes = game_in(mode).frames, 0
    audience = lambda frame: frame.scene.focus or frame.look.title.partition(":")[0]  # noqa: E731
    last = blank_since = last_caption = None
    for frame in frames:
        if (
            frame.scene.caption.endswith((", look.", "Eyes closed.", "leep."))
            and frame.scene.caption != last_caption
        ):
            assert frame.look is None
        last_caption = frame.scene.caption
        if not frame.look:
            blank_since = frame.time if blank_since is None else blank_since
            continue
        if last and audience(frame) != last:
            assert blank_since is not None and frame.time - blank_since >= 1
            changes += 1
        last, blank_since = audience(frame), None
    assert changes > 10


def test_a_look_shows_only_what_that_role_knows():
    room = game_in(Mode.HANDS_FREE)
    roles, looks = room.match.game.roles, 0
    for frame in room.frames:
        if frame.look and frame.look.cells and (player := frame.scene.focus):
            allies = {cell.name for cell in frame.look.cells if cell.mark == "ally"}
            checked = [cell for cell in frame.look.cells if cell.mark in ("guilty", "cleared")]
            assert all(roles[name] is roles[player] is not Role.TOWN for name in allies)
            assert not checked or roles[player] is Role.POLICE
            assert all((cell.mark == "guilty") == (roles[cell.name] is Role.KILLER) for cell in checked)
            looks += 1
    assert looks > 20
