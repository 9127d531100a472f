"""Finds the answer that the models like best. Scores are log probabilities, in nats."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from narrator.commands import Command
from narrator.hearing.opinion import Opinion

PASSES = 4
AMPLE_LEAD = 3.0  # It is not worth a pass to learn that a lead is larger.
# The models seldom fail together, so the one that likes an answer better has the larger say.
KINDER_SHARE = 0.6


class Leader(NamedTuple):
    command: Command
    # Its score, and at least how far that is ahead of the next.
    fit: float
    lead: float


def leader(opinions: Sequence[Opinion], commands: Sequence[Command], least_fit: float) -> Leader | None:
    """The best of `commands`, if it reaches `least_fit`."""

    def score(command: Command) -> float:
        scores = [opinion.score(command) for opinion in opinions]
        return KINDER_SHARE * max(scores) + (1 - KINDER_SHARE) * min(scores)

    def refine(command: Command) -> bool:
        return sum(opinion.refine(command) for opinion in opinions) > 0

    found = None
    for passes_left in range(PASSES, -1, -1):
        ranked = sorted(commands, key=score, reverse=True)
        if not ranked or score(ranked[0]) < least_fit:
            return None
        best, *rivals = ranked
        if refine(best):
            continue
        found = Leader(best, score(best), score(best) - score(rivals[0]) if rivals else np.inf)
        if found.lead >= AMPLE_LEAD or not passes_left or not refine(rivals[0]):
            break
    return found
