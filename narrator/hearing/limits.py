"""Whether the best answer is good enough to act on, or at least to ask about. All limits are in nats."""

from collections.abc import Sequence
from math import exp
from statistics import fmean

from narrator.commands import NO, YES, Command, Verb
from narrator.hearing.leader import Leader
from narrator.hearing.opinion import Opinion
from narrator.hearing.question import Heard, Question

CLEAR_FIT, CLEAR_LEAD = -1.5, 4.0  # One model is enough.
LEAST_LEAD = 2.0
# An answer's strength is its fit, plus a share of its lead, less a cost if a model is sure of other words.
LEAD_SHARE, LONGEST_LEAD, OTHER_WORDS = 0.5, 6.0, 3.0
LEAST_STRENGTH = {Verb.WORD: -2.0, Verb.NAME: -1.6, Verb.NOBODY: -2.0}
CLEAR_SHORT_FIT, LEAST_SHORT_FIT = -0.4, -1.6  # Many sounds are a little like "yes" or "no".
VETO = -6.0  # Below this fit, one model outweighs the other, however sure that is.
DOUBT = 3.0  # how far below those limits "Did you say ...?" is still worth asking


def is_clear(best: Leader, first: Opinion, question: Question) -> bool:
    reading = first.at_first
    if best.command == YES and best.fit < CLEAR_SHORT_FIT:
        return False
    # "Ben, no, Alice" and "Ben, not Alice" differ by one faint sound, as do "No" and "Oh".
    delicate = question.open_floor or best.command == NO or len(reading.mentions) > 1
    delicate |= reading.fragile
    return (
        reading.command == best.command and best.fit >= CLEAR_FIT and best.lead >= CLEAR_LEAD and not delicate
    )


def judge(best: Leader, opinions: Sequence[Opinion], question: Question) -> Heard | None:
    command = best.command
    if _is_denied(command, opinions):
        return None
    spare = _spare(best, opinions)
    talked_of = command.verb is Verb.NAME and all(_only_mentions(opinion, command) for opinion in opinions)
    cut_short = command.verb is Verb.NAME and all(opinion.may_have_stopped_early for opinion in opinions)
    contested = any(opinion.score(command) < VETO or _names_another(opinion, command) for opinion in opinions)
    # On an open floor nobody was asked, so the least sign of a denial earns a question.
    fragile = any(opinion.reading.fragile for opinion in opinions)
    contested |= question.open_floor and (fragile or any(opinion.at_first.denies for opinion in opinions))
    sure = spare >= 0 and best.lead >= LEAST_LEAD and not (talked_of or cut_short or contested)
    if command == NO and YES not in question.phrases:
        # Nobody asked for it, so it may be a laugh or a cough, and it takes an answer back.
        worth_giving = sure and all(opinion.at_first.command == NO for opinion in opinions)
    elif question.open_floor:
        worth_giving = spare >= 0 and any(opinion.reading.command == command for opinion in opinions)
    else:
        worth_giving = talked_of or spare >= -DOUBT
    corrects = any(opinion.reading.corrects for opinion in opinions)
    return Heard(question, command, sure, corrects=corrects, fragile=fragile) if worth_giving else None


def _is_denied(command: Command, opinions: Sequence[Opinion]) -> bool:
    """Either model may drop a "not", so a denial by one counts, unless the last reads "Not Ben, Alice"."""
    last = opinions[-1].reading
    if last.corrects and last.command == command:
        return False
    # Noise turns a code word into any sentence at all, so only one that holds the word can deny it.
    named = any(opinion.reading.denies and command in opinion.reading.mentions for opinion in opinions)
    # "No" is often written as "Not".
    written_as_no = command == NO == opinions[0].reading.command
    return named or (last.denies and command.verb is not Verb.WORD and not written_as_no)


def _spare(best: Leader, opinions: Sequence[Opinion]) -> float:
    """How far it is above its limit."""
    if best.command.verb not in LEAST_STRENGTH:
        return best.fit - LEAST_SHORT_FIT
    against = fmean(
        0 if opinion.at_first.command == best.command else exp(opinion.sureness / 2) for opinion in opinions
    )
    strength = best.fit + LEAD_SHARE * min(best.lead, LONGEST_LEAD) - OTHER_WORDS * against
    return strength - LEAST_STRENGTH[best.command.verb]


def _names_another(opinion: Opinion, command: Command) -> bool:
    """Beside it, in words that could not be read, as when "or" was misheard between the two."""
    reading = opinion.reading
    return reading.command != command and command in reading.mentions and len(reading.mentions) > 1


def _only_mentions(opinion: Opinion, command: Command) -> bool:
    return not (opinion.reading.command or opinion.reading.slot) and command in opinion.reading.mentions
