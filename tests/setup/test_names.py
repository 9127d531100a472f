import pytest

from narrator.setup.names import name_fault, name_faults, name_warnings, told_apart, typed_guest
from narrator.table import Player


def table(names):
    return [typed_guest(name) for name in names.split(",")]


@pytest.mark.parametrize(
    "pair",
    [
        "Sam,Sam 🎉",
        "Jon,John",
        "Sara,Sarah",
        "Kristen,Kristin",
        "Sean,Shaun",
        "Neve,Niamh = Neve",
        "Chris B.,Chris B",
        "Bob Jr,Bob Junior",
        "Mary-Jane,Mary Jane",
        "Иван,Ivan",
        "Zoë,ZOË = Zed",
        "Zoë,\uff3aoë = Zed",
        "Zoë,Zo\u200dë = Zed",
    ],
)
def test_names_that_are_said_or_written_alike_are_refused_and_can_be_cured(pair):
    first, second = table(pair)
    assert list(name_faults([first, Player("Olga"), second])) == [2]
    assert not name_faults([first, told_apart(second, [first])])


@pytest.mark.parametrize(
    "pair", ["Ben,Jen", "Tim,Tom", "Chloe,Zoe", "Bob,Rob", "Anna,Hannah", "Chris B,Chris P"]
)
def test_names_that_sound_close_get_a_warning(pair):
    assert not name_faults(table(pair))
    assert list(name_warnings(table(pair))) == [1]


@pytest.mark.parametrize(
    "names",
    [
        "李明,王伟,张伟,李娜,刘洋,陈静,王芳,李静",
        "✅ Ann,✅ Ben,✅ Cat",
        "Sam,Sam 2,Sam Khan,Sam Lee",
        "Priya,Siobhan,Niamh,Joaquin,Oluwaseun,Wei,Tom,Sam,Ben,Ada,Eva,Mark,Lucy",
    ],
)
def test_different_names_pass(names):
    assert name_faults(table(names)) == name_warnings(table(names)) == {}


def test_names_that_end_differently_may_sit_together():
    assert not name_faults(table("Anna,Annie,Ann,Ella,Ellie,Tony,Tonia,Eric,Erica,Julia,Julie"))


def test_a_name_that_the_voice_would_spell_gets_a_warning_until_it_is_told_how():
    assert list(name_warnings(table("JJ,محمد"))) == [1]
    assert not name_warnings(table("JJ,محمد = Muhammad"))


def test_the_cure_takes_the_first_free_number():
    assert told_apart(Player("Sam"), table("Sam,Sam 2")) == Player("Sam 3")


@pytest.mark.parametrize("name", ["", "Nobody", "No! 🎉", "🦊", "x" * 25, "B\x1ben", "\u202eBen"])
def test_a_number_does_not_cure_a_name_that_is_wrong_in_itself(name):
    assert name_fault(Player(name), []).isprintable() and name_fault(Player(name), [])
    assert told_apart(Player(name), []) is None
