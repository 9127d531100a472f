"""The day, as the conductor runs it."""

from itertools import groupby

import pytest

from narrator.commands import (
    CAST,
    MORE_TIME,
    NO,
    PAUSE,
    REMATCH,
    REPEAT,
    RESUME,
    SKIP,
    START_VOTE,
    TIME_LEFT,
    UNCLEAR,
    UNDO,
    VOTES,
    WHO_DIED,
    WHO_IS_ALIVE,
    YES,
    Command,
    Verb,
    pick,
)
from narrator.engine.events import Counted, Left, Verdict
from narrator.engine.rules import Mode
from narrator.script.track import Cue
from narrator.views.scene import View
from tests.support.rehearsal import ballots, follows, heard, later, listening, play, saying, table_of

ROLES = {"Alice": "town", "Ben": "town", "Carla": "medic", "David": "police", "Emma": "killer"}
ONE_KILLER = ("opening=day", "killers=1")
EMMA_OUT = ballots("Emma", "Emma", "Emma", "Emma", "Ben")


def day(*steps, rules="assassin", house_rules=(), **status):
    return play(table_of(5, rules, house_rules=(*ONE_KILLER, *house_rules)), *steps, roles=ROLES, **status)


def first_tally(room):
    return dict(next(event for event in room.match.public.events if isinstance(event, Counted)).ballots)


def when(room, line):
    return next(frame.time for frame in room.frames if frame.scene.line == line)


def in_discussion(*acts):
    return [(listening("discussion"), act) for act in acts]


def test_a_quiet_discussion_warns_and_then_moves_on_by_itself():
    room = day(*in_discussion(None, None))
    assert follows(room.said, "Talk it over. You have 3 minutes.", "30 seconds left.", "Time is up.")
    assert 180 < when(room, "time_up") - when(room, "discussion") < 186


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        (MORE_TIME, ["4 minutes left."]),
        (TIME_LEFT, ["3 minutes left."]),
        (REPEAT, ["3 minutes left."]),
        (WHO_IS_ALIVE, ["Still alive:", *(f"{name}." for name in ROLES)]),
        (WHO_DIED, ["Nobody is out yet."]),
        (VOTES, ["There has been no vote yet."]),
        (CAST, ["We began with 1 Assassin, 1 Medic, 1 Policeman, 2 Townspeople."]),
        (Command(Verb.EXPLAIN, "Medic"), ["The Medic may save one life a night."]),
        (UNDO, ["There is nothing to undo."]),
        (UNCLEAR, ["I can tell you the time, the votes or who died, or start the vote."]),
    ],
)
def test_whatever_is_addressed_to_the_narrator_gets_a_reply(asked, reply):
    assert follows(
        day(*in_discussion(heard(asked))).said,
        "Talk it over. You have 3 minutes.",
        *reply,
        "We vote, one at a time.",
    )


def test_it_tells_who_died_and_what_the_votes_were():
    ben_out = ballots("Ben", "Alice", "Ben", "Ben", "Ben")
    room = day(*ben_out, *in_discussion(heard(VOTES), heard(WHO_DIED)), house_rules=("one_on_one_win=false",))
    assert follows(room.said, "Ben.", "4 votes.", "Alice.", "One vote.", "Out so far:", "Ben.")


def test_talk_does_nothing_in_a_discussion_and_a_doubtful_command_is_not_carried_out():
    chatter = [heard(None), heard(pick("Ben")), heard(PAUSE, sure=False), heard(MORE_TIME, sure=False)]
    room = day(*[(lambda room: room.scene.clock and room.scene.listening, entry) for entry in chatter])
    assert follows(room.lines, "discussion", "unclear", "unclear", "vote")


def test_a_doubtful_call_to_vote_is_checked_and_the_discussion_goes_on():
    doubt = (listening("discussion"), heard(START_VOTE, sure=False))
    asked = listening("discussion", line="did_you_say_start_vote")
    room = day(doubt, (asked, heard(NO)), doubt, (asked, heard(YES)))
    assert follows(room.lines, "did_you_say_start_vote", "as_you_were", "did_you_say_start_vote", "vote")


@pytest.mark.parametrize(("step", "left"), [("discussion", 120), ("nominations", 8), ("defence", 8)])
def test_a_pause_stops_the_clock_and_does_not_reset_it(step, left):
    room = day((listening(step), None), (lambda room: room.scene.clock == left, PAUSE), rules="mafia")
    after = [frame.scene for frame in room.frames if frame.time > when(room, "paused")]
    assert left - 1 <= next(scene.clock for scene in after if scene.step == step) <= left


