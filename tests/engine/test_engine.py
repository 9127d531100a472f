"""House rules, undo, leaving and draws; and what must hold in every game."""

import copy
import random
import re
from pathlib import Path
from typing import get_args

import pytest

from narrator.engine import day, moves
from narrator.engine.duties import Duty
from narrator.engine.events import Left, Verdict
from narrator.engine.game import TRANSITIONS, apply, new_game
from narrator.engine.moves import IllegalMoveError
from narrator.engine.public import Phase
from narrator.engine.rules import Mode, RulesError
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
    random_cast,
    random_deal,
    random_game,
    random_rules,
    sleep,
    vote_out,
)

SIX = "K M P T1 T2 T3"
TIE = "T1 T1 T2 T2 T1 T2"


def voting(house="", *nominees):
    return open_vote(sleep(dealt(SIX, house=house)), *nominees)


def seats(players):
    return [f"Player {seat}" for seat in range(players)]


def random_table(rng, *house):
    rules, players = random_rules(rng, *house), rng.randint(6, 10)
    return new_game(rules, seats(players), random_cast(players, rng, rules))


def test_parity_win():
    game = dealt("K1 K2 T1 T2 T3", house="parity_win=true")
    assert sleep(game, kill="T1").public.winner == "killers"
    assert vote_out(sleep(game), "T1").public.winner == "killers"


@pytest.mark.parametrize(("drawn", "winner"), [("K", "town"), ("T4", "killers")])
def test_without_one_on_one_win_the_last_two_draw_lots(drawn, winner):
    game = vote_out(sleep(dealt("K T1 T2 T3 T4", house="one_on_one_win=false"), kill="T1"), "T2")
    game = count(count(open_vote(sleep(game, kill="T3")), "T4 K"), "T4 K")
    assert play(game, moves.DrawLots(drawn)).public.winner == winner


def test_reveal_on_death():
    game = vote_out(sleep(dealt(house="reveal_on_death=true"), kill="M"), "K1")
    assert game.public.revealed == {"M": "medic", "K1": "killer"}


def test_no_self_save_bars_every_medic():
    assert allowed(dealt("K M1 M2 T1 T2", house="self_save=false"), "save") == ["K", "T1", "T2"]


def test_no_repeat_save_bars_a_name_for_one_night():
    game = vote_out(sleep(dealt(house="repeat_save=false"), save="T1"), "T2")
    with pytest.raises(IllegalMoveError):
        sleep(game, save="T1")
    assert "T1" in allowed(vote_out(sleep(game), "T3"), "save")


def test_medics_share_one_save():
    game = play(
        dealt("K M1 M2 T1 T2 T3"),
        moves.Choose("medic", "save", "T1", "M1"),
        moves.Choose("medic", "save", "T2", "M2"),
    )
    assert sleep(game, kill="T1").public.out == ("T1",)
    assert sleep(game, kill="T2").public.out == ()


def test_opening_with_a_day():
    game = dealt(house="opening=day")
    assert (game.public.phase, game.public.night) == (Phase.DISCUSSION, 0)
    assert sleep(vote_out(game, "T1"), kill="T2").public.out == ("T1", "T2")


def test_opening_with_a_quiet_night():
    game = dealt(house="opening=quiet-night")
    with pytest.raises(IllegalMoveError):
        sleep(game, kill="T1")
    assert sleep(vote_out(sleep(game, check="K1"), "T1"), kill="T2").public.out == ("T1", "T2")


def test_a_tie_may_go_straight_to_lots():
    public = count(voting("tie=lots"), TIE).public
    assert (public.phase, public.candidates) == (Phase.LOTS, ("T1", "T2"))


def test_a_tie_may_put_nobody_out():
    assert count(voting("tie=nobody"), TIE).public.events[-1] == Verdict(None, reason="tie")


def test_a_tie_short_of_a_majority_has_no_runoff():
    assert count(voting("majority=true"), "T1 T1 T2 T2 K M").public.events[-1] == Verdict(
        None, reason="no_majority"
    )


def test_abstaining():
    assert count(voting("abstain=true"), "- - - - - T1").public.out == ("T1",)
    assert count(voting("abstain=true"), "- - - - - -").public.events[-1] == Verdict(None, reason="no_votes")


def test_a_lone_nominee_may_abstain_though_others_may_not():
    public = voting("nominations=true", "K").public
    assert (day.options(public, "K"), day.options(public, "M")) == ([None], ["K"])


def test_the_traditional_cast_is_two_killers_to_three_innocents():
    rules = load_rules("mafia", ["traditional_cast=true"])
    assert [cast_for(rules, n)["killer"] for n in (5, 6, 7, 8, 9, 10, 11, 40)] == [2, 2, 3, 3, 4, 4, 4, 16]


def test_the_last_choice_of_the_night_counts():
    game = play(
        dealt(), moves.Choose("killer", "kill", "T1", "K1"), moves.Choose("killer", "kill", "T2", "K2")
    )
    assert sleep(play(game, moves.Retract(duty_of(game, "kill"), "K2"))).public.out == ("T1",)
    assert sleep(game).public.out == ("T2",)
    assert sleep(play(game, moves.Choose("killer", "kill", None, "K2"))).public.out == ()


