"""The questions before a game in the terminal. Nothing here is secret."""

from pathlib import Path

from narrator.engine.rules import Mode
from narrator.errors import NarratorError
from narrator.setup.draft import Draft, advise
from narrator.storage import journal
from narrator.table import Table


def saved_game() -> Path | None:
    try:
        saved = journal.unfinished()
    except NarratorError as error:
        print(error)
        return None
    if not saved or not _agree(f"Carry on with the saved game of {', '.join(saved.game.public.seats)}?"):
        return None
    if saved.game.public.mode is Mode.PHONES:
        raise NarratorError("That game uses phones, which need the page. Leave out --console.")
    return saved.path


def new_table(draft: Draft, mode: Mode, *, ask_names: bool) -> Table:
    if ask_names:
        draft = _ask_names(draft)
    advice = advise(draft)
    table = draft.but(mode=mode).table()
    print(f"{table.rules.title}: {table.rules.describe(table.new_game().public.cast)}.")
    print(f"The town's chance, if all play at random, is {advice.town_chance:.0%}.")
    if advice.fairer:
        print(f"It would be {advice.fairer[1]:.0%} with --rule killers={advice.fairer[0].killers}.")
    for a, b in advice.alike:
        print(f"{a} and {b} sound alike. For voting by voice, give one a nickname, as in: {b} = Nickname")
    draft.remember()
    return table


def _ask_names(draft: Draft) -> Draft:
    last = advise(draft)
    if not last.problem and _agree(f"The same table again ({', '.join(p.name for p in last.players)})?"):
        return draft
    while True:
        print("Type the players in seat order, with commas or one a line. End with an empty line.")
        draft = draft.but(guests="\n".join(iter(input, "")))
        if not (problem := advise(draft).problem):
            return draft
        print(problem)


def _agree(question: str) -> bool:
    while (answer := input(f"{question} [Y/n] ").strip().lower()) not in ("", "y", "yes", "n", "no"):
        print("Type y or n.")
    return not answer.startswith("n")
