"""The set-up page's cast: its edits, each side's chance, and what it adds to the night."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from narrator.engine.roles import Cast
from narrator.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Mode, Rules
from narrator.errors import NarratorError
from narrator.presets.casts import PLAIN, ReadyCast, cast_for, cast_rule, ready_casts
from narrator.setup.nights import NightLength, night_lengths
from narrator.setup.odds import Odds, odds_for, side_name
from narrator.setup.party import Party
from narrator.web.sockets import Message
from narrator.web.workers import Latest


@dataclass(frozen=True)
class CastView:
    players: int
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

    @property
    def players(self) -> int:
        """How many the cast is for. While guests are still arriving, that is the least that can play."""
        return max(len(self._party.guests.seated), MIN_PLAYERS)

    def view(self, rules: Rules) -> CastView:
        table, (counts, fault) = (rules, self.players), self.cast(rules)
        if fault:
            return CastView(self.players, counts, fault, ready_casts(*table))
        odds = self._odds.answer if self._odds.ready(table) else None
        nights = self._nights.answer if self._nights.ready(table) else None
        chances = odds.chances if odds else {}
        sides = [(side, side_name(rules, side), chance) for side, chance in chances.items()]
        return CastView(self.players, counts, "", ready_casts(*table), odds, sides, nights or {})

    def cast(self, rules: Rules) -> tuple[Cast, str]:
        """The cast, and why it can't be played, if it can't."""
        try:
            return cast_for(rules, self.players), ""
        except NarratorError as error:
            asked = Counter({role: count for role, count in rules.cast.items() if role != PLAIN})
            asked[PLAIN] = max(0, self.players - asked.total())
            return asked, str(error)

    def take(self, message: Message, rules: Rules) -> None:
        match message.action:
            case "more" | "fewer" if message.item in rules.roles:
                # The page sends a step and not a number, so that quick clicks all count.
                counts, _ = self.cast(rules)
                step = 1 if message.action == "more" else -1
                counts[message.item] = min(max(counts[message.item] + step, 0), MAX_PLAYERS)
                self._choose(counts)
            case "ready_cast":
                for ready in ready_casts(rules, self.players):
                    if ready.id == message.value:
                        self._choose(ready.cast)
            case "fairer" if (odds := self.view(rules).odds) and odds.fairer:
                self._choose(odds.fairer[0])

    def _choose(self, cast: Cast) -> None:
        """The game's own cast is no house rule, so it goes on growing with the table."""
        plain = self._party.draft.without_rule("cast")
        with suppress(NarratorError):
            if cast_for(plain.rules(), self.players) == +cast:
                self._party.draft = plain
                return
        # A cast with no roles left still names the killers, as an empty one would mean the classic cast.
        self._party.draft = plain.ruling(cast_rule({"killer": 0, **+cast}))
