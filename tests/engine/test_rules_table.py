"""One test for each cell of the table in docs/rules.md, and for each rule under it."""

import pytest

from narrator.engine import day, knowledge, moves
from narrator.engine.duties import all_duties
from narrator.engine.events import Dawn, Verdict
from narrator.engine.moves import IllegalMoveError
from narrator.engine.public import Phase
from narrator.engine.record import Finding
from narrator.engine.rules import RulesError
from narrator.presets import load_rules
from narrator.presets.casts import cast_for
from tests.support.engine_play import (
    allowed,
    cast_ballots,
    chosen,
    count,
    dealt,
    duty_of,
    open_vote,
    play,
    sleep,
    vote_out,
)

both = pytest.mark.parametrize("preset", ["assassin", "mafia"])
SIX = "K M P T1 T2 T3"


def first_wordings(preset):
    return {key: wordings[0] for key, wordings in load_rules(preset).lines.items()}


def first_day(preset="assassin", house="", names=SIX):
    return sleep(dealt(names, preset, house))


@pytest.mark.parametrize(
    ("preset", "names"),
    [
        ("assassin", ["Assassins", "Medic", "Policeman", "Townspeople"]),
        ("mafia", ["Mafia", "Doctor", "Detective", "Citizens"]),
        ("werewolf", ["Werewolves", "Healer", "Seer", "Villagers"]),
    ],
)
def test_names(preset, names):
    rules = load_rules(preset)
    assert [rules.called(*counted) for counted in cast_for(rules, 8).items()] == names


@pytest.mark.parametrize(
    ("preset", "role", "bands"),
    [
        ("assassin", "killer", [(5, 7, 1), (8, 19, 2), (20, 26, 3), (27, 33, 4), (34, 40, 5)]),
        ("mafia", "killer", [(5, 14, 2), (15, 24, 3), (25, 32, 4), (33, 40, 5)]),
        ("assassin", "police", [(5, 14, 1), (15, 29, 2), (30, 40, 3)]),
        ("mafia", "police", [(5, 40, 1)]),
        ("assassin", "medic", [(5, 40, 1)]),
        ("mafia", "medic", [(5, 40, 1)]),
    ],
)
def test_cast_by_players(preset, role, bands):
    rules = load_rules(preset)
    expected = [number for least, most, number in bands for _ in range(least, most + 1)]
    assert [cast_for(rules, players)[role] for players in range(5, 41)] == expected
    assert all(cast_for(rules, players).total() == players for players in range(5, 41))


@both
@pytest.mark.parametrize("players", [4, 41])
def test_tables_hold_5_to_40(preset, players):
    with pytest.raises(RulesError, match="5 to 40"):
        cast_for(load_rules(preset), players)


@both
def test_the_game_opens_with_a_night_of_killers_then_medic_then_police(preset):
    public = dealt(preset=preset).public
    assert (public.phase, public.night) == (Phase.NIGHT, 1)
    assert [duty.role for duty in all_duties(public.rules, public.cast)] == ["killer", "medic", "police"]


def test_assassin_night_wording():
    lines = first_wordings("assassin")
    assert "close your eyes" in lines["night"]
    assert "wish to kill" in lines["killer_wake"]
    assert "Thank you" in lines["killer_sleep"]
    assert "save" in lines["medic_wake"]
    assert "accuse" in lines["police_wake"]
    assert "Nobody died" in lines["no_victim"]


def test_mafia_night_wording():
    lines = first_wordings("mafia")
    assert "Heads down" in lines["night"]
    for role in ("killer", "medic", "police"):
        assert "please wake" in lines[f"{role}_wake"]
        assert "please sleep" in lines[f"{role}_sleep"]
    assert "morning" in lines["morning"]
    assert "leaves the circle" in lines["victim"]
    assert "Nobody died" in lines["no_victim"]


@both
@pytest.mark.parametrize(("name", "answer"), [("K2", True), ("M", False), ("T1", False)])
def test_the_police_get_a_true_answer(preset, name, answer):
    game = chosen(dealt(preset=preset), check=name)
    game = play(game, moves.Tell(duty_of(game, "check")))
    assert knowledge.of_player(game, "P").findings == (Finding(name, answer),)


@both
def test_dawn_names_the_victim(preset):
    public = sleep(dealt(preset=preset), kill="T1", save="T2").public
    assert public.events == (Dawn(("T1",)),)
    assert "T1" not in public.living
    assert public.phase is Phase.DISCUSSION


