"""What a phone is sent: its page, as one message."""

import json
from dataclasses import replace
from functools import lru_cache

from markupsafe import Markup, escape

from narrator.engine.rules import MAX_NAME
from narrator.screens import html
from narrator.views.scene import Cell, Mark, Panel, PhoneView, Scene, View

ASLEEP = Panel("Asleep: it is not your turn", "Keep your eyes closed for now")
# For the fixed words of a title or a note, and for the digits of its length.
SPARE = 64


@lru_cache(64)
def join_message(
    seats: tuple[str, ...], taken: frozenset[str], setting_up: bool, name: str, asking: str, notice: str
) -> str:
    """For a phone with no pad yet: it sits as `name`, is `asking` for a seat, or has yet to choose."""
    return message(
        html.render(
            "join",
            seats=seats,
            taken=taken,
            setting_up=setting_up,
            name=name,
            asking=asking,
            message=notice,
            most=MAX_NAME,
        )
    )


class Frame:
    """Makes the pads of one scene into messages of one size, which follows from that scene alone."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._blank = tuple(map(Cell, (*scene.public.living, None)))
        self._size = _largest(scene, self._blank)

    def message(self, pad: PhoneView) -> str:
        if self.scene.view is View.DARK and not (pad.board and pad.board.cells):
            # Sleeping phones, and the police's answer, keep the board's shape and so its light.
            pad = replace(pad, board=replace(pad.board or ASLEEP, cells=self._blank))
        page = _page(self.scene, pad)
        return page + " " * (self._size - len(page.encode()))


def _largest(scene: Scene, blank: tuple[Cell, ...]) -> int:
    """The size of the largest pad that anyone could get in this scene, with some to spare."""
    public, rules = scene.public, scene.public.rules
    name = max(public.seats, key=_size)
    role = max(map(_size, [rules.title, *(text for names in rules.roles.values() for _, text in names)]))
    lines = [text for key, text in rules.lines.items() if key.startswith(("aim_", "ask_"))]
    text = "x" * (SPARE + role + max(_size(name), *(_size(line) + role * line.count("{") for line in lines)))
    cells = tuple(Cell(cell.name, barred=True, picked=True, mark=Mark.CLEARED) for cell in blank)
    look = Panel(text, text, cells, text)
    pads = [PhoneView(name, None, look, True)]
    if scene.view is not View.DARK:
        pads = [PhoneView(name, look, board, True) for board in (look, None)]
    return SPARE + max(len(_page(scene, pad).encode()) for pad in pads)


def _page(scene: Scene, pad: PhoneView) -> str:
    return message(html.render("phone", scene=scene, pad=pad, board=_board(pad.board) if pad.board else ""))


@lru_cache(64)
def _board(look: Panel) -> Markup:
    """Cached, as all sleeping phones show the same one."""
    return html.render("phone_board", look=look)


def message(page: str) -> str:
    return json.dumps({"stage": page}, ensure_ascii=False)


def _size(text: str) -> int:
    return len(json.dumps(escape(text), ensure_ascii=False).encode())
