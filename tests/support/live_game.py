"""One whole game through real audio streams, with the page in Chromium and no key after the start."""

from narrator.cli.options import stand_ins
from narrator.engine.events import Dawn, Verdict
from narrator.presets import load_rules
from narrator.storage import journal
from tests.support.browser import LAPTOP, chromium, narrator_play
from tests.support.guests import Guests
from tests.support.room import VirtualRoom


def play_live(
    rules, mode, players, *options, backend=None, first_time=False, take_the_chair=False, echo_ms=40
):
    """Checks the game against what the guests meant, and returns them."""
    with VirtualRoom(echo_ms=echo_ms) as room, chromium() as browser:
        env = {**room.env, "NARRATOR_AUDIO": backend or ""}
        with narrator_play("--rules", rules, "--night", mode, *options, env=env) as narrator:
            page = browser.new_page(viewport=LAPTOP)
            page.goto(narrator.url)
            page.get_by_label("Explain the rules").set_checked(first_time)
            page.get_by_label("Practise the code words").set_checked(first_time)
            page.get_by_label("Who is playing?").press_sequentially(
                "".join(f"{player.name}\n" for player in stand_ins(load_rules(), players))
            )
            page.keyboard.press("Control+Enter")
            page.wait_for_selector(".screen", timeout=120_000)
            guests = Guests(page, room, load_rules(rules), take_the_chair)
            heading = guests.play(patience=60 * players)
    game = journal.read(journal.saved_games()[0]).game
    killers, town = (
        [name for name, own in guests.roles.items() if own == role] for role in ("killer", "town")
    )
    assert game.roles == guests.roles
    assert [event.victim for event in game.public.events if isinstance(event, Dawn)] == town[: len(killers)]
    assert [event.out for event in game.public.events if isinstance(event, Verdict)] == killers
    assert guests.answers == [f"{name}: yes" for name in killers]
    assert heading == f"Victory to the {game.public.rules.roles['town'].many}"
    guests.game = game
    return guests
