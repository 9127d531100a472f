import pytest

from narrator.setup.alike import alike_pairs, sound_alike


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Bob", "Rob"),
        ("Anna", "Hannah"),
        ("Sean", "Shawn"),
        ("Tim", "Kim"),
        ("Hanna", "HANNAH"),
        ("Savannah", "savanna"),
    ],
)
def test_alike(a, b):
    assert sound_alike(a, b)
    assert sound_alike(b, a)


def test_only_the_alike_pairs_of_a_roster_are_named():
    roster = (
        "Priya Siobhan Niamh Joaquin Oluwaseun Wei Bob Rob Anna Hannah Tom Sam Ben Ada Eva Mark Mike Lucy"
    )
    assert alike_pairs(roster.split()) == [("Bob", "Rob"), ("Anna", "Hannah")]


@pytest.mark.parametrize("name", ["", "???", "李明", "[[ x", "🙂"])
def test_any_text_can_be_compared(name):
    assert sound_alike(name, name)
    assert not sound_alike(name, "umbrella")
