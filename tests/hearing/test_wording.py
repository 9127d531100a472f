import pytest

from narrator.commands import Command, Verb
from narrator.hearing import wording
from narrator.hearing.question import question

BOB, NIAMH, PAUSE = Command(Verb.NAME, "Bob"), Command(Verb.NAME, "Niamh"), Command(Verb.PAUSE)
BALLOT = question([BOB, NIAMH, PAUSE, Command(Verb.QUIT)], {"Niamh": "Neeve"})


def test_a_question_uses_say_it_as_and_leaves_out_what_is_only_keyed():
    assert list(BALLOT.phrases) == [BOB, NIAMH, PAUSE]
    assert BALLOT.phrases[NIAMH][0] == "I vote for Neeve"


def test_on_an_open_floor_a_name_alone_is_no_phrase():
    assert all("I nominate Bob" in phrase for phrase in question([BOB], open_floor=True).phrases[BOB])


def test_braces_in_a_name_stay_text():
    odd = Command(Verb.NAME, "{0} {x}")
    assert "{0} {x}" in question([odd]).phrases[odd]


def test_the_prompt_spells_only_the_expected_names():
    assert wording.prompt(BALLOT, [BOB, NIAMH]) == "Narrator, pause. Bob, Neeve."
    assert wording.prompt(BALLOT, [NIAMH]) == "Narrator, pause. Neeve."


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("I vote for Bob.", False),
        ("Bob. Bob. Bo", False),
        ("I vote for Bobby.", False),
        ("Bob is lying.", True),
        ("Why would you vote for Bob?", True),
        ("I won't vote for Bop.", True),
        ("Not Bob", True),
    ],
)
def test_a_mention_is_told_from_an_answer(text, mention):
    assert wording.only_mentions(text, BALLOT.phrases[BOB]) is mention


@pytest.mark.parametrize(
    ("text", "lead_in"),
    [("I vote for...", True), ("Narrator. Narrator.", True), ("Bob", False), ("I think", False), ("", False)],
)
def test_the_start_of_a_phrase_is_noticed(text, lead_in):
    assert wording.is_lead_in(text, BALLOT) is lead_in


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("narrator pause", True),
        ("Narrator, pause. Narrator, pause. Narr", True),
        ("The narrator, pause.", False),
        ("Narrator, pause for a second", False),
        ("Narrator", False),
    ],
)
def test_a_call_must_be_said_word_for_word(text, said):
    assert wording.says_only(text, BALLOT.phrases[PAUSE]) is said
