"""How simulated guests put things. The wording is model-written, without sight of the narrator's grammar."""

from enum import StrEnum, auto
from random import Random

from tests.support.voices import LAUGH, PAUSE


class Manner(StrEnum):
    ORDINARY = auto()
    HESITANT = auto()
    EARLY = auto()
    LAUGHING = auto()
    # The wrong answer, put right in the same breath.
    SLIP = auto()
    # The wrong answer, put right once the narrator has taken it.
    SECOND_THOUGHT = auto()
    ABSENT = auto()


def _deck(**counts):
    return [Manner(manner) for manner, count in counts.items() for _ in range(count)]


# Manners are dealt like cards, so that a game of ten players sees every one of them.
DECKS = {
    "ballot": _deck(ordinary=5, hesitant=3, early=3, laughing=2, slip=1, second_thought=1, absent=1),
    "word": _deck(ordinary=11, hesitant=4, early=4, laughing=2, slip=1, second_thought=1, absent=1),
    "other": _deck(ordinary=4, hesitant=1, early=2, laughing=1),
}
FILLERS = ("Um", "Uh", "Erm", "Oh, gosh", "Okay, um", "Let me think", "Well")
LAUGHS = (f"{LAUGH} {PAUSE} {{}}", f"{{}} {PAUSE} {LAUGH}")
WORDING = {
    "ballot": (
        "{}.",
        "{}.",
        "I vote for {}.",
        "I vote {}.",
        "Um, {}.",
        "I'm voting for {}.",
        "I'll go with {}.",
        "I think {}.",
        "{}, I think.",
        "I'm going to say {}.",
        "I think it's {}.",
        "Sorry, {}.",
        "I'll vote for {}.",
        "Yeah, {}.",
        "It's got to be {}.",
        "I'm going with {}.",
    ),
    "abstain": ("Nobody.", "I'll pass.", "No one.", "I abstain.", "I'm not voting this time."),
    "word": ("{}.", "{}.", "{}.", "{}.", "{}.", "Um, {}.", "Okay, {}.", "It's {}.", "Uh, {}."),
    "shot": ("{}.", "I shoot {}.", "I'll shoot {}.", "I'm taking {} with me."),
    "slip": ("{wrong}, no, {}.", "{wrong}, sorry, {}.", "{wrong}, I mean {}.", "{wrong}, no wait, {}."),
    "correction": ("No, {}.", "No, I said {}.", "Sorry, I meant {}.", "No, no, it's {}."),
    "name": ("{}.",),
    "yes": ("Yes.", "Yeah.", "Yep.", "Yeah, yeah.", "Uh-huh.", "Um, yes."),
    "no": ("No.", "Nope.", "No, wait.", "Um, no."),
    "accept": ("Yes.", "Yeah, sure.", "Okay, I'll do it."),
    "decline": ("No.", "No thanks.", "I'd rather not."),
    "ready": ("Yes.", "Ready.", "Yeah, we're ready."),
    "nominate": (
        "I nominate {}.",
        "I'll nominate {}.",
        "I want to nominate {}.",
        "Okay, I nominate {}.",
        "I'd like to nominate {}.",
    ),
    "start_vote": (
        "Narrator, let's vote.",
        "Narrator, we're ready to vote.",
        "Narrator, can we vote now?",
        "Okay, Narrator, start the vote.",
        "Narrator, we want to vote.",
    ),
    "rest": (
        "Narrator, I'm done.",
        "That's it, Narrator.",
        "Okay, Narrator, I'm finished.",
        "Narrator, that's all, go on.",
    ),
    "continue": ("Narrator, continue.", "Okay, Narrator, carry on.", "Narrator, we're back, keep going."),
    "enquiry": (
        "Narrator, how much time is left?",
        "Narrator, how long have we got?",
        "Narrator, who's still alive?",
        "Narrator, who died last night?",
    ),
    "talk": (
        "I'm sure I heard {} moving last night.",
        "{} is acting really strange.",
        "I wouldn't vote for {}, not yet.",
        "Before we vote, I want to hear from {}.",
        "Oh, {} has gone all red ... (laughs)",
        "Yes, but what about {}?",
    ),
    "defence": ("Honestly, I'm just a normal townsperson.", "If you vote me out, you're going to lose."),
}


class Manners:
    def __init__(self, seed):
        self._seed, self._decks, self._chances = seed, {}, {}

    def manner(self, kind):
        kind = kind if kind in DECKS else "other"
        return self._deal(f"{kind} manner", DECKS[kind])

    def words(self, kind, value="", manner=Manner.ORDINARY, wrong=""):
        """`value` is the name or code word that is meant, and `wrong` is the one that slips out."""
        if manner is Manner.SLIP:
            kind = "slip"
        elif manner is Manner.SECOND_THOUGHT:
            value = wrong
        words = self._deal(kind, WORDING[kind]).format(value or "nobody", wrong=wrong)
        if manner is Manner.HESITANT:
            return f"{self._deal('filler', FILLERS)} {PAUSE} {words}"
        if manner is Manner.LAUGHING:
            return self._deal("laugh", LAUGHS).format(words)
        return words

    def _deal(self, name, cards):
        """Each deck has its own chance, so that one question asked twice changes no other's answers."""
        if not self._decks.get(name):
            chance = self._chances.setdefault(name, Random(f"{self._seed} {name}"))
            self._decks[name] = chance.sample(cards, len(cards))
        return self._decks[name].pop()
