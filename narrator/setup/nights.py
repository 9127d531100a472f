"""How long a table's nights will be, and which kind suits it."""

from dataclasses import dataclass

from narrator.engine.rules import Mode, Rules
from narrator.errors import NarratorError
from narrator.presets.casts import cast_for
from narrator.script.night import NightScript
from narrator.script.speech import Captions, Speech

# Beyond this, the looks make a night drag.
MOST_FOR_LOOKS = 12


@dataclass(frozen=True)
class NightLength:
    """In seconds, with everyone alive."""

    usual: float
    first: float
    # How much of the usual night is owed to this cast, against the game's classic one.
    added: float


def night_lengths(rules: Rules, players: int) -> dict[Mode, NightLength]:
    own, names = _script(rules, players), ["Alice"] * players
    try:
        classic = _script(rules.model_copy(update={"cast": {}}), players)
    except NarratorError:
        classic = own
    lengths = {}
    for mode in Mode:
        usual = own.seconds(mode, names, night=2)
        added = usual - classic.seconds(mode, names, night=2)
        lengths[mode] = NightLength(usual, own.seconds(mode, names, night=1), added)
    return lengths


def recommended_mode(players: int) -> Mode:
    return Mode.HANDS_FREE if players <= MOST_FOR_LOOKS else Mode.PHONES


def _script(rules: Rules, players: int) -> NightScript:
    return NightScript(Speech(rules, cast_for(rules, players), {}, Captions()))
