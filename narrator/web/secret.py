"""A secret on the laptop's screen lasts only while the narrator keeps showing it."""

import time
from dataclasses import dataclass

from narrator.screens import html
from narrator.views.scene import Panel, Scene

# The room shows a secret again several times within this many seconds.
LIFETIME = 1.5


@dataclass(frozen=True)
class Secret:
    panel: Panel
    # By the wall clock, which the page shares, and which runs on while the laptop sleeps.
    until: float

    @classmethod
    def shown_now(cls, panel: Panel | None) -> "Secret | None":
        """Call this on the conductor's thread, so that time spent in a queue counts against the secret."""
        return cls(panel, time.time() + LIFETIME) if panel else None

    def html(self, scene: Scene) -> str:
        return html.secret(scene, self.panel, self.until) if time.time() < self.until else ""
