"""The roles beyond the classic four, as the table meets them in each night mode."""

from random import Random

import pytest

from narrator.commands import NO, YES, Command, Verb, pick
from narrator.conductor.room import Entry
from narrator.engine.events import Dawn, Declared, Shot
from narrator.engine.rules import Mode
from narrator.presets import load_rules
from narrator.presets.casts import cast_rule
from narrator.screens import html, text
from narrator.script import day
from narrator.table import Table
from narrator.views import recap
from narrator.views.scene import Mark
from tests.support.engine_play import random_cast
from tests.support.rehearsal import Scripted, ballots, follows, heard, listening, rehearse, table_of

SEATS = ["Alice", "Ben", "Carla", "David", "Emma", "Felix", "Grace", "Henry"]


class Players(Scripted):
    """In the first night, each role makes the choices in `wishes`, in turn, from what its screen shows."""

    def __init__(self, wishes, *steps):
        super().__init__(*steps)
        self.wishes = {role: list(names) for role, names in wishes.items()}

    def choose(self, board):
        if self.scene.public.night != 1 or self.scene.step != "night":
            return super().choose(board)
        title, _, question = board.title.partition(": ")
        wishes = self.wishes.get(title) if "suspect" not in question else None
        name = wishes.pop(0) if wishes else None
        return next(cell for cell in board.cells if cell.name == name)


def game(roles, mode, wishes, *steps, house_rules=()):
    roles = dict(zip(SEATS, [*roles.split(), *["town"] * 8], strict=False))
    table = table_of(
        8, mode=mode, house_rules=("cast=" + ",".join(roles.values()), "timings.tap=4", *house_rules)
    )
    room = rehearse(table, Players(wishes, *steps), roles=roles)
    assert not room.steps
    return room


def shown_to(room, name):
    """Each secret that this player, or the moderator for them, was shown in the first night."""
    title = room.match.public.rules.called(room.game.dealt[name])
    first = lambda scene: scene.step == "night" and scene.public.night == 1  # noqa: E731
    on_laptop = [
        f.panel
        for f in room.frames
        if f.panel and first(f.scene) and (f.scene.focus == name or f.panel.title.startswith(title))
    ]
    return on_laptop + [
        views[name].board
        for _, scene, views in room.pads
        if first(scene) and name in views and views[name].board
    ]


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize(("potion", "dead"), [("David", ()), ("Emma", ("David", "Emma")), (None, ("David",))])
def test_the_witch_sees_the_victim_though_she_sits_before_the_killer(mode, potion, dead):
    room = game("witch killer", mode, {"Assassin": ["David"], "Witch": [potion]})
    assert {
        cell.name for panel in shown_to(room, "Alice") for cell in panel.cells if cell.mark is Mark.ATTACKED
    } == {"David"}
    assert room.match.public.events[0] == Dawn(dead)


@pytest.mark.parametrize("mode", Mode)
def test_lovers_learn_of_each_other_and_die_together(mode):
    room = game("cupid killer", mode, {"Cupid": ["David", "Grace"], "Assassin": ["Grace"]})
    assert room.match.public.events[0] == Dawn(("David", "Grace"))
    if mode is Mode.MODERATOR:
        assert "David ♥ Grace" in {frame.panel.card for frame in room.frames if frame.panel}
    else:
        told = {
            name: {panel.card for panel in shown_to(room, name)} - {""}
            for name in ("David", "Grace", "Henry")
        }
        assert told == {
            "David": {"You love Grace"},
            "Grace": {"You love David"},
            "Henry": {"You are not in love"},
        }


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize(
    ("roles", "wishes", "card"),
    [
        ("cursed killer", {"Assassin": ["Alice"]}, "You are now a killer"),
        ("cursed killer", {"Assassin": ["Emma"]}, "Nothing has changed"),
        ("police killer blocker", {"Policeman": ["Ben"], "Jailer": ["Alice"]}, "Ben: no result"),
        ("police godfather", {"Policeman": ["Ben"]}, "Ben is not a killer"),
        ("medium killer", {}, "Nobody was voted out"),
    ],
)
def test_a_role_is_told_what_it_learns_in_that_night(mode, roles, wishes, card):
    assert card in {panel.card for panel in shown_to(game(roles, mode, wishes), "Alice")}