def test_ballots_are_read_back_and_nobody_is_out_before_the_tally_is_confirmed():
    room = day(*ballots("Emma", "Emma", "Ben", "Emma", "Ben"), (listening("tally"), None))
    assert follows(room.said, "Alice, your vote?", "A vote for Emma.", "Ben, your vote?")
    assert follows(
        room.said, "A vote for Ben.", "Emma.", "3 votes.", "Ben.", "2 votes.", "Is the tally correct?"
    )
    assert all(not frame.scene.public.out for frame in room.frames if frame.scene.step == "tally")
    assert room.match.public.out == ("Emma",)


def test_the_first_ballot_rotates():
    room = play(table_of(12), seed=3)
    scenes = (frame.scene for frame in room.frames if frame.scene.step == "vote")
    first = [next(day).focus for _, day in groupby(scenes, lambda scene: scene.public.night)]
    assert len(first) == len(set(first)) > 2


def test_a_doubtful_ballot_is_checked_before_it_counts():
    room = day(
        (listening("vote"), heard(pick("Ben"), sure=False)),
        (listening("vote", caption="Ben?"), heard(NO)),
        (listening("vote", focus="Alice"), heard(pick("David"), sure=False)),
        (listening("vote", caption="David?"), heard(YES)),
    )
    assert first_tally(room)["Alice"] == "David"


def test_a_doubtful_yes_is_asked_for_again_and_believed_the_second_time():
    maybe = (listening("vote"), heard(YES, sure=False))
    room = day((listening("vote"), heard(pick("Ben"), sure=False)), maybe, maybe)
    assert follows(room.lines, "did_you_say", "say_yes_or_no", "ballot_for")
    assert first_tally(room)["Alice"] == "Ben"


def test_after_that_question_a_name_or_any_key_will_do():
    doubt, asked = (listening("vote"), heard(pick("Emma"), sure=False)), listening("vote", caption="Emma?")
    answers = [heard(pick("Emma")), pick("Carla"), heard(pick("Ben"), corrects=True)]
    room = day(*(step for answer in answers for step in (doubt, (asked, answer))))
    assert list(first_tally(room).values())[:3] == ["Emma", "Carla", "Ben"]


def test_a_miss_gets_a_hint_and_a_second_one_the_key_and_nobody_is_voted_for():
    room = day((listening("vote"), heard(None)), *[(listening("vote"), None)] * 3, *ballots("Carla"))
    assert follows(room.lines, "ballot", "say_a_name", "use_keys", "ballot", "ballot", "ballot", "ballot_for")
    assert first_tally(room)["Alice"] == "Carla"


def test_the_shortest_patience_still_leaves_time_to_answer():
    assert day(house_rules=("timings.patience=0.1",)).match.public.winner


def test_a_ballot_that_is_not_allowed_gets_its_reason():
    room = day(*ballots("Alice", None, "Ben"))
    assert follows(room.lines, "not_yourself", "ballot", "not_allowed")
    assert first_tally(room)["Alice"] == "Ben"


def test_an_answer_over_the_question_cuts_it_short():
    room = day((listening("vote", line="ballot"), later(heard(pick("Emma")), 0.2)), hears_over_speech=True)
    assert when(room, "ballot_for") - when(room, "ballot") == pytest.approx(0.2)


def over_the_read_back(*acts):
    """Alice votes for Carla, and then somebody speaks over the read-back."""
    room = day(
        *ballots("Carla"),
        (saying("ballot_for"), acts[0]),
        *[(listening("vote"), act) for act in acts[1:]],
        hears_over_speech=True,
    )
    return first_tally(room)["Alice"], room.lines[room.lines.index("ballot_for") + 1]


def test_the_last_word_of_a_correction_counts_over_the_read_back():
    assert over_the_read_back(heard(pick("David"), corrects=True)) == ("David", "ballot_for")
    assert over_the_read_back(heard(NO), heard(pick("Ben"))) == ("Ben", "undone")