@pytest.mark.parametrize("preset", ["assassin", "mafia"])
def test_undo_walks_back_through_the_day(preset):
    dawn = sleep(dealt(SIX, preset))
    nominating = [*map(moves.Nominate, ["T1", "T2"]), moves.EndNominations()] if preset == "mafia" else []
    ballots = map(moves.Vote, SIX.split(), TIE.split())
    games = [dawn]
    for move in (moves.EndDiscussion(), *nominating, *ballots):
        games.append(apply(games[-1], move))
        assert apply(games[-1], moves.Undo()) == games[-2]
    assert games[-1].public.phase is Phase.TALLY


def test_undo_of_one_ballot_keeps_the_others():
    game = play(cast_ballots(voting(), TIE), moves.Undo("P"))
    assert (game.public.phase, game.public.voter) == (Phase.VOTE, "P")
    assert play(game, moves.Vote("P", "T1"), moves.ConfirmTally()).public.out == ("T1",)


def test_nothing_is_learned_before_the_tally_is_confirmed():
    public = cast_ballots(voting(), "M K K K K K").public
    assert (public.winner, public.out) == (None, ())


@pytest.mark.parametrize("ballots", [TIE, "T1 T1 T1 K K M", "M K K K K K"])
def test_a_confirmed_tally_is_final(ballots):
    with pytest.raises(IllegalMoveError):
        play(count(voting(), ballots), moves.Undo())


def test_a_night_is_final():
    with pytest.raises(IllegalMoveError):
        play(sleep(dealt(), kill="T1"), moves.Undo())


def test_a_leaver_keeps_their_role_hidden_and_the_vote_starts_afresh():
    public = play(cast_ballots(voting("reveal_on_death=true"), TIE), moves.Leave("T1")).public
    assert (public.events[-1], public.revealed) == (Left("T1"), {})
    assert (public.phase, public.ballots, public.out) == (Phase.DISCUSSION, (), ("T1",))


def test_a_leaver_cannot_end_the_night():
    with pytest.raises(IllegalMoveError):
        play(dealt(), moves.Leave("M"))


def test_a_leaver_may_decide_the_game():
    assert play(sleep(dealt(SIX)), moves.Leave("K")).public.winner == "town"


def test_a_draw_needs_an_offer_and_drops_the_unplayed_night():
    game = open_vote(sleep(dealt(preset="mafia", house="draw_after=2")))
    with pytest.raises(IllegalMoveError, match="No draw"):
        play(game, moves.AgreeDraw())
    public = play(open_vote(sleep(game)), moves.AgreeDraw()).public
    assert (public.winner, public.night, len(public.ending.nights)) == ("draw", 2, 2)


def test_a_death_restarts_the_count_towards_a_draw():
    game = open_vote(sleep(dealt(preset="mafia", house="draw_after=2")))
    game = open_vote(sleep(open_vote(sleep(game, kill="T1"))))
    assert not game.public.stalemate
    assert open_vote(sleep(game)).public.stalemate


def test_only_the_winning_side_has_won():
    assert vote_out(sleep(dealt(SIX), kill="T1"), "K").public.ending.winners == ("M", "P", "T1", "T2", "T3")
    game = dealt("K1 K2 T1 T2 T3", house="parity_win=true")
    assert sleep(game, kill="T1").public.ending.winners == ("K1", "K2")
    game = open_vote(sleep(dealt(preset="mafia", house="draw_after=1")))
    assert play(game, moves.AgreeDraw()).public.ending.winners == ()


def test_the_first_vote_passes_round_the_living():
    game = vote_out(sleep(dealt(), kill="M"), "K2")
    assert open_vote(sleep(game)).public.voter == "P"


def test_lots_pick_the_victim_only_if_no_killer_gave_any_entry():
    game = dealt(SIX)
    assert [sleep(play(game, moves.DrawVictim(lot))).public.out for lot in (0, 0.999)] == [("M",), ("T3",)]
    spared = play(game, moves.Choose("killer", "kill", None, "K"), moves.DrawVictim(0))
    assert sleep(spared).public.out == ()
    assert sleep(play(dealt(SIX, house="opening=quiet-night"), moves.DrawVictim(0))).public.out == ()


def test_a_check_may_be_changed_until_its_answer_is_told():
    game = chosen(chosen(dealt(SIX), check="T1"), check="K")
    told = play(game, moves.Tell(duty := duty_of(game, "check")))
    assert told.tonight.told[duty].about == "K"
    with pytest.raises(IllegalMoveError, match="final"):
        play(told, moves.Retract(duty, "P"))


def test_somebody_who_is_out_may_go_home_at_any_time_and_only_once():
    game = play(vote_out(sleep(dealt(SIX)), "T1"), moves.Leave("T1"))
    assert (game.public.phase, game.public.leavers, game.public.out) == (Phase.NIGHT, {"T1"}, ("T1",))
    with pytest.raises(IllegalMoveError):
        play(game, moves.Leave("T1"))


