"""What a transcript means, with no sound and no model."""

import random
from pathlib import Path

import pytest

from narrator.cli.hear import answer, game_question
from narrator.commands import NO, NOBODY, PAUSE, QUIT, REDEAL, RESUME, SKIP, UNCLEAR, YES, Command, Verb
from narrator.hearing.grammar import read
from narrator.hearing.question import question
from narrator.language import page
from narrator.words import POOL
from tests.support.phrasings import phrasings


def name(value):
    return Command(Verb.NAME, value)


def ballot(*names):
    return question([*map(name, names), NOBODY, NO, PAUSE])


BALLOT = ballot("Ben", "Alice")


def test_ordinary_phrasings_mean_what_people_mean_by_them():
    rows = phrasings(Path(__file__).with_name("phrasings.tsv"))
    misread = []
    for row in rows:
        command = read(row.said, game_question(row.question, list(row.choices))).command
        if (command and answer(command)) != row.meant:
            misread.append((row.said, command))
    assert misread == []
    assert len(rows) > 250


@pytest.mark.parametrize("open_floor", [False, True])
@pytest.mark.parametrize("verb", sorted(set(Verb) - {Verb.ADMIT, Verb.QUIT, Verb.UNCLEAR}))
def test_each_phrase_that_is_taught_means_its_command(verb, open_floor):
    values = {Verb.NAME: "Ben", Verb.WORD: "taxi cab", Verb.MODE: "hands-free", Verb.EXPLAIN: "Serial Killer"}
    values |= {Verb.LEAVE: "Ben", Verb.DECLARE: "Ben"}
    commands = [Command(each, values.get(each, "")) for each in Verb]
    asked = question([*commands, Command(Verb.DECLARE)], open_floor=open_floor)
    for command in (command for command in asked.phrases if command.verb is verb):
        assert {read(phrase, asked).command for phrase in asked.phrases[command]} == {command}


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Narrator, what does a serial killer do?", Command(Verb.EXPLAIN, "Serial Killer")),
        ("Hey narrator, tell us about the killer.", Command(Verb.EXPLAIN, "Killer")),
        ("Narrator, Ben declares.", Command(Verb.DECLARE, "Ben")),
        ("Narrator, Ben's the sheriff!", Command(Verb.DECLARE, "Ben")),
        ("Narrator, I declare.", Command(Verb.DECLARE)),
        ("Narrator, Ben has to go home.", Command(Verb.LEAVE, "Ben")),
        ("Narrator, can you deal the roles again?", REDEAL),
        ("Okay narrator, carry on.", RESUME),
        ("Narrator, move on.", SKIP),
        ("Narrator, that's all, move on.", SKIP),
        ("Arm, narrator, carry on.", RESUME),
        ("Ben is the mayor.", None),
        ("Narrator, is Ben the mayor?", None),
        ("Narrator, Ben isn't leaving.", None),
    ],
)
def test_calls(said, meant):
    roles = [Command(Verb.EXPLAIN, role) for role in ("Killer", "Serial Killer")]
    people = [Command(Verb.DECLARE, "Ben"), Command(Verb.DECLARE), Command(Verb.LEAVE, "Ben")]
    assert read(said, question([*roles, *people, REDEAL, RESUME, SKIP], open_floor=True)).command == meant


@pytest.mark.parametrize(
    ("said", "addressed"),
    [
        ("Narrator, who is lying?", True),
        ("Um, narrator, is it Ben?", True),
        ("The narrator is slow.", False),
        ("Narrator said we have a minute.", False),
        ("Narrator's a bit slow.", False),
    ],
)
def test_talk_to_the_narrator_is_told_from_talk_about_it(said, addressed):
    assert read(said, question([PAUSE, UNCLEAR], open_floor=True)).addressed is addressed


@pytest.mark.parametrize(
    ("said", "meant", "corrects"),
    [
        ("Alice.", name("Alice"), False),
        ("No wait, Alice.", name("Alice"), True),
        ("Sorry, I meant Ben.", name("Ben"), True),
        ("Sorry, Ben.", name("Ben"), False),
        # Nothing was taken yet, so there is nothing to take back.
        ("Ben, no wait, Alice.", name("Alice"), False),
        ("Ben, no wait.", None, False),
        ("No wait.", NO, True),
        ("That's wrong.", NO, True),
        ("No.", NO, False),
        ("There's no vote for Ben.", None, False),
    ],
)
def test_corrections(said, meant, corrects):
    reading = read(said, BALLOT)
    assert (reading.command, reading.corrects) == (meant, corrects)


