"""Each role's rulings in docs/roles.md, alone and together. A player's name is their role."""

from dataclasses import replace

import pytest

from narrator.engine import knowledge, moves, night
from narrator.engine.events import Dawn, Declared, Grief, Shot, Verdict
from narrator.engine.moves import IllegalMoveError
from narrator.engine.public import Phase
from narrator.engine.record import Finding
from tests.support.engine_play import (
    allowed,
    chosen,
    count,
    dealt,
    duty_of,
    open_vote,
    play,
    rules_with,
    sleep,
    vote_out,
)

TOWN = "T1 T2 T3 T4 T5 T6"
EVERYONE = f"K serial_killer M P blocker bodyguard vigilante witch cupid elder cursed hunter jester {TOWN}"


def table(names, house=""):
    return dealt(f"{names} {TOWN}", house=house)


def acts(written):
    """Reads "kill=T1 link=T1+T2"."""
    return {act: names.replace("+", " ") for act, names in (part.split("=") for part in written.split())}


def next_night(game, out="T6", **choices):
    return vote_out(sleep(game, **choices), out)


def found(game, act):
    return game.nights[-1].outcome.findings.get(duty_of(game, act))


def last(names, house="", *, lovers=""):
    """The game once only `names` are left, as all the others have gone home."""
    game = sleep(dealt(f"{names} cupid9 {TOWN} K9", house=house), link=lovers)
    # They go all at once, or else the game could end early.
    gone = tuple(name for name in game.public.seats if name not in names.split())
    game = game.with_public(replace(game.public, out=gone[1:]))
    return play(game, moves.Leave(gone[0]))


@pytest.mark.parametrize(
    ("choices", "dead"),
    [
        ("kill=T1", "T1"),
        ("stab=K", "K"),
        ("kill=serial_killer stab=K", "K serial_killer"),
        ("kill=T2 stab=T1 shoot=T3 poison=T4", "T1 T2 T3 T4"),
        ("kill=T1 stab=T1 shoot=T1 poison=T1", "T1"),
        # Whoever dies tonight still acts tonight.
        ("kill=vigilante shoot=K", "K vigilante"),
        ("kill=witch poison=T1", "witch T1"),
        ("stab=M kill=T1 save=T1", "M"),
        ("stab=blocker block=K kill=T1", "blocker"),
        ("stab=bodyguard kill=T1 guard=T1", "bodyguard"),
        ("kill=cupid link=T1+T2 stab=T1", "cupid T1 T2"),
        # A save stops every attack, but not poison.
        ("kill=T1 stab=T1 shoot=T1 save=T1", ""),
        ("kill=T1 stab=T2 save=T1", "T2"),
        ("poison=T1 save=T1", "T1"),
        ("kill=T1 poison=T1 save=T1", "T1"),
        # So does a guard, who dies for it.
        ("guard=T1", ""),
        ("kill=T1 guard=T1", "bodyguard"),
        ("stab=T1 guard=T1", "bodyguard"),
        ("shoot=K guard=K", "bodyguard"),
        ("kill=T1 stab=T1 guard=T1", "bodyguard"),
        ("kill=T1 guard=T1 save=T1", ""),
        ("kill=T1 guard=T1 save=bodyguard", "bodyguard"),
        ("kill=T1 guard=T1 heal=T1", "bodyguard"),
        ("poison=T1 guard=T1", "T1"),
        ("kill=T1 poison=T1 guard=T1", "bodyguard T1"),
        # A heal undoes the killers' attack, and no other.
        ("kill=T1 heal=T1", ""),
        ("kill=witch heal=witch", ""),
        ("kill=T1 heal=T1 save=T1", ""),
        ("kill=T1 heal=T1 stab=T1", "T1"),
        ("kill=T1 heal=T1 stab=T1 save=T1", ""),
        # A blocked act does nothing, but a link comes before the block.
        ("kill=T1 block=K", ""),
        ("stab=T1 block=serial_killer", ""),
        ("shoot=T1 block=vigilante", ""),
        ("poison=T1 block=witch", ""),
        ("kill=T1 heal=T1 block=witch", "T1"),
        ("kill=T1 save=T1 block=M", "T1"),
        ("kill=T1 guard=T1 block=bodyguard", "T1"),
        ("kill=T1 guard=T1 block=K", ""),
        ("kill=T1 block=T1", "T1"),
        ("link=T1+T2 block=cupid kill=T1", "T1 T2"),
        ("kill=elder block=elder", ""),
        # Only the killers' attack is outlived, or turns its victim.
        ("kill=elder", ""),
        ("kill=cursed", ""),
        ("stab=elder shoot=cursed", "elder cursed"),
        ("poison=elder stab=cursed", "elder cursed"),
        ("kill=elder stab=elder", "elder"),
        ("kill=cursed poison=cursed", "cursed"),
        ("kill=elder guard=elder", "bodyguard"),
        # Nothing protects against grief.
        ("link=T1+T2 kill=T2", "T1 T2"),
        ("link=T1+T2 poison=T1 save=T2 guard=T2", "T1 T2"),
        ("link=T1+T2 kill=T1 save=T1", ""),
        ("link=T1+elder kill=T1", "elder T1"),
        ("link=T1+cursed kill=T1", "cursed T1"),
        ("link=T1+K kill=T1", "K T1"),
        ("link=T2+bodyguard kill=T1 guard=T1", "bodyguard T2"),
        ("link=T1 kill=T1", "T1"),
        ("kill=jester", "jester"),
    ],
)
def test_who_dies(choices, dead):
    public = sleep(dealt(EVERYONE), **acts(choices)).public
    assert public.events == (Dawn(tuple(dead.split())),)
    assert public.out == tuple(dead.split())


