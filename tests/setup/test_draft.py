from collections import Counter

from narrator.cli.options import STAND_INS
from narrator.presets import load_rules
from narrator.presets.casts import cast_for, ready_casts
from narrator.setup.draft import Draft
from narrator.table import Player

TWELVE = [*map(Player, STAND_INS.split()[:12])]


def cast(draft):
    return draft.table().new_game().public.cast


def test_a_ready_cast_grows_with_the_table():
    for ready in ready_casts(load_rules(), 12):
        assert cast(Draft().with_ready_cast(ready.id).seating(TWELVE)) == ready.cast


def test_a_cast_of_the_hosts_own_stays_as_it_is():
    ready = Draft().with_ready_cast(ready_casts(load_rules(), 5)[1].id)
    for draft in (ready.with_cast(Counter(killer=1, hunter=1)), ready.ruling("cast=killer,hunter")):
        assert cast(draft.seating(TWELVE)) == {"killer": 1, "hunter": 1, "town": 10}


def test_a_cast_that_is_put_back_as_it_was_grows_again():
    draft = Draft().with_cast(Counter(killer=1, hunter=1)).with_cast(cast_for(load_rules(), 5))
    assert cast(draft.seating(TWELVE)) == cast_for(load_rules(), 12)


def test_a_new_list_keeps_the_score_and_the_phone_of_those_who_are_still_on_it():
    draft = Draft(guests={"seated": [{"name": "Ben", "wins": 2, "phone": "a"}, {"name": "Gil", "wins": 1}]})
    guests = draft.seating([Player("Ann"), Player("ben", "Benny")]).guests
    assert [(each.name, each.say, each.wins, each.phone) for each in guests] == [
        ("Ann", "", 0, ""),
        ("ben", "Benny", 2, "a"),
        ("Gil", "", 1, ""),
    ]
    assert guests.away == (guests.named("Gil"),)


def test_an_old_list_that_can_no_longer_be_read_keeps_every_line():
    assert [*Draft(guests="Lee, Ann\nWu, Bo\n").guests.scores] == ["Lee, Ann", "Wu, Bo"]


def test_a_rule_for_the_classic_cast_is_not_outranked_by_a_remembered_cast():
    draft = Draft().seating(TWELVE).with_cast(Counter(killer=1, hunter=1)).ruling("Killers = 4")
    assert cast(draft)["killer"] == 4 and "hunter" not in cast(draft)
