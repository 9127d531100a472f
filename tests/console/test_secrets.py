"""The console's own care for secrets, with a test in place of the game."""

import io
import threading
from dataclasses import replace
from types import SimpleNamespace

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.plain_text import PlainTextOutput

from narrator.console import app
from narrator.setup.draft import Draft
from narrator.setup.party import Party
from narrator.views import secret
from narrator.views.scene import Panel, Scene, View
from tests.support.rehearsal import table_of
from tests.support.room import wait_until

SECRET = Panel("Ann", "", card="Witch")


class Seat:
    """A running console, whose clock stands still until the test moves it."""

    def __init__(self, keyboard, output):
        self.now, self.type, self.output = 0, keyboard.send_text, output
        self.scene = Scene(table_of().new_game().public, View.DARK)
        self.console = app.Console(None, Party(Draft()))

    def sees(self, words):
        drawn = self.console._app.renderer.last_rendered_screen
        rows = list(drawn.data_buffer.values()) if drawn else []
        return any(words in "".join(cell.char for _, cell in sorted(row.copy().items())) for row in rows)

    def show(self, look=None, **changes):
        self.send(replace(self.scene, **changes), look and secret.Secret(look, self.now + secret.LIFETIME))


@pytest.fixture
def at_console(monkeypatch):
    """Runs a script on a thread, as the game does, while the console has the main one."""

    def run(script):
        output, failures = io.StringIO(), []

        def play():
            try:
                script(seat)
            except Exception as error:
                failures.append(error)
            seat.type("\x03")

        def evening(devices, start, show, ended, **options):
            seat.send = show
            threading.Thread(target=play).start()
            return SimpleNamespace(close=lambda: None, enter=lambda command, prompt: None)

        monkeypatch.setattr(app, "Evening", evening)
        monkeypatch.setattr(secret, "time", SimpleNamespace(time=lambda: seat.now))
        with create_pipe_input() as keyboard, create_app_session(keyboard, PlainTextOutput(output)):
            seat = Seat(keyboard, output)
            seat.console.run(table_of())
        assert not failures

    return run


def test_a_secret_stays_while_its_pulse_comes_and_goes_when_it_stops(at_console):
    def script(seat):
        for beat in range(5):
            seat.now = beat
            seat.show(SECRET, heading=f"beat{beat}")
            wait_until(lambda beat=beat: seat.sees(f"beat{beat}") and seat.sees("Witch"))
        seat.type("half")
        wait_until(lambda: seat.sees("half"))
        seat.now += secret.LIFETIME
        wait_until(lambda: seat.sees("beat4") and not seat.sees("Witch") and not seat.sees("half"))

    at_console(script)


def test_a_secret_sent_before_a_suspend_is_not_drawn_after_it(at_console):
    def script(seat):
        asleep = threading.Event()
        seat.console._app.loop.call_soon_threadsafe(asleep.wait)
        seat.show(SECRET, heading="awake")
        seat.now += 30
        asleep.set()
        wait_until(lambda: seat.sees("awake"))
        assert "Witch" not in seat.output.getvalue()

    at_console(script)


@pytest.mark.parametrize("typed", ["victim", "victim\r", "victim\x15", "victim\x17"])
@pytest.mark.parametrize("next_prompt", [0, 1])
def test_nothing_typed_in_one_look_comes_back_in_the_next(at_console, typed, next_prompt):
    def script(seat):
        seat.show(SECRET)
        wait_until(lambda: seat.sees("Witch"))
        seat.type(f"{typed}!")
        wait_until(lambda: seat.sees("!"))
        seat.show(None)
        seat.show(replace(SECRET, card="Medic"), prompt=next_prompt)
        wait_until(lambda: seat.sees("Medic"))
        seat.type("\x1f\x1b[A\x19end")  # Undo, the arrow for history, and yank.
        wait_until(lambda: seat.sees("end"))
        assert not seat.sees("victim")

    at_console(script)
