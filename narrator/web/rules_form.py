"""The set-up page's game, nights and house rules: their edits, and what is wrong with them."""

from dataclasses import dataclass
from pathlib import Path

from narrator.engine.rules import Mode, Rules
from narrator.errors import NarratorError
from narrator.language import text
from narrator.presets import PRESETS, load_rules
from narrator.schema.hosting import Timings
from narrator.setup.party import Party
from narrator.web.sockets import Message


@dataclass(frozen=True)
class Refusal:
    """A value that was not taken. It stays in its field, and stops the start, until it is mended."""

    typed: str
    message: str


class RulesForm:
    def __init__(self, party: Party) -> None:
        self._party = party
        # A page may choose among these, but can't name a file of its own.
        self.sources = {name: name.title() for name in PRESETS}
        self.sources.setdefault(party.draft.source, Path(party.draft.source).name)
        self._standard = load_rules()
        self.refusals: dict[str, Refusal] = {}

    def rules(self) -> tuple[Rules, str]:
        """The rules to show, and why the chosen ones can't be read, if they can't."""
        try:
            return self._party.draft.rules(), ""
        except NarratorError as error:
            return self._standard, str(error)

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
        draft = self._party.draft
        self.refusals.pop(key, None)
        try:
            self._party.draft = draft.ruling(f"{key}={value}") if value else draft.without_rule(key)
        except NarratorError:
            if not (limits := _limits(key)) or self.rules()[1]:
                raise
            self.refusals[key] = Refusal(value, limits)


def _limits(key: str) -> str:
    """What a rule that is a number takes, in plain words. Empty for any other rule."""
    section, _, name = key.rpartition(".")
    field = (Timings if section == "timings" else Rules).model_json_schema()["properties"].get(name, {})
    if "minimum" not in field:
        return ""
    wording = "setup.rules.whole_number" if field["type"] == "integer" else "setup.rules.number"
    return text(wording, least=f"{field['minimum']:g}", most=f"{field['maximum']:g}")