@both
def test_a_save_looks_like_a_night_with_no_kill(preset):
    game = dealt(preset=preset)
    assert sleep(game, kill="T1", save="T1").public == sleep(game).public
    assert sleep(game).public.events == (Dawn(()),)


def test_assassin_day_has_each_living_player_vote_in_turn():
    game = open_vote(sleep(dealt(SIX), kill="M"))
    assert game.public.voter == "K"
    with pytest.raises(IllegalMoveError, match="P has voted"):
        play(game, moves.Vote("P", "K"), moves.Vote("P", "K"))
    game = cast_ballots(game, "P K K K K")
    assert [voter for voter, _ in game.public.ballots] == ["K", "P", "T1", "T2", "T3"]
    assert game.public.phase is Phase.TALLY


def test_assassin_day_has_no_abstaining():
    with pytest.raises(IllegalMoveError, match="can't vote for nobody"):
        play(open_vote(first_day()), moves.Vote("K", None))


def test_assassin_day_puts_out_whoever_has_most_votes():
    public = count(open_vote(first_day()), "T1 T1 K M P T2").public
    assert (public.events[-1], public.phase) == (Verdict("T1"), Phase.NIGHT)


def test_mafia_day_votes_for_a_nominee_or_nobody():
    game = open_vote(first_day("mafia"), "T1", "T2")
    assert day.options(game.public, "K") == ["T1", "T2", None]
    with pytest.raises(IllegalMoveError):
        play(game, moves.Vote("K", "T3"))


@pytest.mark.parametrize(
    ("names", "ballots", "out"),
    [
        (SIX, "T1 T1 T1 - - -", "T1"),
        (SIX, "T1 T1 - - - -", None),
        (SIX, "- - - - - -", None),
        ("K M P T1 T2", "T1 T1 T1 - -", "T1"),
        # Two would be half, if the nominee didn't count.
        ("K M P T1 T2", "T1 T1 - - -", None),
    ],
)
def test_mafia_day_needs_half_of_the_living(names, ballots, out):
    assert count(open_vote(first_day("mafia", names=names), "T1"), ballots).public.events[-1].out == out


def test_mafia_table_may_put_nobody_out():
    public = open_vote(first_day("mafia")).public
    assert (public.events[-1], public.phase) == (Verdict(None, reason="no_nominee"), Phase.NIGHT)


def test_assassin_tie_has_a_runoff_in_which_all_vote():
    game = count(open_vote(first_day()), "T1 T1 T2 T2 K M")
    assert (game.public.events[-1].tied, game.public.events[-1].runoff) == (("T1", "T2"), True)
    assert day.options(game.public, "K") == ["T1", "T2"]
    assert day.options(game.public, "T1") == ["T2"]
    assert count(game, "T2 T2 T2 T2 T1 T1").public.out == ("T2",)


def test_assassin_second_tie_goes_to_lots():
    game = count(count(open_vote(first_day()), "T1 T1 T2 T2 K M"), "T1 T1 T2 T2 T1 T2")
    assert (game.public.phase, game.public.out) == (Phase.LOTS, ())
    with pytest.raises(IllegalMoveError, match="not among the tied"):
        play(game, moves.DrawLots("K"))
    assert play(game, moves.DrawLots("T1")).public.events[-1] == Verdict("T1", by_lot=True)


def test_a_five_way_tie_puts_out_one():
    ring = "M P T1 T2 K"
    game = count(count(open_vote(first_day(names="K M P T1 T2")), ring), ring)
    assert len(game.public.candidates) == 5
    assert play(game, moves.DrawLots("P")).public.out == ("P",)


def test_mafia_tie_puts_nobody_out():
    public = count(open_vote(first_day("mafia"), "T1", "T2"), "T1 T1 T2 T2 T1 T2").public
    assert (public.events[-1], public.phase) == (Verdict(None, reason="tie"), Phase.NIGHT)


@both
def test_the_town_wins_when_no_killer_is_left(preset):
    game = vote_out(sleep(dealt(preset=preset)), "K1")
    assert game.public.winner is None
    public = vote_out(sleep(game), "K2").public
    assert (public.winner, public.phase) == ("town", Phase.OVER)


@both
def test_killers_win_when_nobody_else_is_left(preset):
    game = sleep(dealt("K1 K2 K3 T1 T2", preset), kill="T1")
    assert game.public.winner is None
    assert vote_out(game, "T2").public.winner == "killers"


