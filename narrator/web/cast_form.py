"""The set-up page's cast: its edits, each side's chance, and what it adds to the night."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from narrator.engine.roles import Cast
from narrator.engine.rules import MAX_PLAYERS, Mode, Rules
from narrator.errors import NarratorError
from narrator.presets.casts import PLAIN, ReadyCast, cast_for, ready_casts
from narrator.setup.nights import NightLength, night_lengths
from narrator.setup.odds import Odds, odds_for, side_name
from narrator.setup.party import Party
from narrator.web.sockets import Message
from narrator.web.workers import Latest


@dataclass(frozen=True)
class CastView:
    # The roles as they were asked for, even if they can't be played. Then `fault` says why.
    counts: Cast
    fault: str
    ready: list[ReadyCast]
    # These are empty while they are worked out, so that old figures never stand beside a new cast.
    odds: Odds | None = None
    # Each side's id, its name and its chance.
    sides: list[tuple[str, str, float]] = field(default_factory=list)
    nights: dict[Mode, NightLength] = field(default_factory=dict)


class CastForm:
    def __init__(self, party: Party, on_change: Callable[[], None]) -> None:
        self._party = party
        self._odds = Latest[tuple[Rules, int], Odds](lambda table: odds_for(*table), on_change)
        self._nights = Latest[tuple[Rules, int], dict[Mode, NightLength]](
            lambda table: night_lengths(*table), on_change
        )

    def view(self, rules: Rules) -> CastView:
        table, (counts, fault) = (rules, self._party.draft.size), self.cast(rules)
        if fault:
            return CastView(counts, fault, ready_casts(*table))
        odds = self._odds.answer if self._odds.ready(table) else None
        nights = self._nights.answer if self._nights.ready(table) else None
        chances = odds.chances if odds else {}
        sides = [(side, side_name(rules, side), chance) for side, chance in chances.items()]
        return CastView(counts, "", ready_casts(*table), odds, sides, nights or {})

    def cast(self, rules: Rules) -> tuple[Cast, str]:
        """The cast, and why it can't be played, if it can't."""
        try:
            return cast_for(rules, self._party.draft.size), ""
        except NarratorError as error:
            asked = Counter({role: count for role, count in rules.cast.items() if role != PLAIN})
            asked[PLAIN] = max(0, self._party.draft.size - asked.total())
            return asked, str(error)

    def take(self, message: Message, rules: Rules) -> None:
        party = self._party
        match message.action:
            case "more" | "fewer" if message.item in rules.roles:
                # The page sends a step and not a number, so that quick clicks all count.
                counts, _ = self.cast(rules)
                step = 1 if message.action == "more" else -1
                counts[message.item] = min(counts[message.item] + step, MAX_PLAYERS)
                party.draft = party.draft.with_cast(counts)
            case "ready_cast":
                party.draft = party.draft.with_ready_cast(message.value)
            case "fairer" if (odds := self.view(rules).odds) and odds.fairer:
                party.draft = party.draft.with_cast(odds.fairer[0])
