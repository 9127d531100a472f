"""Scenes as plain text, for the terminal."""

from collections.abc import Iterable, Iterator
from textwrap import fill

from wcwidth import wcswidth

from narrator.commands import Verb, pick
from narrator.engine.public import Public
from narrator.screens.controls import clock, controls
from narrator.views import recap
from narrator.views.scene import MARKS, Cell, Panel, Scene, View

# In place of these keys, the label is typed.
UNTYPABLE = ("", "Space", "Backspace", "Escape")


def screen(scene: Scene, look: Panel | None, width: int) -> str:
    public, board = scene.public, look or scene.board
    keys = {control.command: control.key for control in controls(scene)}
    lines = [f"{scene.heading}  {'' if scene.clock is None else clock(scene.clock)}", ""]
    if board:
        cells = [_cell(cell, keys.get(pick(cell.name), "")) for cell in board.cells if not cell.out]
        lines += [
            board.title,
            "",
            *(_columns(cells, width) if cells else [f"    {board.card}"]),
            "",
            board.note,
        ]
    elif scene.view is View.END:
        lines += standings(public, scene.scores)
    elif scene.view is not View.DARK:
        lines += _columns([_seat(scene, name, keys.get(pick(name), "")) for name in public.seats], width)
    said = [scene.hint, scene.notice, scene.caption and f"“{scene.caption}”"]
    return "\n\n".join(["\n".join(lines), *(fill(text, width) for text in said if text)])


def options(scene: Scene) -> str:
    """What can be typed, names apart."""
    offered = [control for control in controls(scene) if control.command.verb not in (Verb.NAME, Verb.LEAVE)]
    words = [each.label.lower() + ("" if each.key in UNTYPABLE else f" [{each.key}]") for each in offered]
    verbs = {command.verb for command in scene.keyed}
    names = ["a name or its key"] * (Verb.NAME in verbs) + ["the name of one who is leaving"] * (
        Verb.LEAVE in verbs
    )
    return f"{'(listening) ' * scene.listening}Type: {', '.join([*names, *words])}"


def standings(public: Public, scores: Iterable[tuple[str, int]]) -> list[str]:
    rows = [("Player", "Role", "Suspicions right", "Wins"), *recap.standings(public, scores)]
    widths = [max(wcswidth(str(row[column])) for row in rows) for column in range(4)]
    return ["  ".join(_padded(str(text), widths[at]) for at, text in enumerate(row)).rstrip() for row in rows]


def story(public: Public, scores: Iterable[tuple[str, int]]) -> Iterator[str]:
    yield from (recap.headline(public), "", *standings(public, scores))
    for heading, sentences in recap.timeline(public):
        yield from ("", heading, *(f"  {''.join(sentence.parts)}" for sentence in sentences))


def _cell(cell: Cell, key: str) -> str:
    name = f"({cell.name})" if cell.barred else cell.name or "Nobody"
    return f"{'>' if cell.picked else ' '}{key:1} {MARKS[cell.mark]} {name}: {cell.word}".removesuffix(": ")


def _seat(scene: Scene, name: str, key: str) -> str:
    public = scene.public
    ballots, votes = dict(public.ballots), dict(public.tally).get(name)
    notes = [f"→ {ballots[name] or 'nobody'}"] if name in ballots else []
    if name in public.out:
        notes = [f"(out{f': {role}' if (role := public.role_on_show(name)) else ''})"]
    elif name in public.candidates and public.candidates != public.living:
        notes.insert(0, "*")
    return " ".join(
        [f"{'>' if name == scene.focus else ' '}{key:1}", name, *notes, *[f"[{votes}]"] * bool(votes)]
    )


def _columns(items: list[str], width: int) -> list[str]:
    widest = max(map(wcswidth, items)) + 2
    count = max(1, width // widest)
    return [
        "".join(_padded(item, widest) for item in items[at : at + count]).rstrip()
        for at in range(0, len(items), count)
    ]


def _padded(text: str, width: int) -> str:
    return text + " " * (width - wcswidth(text))