def test_a_bare_name_over_the_read_back_is_not_guessed_at():
    assert over_the_read_back(heard(pick("David")), heard(YES)) == ("David", "ballot_changed")
    assert over_the_read_back(heard(pick("David")), heard(NO)) == ("Carla", "ballot_changed")
    assert over_the_read_back(heard(pick("Carla"))) == over_the_read_back(heard(None)) == ("Carla", "ballot")


@pytest.mark.parametrize(("changing", "votes"), [(YES, ["David", "Emma"]), (NO, ["Carla", "David"])])
def test_a_correction_in_the_next_voters_turn_is_given_to_whoever_meant_it(changing, votes):
    late = (listening("vote", focus="Ben"), heard(pick("David"), corrects=True))
    room = day(
        *ballots("Carla"), late, (listening("vote", line="ballot_changed"), heard(changing)), *ballots("Emma")
    )
    assert [first_tally(room)[name] for name in ("Alice", "Ben")] == votes


def test_sorry_before_the_name_that_the_last_voter_chose_corrects_nobody():
    room = day(*ballots("Carla"), (listening("vote", focus="Ben"), heard(pick("Carla"), corrects=True)))
    assert first_tally(room)["Ben"] == "Carla" and "ballot_changed" not in room.lines


def test_the_last_ballot_can_be_corrected_too():
    correction = (lambda room: room.scene.step == "tally", heard(pick("Alice"), corrects=True))
    assert first_tally(day(*EMMA_OUT, correction, hears_over_speech=True))["Emma"] == "Alice"


def test_a_key_pressed_as_the_last_read_back_ends_still_confirms_the_tally():
    pressed = {}
    press = (
        lambda room: room.scene.step == "tally",
        lambda room: pressed.update(command=YES, prompt=room.scene.prompt),
    )
    room = day(*EMMA_OUT, press, (saying("name"), lambda room: pressed))
    assert "tally_check" not in room.lines


def test_a_cheer_while_the_tally_is_read_confirms_nothing():
    room = day(*EMMA_OUT, (saying("votes"), heard(YES)), hears_over_speech=True)
    assert "tally_check" in room.lines


@pytest.mark.parametrize(("delay", "bens"), [(0.3, "David"), (0.9, "Emma")])
def test_a_key_pressed_twice_casts_one_ballot_but_a_quick_host_may_key_the_next(delay, bens):
    again = (lambda room: room.scene.focus == "Ben", later(pick("Emma"), delay))
    room = day((listening("vote"), pick("Emma")), again, *ballots("David"))
    assert first_tally(room)["Ben"] == bens


def test_undo_takes_back_the_last_ballot():
    room = day(*ballots("Ben"), (listening("vote"), heard(UNDO)), *ballots("Carla"))
    assert follows(room.said, "Ben, your vote?", "Taken back.", "Alice, your vote?")
    assert first_tally(room)["Alice"] == "Carla"


def test_a_disputed_tally_asks_whose_ballot_is_wrong():
    room = day(
        *EMMA_OUT,
        (listening("tally"), heard(NO)),
        (listening("whose_ballot"), heard(pick("Ben"))),
        (listening("vote", focus="Ben"), heard(pick("Alice"))),
    )
    assert first_tally(room) == {
        "Alice": "Emma",
        "Ben": "Alice",
        "Carla": "Emma",
        "David": "Emma",
        "Emma": "Ben",
    }


def nominating(*names):
    return [(listening("nominations"), heard(command)) for command in (*map(pick, names), START_VOTE)]


def test_nominations_defences_and_a_majority():
    room = day(
        *[
            (listening("nominations"), heard(command))
            for command in (pick("Emma"), pick("Alice"), UNDO, pick("Ben"))
        ],
        (listening("nominations"), None),
        (listening("defence", focus="Emma"), heard(SKIP)),
        (listening("defence", focus="Ben"), None),
        *ballots("Emma", "Emma", "Emma", None, "Ben"),
        rules="mafia",
    )
    assert "Alice, you may make your defence." not in room.said
    assert room.match.public.out == ("Emma",)


def test_a_nomination_can_be_corrected():
    second_thought = (listening("nominations"), heard(pick("Ben"), corrects=True))
    room = day(nominating("Emma")[0], second_thought, *nominating(), rules="mafia")
    assert next(frame.scene.public.candidates for frame in room.frames if frame.scene.step == "defence") == (
        "Ben",
    )