def test_names_must_differ():
    with pytest.raises(RulesError, match="same name"):
        new_game(load_rules(), [*seats(5), "Player 0"], cast_for(load_rules(), 6))


def test_the_deal_must_match_the_table_and_is_final_once_the_game_begins():
    roles = dealt(SIX).roles
    game = new_game(load_rules(), list(roles), cast_for(load_rules(), 6))
    stranger = {name.replace("T3", "X"): role for name, role in roles.items()}
    for steps in (
        [moves.Begin()],
        [moves.Deal({**roles, "T1": "killer"})],
        [moves.Deal(stranger)],
        [moves.Deal(roles), moves.Begin(), moves.Deal(roles)],
    ):
        with pytest.raises(IllegalMoveError):
            play(game, *steps)


def test_every_move_has_a_transition():
    assert set(TRANSITIONS) == set(get_args(moves.Move))


def test_any_move_is_taken_or_refused_and_never_changes_the_game_before_it():
    rng, taken, refused = random.Random(2), set(), set()
    for _ in range(15):
        for _, game in random_game(random_table(rng, "draw_after=1"), rng):
            one, other = rng.choices([*game.public.seats, "Stranger", "", None], k=2)
            rules, slot = game.public.rules, rng.choice([0, 0, 1, 2])
            role = rng.choice([*game.public.cast, "ghost"])
            act = rng.choice([*(rules.roles[role].abilities if role in rules.roles else ()), "haunt"])
            before = copy.deepcopy(game, {id(rules): rules})
            for move in (
                moves.Deal({}),
                moves.Choose(role, act, one, other, slot),
                moves.Retract(Duty(role, act, slot), one),
                moves.Tell(Duty(role, act, slot)),
                moves.DrawVictim(rng.random()),
                moves.SetMode(Mode.PHONES),
                *(kind(one, other) for kind in (moves.Suspect, moves.Vote)),
                *(kind(one) for kind in (moves.Nominate, moves.Undo, moves.DrawLots, moves.Leave)),
                *(kind(one) for kind in (moves.Shoot, moves.Declare, moves.Pass)),
                *(kind() for kind in (moves.Begin, moves.Wake, moves.EndDiscussion, moves.EndNominations)),
                *(kind() for kind in (moves.ConfirmTally, moves.AgreeDraw, moves.Close)),
            ):
                try:
                    public = apply(game, move).public
                    taken.add(type(move))
                    assert {*public.out, *public.candidates} <= set(public.seats)
                    assert len(set(public.out)) == len(public.out)
                except IllegalMoveError:
                    refused.add(type(move))
            assert game == before
    assert taken == set(TRANSITIONS) - {moves.Deal}
    assert refused == set(TRANSITIONS) - {moves.SetMode}


def test_no_secret_move_changes_the_public_view():
    rng, compared = random.Random(4), 0
    secret = (moves.Choose, moves.Retract, moves.Suspect, moves.Tell, moves.DrawVictim)
    for _ in range(40):
        before = random_table(rng)
        for move, game in random_game(before, rng):
            if isinstance(move, secret):
                assert game.public == before.public
                compared += 1
            before = game
    assert compared > 300


def test_the_public_view_is_the_same_whoever_holds_which_role():
    rng, compared = random.Random(3), 0
    for _ in range(80):
        rules, players = random_rules(rng, "reveal_on_death=false"), rng.randint(6, 10)
        twin = start = new_game(rules, seats(players), cast_for(rules, players))
        for move, game in random_game(start, rng):
            # The twin has other roles, and nothing happens in its nights but the public death.
            match move:
                case moves.Deal():
                    twin = apply(twin, moves.Deal(random_deal(start.public.seats, start.public.cast, rng)))
                case moves.Wake():
                    dead = game.public.events[-1].dead
                    if any(twin.roles[name] == "killer" for name in dead):
                        break
                    for name in dead:
                        twin = apply(twin, moves.Choose("killer", "kill", name))
                    twin = apply(twin, move)
                case moves.Choose() | moves.Suspect() | moves.Retract() | moves.Tell() | moves.DrawVictim():
                    pass
                case _:
                    twin = apply(twin, move)
            if twin.public.winner or game.public.winner:
                break
            assert twin.public == game.public
            compared += 1
    assert compared > 2000


def test_the_end_shows_every_secret():
    game = vote_out(sleep(dealt(SIX), kill="T1", save="T2", check="K"), "K")
    (night,) = game.public.ending.nights
    assert game.public.ending.roles == game.roles
    targets = {duty.role: choice.target for duty, choice in night.choices.items()}
    assert targets == {"killer": "T1", "medic": "T2", "police": "K"}


def test_the_engine_names_no_role():
    source = " ".join(path.read_text(encoding="utf-8") for path in Path(day.__file__).parent.glob("*.py"))
    # The two sides share their names with a role each.
    roles = load_rules().roles.keys() - {"killer", "town"}
    assert [role for role in roles if re.search(rf"\b{role.replace('_', '.')}s?\b", source, re.I)] == []
