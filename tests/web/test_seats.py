"""Random evenings, checked at every step against a plain record of who is who."""

from dataclasses import dataclass, replace
from random import Random
from types import SimpleNamespace

import pytest

from narrator.setup.draft import Draft
from narrator.setup.party import Party
from narrator.web.guest_list import GuestList
from narrator.web.seats import SavedSeats, Seats
from narrator.web.sockets import Message

# Few, so that they are often shared, and often passed from one guest to another.
NAMES = ["Sam", "sam", "Sam K", "Ben", "ben", "Gil", "Alice", "Priya", "Oscar", "Yusuf"]
TOKENS = [f"{number:032}" for number in range(8)]


@dataclass
class Person:
    name: str
    seated: bool = True
    wins: int = 0
    phone: str = ""


class RandomEvening:
    """Each step acts on the real thing, and notes in `people` what should have come of it."""

    def __init__(self, seed):
        self.random, self.people = Random(seed), {}
        self.table, self.leavers, self.game_is_on = None, set(), False
        # For each phone, the guest whose secrets it was given, at the deal or by the host.
        self.trusted = {}
        Draft(mode="phones").remember()
        self.restart()

    def anyone(self, seated=True):
        ids = [id for id, person in self.people.items() if person.seated == seated]
        return self.random.choice(ids) if ids else None

    def owner(self, token):
        return next((id for id, person in self.people.items() if person.phone == token), None)

    def give(self, id, token):
        if owner := self.owner(token):
            self.people[owner].phone = ""
        self.people[id].phone = token

    def playing(self):
        players = self.table.players if self.game_is_on else ()
        return {player.guest: player.name for player in players if player.name not in self.leavers}

    def edit(self, action, id="", value=""):
        self.list.take(Message(action=action, item=id, value=str(value)))

    def meet(self, guest, name):
        """The guest is new, or else has come back under the same name."""
        person = self.people.setdefault(guest.id, Person(name))
        assert person.name.lower() == name.lower()
        person.name, person.seated = guest.name, True

    def unseat(self, id):
        person = self.people[id]
        person.seated, person.phone = False, ""
        namesakes = [other for other in self.people.values() if other.name.lower() == person.name.lower()]
        if len(namesakes) > 1 and not person.wins:
            del self.people[id]

    def type_a_name(self):
        if not self.game_is_on:
            self.edit("add", value=(name := self.random.choice(NAMES)))
            self.meet(self.party.guests.seated[-1], name)

    def join(self):
        token, name = self.random.choice(TOKENS), self.random.choice(NAMES)
        before = self.party.guests.with_phone(token)
        self.seats.take(token, "cancel", "")
        self.seats.take(token, "claim", name)
        self.seats.take(token, self.random.choice(["same", "same", "other"]), "")
        if (guest := self.party.guests.with_phone(token)) != before:
            assert guest.id not in self.playing() and not self.people.get(guest.id, Person("")).phone
            self.meet(guest, name)
            self.give(guest.id, token)

    def rename(self):
        if not self.game_is_on and (id := self.anyone()):
            self.people[id].name = self.random.choice(NAMES)
            self.edit("rename", id, self.people[id].name)

    def move(self):
        if not self.game_is_on and (id := self.anyone()):
            self.edit("move", id, seat := self.random.randrange(len(self.party.guests.seated)))
            assert self.party.guests.seated[seat].id == id

    def twins(self):
        names = [guest.name.lower() for guest in self.party.guests.seated]
        return [guest.id for guest in self.party.guests.seated if names.count(guest.name.lower()) > 1]

    def remove(self):
        twins = self.twins()
        if not self.game_is_on and (id := self.random.choice(twins) if twins else self.anyone()):
            self.edit("remove", id)
            self.unseat(id)

    def bring_back(self):
        if not self.game_is_on and (id := self.anyone(seated=False)):
            self.edit("return", id)
            self.people[id].seated = True

    def answer_a_request(self):
        for id, token in [*self.seats.requests.items()][:1]:
            if self.random.random() < 0.3:
                return self.seats.refuse(id)
            self.seats.approve(id)
            self.seats.admit(id)
            self.give(id, token)
            self.people[id].seated = True
            if id in self.playing():
                self.trusted = {other: own for other, own in self.trusted.items() if own != id} | {token: id}

    def deal(self):
        """A start, or a rematch."""
        while not self.game_is_on and self.twins():
            self.remove()
        if not self.twins() and len(self.party.guests.seated) >= 5:
            if self.game_is_on:
                stayers = tuple(player for player in self.table.players if player.name not in self.leavers)
                self.table = self.party.next_table(replace(self.table, players=stayers))
            else:
                self.table = self.party.begin(self.party.draft.table())
            self.seats.begin(self.table)
            self.leavers, self.game_is_on = set(), True
            self.trusted = {person.phone: id for id, person in self.people.items() if person.phone}
            assert self.table.scores == {each.name: each.wins for each in self.people.values() if each.seated}

    def go_home(self):
        if len(playing := self.playing()) > 3 and self.random.random() < 0.5:
            id = self.random.choice([*playing])
            self.leavers.add(playing[id])
            self.party.follow(SimpleNamespace(public=SimpleNamespace(leavers=self.leavers), scores=()))
            self.unseat(id)

    def win(self):
        if playing := self.playing():
            scores = {name: self.table.scores[name] + self.random.randrange(2) for name in playing.values()}
            self.party.follow(SimpleNamespace(public=SimpleNamespace(leavers=self.leavers), scores=scores))
            for id, name in playing.items():
                self.people[id].wins = scores[name]
            self.table = replace(self.table, scores={**self.table.scores, **scores})

    def stop(self):
        self.party.end()
        self.game_is_on = False

    def resume(self):
        if self.table and not self.game_is_on:
            self.party.resume(self.table, SimpleNamespace(leavers=self.leavers))
            self.seats.resume(self.table)
            self.game_is_on = True
            for id, name in self.playing().items():
                self.people.setdefault(id, Person(name)).seated = True

    def restart(self):
        self.party, self.game_is_on = Party(Draft.last()), False
        self.seats, self.list = Seats(self.party, SavedSeats.last()), GuestList(self.party, lambda: None)
        self.seats.present |= {*TOKENS}

    def check(self):
        guests = self.party.guests
        found = {each.id: Person(each.name, each in guests.seated, each.wins, each.phone) for each in guests}
        assert found == self.people and len(found) == len([*guests])
        for token in TOKENS:
            owner = self.owner(token)
            allowed = self.playing().get(owner, "") if self.trusted.get(token) == owner else ""
            assert self.seats.player(token) == allowed


STEPS = {
    **{"type_a_name": 2, "join": 8, "rename": 1, "move": 1, "remove": 1, "bring_back": 1},
    **{"answer_a_request": 3, "deal": 3, "go_home": 1, "win": 2, "stop": 1, "resume": 1, "restart": 1},
}


@pytest.mark.parametrize("seed", range(20))
def test_each_phone_keeps_its_own_guest_and_no_guest_or_score_is_lost(seed):
    evening = RandomEvening(seed)
    for step in evening.random.choices([*STEPS], [*STEPS.values()], k=250):
        getattr(evening, step)()
        evening.check()
    assert evening.table and any(person.wins for person in evening.people.values())