@pytest.mark.parametrize("mode", Mode)
def test_the_minion_sees_the_killers_who_do_not_see_the_minion(mode):
    room = game("minion killer godfather", mode, {})

    def allies(name):
        return {cell.name for panel in shown_to(room, name) for cell in panel.cells if cell.mark is Mark.ALLY}

    assert allies("Alice") == allies("Ben") == {"Ben", "Carla"}


def test_the_hunter_shoots_in_public_and_confirms_it():
    asked, check = listening("shot", line="shot_ask"), listening("shot", line="shot_check")
    steps = [
        (asked, heard(pick("Emma"))),
        (check, heard(NO)),
        (asked, heard(pick("Ben"))),
        (check, heard(YES)),
    ]
    room = game("hunter killer", Mode.MODERATOR, {"Assassin": ["Alice"]}, *steps)
    assert room.match.public.events == (Dawn(("Alice",)), Shot("Alice", "Ben"))
    assert follows(room.lines, "victim", "last_shot") and room.match.public.winner == "town"


def test_the_hunter_may_shoot_from_a_phone():
    tap = lambda room: room.enter(Entry(pick("Ben"), room.scene.prompt, phone="Alice"), 1)  # noqa: E731
    room = game("hunter killer", Mode.PHONES, {"Assassin": ["Alice"]}, (listening("shot"), tap))
    assert room.match.public.events[1] == Shot("Alice", "Ben")


def test_a_mayor_declares_and_then_votes_twice():
    def declaring(name, *more):
        return [
            (listening("discussion"), heard(Command(Verb.DECLARE, name))),
            *[(listening("discussion"), heard(c)) for c in more],
        ]

    steps = [*declaring("Emma", NO), *declaring("Emma", YES), *declaring("", pick("Alice"), YES)]
    votes = ballots("Ben", "Alice", "Ben", "Ben", "Alice", "Alice", "Alice", "Ben")
    room = game("mayor killer", Mode.MODERATOR, {}, *steps, *votes)
    assert room.match.public.events[1:3] == (Declared("Emma", None), Declared("Alice", "mayor"))
    assert follows(room.said, "Ben.", "5 votes.", "Alice.", "4 votes.")


@pytest.mark.parametrize("mode", Mode)
def test_a_role_that_does_not_ship_plays_a_whole_game(mode, tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text(
        """
        cast = { killer = 2, night_nurse = 1 }
        [roles.night_nurse]
        outlives = 1
        abilities.tend = { effect = "save", uses = 2, barred = ["self", "repeat"] }
        abilities.examine = { effect = "check" }
        """
    )
    roles = dict(zip(SEATS, ["night_nurse", "killer", "killer", *["town"] * 5], strict=True))
    table = Table(table_of(8).players, load_rules(str(path)), mode, practice=False)
    room = rehearse(
        table,
        Players(
            {"Assassins": ["Emma", "Emma"], "Assassin": ["Emma", "Emma"], "Night Nurse": ["Emma", "Ben"]}
        ),
        roles=roles,
    )
    assert room.match.public.events[0] == Dawn() and room.match.public.winner
    assert "Ben is a killer" in {panel.card for panel in shown_to(room, "Alice")}
    briefing = [beat.caption for beat in day.briefing(room.match.speech, mode, can_hear=True)]
    assert any(line.startswith("For the Night Nurse: Save a player by night. Check a") for line in briefing)
    assert "  The Night Nurse checked Ben: yes." in text.story(room.match.public, [])


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("sizes", [range(5, 17), pytest.param(range(17, 41), marks=pytest.mark.long)])
def test_random_casts_of_every_size_play_to_an_end_and_a_recap(mode, sizes):
    winners = set()
    for players in sizes:
        cast = random_cast(players, Random(f"{mode} {players}"))
        rule = cast_rule({role: count for role, count in cast.items() if role != "town"})
        public = rehearse(
            table_of(players, mode=mode, house_rules=(rule, "timings.tap=3")), seed=players
        ).match.public
        assert public.closed and len(public.out) == len(set(public.out))
        page = html.recap_file(public, recap.scoreboard(public, {}))
        assert all(public.rules.called(role) in page for role in public.cast)
        winners.add(public.winner)
    assert len(winners) > 1
