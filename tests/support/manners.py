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
        "{}, I guess.",
        "I'm going with {}.",
        "It's got to be {}.",
        "I'll say {}.",
        "My vote goes to {}.",
        "Definitely {}.",
        "I'm voting for {}.",
        "Sorry, {}.",
        "I reckon it's {}.",
        "Put me down for {}.",
        "Yeah, {} for me.",
        "I think I'll go for {}.",
        "Probably {}.",
        "{}, please.",
        "I'm gonna have to say {}.",
    ),
    "abstain": ("Nobody.", "I'll pass.", "No one, thanks.", "I'm not voting for anyone.", "I abstain."),
    "word": ("{}.", "{}.", "{}.", "{}.", "{}!", "Okay, {}.", "It's {}.", "{}, please.", "I'll take {}."),
    "shot": ("I shoot {}.", "I'm taking {} with me.", "{}.", "It's got to be {}."),
    "slip": (
        "{wrong}, no, {}.",
        "{wrong}, sorry, I mean {}.",
        "{wrong}, no wait, {}.",
        "{wrong}, actually, {}.",
    ),
    "correction": ("No wait, {}.", "Sorry, I meant {}.", "No, no, {}.", "Actually, make that {}."),
    "name": ("{}.",),
    "yes": ("Yes.", "Yeah.", "Yep.", "Yes, we're good.", "Yeah, that's right.", "Sure."),
    "no": ("No.", "Nope.", "No, sorry.", "Nah."),
    "accept": ("Yes, go on then.", "Sure, I'll do it.", "Yeah, okay."),
    "decline": ("No thanks.", "Nah, I'm good.", "No, I'd rather not."),
    "ready": ("Yes, ready.", "Okay, I'm ready.", "Yes."),
    "nominate": (
        "I nominate {}.",
        "I'd like to nominate {}.",
        "I'm nominating {}.",
        "Okay, I'll nominate {}.",
        "I want to nominate {}, please.",
    ),
    "start_vote": (
        "Narrator, let's vote.",
        "Okay narrator, we're ready to vote.",
        "Narrator, can we vote now?",
        "Hey narrator, start the voting please.",
        "Narrator, I think it's time to vote.",
    ),
    "rest": (
        "Narrator, I'm done.",
        "Narrator, move on please.",
        "Okay narrator, next.",
        "Narrator, skip it.",
    ),
    "continue": ("Narrator, carry on.", "Okay narrator, let's keep going.", "Narrator, continue please."),
    "enquiry": (
        "Narrator, how long have we got?",
        "Narrator, who died?",
        "Hey narrator, who's still in?",
        "Narrator, how much time is left?",
    ),
    "talk": (
        "I heard something move over by {}.",
        "{} has been very quiet, just saying.",
        "Why would I vote for {}? That makes no sense.",
        "We shouldn't start the vote until {} explains that.",
        "Look at the face on {} ... (laughs)",
        "No, no, it can't be {}.",
    ),
    "defence": ("It wasn't me, I was asleep the whole time.", "Oh come on, you're making a huge mistake."),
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
