"""What is given when the two models write different things, though both score one answer well."""

from types import SimpleNamespace

import pytest

from narrator.cli.hear import game_question
from narrator.commands import NO, YES, pick
from narrator.hearing import grammar, limits
from narrator.hearing.leader import Leader


def opinion(text, asked):
    reading = grammar.read(text, asked)
    return SimpleNamespace(
        reading=reading, at_first=reading, sureness=-1, may_have_stopped_early=False, score=lambda _: -0.1
    )


@pytest.mark.parametrize(
    ("kind", "quick", "careful", "best", "is_given"),
    [
        ("vote", "Ben.", "Ben.", pick("Ben"), True),
        ("vote", "Ben.", "Not Ben.", pick("Ben"), False),
        ("vote", "Not Ben.", "Ben.", pick("Ben"), False),
        ("vote", "Ben.", "I don't know.", pick("Ben"), False),
        ("confirm", "Right.", "Not quite sure.", YES, False),
        ("confirm", "No.", "Not.", NO, True),
    ],
)
def test_only_a_no_outlasts_a_denial(kind, quick, careful, best, is_given):
    asked = game_question(kind, ["Ben", "Alice"])
    heard = limits.judge(Leader(best, -0.1, 9), [opinion(quick, asked), opinion(careful, asked)], asked)
    assert bool(heard) == is_given