@both
def test_killers_win_one_against_one(preset):
    game = vote_out(sleep(dealt("K T1 T2 T3 T4", preset), kill="T1"), "T2")
    assert game.public.winner is None
    assert sleep(game, kill="T3").public.winner == "killers"


@both
def test_two_against_two_play_on(preset):
    assert sleep(dealt("K1 K2 T1 T2 T3", preset), kill="T1").public.phase is Phase.DISCUSSION


@both
def test_the_night_finishes_before_a_win(preset):
    game = vote_out(sleep(dealt("K T1 T2 T3 T4", preset), kill="T1"), "T2")
    assert chosen(game, kill="T3").public == game.public


@both
def test_the_roles_of_the_dead_stay_hidden(preset):
    assert vote_out(sleep(dealt(preset=preset), kill="M"), "K1").public.revealed == {}


@both
def test_the_dead_take_no_part(preset):
    game = vote_out(sleep(dealt(preset=preset), kill="M"), "K1")
    for move in (
        moves.Choose("medic", "save", "T1"),
        moves.Choose("killer", "kill", "T1", "K1"),
        moves.Suspect("M", "P"),
    ):
        with pytest.raises(IllegalMoveError):
            play(game, move)
    assert open_vote(sleep(game), "T1").public.voter == "K2"


@both
def test_a_medic_killed_tonight_still_acts(preset):
    game = chosen(dealt(preset=preset), kill="M")
    assert sleep(game, save="M").public.out == ()


@both
def test_a_policeman_killed_tonight_still_acts(preset):
    game = sleep(dealt(preset=preset), kill="P", check="K1")
    assert game.public.out == ("P",)
    assert [*game.nights[0].outcome.findings.values()] == [Finding("K1", True)]


@both
def test_the_police_share_one_check_a_night(preset):
    game = play(dealt("K P1 P2 T1 T2 T3", preset), moves.Choose("police", "check", "T1", "P1"))
    game = play(game, moves.Tell(duty_of(game, "check")))
    for target in ("K", None):
        with pytest.raises(IllegalMoveError):
            play(game, moves.Choose("police", "check", target, "P2"))
    assert allowed(vote_out(sleep(game), "T2"), "check")


@both
def test_the_dead_cannot_be_chosen(preset):
    dawn = sleep(dealt(preset=preset), kill="T1")
    dusk = vote_out(dawn, "T2")
    choices = [moves.Choose(duty_of(dusk, act).role, act, "T1") for act in ("kill", "save", "check")]
    for move in (*choices, moves.Suspect("T3", "T1")):
        with pytest.raises(IllegalMoveError, match="T1 can't be chosen"):
            play(dusk, move)
    with pytest.raises(IllegalMoveError):
        play(
            dawn, moves.EndDiscussion(), moves.Nominate("T1") if preset == "mafia" else moves.Vote("K1", "T1")
        )


@both
@pytest.mark.parametrize(("act", "name"), [("kill", "K2"), ("check", "P2")])
def test_killers_and_police_cannot_choose_their_own(preset, act, name):
    with pytest.raises(IllegalMoveError, match="can't be chosen"):
        chosen(dealt("K1 K2 P1 P2 T1 T2", preset), **{act: name})


@both
def test_nobody_votes_for_themselves(preset):
    with pytest.raises(IllegalMoveError, match="K can't vote for K"):
        play(open_vote(first_day(preset), "K"), moves.Vote("K", "K"))


@both
def test_the_medic_may_save_anyone_living_on_any_night(preset):
    game = vote_out(sleep(dealt(SIX, preset), save="M"), "T1")
    assert allowed(game, "save") == ["K", "M", "P", "T2", "T3"]


def test_a_draw_is_offered_after_three_rounds_with_nobody_out():
    game, offers = dealt(preset="mafia"), []
    for _ in range(7):
        game = open_vote(sleep(game))
        offers.append(game.public.stalemate)
    assert offers == [False, False, True, False, False, True, False]


@both
def test_the_briefing_advises_secrecy_and_explains_a_save(preset):
    line = first_wordings(preset)["brief_secret"]
    assert "role secret" in line
    assert "save sounds" in line


def test_werewolf_is_mafia_under_other_names():
    theme = {"title", "roles", "lines"}
    assert load_rules("werewolf").model_dump(exclude=theme) == load_rules("mafia").model_dump(exclude=theme)
