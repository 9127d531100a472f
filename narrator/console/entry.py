"""Turns a typed line into a command."""

from narrator.commands import Command, pick
from narrator.errors import NarratorError
from narrator.screens.controls import controls
from narrator.views.scene import Panel, Scene


def understand(line: str, scene: Scene, look: Panel | None) -> Command:
    """A key, a name, a code word or a button's label. The start of a word will do, if it fits only one."""
    typed, offered = " ".join(line.split()).casefold(), controls(scene)
    for control in offered:
        if control.key == (typed or "Enter"):
            return control.command
    board = look or scene.board
    known = [(control.label.casefold(), control.command) for control in offered]
    known += [(cell.word, pick(cell.name)) for cell in (board.cells if board else ()) if cell.word]
    fits = {command: text for text, command in known if text == typed}
    if not fits and len(typed) > 1:
        fits = {command: text for text, command in known if f" {typed}" in f" {text}"}
    if len(fits) > 1:
        raise NarratorError(f"“{line}” could be {' or '.join(fits.values())}. Type more of it.")
    if fits and (command := next(iter(fits))) in scene.keyed:
        return command
    if name := next((name for name in scene.public.seats if name.casefold() == typed), None):
        raise NarratorError(f"{name} is out." if name in scene.public.out else f"{name} can't be chosen now.")
    raise NarratorError(f"“{line}” is not a choice now." if typed else "")
