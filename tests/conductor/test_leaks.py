"""The promise: what can be heard, timed or seen in public depends on public events alone."""

from collections import Counter
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from narrator.commands import Verb
from narrator.conductor.codes import CodeBook
from narrator.engine.rules import Mode
from narrator.presets.casts import cast_rule
from narrator.script.track import Beat, Track
from narrator.views.scene import View
from narrator.words import POOL
from tests.support.engine_play import random_cast
from tests.support.rehearsal import Rehearsal, rehearse, table_of
from tests.support.twins import Twins

HOUSE_RULES = [
    (),
    ("reveal_on_death=true",),
    ("opening=day", "last_words=true"),
    ("opening=quiet-night",),
    ("repeat_save=false",),
    ("self_save=false", "medics=2", "police=2"),
]
QUICK = ("timings.tap=3",)


def classic(seed, mode, plant=None):
    chance = Random(seed)
    house_rules = (*HOUSE_RULES[seed // 2 % len(HOUSE_RULES)], *QUICK)
    return Twins(
        table_of(chance.randint(8, 11), chance.choice(["assassin", "mafia"]), mode, house_rules), seed, plant
    )


def with_a_witch(seed, mode, plant=None):
    return Twins(table_of(11, mode=mode, house_rules=("cast=killer=2,witch", *QUICK)), seed, plant)


@pytest.mark.parametrize("mode", Mode)
def test_secrets_change_nothing_public(mode):
    differences, seen = set(), Counter()
    for seed in range(12):
        twins = classic(seed, mode)
        twins.assert_alike()
        differences |= twins.hidden_differences()
        seen += twins.rooms[0].seen + twins.rooms[1].seen
    assert differences == {"killer", "medic", "police", "town"}, "no dead role was tried against a living one"
    wanted = {
        Mode.HANDS_FREE: {"silence", "mumble", "doubt", "no", "click", "pause", "early", "lots"}
        | {"look_reminder", "second thought"},
        Mode.MODERATOR: {"retry"},
    }
    assert {"leave", "mode", *wanted.get(mode, ())} <= set(seen)


@pytest.mark.parametrize("mode", Mode)
def test_the_samples_pages_and_phone_messages_are_alike_too(mode):
    pairs = (Twins(table_of(6, mode=mode, house_rules=QUICK), seed) for seed in range(1, 20, 2))
    next(twins for twins in pairs if twins.nights > 1).assert_alike(to_the_byte=True)


@pytest.mark.parametrize("mode", Mode)
def test_the_promise_holds_for_any_cast(mode):
    differences, nights = set(), 0
    for seed in range(10):
        chance = Random(f"{mode} {seed}")
        players = chance.randint(9, 14)
        cast = {role: count for role, count in random_cast(players, chance).items() if role != "town"}
        twins = Twins(table_of(players, mode=mode, house_rules=(cast_rule(cast), *QUICK)), seed)
        twins.assert_alike()
        differences |= twins.hidden_differences()
        nights += twins.nights
    assert len(differences) >= 10 and nights >= 15, "these twins parted too soon to show much"


def leave_out(unwanted):
    """Plants a leak: the beats for which `unwanted` holds are not played."""

    def plant(match):
        whole = match.script.part
        match.script.part = lambda *args, **options: Track(
            [
                beat
                for beat in whole(*args, **options).beats
                if not (beat.call and unwanted(match._game, beat.call))
            ],
            night=True,
        )

    return plant


skip_a_dead_medic = leave_out(lambda game, call: call.role == "medic" and not game.holders("medic"))


def has_no_potions(game, call):
    used = {choice.act for each in game.nights for choice in each.outcome.done}
    return call.role == "witch" and used >= {"heal", "poison"}


def say_assassin_to_the_last_one(match):
    whole = match.script.part

    def reworded(*args, **options):
        line = match.line(
            "killer_sleep", killers=match.public.rules.called("killer", len(match._game.killers))
        )
        beats = whole(*args, **options).beats
        return Track(
            [replace(b, sound=line.sound) if b.line == "killer_sleep" else b for b in beats], night=True
        )

    match.script.part = reworded


def count_the_killers_on_screen(match):
    set_scene = match.stage.set_scene
    match.stage.set_scene = lambda scene: set_scene(replace(scene, heading=str(len(match._game.killers))))


def update_all_phones_on_a_tap(match):
    show = match.room.show_phones
    match.room.show_phones = lambda scene, views: show(
        scene, {name: match.stage._phone_view(name) for name in match.public.seats}
    )


def hurry_the_look_of_a_medic(match):
    correction = match.script.correction
    is_medic = lambda: match._game.roles[match.stage.scene.focus] == "medic"  # noqa: E731
    match.script.correction = lambda walked: (
        Track([Beat(0.1)], night=True) if is_medic() else correction(walked=walked)
    )


@pytest.mark.parametrize(
    ("plant", "twins", "mode", "caught"),
    [
        (skip_a_dead_medic, classic, Mode.MODERATOR, "sound"),
        (leave_out(has_no_potions), with_a_witch, Mode.MODERATOR, "sound"),
        (say_assassin_to_the_last_one, classic, Mode.MODERATOR, "sound"),
        (hurry_the_look_of_a_medic, classic, Mode.HANDS_FREE, "sound"),
        (count_the_killers_on_screen, classic, Mode.MODERATOR, "public screen"),
        (update_all_phones_on_a_tap, classic, Mode.PHONES, "traffic"),
    ],
)
def test_a_planted_leak_is_caught(plant, twins, mode, caught):
    with pytest.raises(AssertionError, match=caught):
        for seed in range(30):
            twins(seed, mode, plant).assert_alike()
    twins(seed, mode).assert_alike()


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
            command = super().answer(prompt)
            if command and command.verb is Verb.WORD and self.scene.step == "night":
                said = spoken.setdefault(self.scene.public.night, set())
                assert not said & {*prompt.spoken}
                said.add(command)
            return command

    spoken = {}
    rehearse(table_of(players), Eavesdropper())
    assert len(spoken[1]) == players


@cache
def game_in(mode):
    cast = "cast=killer=2,minion,medic,police,mason=2,witch,cupid,cursed"
    return rehearse(table_of(12, mode=mode, house_rules=(cast,), briefing=True, practice=True), seed=4)


@pytest.mark.parametrize("mode", Mode)
def test_secrets_show_only_while_eyes_are_closed(mode):
    frames = game_in(mode).frames
    assert all(frame.scene.view is View.DARK for frame in frames if frame.panel)
    assert any(frame.panel for frame in frames) == (mode is not Mode.PHONES)


@pytest.mark.parametrize("mode", [Mode.HANDS_FREE, Mode.MODERATOR])
def test_a_secret_is_gone_before_anyone_else_is_called(mode):
    """Between two audiences the screen is blank, from the start of "sleep", for a second or more."""
    frames, changes = game_in(mode).frames, 0
    last = blank_since = None
    for frame in frames:
        if frame.scene.line.endswith(("_sleep", "_end")):
            assert frame.panel is None
        if not frame.panel:
            blank_since = frame.time if blank_since is None else blank_since
            continue
        audience = frame.scene.focus or frame.panel.title.partition(":")[0]
        if last and audience != last:
            assert blank_since is not None and frame.time - blank_since >= 1
            changes += 1
        last, blank_since = audience, None
    assert changes > 10


def test_a_look_shows_only_what_that_player_knows():
    room, looks = game_in(Mode.HANDS_FREE), 0
    dealt, lovers = room.game.dealt, room.game.lovers
    # The cursed player may have joined the killers by then.
    pack = {"killer", "cursed"}
    allies_of = {"killer": pack, "minion": pack, "cursed": pack, "town": set()}
    for frame in room.frames:
        if frame.panel and frame.panel.cells and (player := frame.scene.focus):
            role, marked = dealt[player], lambda mark: {c.name for c in frame.panel.cells if c.mark == mark}  # noqa: B023
            assert {dealt[name] for name in marked("ally")} <= allies_of.get(role, {role})
            assert role == "police" or not marked("guilty") | marked("cleared")
            assert {dealt[name] for name in marked("guilty")} <= pack
            assert role == "witch" or not marked("attacked")
            assert role == "cupid" or player in lovers or not marked("lover")
            looks += 1
    assert looks > 20