@pytest.mark.parametrize(
    ("choices", "dead"),
    [
        ("kill=T1 heal=T1 save=T1", "T1"),
        ("kill=T1 heal=T1", ""),
        ("kill=T1 save=T1", ""),
        ("kill=T1 heal=T1 save=T1 block=M", ""),
        ("kill=T1 heal=T1 save=T1 block=K", ""),
        ("kill=T1 heal=T1 save=T1 guard=T1", "bodyguard"),
        ("kill=elder heal=elder save=elder", ""),
    ],
)
def test_a_save_and_a_heal_may_cancel_each_other(choices, dead):
    game = dealt(EVERYONE, house="saved_and_healed_lives=false")
    assert sleep(game, **acts(choices)).public.out == tuple(dead.split())


def test_the_kill_fails_only_if_every_living_killer_is_blocked():
    game = table("K godfather blocker")
    assert sleep(game, kill="T1", block="K").public.out == ("T1",)
    assert sleep(next_night(game, "godfather"), kill="T1", block="K").public.out == ("godfather",)


def test_any_shared_act_fails_only_if_all_its_holders_are_blocked():
    assert sleep(table("K M1 M2 blocker"), kill="T1", save="T1", block="M1").public.out == ()


def test_of_two_bodyguards_the_one_who_chose_dies_or_else_the_first_who_is_free():
    game = table("K bodyguard1 bodyguard2 blocker")
    second = play(game, moves.Choose("bodyguard", "guard", "T1", "bodyguard2"))
    assert sleep(second, kill="T1").public.out == ("bodyguard2",)
    assert sleep(second, kill="T1", block="bodyguard2").public.out == ("bodyguard1",)
    assert sleep(game, kill="T1", guard="T1").public.out == ("bodyguard1",)


def test_a_godfather_is_a_killer():
    game = table("K godfather")
    assert "godfather" not in allowed(game, "kill")
    assert knowledge.of_player(game, "godfather").allies == ("K", "godfather")
    game = play(next_night(game, "K"), moves.Choose("godfather", "kill", "T1", "godfather"))
    assert vote_out(sleep(game), "godfather").public.winner == "town"