@pytest.mark.parametrize(
    ("said", "asked", "meant"),
    [("Or Alice.", BALLOT, NO), ("No wait, Ben.", question([name("Ben")], open_floor=True), name("Ben"))],
)
def test_some_words_correct_only_just_after_an_answer(said, asked, meant):
    assert read(said, asked).command is None
    assert read(said, asked, after_answer=True).command == meant


@pytest.mark.parametrize(("said", "corrects"), [("Sorry, Ben.", True), ("Sorry, but it's Ben.", False)])
def test_the_next_voters_apology_is_no_correction(said, corrects):
    reading = read(said, BALLOT, after_answer=True)
    assert (reading.command, reading.corrects) == (name("Ben"), corrects)


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("I will vote for Will.", "Will"),
        ("I will go with May.", "May"),
        ("Sam.", "Sam"),
        ("I vote for Sam K.", "Sam K"),
        ("Sam two, please.", "Sam 2"),
        ("Henry II", "Henry the Second"),
        ("Zoe.", "Zoë"),
        ("Mary Anne", "Mary-Anne"),
        ("O'Brien", "O'Brien"),
        ("Li Ming", "LiMing"),
    ],
)
def test_names_that_are_words_or_hold_other_names(said, meant):
    names = (
        "Will",
        "May",
        "Sam",
        "Sam K",
        "Sam 2",
        "Henry the Second",
        "Zoë",
        "Mary-Anne",
        "O'Brien",
        "LiMing",
    )
    assert read(said, ballot(*names)).command == name(meant)


def test_a_misheard_name_leaves_a_slot_for_the_sound_to_fill():
    reading = read(said := "I'll go with a lease, I guess.", BALLOT)
    assert reading.command is None
    assert said[reading.slot.start : reading.slot.end] == "a lease"


@pytest.mark.parametrize(
    ("said", "unfinished"),
    [
        ("I vote for...", True),
        ("Narrator. Narrator.", True),
        ("Um.", True),
        ("Not", True),
        ("Ben is lying", False),
    ],
)
def test_the_start_of_a_phrase_is_noticed(said, unfinished):
    assert read(said, BALLOT).unfinished is unfinished


@pytest.mark.parametrize("said", ["Ben, Ben, Ben.", "[MUSIC] Ben.", "I vote Ben. I vote Ben."])
def test_repeats_and_noises_add_nothing(said):
    assert read(said, BALLOT).command == name("Ben")


@pytest.mark.timeout(60)
def test_a_long_stutter_is_refused_without_trying_every_way_to_read_it():
    assert read(f"Oh, {'no, sorry, ' * 14} banana", question([YES, NO])).command is None


def test_no_denial_put_into_an_answer_leaves_it_one():
    chance, rows = random.Random(0), phrasings(Path(__file__).with_name("phrasings.tsv"))
    for row in rows:
        if row.meant in row.choices and row.said.count(row.meant) == 1:
            denied = row.said.replace(
                row.meant, f"{chance.choice(['not', 'never', 'anyone but'])} {row.meant}"
            )
            command = read(denied, game_question(row.question, list(row.choices))).command
            assert not command or command.value != row.meant, denied


def test_a_question_uses_say_it_as_and_leaves_out_what_is_only_keyed():
    asked = question([name("Niamh"), YES, QUIT], {"Niamh": "Neeve"})
    assert [said[0] for said in asked.phrases.values()] == ["I vote for Neeve", "Yes"]
    assert read("Neeve, I think", asked).command == name("Niamh")


def test_braces_in_a_name_stay_text():
    assert "{0} {x}" in ballot("{0} {x}").phrases[name("{0} {x}")]


def test_every_everyday_name_means_its_own_word_among_the_whole_pool():
    asked, everyday = question([Command(Verb.WORD, word) for word in POOL]), page("words")["everyday"]
    assert set(everyday) <= set(POOL)
    for word in POOL:
        for said in (word, *everyday.get(word, [])):
            assert read(said, asked).command == Command(Verb.WORD, word), said


def test_a_guests_name_is_no_everyday_name():
    teddy = Command(Verb.WORD, "teddy bear")
    assert read("Teddy", question([teddy])).command == teddy
    assert read("Teddy", question([teddy], {"Edward": "Teddy"})).command is None


def test_a_correction_of_a_code_word_is_taken_or_at_least_takes_the_first_back():
    medal = Command(Verb.WORD, "gold medal")
    board = question([medal, Command(Verb.WORD, "ferris wheel"), NO])
    assert read("Hang on, change that to gold medal.", board, after_answer=True).command == medal
    for said in ("Hold on, that came out all wrong.", "Sorry, gold medal would suit me far better."):
        reading = read(said, board, after_answer=True)
        assert reading.withdraws or reading.command == NO
    assert not read("Ha ha ha.", board, after_answer=True).withdraws
