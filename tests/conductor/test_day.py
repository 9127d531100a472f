"""The day, as the conductor runs it."""

from narrator.commands import (
    MORE_TIME,
    NO,
    NOBODY,
    PAUSE,
    REMATCH,
    REPEAT,
    SKIP,
    START_VOTE,
    UNDO,
    WHO_IS_ALIVE,
    YES,
    Command,
    Verb,
    pick,
)
from narrator.engine.events import Counted, Left, Verdict
from narrator.engine.roles import Role
from narrator.engine.rules import Mode
from narrator.script.track import Cue
from narrator.views.scene import View
from tests.support.rehearsal import follows, heard, listening, play, saying, table_of

ROLES = {"Alice": Role.TOWN, "Ben": Role.TOWN, "Carla": Role.MEDIC, "David": Role.POLICE, "Emma": Role.KILLER}
ONE_KILLER = ("opening=day", "killers=1")


def day(*steps, rules="assassin", house_rules=(), **options):
    return play(table_of(5, rules, house_rules=(*ONE_KILLER, *house_rules)), *steps, roles=ROLES, **options)


def ballots(*choices):
    return [(listening(("The vote", "Run-off")), heard(pick(choice))) for choice in choices]


def first_tally(room):
    return dict(next(event for event in room.match.public.events if isinstance(event, Counted)).ballots)


def when(room, caption):
    return next(frame.time for frame in room.frames if frame.scene.caption == caption)


def test_a_quiet_discussion_warns_and_then_moves_on_by_itself():
    room = day((listening("Discussion"), None), (listening("Discussion"), None))
    assert follows(room.said, "Talk it over. You have 3 minutes.", "30 seconds left.", "Time is up.")
    assert 180 < when(room, "Time is up.") - when(room, "Talk it over. You have 3 minutes.") < 186


def test_the_commands_of_a_discussion():
    room = day(
        *[(listening("Discussion"), heard(command)) for command in (MORE_TIME, WHO_IS_ALIVE, UNDO, REPEAT)]
    )
    names = [f"{name}." for name in ROLES]
    assert follows(room.said, "4 minutes left.", "Still alive:", *names, "There is nothing to undo.")


def test_talk_and_doubtful_commands_do_nothing_in_a_discussion():
    chatter = [heard(None), heard(UNDO, sure=False), heard(PAUSE, sure=False), heard(pick("Ben"))]
    room = day(*[(lambda room: room.scene.clock and room.scene.listening, entry) for entry in chatter])
    assert follows(room.said, "Talk it over. You have 3 minutes.", "30 seconds left.")


def test_a_doubtful_call_to_vote_is_checked_and_the_discussion_goes_on():
    doubt = (listening("Discussion"), heard(START_VOTE, sure=False))
    asked = listening("Discussion", caption="Did you ask me to start the vote?")
    room = day(doubt, (asked, heard(NO)), doubt, (asked, heard(YES)))
    assert follows(room.said, *["Did you ask me to start the vote?"] * 2, "We vote, one at a time.")


def test_the_clock_stops_for_a_pause():
    room = day((listening("Discussion"), None), (lambda room: room.scene.clock == 120, PAUSE))
    assert follows(room.said, "The game is paused.", "Talk it over. You have 2 minutes.")


def test_ballots_are_read_back_and_nobody_is_out_before_the_tally_is_confirmed():
    room = day(*ballots("Emma", "Emma", "Ben", "Emma", "Ben"), (listening("The tally"), None))
    assert follows(room.said, "Alice, your vote?", "A vote for Emma.", "Ben, your vote?")
    assert follows(
        room.said, "Emma.", "3 votes.", "Ben.", "2 votes.", "Is the tally correct?", "Is the tally correct?"
    )
    assert all(not frame.scene.public.out for frame in room.frames if frame.scene.heading == "The tally")
    assert room.match.public.out == ("Emma",)


def test_a_doubtful_ballot_is_checked_before_it_counts():
    room = day(
        (listening("The vote"), heard(pick("Ben"), sure=False)),
        (listening("The vote", caption="Did you say Ben?"), heard(NO)),
        (listening("The vote", focus="Alice"), heard(pick("David"), sure=False)),
        (listening("The vote", caption="Did you say David?"), heard(YES)),
    )
    assert first_tally(room)["Alice"] == "David"


def test_after_did_you_say_the_name_again_or_any_key_will_do():
    doubt = (listening("The vote"), heard(pick("Emma"), sure=False))
    asked = listening("The vote", caption="Did you say Emma?")
    room = day(doubt, (asked, heard(pick("Emma"))), doubt, (asked, pick("Carla")))
    assert list(first_tally(room).values())[:2] == ["Emma", "Carla"]


def test_a_silent_voter_is_asked_again_and_never_voted_for():
    room = day(*[(listening("The vote"), None)] * 4, *ballots("Carla"))
    again = ["Alice, your vote?"] * 3
    assert follows(room.said, *again, "You can also answer on the laptop.", *again[:2], "A vote for Carla.")