@pytest.mark.parametrize("role", sorted(rules_with().roles.keys() - {"police"}))
def test_what_a_check_shows(role):
    game = sleep(table(f"K P {role}"), check=role)
    assert found(game, "check") == Finding(role, role in ("killer", "serial_killer", "miller"))


def test_a_blocked_check_gives_no_result():
    assert found(sleep(table("K P blocker"), check="K", block="P"), "check") == Finding("K", None)


def test_an_answer_that_was_told_stays_as_it_was():
    game = chosen(table("K P blocker"), check="K")
    game = sleep(play(game, moves.Tell(duty_of(game, "check"))), block="P")
    assert found(game, "check") == Finding("K", True)


@pytest.mark.parametrize(
    ("out", "was_killer"),
    [("K2", True), ("godfather", True), ("miller", False), ("minion", False), ("serial_killer", False)],
)
def test_the_medium_learns_the_truth(out, was_killer):
    game = sleep(table("K1 K2 godfather miller minion serial_killer medium"))
    assert found(game, "ask") is None
    assert found(sleep(vote_out(game, out)), "ask") == Finding(out, was_killer)


def test_the_medium_learns_only_of_those_voted_out():
    game = vote_out(sleep(table("K1 K2 hunter medium", "nominations=true")), "hunter")
    game = sleep(play(game, moves.Shoot("K2")), kill="T1")
    assert found(game, "ask") == Finding("hunter", False)
    assert found(sleep(open_vote(game)), "ask") == Finding("hunter", False)


def test_a_blocked_medium_gets_no_result_and_a_dead_one_nothing():
    game = next_night(table("K1 K2 medium blocker"), "K2")
    assert found(sleep(game, block="medium"), "ask") == Finding("K2", None)
    assert found(sleep(game, kill="medium"), "ask") == Finding("K2", True)
    assert found(sleep(next_night(game, kill="medium")), "ask") is None


def test_who_knows_whom():
    game = table("K godfather minion mason1 mason2 miller1 miller2 serial_killer cursed")
    known = {name: knowledge.of_player(game, name).allies for name in game.public.seats}
    assert known["K"] == known["godfather"] == known["minion"] == ("K", "godfather")
    assert known["mason1"] == known["mason2"] == ("mason1", "mason2")
    assert known["miller1"] == known["T1"] == known["cursed"] == ()
    assert known["serial_killer"] == ("serial_killer",)
    assert "minion" in allowed(game, "kill")


@pytest.mark.parametrize("act", ["stab", "check", "block", "guard", "shoot", "poison"])
def test_most_acts_cannot_be_aimed_at_oneself(act):
    game = dealt(EVERYONE)
    assert {*game.public.seats} - {*allowed(game, act)} == {*game.on_duty(duty_of(game, act))}


@pytest.mark.parametrize("act", ["shoot", "poison"])
def test_an_act_is_spent_even_on_a_saved_player_but_not_when_blocked(act):
    game = dealt(EVERYONE)
    (holder,) = game.on_duty(duty_of(game, act))
    assert allowed(next_night(game), act)
    assert allowed(next_night(game, **{act: "T1"}, block=holder), act)
    assert not allowed(next_night(game, **{act: "T1"}, save="T1"), act)


def test_two_vigilantes_have_two_bullets_and_fire_one_a_night():
    game = next_night(chosen(table("K vigilante1 vigilante2"), shoot="T1"), shoot="T2")
    assert game.public.out == ("T2", "T6")
    assert not allowed(next_night(game, "T5", shoot="T1"), "shoot")


def test_the_witch_sees_the_victim_and_can_heal_nobody_else():
    game = table("K witch M")
    assert allowed(game, "heal") == []
    game = chosen(game, kill="T1", save="T1")
    known = knowledge.of_player(game, "witch", duty_of(game, "heal"))
    assert (known.victim, known.options["T1"], known.options["T2"]) == ("T1", "heal", "poison")
    with pytest.raises(IllegalMoveError):
        chosen(game, heal="T2")


