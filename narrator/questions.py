"""What each question listens for. The game and `narrator hear` both read it here."""

from collections.abc import Iterable

from narrator.commands import (
    CAST,
    MORE_TIME,
    NO,
    NOBODY,
    PAUSE,
    REDEAL,
    REPEAT,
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

Commands = tuple[Command, ...]

# Added to every other question, and listened for alone while the narrator talks.
ALWAYS = (PAUSE, REDEAL)
CONFIRM = (YES, NO, REPEAT)


def choice(words: Iterable[str]) -> Commands:
    """A board of code words."""
    return (*(Command(Verb.WORD, word) for word in sorted(words)), NO, REPEAT)


def name(seats: Iterable[str]) -> Commands:
    """Every seat is listened for, so that a barred name is not mistaken for one that is allowed."""
    return (*map(pick, seats), NOBODY, REPEAT)


def ballot(seats: Iterable[str]) -> Commands:
    """A "no" takes back the ballot that is being read back."""
    return (*name(seats), NO, UNDO)


def enquiries(roles: Iterable[str] = ()) -> Commands:
    """What the narrator answers whenever the floor is open by day. `roles` are the names in this cast."""
    explain = (Command(Verb.EXPLAIN, role) for role in roles)
    return (WHO_IS_ALIVE, TIME_LEFT, WHO_DIED, VOTES, CAST, *explain, REPEAT, UNCLEAR)


def declarations(living: Iterable[str]) -> Commands:
    return tuple(Command(Verb.DECLARE, name) for name in ("", *living))


def discussion() -> Commands:
    return (START_VOTE, MORE_TIME, UNDO)


def nominations(living: Iterable[str]) -> Commands:
    return (*map(pick, living), START_VOTE, UNDO)


def defence() -> Commands:
    """While a nominee makes their defence."""
    return (SKIP, START_VOTE, MORE_TIME, UNDO)