def test_a_ballot_that_is_not_allowed_gets_its_reason():
    room = day(*ballots("Alice", None, "Ben"))
    assert follows(room.said, "You can't vote for yourself.", "Alice, your vote?", "That choice is not open.")
    assert first_tally(room)["Alice"] == "Ben"


def test_undo_takes_back_the_last_ballot():
    room = day(*ballots("Ben"), (listening("The vote"), heard(UNDO)), *ballots("Carla"))
    assert follows(room.said, "Ben, your vote?", "Taken back.")
    assert first_tally(room)["Alice"] == "Carla"


def test_a_disputed_tally_asks_whose_ballot_is_wrong():
    room = day(
        *ballots("Emma", "Emma", "Ben", "Emma", "Ben"),
        (listening("The tally"), heard(NO)),
        (listening("Whose"), heard(pick("Ben"))),
        (listening("The vote", focus="Ben"), heard(pick("Alice"))),
    )
    assert first_tally(room) == {
        "Alice": "Emma",
        "Ben": "Alice",
        "Carla": "Ben",
        "David": "Emma",
        "Emma": "Ben",
    }


def test_nominations_defences_and_a_majority():
    room = day(
        (listening("Nominations"), heard(pick("Emma"))),
        (listening("Nominations"), heard(pick("Alice"))),
        (listening("Nominations"), heard(UNDO)),
        (listening("Nominations"), heard(pick("Ben"))),
        (listening("Nominations"), None),
        (listening("Defence", focus="Emma"), heard(SKIP)),
        (listening("Defence", focus="Ben"), None),
        *ballots("Emma", "Emma", "Emma", None, "Ben"),
        rules="mafia",
    )
    assert "Alice, you may make your defence." not in room.said
    assert room.match.public.out == ("Emma",)


def test_the_table_may_agree_to_put_nobody_out():
    room = day((listening("Nominations"), heard(START_VOTE)), rules="mafia")
    assert room.match.public.events[0] == Verdict(None)


def test_a_draw_is_offered_after_three_quiet_rounds():
    nobody = (lambda room: room._unanswered and room.beat.cue is Cue.ANSWER, NOBODY)
    quiet_round = [nobody] * 5 + [(listening("Nominations"), heard(START_VOTE))]
    table = table_of(5, "mafia", house_rules=("killers=1",))
    room = play(table, *quiet_round * 3, (listening("Dusk"), heard(YES)), roles=ROLES)
    assert (room.match.public.winner, room.match.public.night) == ("draw", 3)


def test_a_guest_goes_home_with_their_role_hidden():
    room = day(
        (listening("Discussion"), PAUSE),
        (listening("Paused"), heard(Command(Verb.LEAVE, "Carla"))),
        (listening("Paused", caption="Is Carla leaving the game for good?"), heard(YES)),
        house_rules=("reveal_on_death=true",),
    )
    assert room.match.public.events[0] == Left("Carla")
    assert follows(room.said, "Carla has gone home.", "Talk it over. You have 3 minutes.")
    assert not any(line.startswith("Carla, the moderator") for line in room.said)
    assert not any(frame.scene.public.role_on_show("Carla") for frame in room.frames)


def test_the_mode_can_change_between_nights():
    room = day((listening("Discussion"), PAUSE), (listening("Paused"), Command(Verb.MODE, Mode.MODERATOR)))
    assert room.match.public.mode is Mode.MODERATOR
    assert "Nights now have a moderator." in room.said


def test_a_rematch_skips_the_briefing_and_keeps_the_score():
    table = table_of(5, house_rules=ONE_KILLER, briefing=True, practice=True, scores={"Alice": 2})
    steps = [*ballots("Emma", "Emma", "Emma", "Emma", "Ben"), (listening("Victory"), heard(REMATCH))]
    room = play(table, *steps, roles=ROLES)
    assert not (room.rematch.briefing or room.rematch.practice)
    assert room.rematch.scores == {"Alice": 3, "Ben": 1, "Carla": 1, "David": 1, "Emma": 0}
    assert follows(room.said, "The last killer is gone. The town wins!", "The Assassin:", "Emma.")


def test_a_pause_while_the_winner_is_being_told_loses_nothing():
    room = day(*ballots("Emma", "Emma", "Emma", "Emma", "Ben"), (saying("Emma is out."), PAUSE))
    assert room.frames[-1].scene.view is View.END
    assert room.said.count("Emma is out.") == 2


def test_a_player_who_is_nominated_again_may_defend_again():
    nominate = [(listening("Nominations"), heard(command)) for command in (pick("Emma"), START_VOTE)]
    back = [(listening("The vote"), UNDO), (listening("Nominations"), UNDO)]
    room = day(*nominate, *back, *nominate, *ballots("Emma", "Emma", "Emma", "Emma", None), rules="mafia")
    assert room.said.count("Emma, you may make your defence.") == 2


def test_repeat_after_dawn_tells_the_news_again():
    room = play(table_of(7), (listening("Discussion"), heard(REPEAT)))
    at = room.said.index("Talk it over. You have 3 minutes.")
    assert room.said[at + 1 : at + 3] == [room.said[at - 1], "3 minutes left."]
