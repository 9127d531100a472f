"""Unruly guests at a live game. They know only what is shown and said, and answer only by voice."""

import time
from random import Random

from tests.support.onlooker import Seen
from tests.support.talk import Answer

# The least time to read a board, and to read a card with its one word.
READING, GLANCE = 2.5, 1.5
# From the start of a reminder to open eyes.
WAKING = 1.0
# How long a guest waits to see their word taken, or for a reply on an open floor, before saying it again.
WORD_PATIENCE, FLOOR_PATIENCE = 2.5, 5.0
HINTS = ("say_a_name", "say_yes_or_no", "use_keys", "use_keys_yes_or_no")
# By step: how the table asks to move on from an open floor.
FLOORS = {"discussion": "start_vote", "nominations": "start_vote", "defence": "rest", "paused": "continue"}
# By line: the answer to each question that is part of every game, and to each that follows a mishearing.
ROUTINE = {"can_you_hear": "yes", "deal_check": "yes", "chair_taken": "ready"}
NEEDLESS = dict.fromkeys(["no_nominee", "draw_offer", "redeal_check", "shot_check_nobody"], "no")
NEEDLESS |= {"deal_move": "ready", "deal_recheck": "yes"}


class Guests:
    """They follow the game, and decide what to answer. `talk` decides how, and when."""

    def __init__(self, names, rules, plot, talk, seed, log):
        self.seen, self.talk = Seen(), talk
        # Each step of the game, such as "night", and when it began.
        self.steps = []
        # The night, role and name of each choice that a role meant to make.
        self.choices = set()
        self._names, self._rules, self._plot, self._log = names, rules, plot, log
        self._chance = Random(f"guests {seed}")
        # How many dawns there have been, and how many rounds of looks are over tonight.
        self._day = self._round = 0
        # The name or request that was said last, which the narrator may want to check.
        self._meant = ""
        self._secret = Seen()

    def see(self, seen):
        last, self.seen = self.seen, seen
        if seen.step != last.step:
            self.steps.append((seen.step, time.monotonic()))
            if seen.step == "dawn":
                self._day, self._round = self._day + 1, 0
        if seen.notice != last.notice:
            self._log(f"notice: {seen.notice}")
        self._plot.out.update(seen.out)
        if seen.role:
            self._plot.roles[seen.focus] = seen.role
        if (seen.line, seen.caption) != (last.line, last.caption):
            self._hear(seen)
        if seen.card or (seen.words and seen.step == "night"):
            self._look(seen)

    def _hear(self, seen):
        self._log(f"{seen.line}: {seen.caption}")
        self.talk.hear(seen.line, seen.caption)
        if seen.line in HINTS:
            self.talk.take_hint()
            return
        if seen.line == "look_reminder":
            self.talk.take_reminder(self._after_reading() + WAKING)
            return
        if seen.line == "name" and seen.step in FLOORS:
            return  # One more name in a list asks nothing anew.
        self.talk.hush()
        if seen.line == "look_round":
            self._round += 1
        elif seen.line in ("practise", "practise_again"):
            self._practise()
        elif seen.line.startswith("did_you_say"):
            named = self._meant and self._meant in seen.caption
            right = named or seen.line == f"did_you_say_{self._meant or 'nobody'}"
            self.talk.give_needlessly(self._reply("yes" if right else "no"))
        elif seen.line in ROUTINE:
            self.talk.give(self._reply(ROUTINE[seen.line]))
        elif seen.line in NEEDLESS:
            self.talk.give_needlessly(self._reply(NEEDLESS[seen.line]))
        elif seen.line == "chair":
            self.talk.give(self._reply("accept" if self._plot.takes_the_chair else "decline"))
        elif seen.step == "shot":
            self._shoot()
        elif seen.step in ("vote", "runoff", "tally", "whose_ballot"):
            self._vote()
        elif seen.step in FLOORS:
            self._take_floor()

    def _look(self, seen):
        """A busy laptop may blank a secret for a moment, so this compares with the last one that was up."""
        last, self._secret = self._secret, seen
        if seen.card_word:
            if seen.card_word != last.card_word:
                self._read_card()
        elif seen.card:
            self.talk.hush()
        elif seen.words != last.words:
            self._read_board()
        elif seen.picked not in (None, last.picked):
            self._check_pick()

    def _practise(self):
        seen, at = self.seen, max(self.talk.after_line(), time.monotonic() + READING)
        self.talk.give(Answer(("practice",), seen.focus, "word", seen.words[seen.picked]), at)

    def _read_card(self):
        name, word = self.seen.focus, self.seen.card_word
        answer = Answer(("card", name), name, "word", word, may_miss=True, patience=WORD_PATIENCE)
        self.talk.give(answer, self._after_reading(), early=time.monotonic() + GLANCE)

    def _read_board(self):
        at = self._after_reading()
        if not self.seen.focus:
            # A moderator waits for the role to point, and for the tone.
            at = max(at, self.talk.after_line() + self._rules.paced.choose)
        self.talk.give(self._night_choice(), at, early=time.monotonic() + READING)

    def _after_reading(self):
        return time.monotonic() + READING + self._chance.expovariate(2)

    def _check_pick(self):
        self._log(f"  taken: {self.seen.picked or 'nobody'}")
        if self.seen.picked == self._target():
            self.talk.hush()
        else:
            self.talk.object(self._night_choice())

    def _night_choice(self):
        """A player may doze through their call, but a moderator is awake throughout."""
        seen, target = self.seen, self._target()
        wrong = self._chance.choice([name for name in seen.words if name not in (target, seen.focus)])
        return Answer(
            (self._day, self._round, seen.focus or seen.line),
            seen.focus or self._names[0],
            "word",
            seen.words[target],
            seen.words[wrong],
            may_miss=bool(seen.focus),
            patience=WORD_PATIENCE,
        )

    def _target(self):
        name = self.seen.focus
        role = self._plot.roles[name] if name else self.seen.line.removesuffix("_wake")
        if target := self._plot.target(role, self._round):
            self.choices.add((self._day, role, target))
        return target or self._plot.accused_by(name)

    def _take_floor(self):
        seen, plot = self.seen, self._plot
        speaker, kind, name = self._speaker(), FLOORS[seen.step], ""
        nominees = [each for each in (plot.suspect, plot.scapegoat) if each not in seen.nominees]
        if seen.line == "discussion" and plot.remarks:
            kind = "enquiry"
            for _ in range(plot.remarks):
                self.talk.remark(self._speaker(), "talk", self._speaker())
        elif seen.line == "defence" and plot.remarks:
            self.talk.remark(speaker, "defence", "")
        elif seen.step == "nominations" and nominees:
            kind, name = "nominate", nominees[0]
            speaker = next(each for each in self._living() if plot.accused_by(each) == name)
        self._meant = name or kind
        turn = (self._day, seen.step, seen.focus, self._meant)
        self.talk.give(Answer(turn, speaker, kind, name, patience=FLOOR_PATIENCE))

    def _vote(self):
        seen, talk = self.seen, self.talk
        wronged = [voter for voter, name in seen.ballots.items() if name != self._ballot(voter).value]
        if seen.line in ("vote", "runoff"):
            for voter in self._living():
                talk.prepare(self._ballot(voter))
        elif seen.line == "ballot":
            self._meant = self._ballot(seen.focus).value
            talk.give(self._ballot(seen.focus))
        elif seen.line in ("ballot_for", "ballot_nobody") and wronged:
            talk.object(self._ballot(wronged[-1]))
        elif seen.line == "ballot_changed":
            changing = any(voter in seen.caption for voter in wronged)
            talk.give_needlessly(self._reply("yes" if changing else "no"))
        elif seen.line == "tally_check":
            talk.give(self._reply("no" if wronged else "yes"))
        elif seen.line == "whose_ballot":
            talk.give_needlessly(self._reply("name", wronged[0]) if wronged else self._reply("abstain"))

    def _ballot(self, voter):
        turn, name = (self._day, "ballot", voter), self._plot.accused_by(voter)
        if self._rules.abstain and voter == self._plot.suspect:
            return Answer(turn, voter, "abstain")
        others = (each for each in self.seen.nominees or self._living() if each not in (voter, name))
        return Answer(turn, voter, "ballot", name, wrong=next(others, ""), may_miss=True)

    def _shoot(self):
        self._meant = self._plot.suspect
        if self.seen.line == "shot_ask":
            self.talk.give(self._reply("shot", self._meant))
        elif self.seen.line == "shot_check":
            self.talk.give(self._reply("yes" if self._meant in self.seen.caption else "no"))

    def _reply(self, kind, value=""):
        return Answer((self._day, self.seen.line), self._speaker(), kind, value)

    def _speaker(self):
        return self.seen.focus or self._chance.choice(self._living())

    def _living(self):
        return [name for name in self._names if name not in self._plot.out]
