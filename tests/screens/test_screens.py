"""What the screens look like, in real Chromium."""

from functools import cache

import pytest
from axe_playwright_python.sync_playwright import Axe

from narrator.commands import PAUSE
from narrator.conductor import looks, night
from narrator.conductor.turn import Turn
from narrator.engine import moves
from narrator.engine.roles import Role
from narrator.engine.rules import Mode
from narrator.screens import html
from narrator.script.speech import Speech
from narrator.script.track import Cue
from narrator.table import Player
from narrator.views import recap
from narrator.views.scene import View
from tests.support.browser import brightness
from tests.support.rehearsal import Hum, Rehearsal, listening, play, stage_match, table_of

AWKWARD = ["<b>Al</b>", "{victim}", "[[x]]", "../x", "李明"]


def second_night(players, rules, holder, role, dead=False):
    """A match in which `holder` has `role`, and has a night's knowledge behind them unless `dead`."""
    table = table_of(players, rules, house_rules=("opening=day", "abstain=true"))
    seats, cards = [player.name for player in table.players], table.new_game().public.cast.cards
    cards.remove(role)
    cards.insert(seats.index(holder), role)
    # The last seat goes out at every table. It is the medic's or the policeman's, if that role is to be dead.
    if dead:
        cards[seats.index(holder)], cards[-1] = cards[-1], role
    match = stage_match(table, Rehearsal(), roles=dict(zip(seats, cards, strict=True)))
    for move in (moves.Begin(), moves.Leave(seats[-1])):
        match.move(move)
    for tonight in (1, 2):
        match.move(moves.EndDiscussion())
        if table.rules.nominations:
            match.move(moves.EndNominations())
        else:
            for voter in match.public.living:
                match.move(moves.Vote(voter, None))
            match.move(moves.ConfirmTally())
        if tonight == 1:
            for waker in (Role.MEDIC, Role.POLICE):
                if match.game.holders(waker):
                    match.move(moves.Choose(waker, match.game.holders(Role.KILLER)[-1]))
            match.move(moves.Wake())
    match.set_scene(View.DARK, "Night 2")
    return match


def light(laptop, match, look):
    match.stage.show()
    return brightness(laptop.show(match.stage.scene, look))


def spread(levels):
    return (max(levels) - min(levels)) / min(levels)


@pytest.mark.parametrize(
    ("players", "rules"), [(7, "assassin"), (10, "assassin"), (10, "werewolf"), (20, "mafia")]
)
def test_every_role_s_look_is_as_bright(laptop, players, rules, record_property):
    boards, cards, deals = [], [], []
    for role in Role:
        match = second_night(players, rules, "Carla", role)
        turn = Turn(match, role, "Carla")
        turn.new_words()
        boards.append(light(laptop, match, turn.board()))
        turn.picks["Carla"] = "David" if "David" not in turn.barred else "Emma"
        turn.seal()
        cards.append(light(laptop, match, turn.card()))
        deals.append(light(laptop, match, looks.role_card(match.game, match.speech, "Carla")))
    record_property("spreads", [round(spread(levels), 4) for levels in (boards, cards, deals)])
    assert max(spread(boards), spread(cards), spread(deals)) < 0.02
    assert spread([*boards, *cards, light(laptop, match, None)]) < 0.2, (
        "one night screen flashes after another"
    )


@pytest.mark.parametrize("role", [Role.MEDIC, Role.POLICE])
@pytest.mark.parametrize(
    ("mode", "cue"), [(Mode.HANDS_FREE, Cue.GLANCE), (Mode.MODERATOR, Cue.READ), (Mode.MODERATOR, Cue.CARD)]
)
def test_a_dead_role_s_screen_is_as_bright_as_a_living_one_s(laptop, role, mode, cue, record_property):
    levels = []
    for dead in (False, True):
        match = second_night(10, "assassin", "Carla", role, dead)
        turn = Turn(match, role)
        assert turn.pretend == dead
        if mode is Mode.MODERATOR:
            turn.new_words()
        if cue is Cue.CARD:
            turn.picks[None] = "Alice"
            turn.seal()
        night.WAYS_IN[mode](turn, cue)
        levels.append(light(laptop, match, match.stage.look))
    record_property("spread", round(spread(levels), 4))
    assert spread(levels) < 0.02


@cache
def tour():
    """One frame of each kind, from a game among players with awkward names."""
    table = table_of(
        [*map(Player, AWKWARD), Player("W" * 24), Player("Grace")], "mafia", briefing=True, practice=True
    )
    room = play(table, (listening("Discussion"), PAUSE), seed=1)
    kinds = {
        (f.scene.view, f.scene.heading[:5], bool(f.look and f.look.cells), bool(f.look)): f
        for f in room.frames
    }
    return room, list(kinds.values())


def test_every_screen_passes_axe_and_keeps_names_as_text(laptop):
    room, frames = tour()
    assert {frame.scene.view for frame in frames} == set(View) - {View.LOBBY}
    for frame in frames:
        page = laptop.show(frame.scene, frame.look)
        assert Axe().run(page).response["violations"] == [], frame.scene.heading
        assert page.locator("b", has_text="Al").count() == 0
    assert all(name in page.inner_text("main") for name in AWKWARD)
    page.set_content(html.recap_file(room.match.public, recap.scoreboard(room.match.public, {})))
    assert all(name in page.inner_text("main") for name in AWKWARD)
    assert Axe().run(page).response["violations"] == []
    page.reload()


def test_names_stay_text_in_speech():
    rules = table_of().rules
    speech = Speech(rules, rules.cast(5), {"{killers}": "{town}"}, Hum())
    assert speech.line("victim", "{killers}").caption == "{killers} was killed in the night."
    assert speech.aloud("victim", "{killers}") == "{town} was killed in the night."
