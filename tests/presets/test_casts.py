import math

import pytest

from narrator.engine.rules import RulesError
from narrator.presets import PRESETS, load_rules
from narrator.presets.casts import cast_for, cast_rule, ready_casts
from narrator.setup.odds import by_trials


def cast_of(written, players=8, *house, preset="assassin"):
    return cast_for(load_rules(preset, [f"cast={written}", *house]), players)


@pytest.mark.parametrize(
    "written",
    [
        "killer=2,witch,hunter",
        " Hunter ; WITCH=1, killers = 2,",
        "killer,killer,witch,hunter,medic=0,town=1",
        "Werewolves:2,Witch,Hunter",
        "{ Killer = 2, witch = 1, hunter = 1 }",
    ],
)
def test_a_cast_as_people_type_it(written):
    cast = cast_of(written, preset="werewolf")
    assert [*cast.items()] == [("killer", 2), ("witch", 1), ("hunter", 1), ("town", 4)]


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("", "ROLE=COUNT"),
        ("killer=two", "ROLE=COUNT"),
        ("killer=-1", "ROLE=COUNT"),
        ("killer=1.5", "ROLE=COUNT"),
        ("5", "cast can't be 5"),
        ("killer=99", "cast.killer can't be 99"),
        ("killer,wich", "no role called 'wich'. Did you mean witch"),
        ("{ killer = 1, wich = 1 }", "Did you mean witch"),
        ("killer=2,mason=7", "9 roles to deal, but only 8 players"),
        ("killer=0", "nobody who kills"),
        ("witch,vigilante,minion", "nobody who kills"),
        ("killer=7,godfather", "already won"),
        ("serial_killer,minion", "Accomplice needs a killer"),
        ("serial_killer,cursed", "Turncoat needs a killer"),
        ("serial_killer=2", "only one Serial Killer"),
        ("killer,cursed=2", "only one Turncoat"),
    ],
)
def test_a_cast_that_cannot_be_played_is_refused_with_the_reason(written, reason):
    with pytest.raises(RulesError, match=reason):
        cast_of(written)


def test_two_roles_of_one_name_cannot_be_in_one_cast():
    with pytest.raises(RulesError, match="both called Witch"):
        cast_of("killer,medic,witch", 8, "roles.medic.one=Witch")


def test_a_named_cast_outranks_the_counts_and_fits_any_table():
    cast = cast_of("killer,witch", 8, "killers=3", "traditional_cast=true")
    assert cast_for(load_rules("assassin", [cast_rule(cast)]), 6) == {"killer": 1, "witch": 1, "town": 4}


@pytest.mark.parametrize("preset", PRESETS)
def test_every_table_has_ready_casts(preset):
    rules, seen = load_rules(preset), set()
    for players in range(5, 41):
        ready = ready_casts(rules, players)
        assert (ready[0].id, ready[0].cast) == ("classic", cast_for(rules, players))
        assert len({cast_rule(each.cast) for each in ready}) == len(ready) == 6
        assert all(each.cast.total() == players for each in ready)
        seen.update(*(each.cast for each in ready))
    assert seen == rules.roles.keys()


def test_a_ready_cast_that_the_rules_cannot_play_is_left_out():
    ready = ready_casts(load_rules("assassin", ["killers=4", "parity_win=true"]), 8)
    assert [each.id for each in ready] == ["potions", "hearts", "watch", "liars", "mayhem"]


@pytest.mark.parametrize("players", [5, 8, 11])
def test_ready_casts_are_fair_at_the_usual_sizes(players):
    """scripts/benchmarks/casts.py tries every size, with more games."""
    rules = load_rules()
    for ready in ready_casts(rules, players)[1:]:
        odds = by_trials(rules, ready.cast, 80, math.inf)
        assert 0.25 < (odds.chances["town"] + odds.believed) / 2 < 0.75, ready.id