def test_the_witch_uses_one_potion_a_night_and_keeps_the_other():
    game = next_night(table("K witch"), kill="T1", heal="T1", poison="T2")
    assert game.public.out == ("T1", "T2", "T6")
    game = chosen(game, kill="T3")
    assert night.options(game, duty_of(game, "heal")) == {"T3": "heal"}
    game = chosen(next_night(game, "T5", heal="T3"), kill="T3")
    assert night.options(game, duty_of(game, "heal")) == {}


def test_a_blocked_heal_is_not_spent():
    game = next_night(table("K witch blocker"), kill="T1", heal="T1", block="witch")
    assert allowed(chosen(game, kill="T2"), "heal") == ["T2"]


def test_a_heal_is_not_spent_if_the_killers_then_choose_another_victim():
    game = next_night(chosen(table("K witch"), kill="T1", heal="T1"), kill="T2")
    assert "T2" in game.public.out and allowed(chosen(game, kill="T1"), "heal") == ["T1"]


def test_the_witch_may_be_barred_from_healing_herself():
    game = table("K witch", "self_heal=false")
    assert (allowed(chosen(game, kill="witch"), "heal"), allowed(chosen(game, kill="T1"), "heal")) == (
        [],
        ["T1"],
    )


@pytest.mark.parametrize(
    "choices", ["kill=hunter", "stab=hunter", "shoot=hunter", "poison=hunter", "link=hunter+T2 kill=T2"]
)
def test_the_hunter_shoots_however_he_dies(choices):
    game = sleep(dealt(EVERYONE), **acts(choices), block="hunter")
    assert (game.public.phase, game.public.revealed) == (Phase.SHOT, {"hunter": "hunter"})
    public = play(game, moves.Shoot("elder")).public
    assert (public.events[-1], public.out[-1]) == (Shot("hunter", "elder"), "elder")
    assert public.phase is Phase.DISCUSSION


def test_poison_may_silence_the_hunter():
    game = table("K hunter witch", "shot_after_poison=false")
    public = sleep(game, poison="hunter").public
    assert (public.phase, public.revealed) == (Phase.DISCUSSION, {})
    assert sleep(game, kill="hunter").public.phase is Phase.SHOT


def test_a_hunter_who_is_voted_out_shoots_the_living_or_nobody_and_night_falls():
    game = next_night(table("K hunter"), "hunter", kill="T1")
    for name in ("T1", "hunter"):
        with pytest.raises(IllegalMoveError):
            play(game, moves.Shoot(name))
    public = play(game, moves.Shoot(None)).public
    assert (public.out, public.phase) == (("T1", "hunter"), Phase.NIGHT)


def test_the_shot_comes_before_wins_are_checked():
    game = sleep(dealt("K1 K2 hunter T1 T2", house="parity_win=true"), kill="hunter")
    assert game.public.winner is None
    assert [play(game, moves.Shoot(name)).public.winner for name in ("K1", None)] == [None, "killers"]


def test_shots_and_grief_go_on_until_none_is_left():
    game = sleep(table("K hunter1 hunter2 cupid"), link="T1 hunter2", kill="hunter1")
    public = play(game, moves.Shoot("T1"), moves.Shoot("K")).public
    assert public.events[1:] == (Shot("hunter1", "T1"), Grief("hunter2"), Shot("hunter2", "K"))
    assert public.winner == "town"


def test_going_home_is_no_death():
    game = sleep(table("K hunter cupid jester"), link="hunter T1")
    public = play(game, moves.Leave("hunter"), moves.Leave("jester")).public
    assert (public.out, public.phase, public.winner) == (("hunter", "jester"), Phase.DISCUSSION, None)


