"""A guest list in the terminal: what was left out is shown, and what is in doubt is asked or refused."""

import sys
from pathlib import Path

from narrator.language import fill, page, text
from narrator.setup.names import name_fault, name_faults, name_warnings, quoted, told_apart, typed_guest
from narrator.setup.roster import Roster, RosterError
from narrator.table import Player


def from_file(path: Path, *, ask: bool) -> tuple[Player, ...]:
    """The guests of `--roster`. Without `ask`, a doubtful line or a faulty name is an error."""
    try:
        return settle(Roster.read(path), ask=ask)
    except RosterError as error:
        raise RosterError(text("roster.file", path=path, cause=error)) from error
    except EOFError:
        raise RosterError(text("console.guests.unanswered")) from None


def settle(roster: Roster, *, ask: bool) -> tuple[Player, ...]:
    for each in roster.left_out:
        if not each.unsure:
            print(each.message, file=sys.stderr)
    if not (roster.players or any(each.unsure for each in roster.left_out)):
        raise RosterError(text("roster.error.empty"))
    if not ask and (doubts := _doubts(roster)):
        raise RosterError("\n".join(doubts))
    guests, added = list(roster.players), 0
    for each in roster.left_out:
        if each.unsure and agree(f"{each.message}\n{text('console.guests.seat', name=quoted(each.text))}"):
            guests[each.seat + added : each.seat + added] = each.guests
            added += len(each.guests)
    players: list[Player] = []
    for at, guest in enumerate(guests):
        if mended := _mended(guest, players, guests[at + 1 :]):
            players.append(mended)
    for warning in name_warnings(players).values():
        print(warning, file=sys.stderr)
    return tuple(players)


def agree(question: str, *, likely: bool = False) -> bool:
    """Enter alone is a yes only where that is `likely`."""
    words = page("console")["agree"]
    while True:
        answer = input(fill(words["likely" if likely else "open"], question=question)).strip().lower()
        if answer in words["yes"] or (likely and not answer):
            return True
        if answer in words["no"]:
            return False
        print(words["again"])


def _doubts(roster: Roster) -> list[str]:
    doubts = [each.message for each in roster.left_out if each.unsure]
    for seat, fault in name_faults(roster.players).items():
        doubts.append(text("roster.line", line=roster.lines[seat], cause=fault))
    return doubts


def _mended(guest: Player, seated: list[Player], waiting: list[Player]) -> Player | None:
    """The guest under a name that will do, or None if the host leaves them out."""
    while fault := name_fault(guest, seated):
        cure = told_apart(guest, seated + waiting)
        print(fault)
        typed = input(
            text("console.guests.rename_or", name=quoted(cure.name))
            if cure
            else text("console.guests.rename")
        )
        if typed.strip() == "-":
            return None
        guest = typed_guest(typed) if typed.strip() else cure or guest
    return guest
