"""Simulated players at a live game. They know only what the page shows, and answer only by voice."""

import time
from collections import Counter
from functools import cache

from narrator.audio import piper_voice
from narrator.audio.samples import RATE
from narrator.audio.voice import DEFAULT_VOICE, Voice

VOICES = [name for name in piper_voice.MODELS if name != DEFAULT_VOICE]
REACTION, UNHEARD = 0.25, 6
OPEN_FLOORS = ("Discussion", "Nominations", "Defence", "Paused")

READ_PAGE = """() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const text = (selector, root = document) => root.querySelector(selector)?.textContent.trim() ?? "";
  const screen = document.querySelector("#stage [data-view]")?.dataset ?? {};
  return {
    view: screen.view, prompt: screen.prompt, focus: screen.focus, heading: text("#stage h1"),
    caption: text(".caption") || text(".asleep"), listening: !!document.querySelector("#stage .ear.on"),
    title: text(".title"), note: text(".note"), card: text(".card"), picked: text(".cell.picked .name"),
    words: Object.fromEntries(all("button.cell").map(cell => [text(".name", cell), text(".word", cell)])),
    living: all(".seat:not(.out) .name").map(name => name.textContent),
    nominees: all(".seat.nominee .name").map(name => name.textContent),
  };
}"""


@cache
def voice(name):
    return Voice(name, piper_voice.Piper(name))


class Guests:
    """So that a game is short and its result known, the town is lucky: every day it votes out a killer.

    The killers attack the first plain townsperson, and the medic always guards the medic.
    """

    def __init__(self, page, room, rules, take_the_chair=False):
        self.page, self.room, self.rules, self.take_the_chair = page, room, rules, take_the_chair
        self.roles, self.out, self.answers = {}, [], []
        self.said, self.captions = [], Counter()
        self.night_seconds = {}
        self._spoke_at = 0

    def play(self, patience):
        """Returns the last heading."""
        deadline, last = time.monotonic() + patience, {}
        while (seen := self.page.evaluate(READ_PAGE))["view"] != "end":
            assert time.monotonic() < deadline, f"stuck at {seen}, after {self.said[-5:]}"
            self._notice(seen, last)
            fresh = not last.get("listening") or seen["prompt"] != last["prompt"]
            # On an open floor the narrator does not ask again, so people repeat themselves.
            fresh |= seen["heading"] in OPEN_FLOORS and time.monotonic() - self._spoke_at > UNHEARD
            if seen["listening"] and fresh and (words := self._answer(seen)):
                self._say(seen["focus"], words)
            last = seen
            time.sleep(0.04)
        return seen["heading"]

    def holders(self, role):
        return [name for name, own in self.roles.items() if own == role and name not in self.out]

    def _notice(self, seen, last):
        if seen["caption"] != last.get("caption"):
            self.captions[seen["caption"]] += 1
        if seen["heading"] == "The deal" and seen["card"]:
            self.roles[seen["focus"]] = self._role(seen["card"])
        if seen["heading"].startswith("Night"):
            self.night_seconds.setdefault(seen["heading"], [time.monotonic(), 0])[1] = time.monotonic()
        if seen["living"] and self.roles:
            self.out += [name for name in self.roles if name not in seen["living"] and name not in self.out]
        if seen["card"] != last.get("card") and seen["card"].endswith((": yes", ": no")):
            self.answers.append(seen["card"])
        if seen["words"] != last.get("words") and (word := seen["words"].get(self._wanted(seen))):
            self._voice(seen["focus"], word)  # a person needs no time to clear their throat

    def _role(self, title):
        return next(role for role, names in self.rules.roles.items() if title in (names.one, names.many))

    def _wanted(self, seen):
        if seen["heading"] == "Practice":
            return seen["focus"]
        if not seen["words"] or seen["note"].startswith("A pretend turn"):
            return "Nobody"
        role = self._role(seen["title"].partition(":")[0])
        return self.holders({"killer": "town", "medic": "medic"}.get(role, "killer"))[0]

    def _answer(self, seen):
        heading, focus = seen["heading"], seen["focus"]
        if seen["note"].startswith("Taken") and focus:
            return None if seen["picked"] == self._wanted(seen) else "No."
        if seen["words"]:
            return seen["words"][self._wanted(seen)]
        if heading == "The moderator's chair":
            return "Yes." if self.take_the_chair else "No."
        if heading in ("The deal", "The tally"):
            return "Yes."
        if seen["caption"].startswith("Did you ask"):
            return "Yes."
        suspect = self.holders("killer")[0]
        choice = self.holders("medic")[0] if focus == suspect else suspect
        if focus == suspect and self.rules.abstain:
            choice = "nobody"
        if seen["caption"].startswith("Did you say"):
            return "Yes." if seen["caption"] == f"Did you say {choice}?" else "No."
        if heading == "Nominations" and suspect not in seen["nominees"]:
            return f"I nominate {suspect}."
        if heading == "The vote":
            return f"I vote for {choice}."
        return {"Defence": "Narrator, skip.", "Paused": "Narrator, continue."}.get(
            heading, "Narrator, start the vote."
        )

    def _voice(self, player, words):
        """Piper garbles a word now and then, and would again from its cache. A person says it afresh."""
        seat = list(self.roles).index(player) if player in self.roles else 0
        turn = seat + sum(said == words for said in self.said)
        return voice(VOICES[turn % len(VOICES)]).render(words + "!" * (turn // len(VOICES) % 3))

    def _say(self, player, words):
        start = time.monotonic()
        samples = self._voice(player, words)
        time.sleep(max(0, REACTION - (time.monotonic() - start)))
        self.said.append(words)
        self._spoke_at = time.monotonic()
        self.room.say(samples, RATE, wait=False)
