"""Turns a typed line into a command."""

from narrator.commands import Command, Verb, pick
from narrator.errors import NarratorError
from narrator.language import text
from narrator.screens.controls import BY_SEAT, controls
from narrator.screens.text import NOT_A_NAME, named, plain
from narrator.views.scene import Panel, Scene


def understand(line: str, scene: Scene, look: Panel | None) -> Command:
    """A name, or else a key, a code word or a label. The start of a word will do, if it fits only one."""
    if name := named(line, scene.public.seats):
        return _choose(name, scene)
    typed, offered = " ".join(line.split()).casefold() or "Enter", controls(scene)
    bare = typed.lstrip(NOT_A_NAME)
    for control in offered:
        if control.key and control.key == bare:
            return control.command
    if not line.strip():
        raise NarratorError("")
    seats, board = scene.public.seats, look or scene.board
    known = [(plain(each.label), each.command) for each in offered if each.command.verb not in BY_SEAT]
    known += [(cell.word, pick(cell.name)) for cell in (board.cells if board else ()) if cell.word]
    if bare == typed:
        # Those who can't be chosen count too, so that the start of their name never picks another.
        known += [(plain(name), pick(name)) for name in seats]
    fits = {command: words for words, command in known if words == plain(bare)}
    if not fits and len(plain(bare)) > 1:
        fits = {command: words for words, command in known if f" {plain(bare)}" in f" {words}"}
        # The start of a name means the guest, and not their declaration.
        fits = {
            command: words
            for command, words in fits.items()
            if command.verb is not Verb.DECLARE or pick(command.value) not in fits
        }
    if len(fits) > 1:
        choices = text("console.entry.or").join(fits.values())
        raise NarratorError(text("console.entry.ambiguous", typed=line, fits=choices))
    for command in fits:
        if command.verb is Verb.NAME:
            return _choose(command.value, scene)
        if command in scene.keyed:
            return command
    raise NarratorError(text("console.entry.unknown", typed=line))


def _choose(name: str, scene: Scene) -> Command:
    for verb in BY_SEAT:
        if (command := Command(verb, name)) in scene.keyed:
            return command
    raise NarratorError(
        text("console.entry.out" if name in scene.public.out else "console.entry.barred", name=name)
    )
