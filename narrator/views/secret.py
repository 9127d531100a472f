"""A secret on the laptop's screen lasts only while the table is known to be following the night."""

import time
from dataclasses import dataclass

from narrator.views.scene import Panel

# The room renews a secret several times within this many seconds.
LIFETIME = 1.5


@dataclass(frozen=True)
class Secret:
    panel: Panel
    # By the wall clock, which the page shares, and which runs on while the laptop sleeps.
    until: float

    @property
    def fresh(self) -> bool:
        return time.time() < self.until