def test_lovers_learn_of_each_other_and_nobody_else_does():
    game = chosen(table("K cupid"), link="K T1")
    assert knowledge.new_lovers(game) == ("K", "T1")
    game = sleep(game)
    known = {name: knowledge.of_player(game, name).lovers for name in game.public.seats}
    assert {name: lovers for name, lovers in known.items() if lovers} == dict.fromkeys(
        ["K", "T1"], ("K", "T1")
    )


def test_cupid_links_two_different_players_on_the_first_night_only():
    game = table("K cupid")
    with pytest.raises(IllegalMoveError):
        chosen(game, link="T1 T1")
    assert sleep(game, link="cupid T1", kill="T1").public.out == ("cupid", "T1")
    assert not allowed(next_night(game), "link")


def test_a_lover_follows_one_who_is_voted_out():
    public = next_night(table("K cupid"), "T2", link="T1 T2").public
    assert (public.events[-2:], public.out) == ((Verdict("T2"), Grief("T1")), ("T2", "T1"))


def test_the_elder_outlives_only_the_first_attack_that_would_have_killed():
    game = table("K elder M witch bodyguard blocker")
    for out, rescue in enumerate(("save=elder", "heal=elder", "guard=elder", "block=K", ""), 1):
        game = next_night(game, f"T{out}", kill="elder", **acts(rescue))
        assert "elder" in game.public.living
    assert "elder" in sleep(game, kill="elder").public.out


def test_each_elder_has_a_life_to_spare():
    game = next_night(table("K elder1 elder2"), kill="elder1")
    assert sleep(game, kill="elder2").public.out == ("T6",)


@pytest.mark.parametrize("rescue", ["save=cursed", "heal=cursed", "guard=cursed", "block=K", "stab=cursed"])
def test_the_cursed_turns_only_when_the_killers_attack_would_have_killed(rescue):
    game = chosen(dealt(EVERYONE), kill="cursed", **acts(rescue))
    assert not knowledge.of_fate(game, "cursed").turned
    assert sleep(game).roles["cursed"] == "cursed"


def test_the_cursed_is_told_that_night_checks_as_a_killer_and_wins_with_them():
    game = chosen(dealt("K cursed P T1 T2", house="parity_win=true"), kill="cursed", check="cursed")
    assert knowledge.of_fate(game, "cursed").turned
    game = sleep(game)
    assert found(game, "check") == Finding("cursed", True)
    assert knowledge.of_player(game, "cursed").allies == ("K", "cursed")
    ending = vote_out(game, "T1").public.ending
    assert (ending.winner, ending.winners, ending.dealt["cursed"]) == ("killers", ("K", "cursed"), "cursed")


def test_the_cursed_carries_on_for_a_killer_who_dies_that_night():
    game = sleep(table("K cursed vigilante"), kill="cursed", shoot="K")
    assert (game.public.winner, game.killers) == (None, ("cursed",))


def test_a_truce_bars_every_harm_and_nothing_else():
    game = dealt(EVERYONE, house="opening=quiet-night")
    assert not any(allowed(game, act) for act in ("kill", "stab", "shoot", "poison", "heal"))
    assert all(allowed(game, act) for act in ("link", "block", "save", "guard", "check"))


def test_the_mayor_votes_twice_only_once_declared():
    game, ballots = sleep(dealt("K mayor T1 T2 T3")), "T1 T2 T2 T1 K"
    assert count(open_vote(game), ballots).public.runoff
    game = play(game, moves.Declare("mayor"))
    assert (game.public.events[-1], game.public.revealed) == (Declared("mayor", "mayor"), {"mayor": "mayor"})
    game = count(open_vote(game), ballots)
    assert game.public.out == ("T2",)
    assert count(open_vote(sleep(game)), "T1 T3 T3 T1").public.out == ("T2", "T3")


