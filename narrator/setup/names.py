"""Whether a name can be shown, said and told apart from the others at the table."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from narrator.engine.rules import MAX_NAME, MAX_PLAYERS
from narrator.language import page, text
from narrator.language.names import JOINERS, as_said
from narrator.setup.alike import names_alike, said_alike
from narrator.table import Player

MAX_SAY = 48
# Editors and chat programs put these around names: byte-order marks, soft breaks and hints of direction.
INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]")


def tidy(typed: str) -> str:
    return unicodedata.normalize("NFC", " ".join(INVISIBLE.sub("", typed).split()))


def typed_guest(typed: str) -> Player:
    """The guest in "Niamh", "Niamh = Neev" or "Niamh (say: Neev)"."""
    typed = tidy(typed)
    if len(typed) < 2 * MAX_SAY and (both := re.fullmatch(page("names")["with_say"], typed)):
        return Player(*(part.strip() for part in both.groups() if part is not None))
    return Player(typed)


def same_name(a: str, b: str) -> bool:
    return _fold(a) == _fold(b)


def quoted(typed: str) -> str:
    """Short, and with control characters escaped, so that a message is safe in a terminal."""
    return repr(typed if len(typed) <= MAX_SAY else typed[:MAX_SAY] + "…")


def name_fault(player: Player, others: Sequence[Player]) -> str:
    """Why this guest can't sit with the others, or nothing if they can."""
    if len(others) >= MAX_PLAYERS:
        return text("names.fault.full", limit=MAX_PLAYERS)
    if fault := _own_fault(player):
        return fault
    for other in others:
        if same_name(player.name, other.name):
            return text("names.fault.same", name=quoted(player.name), other=quoted(other.name))
    for other in others:
        if not _own_fault(other) and said_alike(player.spoken, other.spoken):
            return text("names.fault.said_alike", name=quoted(player.name), other=quoted(other.name))
    return ""


def name_faults(players: Sequence[Player]) -> dict[int, str]:
    """By seat, counted from 0. Of two that clash, the later seat has the fault."""
    return {at: fault for at, player in enumerate(players) if (fault := name_fault(player, players[:at]))}


def told_apart(player: Player, others: Sequence[Player]) -> Player | None:
    """The guest with a number after their name, if that is all that they need."""
    if not name_fault(player, others):
        return None
    for number in range(2, MAX_PLAYERS + 1):
        numbered = Player(f"{player.name} {number}", player.say and f"{player.say} {number}")
        if not _own_fault(player) and not name_fault(numbered, others):
            return numbered
    return None


def name_warnings(players: Sequence[Player]) -> dict[int, str]:
    """What may trouble a game without stopping it, by seat. A seat with a fault has no warning."""
    faults = name_faults(players)
    lawful = {at: player for at, player in enumerate(players) if at not in faults}
    warnings = {}
    for at, player in lawful.items():
        alike = (
            other for seat, other in lawful.items() if seat < at and names_alike(player.spoken, other.spoken)
        )
        if other := next(alike, None):
            warnings[at] = text("names.warning.alike", name=quoted(player.name), other=quoted(other.name))
        elif re.fullmatch("[b-df-hj-np-tv-xz]{3,}", player.spoken):  # Arabic and Hebrew leave vowels out.
            warnings[at] = text("names.warning.spelled", name=quoted(player.name))
    return warnings


@lru_cache(1024)
def _own_fault(player: Player) -> str:
    if not _fold(player.name):
        return text("names.fault.blank")
    for typed, limit in ((player.name, MAX_NAME), (player.say, MAX_SAY)):
        if len(typed) > limit:
            return text("names.fault.long", name=quoted(typed), limit=limit)
        for char in typed:
            if unicodedata.category(char) in {"Cc", "Cf", "Cs", "Zl", "Zp"} and char not in JOINERS:
                return text("names.fault.control", name=quoted(typed), code=f"U+{ord(char):04X}")
        if as_said(typed).casefold() in page("names")["listened_for"]:
            return text("names.fault.listened_for", name=quoted(typed))
    return "" if player.spoken else text("names.fault.unsayable", name=quoted(player.say or player.name))


@lru_cache(1024)
def _fold(name: str) -> str:
    return tidy(unicodedata.normalize("NFKC", re.sub(f"[{JOINERS}]", "", name)).casefold())
