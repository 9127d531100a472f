"""The questions before a game in the terminal. Nothing here is secret."""

from contextlib import suppress
from pathlib import Path

from narrator.console.guests import agree, settle
from narrator.engine.rules import Mode
from narrator.errors import NarratorError
from narrator.language import text
from narrator.presets.casts import cast_rule
from narrator.setup.draft import Draft
from narrator.setup.odds import odds_for, side_name
from narrator.setup.party import Party
from narrator.setup.roster import Roster
from narrator.storage import journal
from narrator.table import Table


def saved_game(party: Party) -> Path | None:
    try:
        party.last_result()  # This counts a game that a crash kept from the score.
        saved = journal.unfinished()
    except NarratorError as error:
        print(error)
        return None
    if not saved:
        return None
    if not agree(text("console.setup.carry_on", names=", ".join(saved.game.public.seats)), likely=True):
        return None
    if saved.game.public.mode is Mode.PHONES:
        raise NarratorError(text("console.needs_page"))
    party.resume(saved.table, saved.game.public)
    return saved.path


def new_table(party: Party, mode: Mode, *, ask_names: bool) -> Table:
    if ask_names:
        party.draft = _ask_names(party.draft)
    table = party.draft.but(mode=mode).table()
    rules, odds = table.rules, odds_for(table.rules, len(table.players))
    print(text("console.setup.cast", title=rules.title, cast=rules.describe(table.new_game().public.cast)))
    print(odds.assumes)
    for side, chance in odds.chances.items():
        print(text("console.setup.chance", side=side_name(rules, side), chance=f"{chance:.0%}"))
    if odds.fairer:
        cast, chance = odds.fairer
        rule = cast_rule(cast) if rules.cast else f"killers={cast['killer']}"
        print(text("console.setup.fairer", chance=f"{chance:.0%}", rule=rule))
    return party.begin(table)


def _ask_names(draft: Draft) -> Draft:
    with suppress(NarratorError):  # A last table that can't be played is not offered.
        names = ", ".join(player.name for player in draft.table().players)
        if agree(text("console.setup.same_table", names=names), likely=True):
            return draft
    while True:
        print(text("console.setup.names"))
        try:
            seated = draft.seating(settle(Roster.parse("\n".join(iter(input, ""))), ask=True))
            seated.table()
        except NarratorError as error:
            print(error)
        else:
            return seated
