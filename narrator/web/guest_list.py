"""The set-up page's list of guests: its edits, and what is wrong with it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count

from narrator.errors import NarratorError
from narrator.language import text
from narrator.setup.guests import Guest
from narrator.setup.names import name_faults, name_warnings, same_name, told_apart, typed_guest
from narrator.setup.party import Party
from narrator.setup.roster import LeftOut, Roster
from narrator.table import Player
from narrator.web.sockets import Message
from narrator.web.workers import Latest


@dataclass(frozen=True)
class Remark:
    """What is said beside a guest's name. A fault stops the start, and may come with a cure."""

    message: str
    fault: bool = False
    cure: Player | None = None


@dataclass(frozen=True)
class Unseated:
    """Typed or pasted text that has no seat, and why. One that is `unsettled` stops the start."""

    message: str
    unsettled: bool
    # Who would be seated after all, and before which guest.
    players: tuple[Player, ...] = ()
    before: str = ""
    # A list that could not be read at all, for the host to mend.
    unread: str = ""
    id: str = field(default_factory=map(str, count()).__next__)


class GuestList:
    def __init__(self, party: Party, on_change: Callable[[], None]) -> None:
        self._party = party
        self._remarks = Latest(_remarks, on_change)
        self.unseated: list[Unseated] = []

    @property
    def judged(self) -> bool:
        """Whether `remarks` are for the names as they now stand."""
        return self._remarks.ready(self._party.guests.seated)

    @property
    def remarks(self) -> dict[str, Remark]:
        """By guest's id."""
        answer = self._remarks.answer or {}
        return {guest.id: answer[guest.id] for guest in self._party.guests.seated if guest.id in answer}

    def take(self, message: Message) -> None:
        party, value = self._party, message.value
        line = next((line for line in self.unseated if line.id == message.item), None)
        match message.action:
            case "add":
                self._add(value)
            case "reread" if line:
                self.unseated.remove(line)
                self._add(value)
            case "seat_anyway" if line:
                ids = [guest.id for guest in party.guests.seated]
                at = ids.index(line.before) if line.before in ids else len(ids)
                party.guests = party.guests.add(line.players, at)
                self.unseated.remove(line)
            case "leave_out" if line:
                self.unseated.remove(line)
            case "clear":
                party.guests, self.unseated = party.guests.unseat_all(), []
            case "clear_scores":
                party.guests = party.guests.without_scores()
            case action if guest := party.guests.get(message.item):
                self._edit(guest, action, value)

    def _edit(self, guest: Guest, action: str, value: str) -> None:
        party, guests = self._party, self._party.guests
        match action:
            case "rename":
                typed = typed_guest(value)
                party.guests = guests.update(replace(guest, name=typed.name, say=typed.say or guest.say))
            case "say":
                party.guests = guests.update(replace(guest, say=" ".join(value.split())))
            case "cure" if (remark := self.remarks.get(guest.id)) and remark.cure:
                party.guests = guests.update(replace(guest, name=remark.cure.name, say=remark.cure.say))
            case "move" if value.isdecimal():
                party.guests = guests.seat(guest, int(value))
            case "return":
                party.guests = guests.seat(guest)
            case "remove":
                party.guests = guests.unseat(guest)

    def _add(self, typed: str) -> None:
        if not typed.strip():
            return
        try:
            self._seat(Roster.parse(typed))
        except NarratorError as error:
            self.unseated.append(Unseated(str(error), unsettled=True, unread=typed))

    def _seat(self, roster: Roster) -> None:
        guests, left_out = self._party.guests, [*roster.left_out]
        # A whole list often repeats those who are here already. One name, typed again, is a second guest.
        here = guests.seated if len(roster.players) > 1 else ()
        ids: dict[int, str] = {}
        for seat, player in enumerate(roster.players):
            if any(same_name(player.name, guest.name) for guest in here):
                message = text("setup.guests.already_seated", name=player.name)
                left_out.append(LeftOut(0, player.name, message, (player,), seat + 1, unsure=False))
            else:
                guests = guests.add([player])
                ids[seat] = guests.seated[-1].id
        self._party.guests = guests
        self.unseated += [
            Unseated(line.message, line.unsure, line.guests, ids.get(line.seat, "")) for line in left_out
        ]


def _remarks(guests: tuple[Guest, ...]) -> dict[str, Remark]:
    players = [guest.player for guest in guests]
    remarks = {guests[seat].id: Remark(warning) for seat, warning in name_warnings(players).items()}
    for seat, fault in name_faults(players).items():
        cure = told_apart(players[seat], players[:seat] + players[seat + 1 :])
        remarks[guests[seat].id] = Remark(fault, fault=True, cure=cure)
    return remarks
