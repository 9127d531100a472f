"""The set-up page's game, cast and house rules: their edits, and what is wrong with them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from narrator.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Mode, Rules
from narrator.errors import NarratorError
from narrator.language import text
from narrator.presets import PRESETS, load_rules
from narrator.presets.casts import cast_for
from narrator.setup.draft import Draft
from narrator.setup.forecast import Forecast, forecast
from narrator.setup.party import Party
from narrator.web.sockets import Message
from narrator.web.workers import Latest


@dataclass(frozen=True)
class Refusal:
    """A value that was not taken. It stays in its field, and stops the start, until it is mended."""

    typed: str
    message: str


class RulesForm:
    def __init__(self, party: Party, on_change: Callable[[], None]) -> None:
        self._party = party
        self._forecast: Latest[tuple[Rules, int], Forecast] = Latest(
            lambda asked: forecast(*asked), on_change
        )
        # A page may choose among these, but can't name a file of its own.
        self.sources = {name: load_rules(name).title for name in PRESETS}
        self.sources.setdefault(party.draft.source, Path(party.draft.source).name)
        self._standard = load_rules()
        self.refusals: dict[str, Refusal] = {}

    @property
    def players(self) -> int:
        """How many the cast is shown for, which is a table's least while guests are still arriving."""
        return min(max(len(self._party.guests.seated), MIN_PLAYERS), MAX_PLAYERS)

    def rules(self) -> tuple[Rules, str]:
        """The rules to show, and why the chosen ones can't be read, if they can't."""
        try:
            return self._party.draft.rules(), ""
        except NarratorError as error:
            return self._standard, str(error)

    def cast_fault(self) -> str:
        try:
            cast_for(self.rules()[0], self.players)
        except NarratorError as error:
            return str(error)
        return ""

    def forecast(self) -> Forecast | None:
        """None while it is being worked out, so that old odds never stand beside a new cast."""
        ready = not self.cast_fault() and self._forecast.ready((self.rules()[0], self.players))
        return self._forecast.answer if ready else None

    def take(self, message: Message) -> None:
        party, draft, item, value = self._party, self._party.draft, message.item, message.value
        match message.action:
            case "briefing" | "practice" | "own_cards" as tick:
                party.draft = draft.but(**{tick: value == "true"})
            case "mode" if value in [*Mode]:
                party.draft = draft.but(mode=value)
            case "source" if value in self.sources:
                party.draft = draft.but(source=value)
            case "reset":
                party.draft, self.refusals = draft.but(house_rules=()), {}
            case "revert":
                self.refusals.pop(item, None)
            case "rule":
                self._rule(item, value.strip())

    def _rule(self, key: str, value: str) -> None:
        self.refusals.pop(key, None)
        try:
            self._party.draft = _ruling(self._party.draft, key, value)
        except NarratorError:
            if not (limits := number_limits(key)) or self.rules()[1]:
                raise
            least, most, whole = limits
            wording = "setup.rules.whole_number" if whole else "setup.rules.number"
            self.refusals[key] = Refusal(value, text(wording, least=f"{least:g}", most=f"{most:g}"))


def _ruling(draft: Draft, key: str, value: str) -> Draft:
    if not value:
        return draft.without_rule(key)
    draft = draft.ruling(f"{key}={value}")
    return draft.ruling("traditional_cast=false") if key == "killers" else draft


def number_limits(key: str) -> tuple[float, float, bool] | None:
    """The least and the most that a rule takes, and whether it must be whole. None if it is no number."""
    schema = Rules.model_json_schema()
    section, _, name = key.rpartition(".")
    field = (schema["$defs"]["Timings"] if section == "timings" else schema)["properties"].get(name, {})
    return (field["minimum"], field["maximum"], field["type"] == "integer") if "minimum" in field else None
