import csv
import json
import math

import pytest

from narrator.cli import main
from narrator.language import text
from narrator.presets import load_rules
from narrator.presets.casts import cast_for
from narrator.setup import exact_odds, odds


def chance(players, house, believed=False, preset="assassin"):
    rules = load_rules(preset, house.split())
    return exact_odds.town_chance(rules, cast_for(rules, players), believed=believed)


def report(capsys, words):
    assert main(["odds", *words.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_published_odds(outside_data, capsys):
    with (outside_data / "town-win-odds.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert rows
    for row in rows:
        cast = f"--players {row['players']} --killers {row['killers']} --medics 0 --police 0"
        town = report(capsys, f"{cast} --rule parity_win=true")["town"]
        assert 100 * town == pytest.approx(float(row["town_win_percent"]), abs=0.02), row


@pytest.mark.parametrize(
    ("house", "expected"),
    [
        # One vote among four; after a miss, the night leaves one against one.
        ("", 1 / 4),
        ("one_on_one_win=false", 1 / 4 + 3 / 4 * 1 / 2),
        ("opening=day", 1 / 5 + 4 / 5 * 1 / 3),
        ("opening=quiet-night", 1 / 5 + 4 / 5 * 1 / 3),
        ("killers=2 opening=day", 2 / 5 * 1 / 3),
        # Two against two is lost at parity, and otherwise hangs on a vote and then on lots.
        ("killers=2 parity_win=true", 0),
        ("killers=2 one_on_one_win=false", 2 / 4 * 1 / 2),
    ],
)
def test_five_plain_players_worked_by_hand(house, expected):
    assert chance(5, f"medics=0 police=0 {house}") == pytest.approx(expected)


def test_a_believed_policeman_worked_by_hand():
    # He dies first 1 time in 4. Otherwise he checked the killer, the victim, or one of two others.
    assert chance(5, "medics=0", believed=True) == pytest.approx(
        1 / 4 * 1 / 4 + 3 / 4 * (1 / 4 + 1 / 4 * 1 / 3 + 2 / 4 * 1 / 2)
    )


@pytest.mark.parametrize(
    ("house", "rescue"),
    [
        ("", 1 / 5),
        ("medics=2", 1 / 5),
        ("self_save=false", 2 / 3 * 1 / 4),
        ("medics=2 self_save=false", 1 / 3 * 1 / 3),
    ],
)
def test_the_first_save_worked_by_hand(house, rescue):
    # Two killers of five win at once at parity, unless the first victim is saved.
    cast = f"killers=2 police=0 parity_win=true {house}"
    assert chance(5, cast) == pytest.approx(rescue * chance(5, f"{cast} opening=day"))


def test_no_repeat_save_costs_the_town_its_policeman():
    # The medic guards the revealed policeman on one night, and can't on the next.
    house = "killers=2 opening=day"
    assert chance(12, f"{house} repeat_save=false", believed=True) < chance(12, house, believed=True) - 0.05


def test_without_police_both_models_agree():
    assert chance(9, "police=0", believed=True) == pytest.approx(chance(9, "police=0"))


@pytest.mark.parametrize(
    ("preset", "players", "house"),
    [
        ("assassin", 8, ""),
        ("mafia", 7, ""),
        ("assassin", 6, "opening=day parity_win=true"),
        ("mafia", 6, "opening=quiet-night repeat_save=false"),
        ("assassin", 5, "self_save=false repeat_save=false one_on_one_win=false"),
        ("assassin", 8, "killers=3 medics=2 police=2 repeat_save=false self_save=false"),
    ],
)
def test_bots_on_the_real_engine_agree(preset, players, house):
    rules, games = load_rules(preset, house.split()), 600
    exact, tried = (
        odds.odds_for(rules, players),
        odds.by_trials(rules, cast_for(rules, players), games, math.inf),
    )
    for expected, found in ((exact.chances["town"], tried.chances["town"]), (exact.believed, tried.believed)):
        assert found == pytest.approx(expected, abs=3.5 * math.sqrt(expected * (1 - expected) / games))


def test_the_classic_roles_are_exact_however_they_are_named(capsys):
    counted = report(capsys, "--players 9 --killers 2")
    assert (counted["margin"], counted["games"]) == (0, 0)
    assert counted["chances"] == pytest.approx({"town": counted["town"], "killers": 1 - counted["town"]})
    assert report(capsys, "--players 9 --cast killer=2,medic,police --rule roles.medic.one=Witch") == counted


@pytest.mark.parametrize("change", ["roles.medic.abilities.save.uses=1", "roles.town.last_shot=true"])
def test_a_classic_role_that_does_something_else_is_played_out(capsys, change):
    assert report(capsys, f"--players 7 --rule {change}")["margin"] > 0


def test_trials_give_every_side_its_chance_and_the_margin(capsys):
    words = "--players 9 --cast killer,serial_killer,jester,cupid,police"
    found = report(capsys, words)
    assert [*found["chances"]][:5] == ["town", "killers", "lovers", "serial_killer", "jester"]
    assert sum(found["chances"].values()) == pytest.approx(1, abs=0.001)
    assert found["margin"] == pytest.approx(1.96 * math.sqrt(0.25 / found["games"]), abs=0.001)
    assert (found["cast"]["killers"], found["cast"]["jester"], found["fairer"]) == (1, 1, None)
    assert main(["odds", *words.split()]) == 0
    shown = capsys.readouterr().out
    assert "%  The Serial Killer" in shown
    assert "margin" in shown


def test_trials_of_a_jester_worked_by_hand():
    # He outlives the first night 3 times in 4, and is then voted out 1 time in 4. There is no second vote.
    rules = load_rules("assassin", ["cast=killer,jester"])
    found = odds.by_trials(rules, cast_for(rules, 5), 1000, math.inf)
    assert found.chances == pytest.approx(
        {"town": 1 / 4, "killers": 9 / 16, "jester": 3 / 16}, abs=found.margin
    )


def test_trials_stop_at_their_deadline():
    rules = load_rules("assassin", ["cast=killer,witch"])
    assert odds.by_trials(rules, cast_for(rules, 40), seconds=0).games == 1


def test_counts_on_the_command_line_outrank_a_named_cast(capsys):
    cast = report(capsys, "--players 9 --cast killer,medic --killers 2 --police 1")["cast"]
    assert cast == {"killers": 2, "medics": 1, "police": 1, "town": 5}


def test_a_fairer_cast_changes_only_the_killers():
    cast, town = odds.odds_for(load_rules("mafia"), 8).fairer
    assert cast == {"killer": 1, "medic": 1, "police": 1, "town": 5}
    assert town == pytest.approx(chance(8, "killers=1", preset="mafia"))


def test_a_fairer_cast_may_have_more_killers():
    cast, town = odds.odds_for(load_rules("assassin", ["killers=1"]), 40).fairer
    assert cast["killer"] == 3
    assert abs(town - 0.5) <= abs(chance(40, "killers=1") - 0.5) - exact_odds.CLEARLY


def test_a_fair_cast_gets_no_suggestion():
    assert odds.odds_for(load_rules(), 7).fairer is None


def test_the_report_says_what_it_assumes(capsys):
    assert main(["odds", "--players", "8"]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    assert "2 Assassins, 1 Medic, 1 Policeman, 4 Townspeople" in shown
    assert f"{chance(8, ''):.1%}" in shown
    assert text("odds.assumes.random") in shown
    assert text("odds.assumes.believed") in shown


def test_counts_on_the_command_line_outrank_the_rules(capsys):
    found = report(capsys, "--players 10 --rules mafia --rule traditional_cast=true --killers 1 --police 2")
    assert found["cast"] == {"killers": 1, "medics": 1, "police": 2, "town": 6}
    assert found["town_believed"] > found["town"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--players 4", "5 to 40"),
        ("--players 41", "5 to 40"),
        ("--players 8 --killers 0", "no killers"),
        ("--players 8 --killers -1", "killers can't be -1"),
        ("--players 8 --killers 4 --rule parity_win=true", "already won"),
        ("--players 5 --medics 4", "6 roles"),
        ("--players 8 --cast witch,hunter", "nobody who kills"),
        ("--players 8 --cast killer,wich", "Did you mean witch"),
    ],
)
def test_a_bad_cast_is_refused(capsys, words, cause):
    assert main(["odds", *words.split()]) == 2
    assert cause in capsys.readouterr().err
