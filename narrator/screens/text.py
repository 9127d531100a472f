"""Scenes as plain text, for the terminal."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import fill, indent, wrap

from anyascii import anyascii
from wcwidth import wcswidth

from narrator.commands import Command, Verb, pick
from narrator.engine.public import Public
from narrator.language import page, text
from narrator.language.names import as_said
from narrator.screens.controls import BY_SEAT, clock, controls
from narrator.views import recap
from narrator.views.scene import MARKS, Cell, Moment, Panel, Scene, View

# In place of these keys, the label is typed.
UNTYPABLE = ("", "Space", "Backspace", "Escape")
# A name always means its guest, so this goes before a key or a label that is also somebody's name.
NOT_A_NAME = "#"


def screen(scene: Scene, look: Panel | None, width: int) -> str:
    public, board = scene.public, look or scene.board
    keys = {control.command: _typable(control.key, public) for control in controls(scene)}
    parts = [f"{scene.heading}  {'' if scene.clock is None else clock(scene.clock)}"]
    if scene.moment and not board:
        parts.append(_moment(scene.moment, width))
    if board:
        parts += _panel(board, keys, width)
    elif scene.view is View.END:
        parts.append("\n".join(standings(public, scene.scores)))
    elif scene.view is not View.DARK and (not scene.moment or any(key.verb is Verb.NAME for key in keys)):
        parts.append(_columns([_seat(scene, name, keys.get(pick(name), "")) for name in public.seats], width))
    caption = scene.caption and text("console.screen.caption", caption=scene.caption)
    parts += [fill(said, width) for said in (scene.hint, scene.notice, caption)]
    return "\n\n".join(filter(None, parts))


def options(scene: Scene) -> str:
    """What can be typed, names apart."""
    verbs = {command.verb for command in scene.keyed}
    for_each_guest = (*BY_SEAT, Verb.DECLARE)
    offered = [text(f"console.screen.by_name.{verb}") for verb in for_each_guest if verb in verbs]
    for control in controls(scene):
        if control.command.verb not in for_each_guest:
            key = "" if control.key in UNTYPABLE else f" [{_typable(control.key, scene.public)}]"
            offered.append(_typable(control.label.lower(), scene.public) + key)
    wording = "console.screen.listening" if scene.listening else "console.screen.type"
    return text(wording, options=", ".join(offered))


def named(typed: str, seats: Sequence[str]) -> str | None:
    """The guest with just this name. Accents, emoji and stops may be left off, if that fits only one."""
    typed = " ".join(unicodedata.normalize("NFC", typed).split())
    exact = [name for name in seats if name.casefold() == typed.casefold()]
    loose = [name for name in seats if plain(name) == anyascii(typed).lower()]
    fits = exact or loose
    return fits[0] if len(fits) == 1 else None


def plain(name: str) -> str:
    """As it can be typed on any keyboard."""
    return anyascii(as_said(name)).lower()


def standings(public: Public, scores: Iterable[tuple[str, int]]) -> list[str]:
    rows = [page("console")["screen"]["standings"], *recap.standings(public, scores)]
    widths = [max(wcswidth(str(row[column])) for row in rows) for column in range(4)]
    return ["  ".join(_padded(str(cell), widths[at]) for at, cell in enumerate(row)).rstrip() for row in rows]


def story(public: Public, scores: Iterable[tuple[str, int]]) -> Iterator[str]:
    yield from (recap.headline(public), "", *standings(public, scores))
    for chapter in recap.timeline(public):
        yield from ("", chapter.heading, *(f"  {''.join(sentence.parts)}" for sentence in chapter.sentences))


def _typable(word: str, public: Public) -> str:
    while word and named(word, public.seats):
        word = NOT_A_NAME + word
    return word


def _moment(moment: Moment, width: int) -> str:
    names = ", ".join(moment.names)
    news = [moment.headline or "…", "" if names in moment.headline else names, moment.detail]
    return "\n".join(line.center(width).rstrip() for part in news for line in wrap(part, width))


def _panel(panel: Panel, keys: Mapping[Command, str], width: int) -> list[str]:
    cells = _columns([_cell(cell, keys.get(pick(cell.name), "")) for cell in panel.cells], width)
    word = panel.word and text("console.screen.word", word=panel.word)
    return [panel.title, indent(panel.card, "    "), cells, fill(panel.note, width), word]


def _cell(cell: Cell, key: str) -> str:
    name = f"({cell.name})" if cell.barred or cell.out else cell.name or text("console.screen.nobody")
    return f"{'>' if cell.picked else ' '}{key:1} {MARKS[cell.mark]} {name}: {cell.word}".removesuffix(": ")


def _seat(scene: Scene, name: str, key: str) -> str:
    public = scene.public
    ballots, votes = dict(public.ballots), dict(public.tally).get(name)
    parts = [f"{'>' if name == scene.focus else ' '}{key:1}", name]
    if name in public.out:
        role = public.role_on_show(name)
        parts.append(text("console.screen.out_as", role=role) if role else text("console.screen.out"))
    else:
        if name in public.declared:
            parts.append(f"({public.role_on_show(name)})")
        if name in public.candidates and public.candidates != public.living:
            parts.append("*")
        if name in ballots:
            parts.append(f"→ {ballots[name] or text('console.screen.nobody')}")
    if votes:
        parts.append(f"[{votes}]")
    return " ".join(parts)


def _columns(items: list[str], width: int) -> str:
    widest = max(map(wcswidth, items), default=0) + 2
    count = max(1, width // widest)
    return "\n".join(
        "".join(_padded(item, widest) for item in items[at : at + count]).rstrip()
        for at in range(0, len(items), count)
    )


def _padded(item: str, width: int) -> str:
    return item + " " * (width - wcswidth(item))
