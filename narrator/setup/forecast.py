"""What a table can expect of its rules: the cast, the odds and the length of a night. It can take seconds."""

from dataclasses import dataclass

from narrator.engine.roles import Cast
from narrator.engine.rules import Mode, Rules
from narrator.presets.casts import cast_for
from narrator.script.night import NightScript
from narrator.script.speech import Captions, Speech
from narrator.setup import odds

# Beyond this, the looks make a night drag.
MOST_FOR_LOOKS = 12


@dataclass(frozen=True)
class Forecast:
    town_chance: float
    # With police who tell what they find, and are believed.
    believed_chance: float
    fairer: tuple[Cast, float] | None
    night_seconds: dict[Mode, float]


def forecast(rules: Rules, players: int) -> Forecast:
    script = NightScript(Speech(rules, cast_for(rules, players), {}, Captions()))
    return Forecast(
        odds.town_chance(rules, players),
        odds.town_chance(rules, players, believed=True),
        odds.fairer(rules, players),
        {mode: script.seconds(mode, ["Alice"] * players) for mode in Mode},
    )


def recommended_mode(players: int) -> Mode:
    return Mode.HANDS_FREE if players <= MOST_FOR_LOOKS else Mode.PHONES
