"""Random keys, clicks, taps and words, and failing devices, in every phase."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from narrator.commands import NO, PAUSE, QUIT, REPEAT, UNDO, Command, Verb, pick
from narrator.conductor.room import Entry
from narrator.console.entry import understand
from narrator.engine.public import Phase
from narrator.engine.rules import Mode
from narrator.errors import NarratorError
from narrator.screens import html, text
from narrator.views.scene import View
from narrator.words import POOL
from tests.support.rehearsal import Rehearsal, rehearse, table_of

HOUSE_RULES = [
    "opening=day",
    "opening=quiet-night",
    "tie=lots",
    "tie=runoff",
    "reveal_on_death=true",
    "medics=0",
]
HOUSE_RULES += [
    "one_on_one_win=false",
    "abstain=true",
    "draw_after=1",
    "repeat_save=false",
    "police=2",
    "last_words=true",
]
CAST = "cast=killer,witch,hunter,cupid,mayor"


class Monkey(Rehearsal):
    """Bots, with a monkey among them who tires after a while."""

    def __init__(self, seed, energy):
        super().__init__(seed, hears_over_speech=seed % 3 == 0)
        self.monkey, self.energy, self.faults = Random(f"monkey {seed}"), energy, {}

    def status(self):
        return replace(super().status(), **(self.faults if self.energy else {}))

    def answer(self, prompt):
        if self.scene.line in ("whose_ballot", "who_declares"):
            return pick(None)
        return NO if self.scene.line in ("redeal_check", "leave_check") else super().answer(prompt)

    def wait(self, until):
        monkey, prompt = self.monkey, self.match.stage.prompt
        self.phones = frozenset(self.scene.public.seats)
        if self.panel and self.scene.step == "deal" and UNDO in prompt.keyed and monkey.random() < 0.9:
            return Entry(pick(monkey.choice(self.scene.public.seats)), prompt.number)
        if self.scene.view in (View.PAUSE, View.END) and not self._due:
            self._unanswered = prompt
        if not self.energy or monkey.random() < 0.8:
            return super().wait(until)
        self.energy -= 1
        if monkey.random() < 0.02:
            self.faults = {key: monkey.random() < 0.7 for key in ("can_hear", "audible")}
        values = [*self.scene.public.seats, *Mode, *POOL[:3], "", "<x>"]
        junk = Command(monkey.choice(list(Verb)), monkey.choice(values))
        command = monkey.choice([junk, None, *prompt.keyed, *prompt.spoken, *prompt.tapped])
        if command == QUIT or (command in (PAUSE, REPEAT, NO) and monkey.random() < 0.8):
            command = junk if junk != QUIT else None
        phone = monkey.choice([None] * 9 + sorted(self.phones))
        number = prompt.number - (monkey.random() < 0.1)
        return Entry(
            command, number, monkey.random() < 0.5, monkey.random() < 0.8, phone, monkey.random() < 0.2
        )


def test_random_input_never_crashes_or_hangs_a_game():
    phases, views, won = Counter(), Counter(), 0
    for seed in range(40):
        chance = Random(seed)
        table = table_of(
            chance.randint(6, 9),
            chance.choice(["assassin", "mafia"]),
            chance.choice(list(Mode)),
            [*chance.sample(HOUSE_RULES, 2), "timings.tap=3", *([CAST] if seed % 2 else [])],
            briefing=True,
            practice=True,
            own_cards=seed % 5 == 0,
        )
        room = rehearse(table, Monkey(seed, chance.randrange(600)), seed)
        assert room.match.public.winner or room.rematch
        won += bool(room.match.public.winner)
        assert all(frame.scene.view is View.DARK for frame in room.frames if frame.panel)
        phases.update(frame.scene.public.phase for frame in room.frames)
        views.update(frame.scene.view for frame in room.frames)
        for frame in chance.sample(room.frames, 5):
            assert html.stage(frame.scene) + html.secret(frame.scene, frame.panel)
            assert text.screen(frame.scene, frame.panel, 80) + text.options(frame.scene)
    assert won > 30, "too many games ended in a redeal"
    assert set(phases) == set(Phase) and set(views) == set(View)


@pytest.mark.parametrize("rules", ["assassin", "mafia"])
def test_random_typing_gives_an_offered_command_or_a_message(rules):
    chance, understood = Random(0), 0
    for frame in rehearse(table_of(12, rules, Mode.MODERATOR)).frames[::3]:
        line = "".join(chance.choices("aeilnrsty01 ?+[é\\", k=chance.randrange(4)))
        try:
            assert understand(line, frame.scene, frame.panel) in frame.scene.keyed
            understood += 1
        except NarratorError as error:
            assert line in str(error) or not line.strip()
    assert understood
