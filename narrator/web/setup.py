"""The set-up page's edits, each of which turns one draft into the next."""

from collections.abc import Collection
from dataclasses import replace

from narrator.engine.rules import Mode
from narrator.setup.draft import Draft, advise
from narrator.setup.roster import check_roster
from narrator.table import Player
from narrator.web.sockets import Message


def edit(draft: Draft, message: Message, sources: Collection[str]) -> Draft:
    """A page may choose among `sources`, but can't name a file of its own."""
    action, item, value = message.action, message.item, message.value
    match action:
        case "guests":
            return draft.but(guests=value)
        case "briefing" | "practice" | "own_cards":
            return draft.but(**{action: value == "true"})
        case "mode" if value in [*Mode]:
            return draft.but(mode=value)
        case "source" if value in sources:
            return draft.but(source=value, house_rules=())
        case "reset":
            return draft.but(house_rules=())
        case "rule" if item == "killers":
            return draft.ruling(f"killers={value}").ruling("traditional_cast=false")
        case "rule":
            return draft.ruling(f"{item}={value}")
        case "fairer" if fairer := advise(draft).fairer:
            return edit(draft, Message(action="rule", item="killers", value=str(fairer[0].killers)), sources)
        case "say":
            players = [replace(p, say=value.strip()) if p.name == item else p for p in draft.players()]
            check_roster(players)
            return draft.seating(players)
        case "up" | "down" if value in (names := [player.name for player in draft.players()]):
            players, seat = draft.players(), names.index(value)
            other = (seat + (1 if action == "down" else -1)) % len(players)
            players[seat], players[other] = players[other], players[seat]
            return draft.seating(players)
    return draft


def seat_guest(draft: Draft, typed: str) -> tuple[Draft, str]:
    """Find or add the guest who typed this on a phone. Returns their name as the roster has it."""
    name, players = " ".join(typed.split()), draft.players()
    for player in players:
        if player.name.casefold() == name.casefold():
            return draft, player.name
    check_roster([*players, Player(name)])
    draft = draft.seating([*players, Player(name)])
    return draft, draft.players()[-1].name
