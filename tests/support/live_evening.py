"""A real evening in the virtual room, with the test standing in for the screen."""

import time
from contextlib import closing, contextmanager
from pathlib import Path

from narrator.commands import SKIP, YES
from narrator.devices.laptop import Devices
from narrator.engine.public import Phase
from narrator.rooms.evening import Evening
from narrator.storage.settings import Settings
from tests.support.rehearsal import Frame, table_of
from tests.support.room import VirtualRoom, wait_until

BRISK = str(Path(__file__).parents[1] / "fixtures" / "brisk.toml")


class Watcher:
    def __init__(self, room, devices, table):
        self.room, self.devices, self.frames, self.ended = room, devices, [], []
        self.evening = Evening(devices, table, self._show, self.ended.append)

    @property
    def scene(self):
        return self.frames[-1].scene

    def until(self, condition, timeout=60):
        """Returns the seconds that it took for a scene to fit."""
        return wait_until(lambda: self.frames and condition(self.scene), timeout)

    def key(self, command):
        self.until(lambda scene: command in scene.keyed)
        prompt = self.scene.prompt
        self.evening.enter(command, prompt)
        self.until(lambda scene: scene.prompt != prompt)

    def deal(self, until=None):
        """Gets through the welcome and the deal by keys, or only so far."""
        wait_until(lambda: self.frames)
        deadline = time.monotonic() + 120
        while not (until() if until else self.scene.public.phase is not Phase.DEAL):
            assert time.monotonic() < deadline, f"stuck at {self.scene}"
            scene = self.scene
            if keys := [key for key in (SKIP, YES) if key in scene.keyed and scene.line != "welcome"]:
                self.evening.enter(keys[0], scene.prompt)
            time.sleep(0.2)

    def _show(self, scene, secret):
        self.frames.append(Frame(time.monotonic(), scene, secret and secret.panel))


@contextmanager
def live_evening(*house_rules, mode="moderator", players=5, **room_options):
    with VirtualRoom(**room_options) as room, room.as_default(), closing(Devices(Settings())) as devices:
        watcher = Watcher(room, devices, table_of(players, BRISK, mode, house_rules))
        with closing(watcher.evening):
            yield watcher
