"""From the welcome to the first night."""

import pytest

from narrator.commands import CAPTIONS, NO, PAUSE, REDEAL, SKIP, UNDO, YES, Command, Verb, pick
from narrator.engine.rules import Mode
from narrator.script.track import Cue
from narrator.views.scene import View
from tests.support.rehearsal import follows, heard, listening, play, rehearse, saying, table_of, word_for

ROLES = {"Alice": "killer", "Ben": "medic", "Carla": "police", "David": "town", "Emma": "killer"}
ROLES |= dict.fromkeys(["Felix", "Grace", "Henry"], "town")


def deal(*steps, house_rules=(), **status):
    return play(table_of(8, house_rules=house_rules), *steps, roles=ROLES, **status)


def at_card(name, act):
    return listening("deal", focus=name), act


def cards(room):
    return [
        (f.scene.focus, f.panel.card)
        for f in room.frames
        if f.panel and f.scene.step == "deal" and f.scene.listening
    ]


def test_each_player_says_the_word_on_their_card():
    room = deal()
    assert cards(room) == [(name, room.match.public.rules.called(role)) for name, role in ROLES.items()]
    assert len({frame.panel.word for frame in room.frames if frame.panel and frame.scene.step == "deal"}) == 8


def test_another_word_does_not_pass_for_the_one_on_the_card():
    def other_word(room):
        return heard(
            next(c for c in room.match.stage.prompt.spoken if c != Command(Verb.WORD, room.panel.word))
        )

    assert [name for name, _ in cards(deal(at_card("Ben", other_word)))] == [*ROLES, "Ben"]


def test_the_deal_finds_out_who_cannot_see_and_lets_them_move():
    room = deal(at_card("Ben", None), at_card("Ben", None), at_card("Ben", SKIP))
    assert follows(
        room.lines,
        "deal_open",
        "deal_unheard",
        "name",
        "deal_move",
        "deal_words",
        "look",
        "deal_end",
        "deal_check",
    )
    assert [name for name, _ in cards(room)] == [*ROLES, "Ben", "Ben"]


@pytest.mark.parametrize(
    ("answers", "rounds"), [([NO], 2), ([heard(NO), heard(NO)], 2), ([heard(NO), heard(YES)], 1)]
)
def test_if_anyone_missed_their_role_everyone_looks_again_but_a_spoken_no_is_checked(answers, rounds):
    questions = (listening("deal", line=line) for line in ("deal_check", "deal_recheck"))
    room = deal(*zip(questions, answers, strict=False))
    assert [name for name, _ in cards(room)] == [*ROLES] * rounds


def test_a_paused_deal_goes_on_from_the_card_that_was_cut():
    room = deal(at_card("David", PAUSE), (listening("deal", line="deal_check"), PAUSE))
    assert [name for name, _ in cards(room)] == ["Alice", "Ben", "Carla", "David", "David", *[*ROLES][4:]]


def test_a_narrator_that_cannot_hear_itself_asks_before_it_shows_a_role():
    """As when the output is muted for a rematch."""
    asked = listening("deal", line="can_you_hear")
    room = deal((asked, heard(NO)), (asked, heard(NO)), (asked, heard(YES)), hears_itself=False)
    answered = max(frame.time for frame in room.frames if frame.scene.line == "can_you_hear")
    assert room.lines.count("can_you_hear") == 3
    assert not any(frame.panel for frame in room.frames if frame.time <= answered)
    assert "can_you_hear" not in deal().lines


def test_no_role_is_dealt_to_a_room_with_no_sound_until_it_chooses_captions():
    room = deal(*[(listening("no_sound"), None)] * 5, (listening("no_sound"), CAPTIONS), audible=False)
    waited = [frame for frame in room.frames if frame.scene.step == "no_sound"]
    assert not any(frame.panel for frame in room.frames if frame.time <= waited[-1].time)
    assert room.match.public.winner


@pytest.mark.parametrize("mode", Mode)
def test_killers_know_each_other_before_a_first_vote(mode):
    room = play(table_of(8, mode=mode, house_rules=("opening=day",)), roles=ROLES)
    assert follows(room.lines, "night_first", "role_meet", "killer_sleep", "deal_open", "discussion")
    shown = [frame.panel for frame in room.frames] + [
        views["Emma"].board for _, _, views in room.pads if "Emma" in views
    ]
    board = next(panel for panel in shown if panel and panel.cells)
    assert [cell.name for cell in board.cells if cell.mark == "ally"] == ["Alice", "Emma"]


def test_a_table_with_its_own_cards_has_them_keyed_in():
    def key(title, command):
        return lambda room: room.panel and room.panel.title.startswith(title), command

    keys = [key("Assassins", c) for c in (pick("Ben"), UNDO, pick("Alice"), pick("Alice"), pick("Emma"))]
    keys += [key("Medic", pick("Alice")), key("Medic", pick("Ben")), key("Policeman", pick("Carla"))]
    room = play(table_of(8, mode=Mode.MODERATOR, own_cards=True), *keys, (listening("deal"), PAUSE))
    assert room.game.dealt == ROLES and room.lines.count("deal_cards") == 1


def test_the_practice_teaches_the_word_under_another_name():
    own_word, asked = word_for("Alice"), listening("practice", focus="Alice")
    room = play(table_of(7, practice=True), (asked, own_word), (asked, word_for("David")))
    assert follows(room.lines, "practise", "practise_again", "practise_done")
    assert "David" in room.said[room.lines.index("practise")]


def test_the_briefing_and_the_practice_can_be_skipped():
    room = play(
        table_of(5, briefing=True, practice=True),
        (saying("welcome"), SKIP),
        (listening("practice"), heard(SKIP)),
    )
    assert next(frame.time for frame in room.frames if frame.scene.view is View.DARK) < 10


def test_the_briefing_tells_of_each_role_in_the_cast_and_of_the_lots():
    room = rehearse(table_of(9, house_rules=("cast=killer,witch,hunter",), briefing=True))
    assert follows(room.lines, "brief_aim", "brief_witch", "brief_hunter", "brief_secret", "brief_hands_free")
    said = " ".join(room.said)
    assert "A save sounds just like a night with no attack" in said and "lots pick the victim" in said


@pytest.mark.parametrize(
    "moment",
    [lambda room: room.beat.cue is Cue.READ, listening("night"), listening("discussion"), listening("vote")],
)
def test_a_redeal_keeps_the_table_and_the_score(moment):
    table = table_of(8, scores={"Ben": 2})
    room = play(table, (moment, heard(REDEAL)), (listening("paused", line="redeal_check"), heard(YES)))
    assert (room.rematch.players, room.rematch.scores) == (table.players, {"Ben": 2})
    assert not room.match.public.winner


def test_a_redeal_that_is_not_confirmed_only_pauses():
    room = deal(
        (listening("discussion"), heard(REDEAL)), (listening("paused", line="redeal_check"), heard(NO))
    )
    assert room.match.public.winner and follows(room.lines, "redeal_check", "paused", "discussion")


def test_a_new_game_does_not_wait_for_the_phone_of_a_guest_who_went_home():
    steps = [
        (listening("phones"), Command(Verb.LEAVE, "Ben")),
        (listening("phones", line="leave_check"), YES),
    ]
    room = play(table_of(8, mode=Mode.PHONES), *steps, online=frozenset(ROLES) - {"Ben"})
    assert [player.name for player in room.rematch.players] == [name for name in ROLES if name != "Ben"]
