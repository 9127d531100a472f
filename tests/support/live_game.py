"""One whole game through real audio streams, with the page in Chromium and no key after the start."""

import time
from contextlib import closing

from narrator.cli.options import STAND_INS
from narrator.presets import load_rules
from narrator.storage import journal
from tests.support.browser import LAPTOP, chromium, narrator_play
from tests.support.echo import Acoustics
from tests.support.guests import Guests
from tests.support.onlooker import watch
from tests.support.room import VirtualRoom
from tests.support.talk import Talk

# Seconds for each player, after which a game is taken to be stuck.
PATIENCE = 120


def play_live(
    plot, players, rules, mode, *house_rules, backend="", first_time=False, echo_ms=40, seed=0, log=print
):
    """Returns the saved game and the guests, once the game has ended as `plot` meant it to."""
    names, house_rules = STAND_INS.split()[-players:], (*house_rules, *plot.HOUSE_RULES)
    options = ["--rules", rules, "--night", mode, *(f"--rule={rule}" for rule in house_rules)]
    with (
        VirtualRoom(echo_ms=echo_ms, acoustics=Acoustics()) as room,
        chromium() as browser,
        narrator_play(*options, env={**room.env, "NARRATOR_AUDIO": backend}) as narrator,
        closing(Talk(names, room, seed, log)) as talk,
    ):
        room.play_music(seconds=PATIENCE * players)
        page = browser.new_page(viewport=LAPTOP)
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(narrator.url)
        _set_up(page, names, first_time)
        guests = Guests(names, load_rules(rules, house_rules), plot, talk, seed, log)
        frames = watch(page)
        page.keyboard.press("Control+Enter")
        deadline = time.monotonic() + PATIENCE * players
        while guests.seen.step != "end":
            assert time.monotonic() < deadline, f"stuck at {guests.seen}"
            page.wait_for_timeout(25)
            while frames:
                guests.see(frames.popleft())
            talk.tick()
    game = journal.read(journal.saved_games()[0]).game
    assert game.roles == plot.roles
    assert [*game.public.out] == plot.deaths()
    assert game.public.winner == "town"
    return game, guests


def lost_choices(game, guests):
    """The night choices that the guests meant, and that the saved game does not hold."""
    nights = enumerate(night.choices.values() for night in game.nights)
    return guests.choices - {(number, each.role, each.target) for number, night in nights for each in night}


def _set_up(page, names, first_time):
    page.locator("#add").fill("\n".join(names))
    page.locator("[data-add]").click()
    page.wait_for_selector("[data-obstacle='']", state="attached")
    for tick in ("briefing", "practice"):
        box = page.locator(f"input[data-action={tick}]")
        if box.is_checked() != first_time:
            box.click()
