"""Which phone has which seat. It is saved, so that phones find their way back after a crash."""

import secrets
from collections.abc import Collection

from pydantic import Field

from narrator.storage.remembered import Remembered


class Seats(Remembered):
    """Remembered only for a game that is on: a seat claimed in a set-up must not open an older game."""

    file = "phones.json"

    # Part of the address in the QR code, so that only those in the room can reach the page.
    key: str = Field(default_factory=lambda: secrets.token_hex(6))
    # Where the phones joined, and so where they will look again.
    address: str = ""
    port: int = 0
    # From a phone's token to its player.
    owners: dict[str, str] = Field(default_factory=dict)

    def give(self, name: str, token: str) -> None:
        """Whichever phone had the seat loses it."""
        self.keep({*self.owners.values()} - {name})
        self.owners[token] = name

    def keep(self, names: Collection[str]) -> None:
        self.owners = {token: name for token, name in self.owners.items() if name in names}
