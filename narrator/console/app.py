"""The game runs on the terminal's alternate screen, which has no scrollback to keep a secret in."""

import asyncio
import signal
import sys
from contextlib import closing
from pathlib import Path

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.clipboard import DummyClipboard
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.widgets import TextArea

from narrator.console import setup
from narrator.console.entry import understand
from narrator.devices.laptop import Devices
from narrator.engine.rules import Mode
from narrator.errors import NarratorError
from narrator.language import text
from narrator.rooms.evening import Evening
from narrator.screens.text import options, screen, story
from narrator.setup.draft import Draft
from narrator.setup.party import Party
from narrator.storage.settings import Settings
from narrator.table import Table
from narrator.views.scene import Panel, Scene, View
from narrator.views.secret import Secret


def play(draft: Draft, mode: Mode, *, ask_names: bool) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise NarratorError(text("console.needs_terminal"))
    if mode is Mode.PHONES:
        raise NarratorError(text("console.needs_page"))
    party = Party(draft)
    with closing(Devices(Settings.load())) as devices:
        try:
            start = setup.saved_game(party) or setup.new_table(party, mode, ask_names=ask_names)
        except EOFError:
            return 0
        print(text("console.getting_ready"))
        devices.loaded.wait()
        for download in devices.downloads:
            print(f"{download.label}: {download.status}")
        for notice in devices.notices:
            print(notice)
        print(Console(devices, party).run(start))
    return 0


class Console:
    def __init__(self, devices: Devices, party: Party) -> None:
        self._devices, self._party = devices, party
        self._evening: Evening
        self._shown: tuple[Scene, Panel | None] | None = None
        self._secret: Secret | None = None
        self._complaint = ""
        self._farewell = text("console.saved")
        self._line = TextArea(prompt="> ", multiline=False, accept_handler=self._enter)
        keys = KeyBindings()
        for interrupt in ("c-c", "<sigint>"):
            keys.add(interrupt)(lambda event: self._exit(""))
        panes = [
            Window(FormattedTextControl(self._screen), wrap_lines=True),
            Window(FormattedTextControl(self._options), wrap_lines=True, dont_extend_height=True),
        ]
        layout = Layout(HSplit([*panes, self._line]), self._line)
        # With a clipboard, Ctrl-Y would bring back what was deleted in the last look.
        self._app: Application[str] = Application(
            layout,
            key_bindings=keys,
            clipboard=DummyClipboard(),
            full_screen=True,
            before_render=lambda app: self._blank_if_stale(),
        )

    def run(self, start: Table | Path) -> str:
        """Returns what to leave in the terminal afterwards."""

        def begin() -> None:
            assert self._app.loop
            soon = self._app.loop.call_soon_threadsafe

            def show(scene: Scene, secret: Secret | None) -> None:
                soon(self._show, scene, secret)
                self._party.follow(scene)

            # Left to itself, SIGTERM would end the program with the terminal raw and a secret on it.
            signal.signal(signal.SIGTERM, lambda number, frame: soon(self._exit, ""))
            self._app.create_background_task(self._watch())
            self._evening = Evening(
                self._devices,
                start,
                show,
                lambda reason: self._app.is_running and soon(self._exit, reason),
                next_table=self._party.next_table,
            )

        on_terminate = signal.getsignal(signal.SIGTERM)
        try:
            reason = self._app.run(pre_run=begin)
        finally:
            signal.signal(signal.SIGTERM, on_terminate)
        self._evening.close()
        return reason or self._farewell

    def _exit(self, reason: str) -> None:
        if not self._app.is_done:
            self._app.exit(result=reason)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(0.1)
            self._blank_if_stale()

    def _blank_if_stale(self) -> None:
        if self._shown and self._secret and not self._secret.fresh:
            self._show(self._shown[0], None)

    def _show(self, scene: Scene, secret: Secret | None) -> None:
        look = secret.panel if secret else None
        # Half a name, or a complaint about one, must not outlive its turn.
        before, look_before = self._shown or (scene, None)
        if scene.prompt != before.prompt or bool(look) != bool(look_before):
            self._complaint = ""
            if look or look_before or View.DARK in (scene.view, before.view):
                self._line.buffer.reset()
        if scene.view is View.END:
            self._farewell = "\n".join(story(scene.public, scene.scores))
        self._shown, self._secret = (scene, look), secret
        self._app.invalidate()

    def _enter(self, buffer: Buffer) -> bool:
        line, self._complaint = buffer.text, ""
        # Emptied here, or else the line goes into a history that the arrow keys bring back.
        buffer.reset()
        if self._shown:
            try:
                self._evening.enter(understand(line, *self._shown), self._shown[0].prompt)
            except NarratorError as error:
                self._complaint = str(error)
        return False

    def _screen(self) -> str:
        return screen(*self._shown, self._app.output.get_size().columns) if self._shown else ""

    def _options(self) -> str:
        return f"{self._complaint}\n{options(self._shown[0])}" if self._shown else ""