def test_a_player_who_is_nominated_again_may_defend_again():
    back = [(listening("vote"), UNDO), (listening("nominations"), UNDO)]
    room = day(
        *nominating("Emma"),
        *back,
        *nominating("Emma"),
        *ballots("Emma", "Emma", "Emma", "Emma", None),
        rules="mafia",
    )
    assert room.lines.count("defence") == 2


def test_the_tally_says_why_nobody_is_out():
    room = day(*nominating("Emma"), *ballots("Emma", "Emma", None, None, None), rules="mafia")
    assert follows(room.lines, "tally_check", "no_majority", "nobody_out")
    assert (
        next(f.scene.moment.detail for f in room.frames if f.scene.moment) == "Nobody has half of the votes"
    )


def test_a_tie_lists_every_tied_name():
    room = day(*ballots("Ben", "Carla", "David", "Emma", "Alice"), house_rules=("tie=nobody",))
    assert follows(room.said, "It is a tie.", "The votes are level for:", *(f"{name}." for name in ROLES))


def test_the_table_may_agree_to_put_nobody_out():
    assert day(*nominating(), rules="mafia").match.public.events[0] == Verdict(None, reason="no_nominee")


def test_a_draw_is_offered_after_three_quiet_rounds():
    nobody = (
        lambda room: room._unanswered and room.scene.step == "night" and room.beat.cue is Cue.ANSWER,
        pick(None),
    )
    table = table_of(5, "mafia", house_rules=("killers=1",))
    room = play(table, *([nobody] * 5 + nominating()) * 3, (listening("dusk"), heard(YES)), roles=ROLES)
    assert (room.match.public.winner, room.match.public.night) == ("draw", 3)


def going_home(name, step="paused", answer=YES):
    return [
        (listening(step), heard(Command(Verb.LEAVE, name))),
        (listening(step, line="leave_check"), heard(answer)),
    ]


def test_a_guest_goes_home_with_their_role_hidden_and_the_day_starts_afresh_when_the_table_is_ready():
    pause = [*in_discussion(None), (lambda room: room.scene.clock == 60, PAUSE)]
    room = day(
        *pause, *going_home("Carla"), (listening("paused"), RESUME), house_rules=("reveal_on_death=true",)
    )
    assert room.match.public.events[0] == Left("Carla")
    assert follows(
        room.said, "Carla has gone home.", "The game is paused.", "Talk it over. You have 3 minutes."
    )
    assert not any(frame.scene.public.role_on_show("Carla") for frame in room.frames)


def test_somebody_who_is_out_can_go_home_and_is_left_out_of_the_rematch():
    ben_out = ballots("Ben", "Alice", "Ben", "Ben", "Ben")
    steps = [
        *ben_out,
        *in_discussion(PAUSE),
        *going_home("Ben"),
        *going_home("Alice", "end"),
        (listening("end"), REMATCH),
    ]
    assert [player.name for player in day(*steps).rematch.players] == ["Carla", "David", "Emma"]


def test_a_guest_who_is_not_leaving_after_all_is_not_left_in_question():
    room = day(*going_home("Alice", "end", NO), (listening("end"), REMATCH))
    assert room.scene.caption == "Alice stays." and len(room.rematch.players) == 5


def test_the_mode_can_change_between_nights_and_a_rematch_keeps_it():
    change = (listening("paused"), Command(Verb.MODE, Mode.MODERATOR))
    room = day(*in_discussion(PAUSE), change, (listening("end"), REMATCH))
    assert room.match.public.mode is room.rematch.mode is Mode.MODERATOR
    assert "mode_moderator" in room.lines


def test_a_rematch_skips_the_briefing_and_keeps_the_score():
    table = table_of(5, house_rules=ONE_KILLER, briefing=True, practice=True, scores={"Alice": 2})
    room = play(table, *EMMA_OUT, (listening("end"), heard(REMATCH)), roles=ROLES)
    assert not (room.rematch.briefing or room.rematch.practice)
    assert room.rematch.scores == {"Alice": 3, "Ben": 1, "Carla": 1, "David": 1, "Emma": 0}
    assert follows(room.said, "The Assassin:", "Emma.")


@pytest.mark.parametrize("line", ["out", "town_wins"])
def test_a_pause_while_the_winner_is_being_told_loses_nothing(line):
    room = day(*EMMA_OUT, (saying(line), PAUSE))
    assert room.frames[-1].scene.view is View.END
    assert room.lines.count(line) == 2 and "paused" in room.lines
