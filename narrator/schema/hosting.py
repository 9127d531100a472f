"""The keys of a rule set that say how a game is cast, timed and worded. The engine reads none of them."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from narrator.schema.fields import Id, Number, Section, Title, Wordings

MOST_SEATS = 40
PACES = {"relaxed": 1.4, "standard": 1.0, "brisk": 0.75}

Count = Annotated[int, Field(ge=0, le=MOST_SEATS), Number]
Seconds = Annotated[float, Field(ge=0.1, le=60), Number]
DaySeconds = Annotated[float, Field(ge=1, le=3600), Number]


class Timings(Section):
    settle: Seconds
    deal: Seconds
    point: Seconds
    glance: Seconds
    choose: Seconds
    read: Seconds
    look: Seconds
    answer: Seconds
    correct: Seconds
    nod: Seconds
    tap: Seconds
    walk: Seconds
    patience: Seconds
    discussion: DaySeconds
    more_time: DaySeconds
    nominations: DaySeconds
    defence: DaySeconds
    last_words: DaySeconds


class Hosting(Section):
    title: Title
    # The whole cast, by role. While it is empty, the next four keys make one.
    cast: dict[Id, Count]
    # A number, or a table from the least number of players to the number at such a table.
    killers: Count | dict[int, Count]
    medics: Count | dict[int, Count]
    police: Count | dict[int, Count]
    traditional_cast: bool
    last_words: bool
    pace: Literal["relaxed", "standard", "brisk"]
    timings: Timings
    lines: dict[str, Wordings]

    @cached_property
    def paced(self) -> Timings:
        """The timings at this pace. `look` is left alone, as it limits how long a secret may stay up."""
        scaled = {key: seconds * PACES[self.pace] for key, seconds in self.timings if key != "look"}
        return self.timings.model_copy(update=scaled)
