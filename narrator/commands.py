"""The one type that speech, keys, clicks and phones all become."""

from dataclasses import dataclass
from enum import StrEnum


class Verb(StrEnum):
    NAME = "name"  # value: a player
    WORD = "word"  # value: a code word
    NOBODY = "nobody"
    YES = "yes"
    NO = "no"
    START_VOTE = "start the vote"
    MORE_TIME = "more time"
    REPEAT = "repeat"
    WHO_IS_ALIVE = "who is alive"
    TIME_LEFT = "time left"
    WHO_DIED = "who died"
    VOTES = "votes"  # the last tally, or the ballots so far
    CAST = "cast"
    EXPLAIN = "explain"  # value: a role's name at this table, such as "Doctor"
    UNCLEAR = "unclear"  # addressed to the narrator, but none of the above; spoken only
    DECLARE = "declare"  # value: the player who declares a role, or none for "I am the mayor"
    REDEAL = "redeal"
    PAUSE = "pause"
    RESUME = "continue"
    CAPTIONS = "captions"  # go on with no sound; keyed only
    UNDO = "undo"
    SKIP = "skip"
    REMATCH = "rematch"
    MODE = "mode"  # value: a night mode
    LEAVE = "leave"  # value: a player
    ADMIT = "admit"  # value: a player whose new phone is approved; keyed only
    QUIT = "quit"  # keyed only


@dataclass(frozen=True)
class Command:
    verb: Verb
    value: str = ""


NOBODY, YES, NO = Command(Verb.NOBODY), Command(Verb.YES), Command(Verb.NO)
START_VOTE, MORE_TIME = Command(Verb.START_VOTE), Command(Verb.MORE_TIME)
REPEAT, WHO_IS_ALIVE = Command(Verb.REPEAT), Command(Verb.WHO_IS_ALIVE)
PAUSE, RESUME, UNDO = Command(Verb.PAUSE), Command(Verb.RESUME), Command(Verb.UNDO)
SKIP, REMATCH, QUIT = Command(Verb.SKIP), Command(Verb.REMATCH), Command(Verb.QUIT)
TIME_LEFT, WHO_DIED = Command(Verb.TIME_LEFT), Command(Verb.WHO_DIED)
VOTES, CAST = Command(Verb.VOTES), Command(Verb.CAST)
UNCLEAR, REDEAL, CAPTIONS = Command(Verb.UNCLEAR), Command(Verb.REDEAL), Command(Verb.CAPTIONS)


def pick(name: str | None) -> Command:
    """The command that chooses a player, or nobody."""
    return Command(Verb.NAME, name) if name else NOBODY