def test_a_majority_is_half_of_all_the_votes():
    game = play(sleep(dealt("K mayor T1 T2 T3 T4", "mafia")), moves.Declare("mayor"))
    assert count(open_vote(game, "T4"), "T4 T4 T4 - - -").public.out == ("T4",)
    assert count(open_vote(game, "T4"), "T4 T4 - - - -").public.out == ()


def test_a_false_declaration_is_announced_and_gains_nothing():
    game = play(sleep(table("K mayor")), moves.Declare("K"))
    assert (game.public.events[-1], game.public.declared, game.public.revealed) == (
        Declared("K", None),
        {},
        {},
    )


def test_only_the_living_declare_and_only_by_day():
    for game in (table("K mayor"), sleep(table("K mayor"), kill="mayor")):
        with pytest.raises(IllegalMoveError):
            play(game, moves.Declare("mayor"))


def test_the_jester_wins_alone_if_voted_out_even_by_lots():
    ending = next_night(table("K serial_killer jester"), "jester").public.ending
    assert (ending.winner, ending.winners) == ("jester", ("jester",))
    game = count(
        open_vote(sleep(dealt("K jester T1 T2 T3 T4", house="tie=lots"))), "T1 T1 jester jester K T2"
    )
    assert play(game, moves.DrawLots("jester")).public.winner == "jester"


def test_the_jester_outranks_a_win_that_his_going_brings_about():
    assert next_night(table("K jester cupid"), "jester", link="jester K").public.winner == "jester"


def test_any_other_death_of_the_jester_is_a_plain_one():
    game = table("K jester hunter cupid")
    assert play(next_night(game, "hunter"), moves.Shoot("jester")).public.winner is None
    assert next_night(game, "T1", link="jester T1").public.winner is None
    assert "jester" not in next_night(game, "K").public.ending.winners


@pytest.mark.parametrize(
    ("left", "house", "lovers", "winner"),
    [
        ("K minion", "", "", "killers"),
        ("K minion", "one_on_one_win=false", "", None),
        ("K minion T0", "parity_win=true", "", None),
        ("minion T0", "", "", "town"),
        ("godfather T0", "", "", "killers"),
        ("K jester", "", "", "killers"),
        ("cursed miller", "", "", "town"),
        ("serial_killer", "", "", "serial_killer"),
        ("serial_killer T0", "one_on_one_win=false", "", "serial_killer"),
        ("serial_killer K", "parity_win=true", "", "serial_killer"),
        ("serial_killer T0 M", "", "", None),
        ("serial_killer K1 K2", "parity_win=true", "", None),
        ("K T0", "", "K T0", "lovers"),
        ("serial_killer K", "", "serial_killer K", "lovers"),
        ("serial_killer T0", "", "serial_killer T0", "lovers"),
        ("serial_killer jester", "", "serial_killer jester", "lovers"),
        ("minion T0", "", "minion T0", "lovers"),
        ("K T0 M", "", "K T0", None),
        ("M T0", "", "M T0", "town"),
        ("K minion", "", "K minion", "killers"),
        ("K1 K2", "", "K1 K2", "killers"),
    ],
)
def test_who_has_won(left, house, lovers, winner):
    assert last(left, house, lovers=lovers).public.winner == winner


def test_the_minion_wins_with_the_killers_even_when_dead():
    game = sleep(dealt("K1 K2 minion T1 T2", house="parity_win=true"), kill="minion")
    assert game.public.ending.winners == ("K1", "K2", "minion")


def test_with_nobody_left_it_is_a_draw_even_if_a_hunter_has_a_shot():
    game = dealt("K serial_killer vigilante witch hunter")
    public = sleep(game, kill="serial_killer", stab="witch", shoot="K", poison="vigilante").public
    assert (public.living, public.winner) == (("hunter",), "town")
    game = dealt("K serial_killer cupid witch hunter")
    game = next_night(game, "cupid", link="hunter witch")
    public = sleep(game, kill="serial_killer", stab="witch", poison="K").public
    assert (public.living, public.winner, public.ending.winners) == ((), "draw", ())
