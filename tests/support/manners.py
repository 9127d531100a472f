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
FILLERS = ("Um", "Uh", "Hmm", "Oh, gosh", "Okay, um", "Let me think", "Well")
LAUGHS = (f"{LAUGH} {PAUSE} {{}}", f"{{}} {PAUSE} {LAUGH}")
WORDING = {
    "ballot": (
        "{}.",
        "{}, I suppose.",
        "I'd have to go with {}.",
        "Has to be {}.",
        "Let's say {}.",
        "My vote's for {}.",
        "{}, obviously.",
        "I vote {}.",
        "Sorry, but it's {}.",
        "I'm pretty sure it's {}.",
        "I'm picking {}.",
        "Yeah, I'm voting {}.",
        "I think it's {}.",
        "Maybe {}.",
        "{}, for sure.",
        "I'm going to go with {}.",
    ),
    "abstain": ("Nobody.", "Pass.", "No one for me.", "I don't want to vote for anybody.", "I'll abstain."),
    "word": ("{}.", "{}.", "{}.", "{}.", "{}!", "Right, {}.", "Mine is {}.", "{}, I think.", "I'll go {}."),
    "shot": ("I'll shoot {}.", "{} is coming with me.", "{}.", "Has to be {}."),
    "slip": (
        "{wrong}, no, {}.",
        "{wrong}, oops, I mean {}.",
        "{wrong}, wait, no, {}.",
        "{wrong}, no sorry, {}.",
    ),
    "correction": ("Wait, no, {}.", "Oh, I meant {}.", "No, sorry, {}.", "Hang on, change that to {}."),
    "name": ("{}.",),
    "yes": ("Yes.", "Yeah.", "Yep.", "Yes, all good.", "Yeah, I think so.", "Yes, that's fine."),
    "no": ("No.", "Nope.", "No, it's not.", "Oh, no."),
    "accept": ("Yes, why not.", "Yeah, I can do that.", "Sure, okay."),
    "decline": ("No, thank you.", "No, I'll just watch.", "Not for me, thanks."),
    "ready": ("Yes, I'm ready.", "Ready.", "Yes."),
    "nominate": (
        "I nominate {}.",
        "Can I nominate {}?",
        "I'm going to nominate {}.",
        "Well, I nominate {}.",
        "Let's nominate {}.",
    ),
    "start_vote": (
        "Narrator, let's just vote.",
        "Alright narrator, we want to vote.",
        "Narrator, could you start the vote?",
        "Narrator, let's go to the vote.",
        "Narrator, time to vote.",
    ),
    "rest": (
        "Narrator, I'm finished.",
        "Narrator, you can move on.",
        "Narrator, that's all.",
        "Narrator, skip.",
    ),
    "continue": ("Narrator, go on.", "Narrator, we're back, continue.", "Narrator, resume the game."),
    "enquiry": (
        "Narrator, how long is left?",
        "Narrator, who's dead?",
        "Narrator, who is still alive?",
        "Narrator, how much time do we have?",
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
