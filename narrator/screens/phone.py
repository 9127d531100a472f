"""What a phone is sent: its page, as one message."""

import json
from dataclasses import replace
from functools import lru_cache

from markupsafe import Markup

from narrator.engine.rules import MAX_NAME
from narrator.language import text
from narrator.screens import html
from narrator.views.scene import Cell, Mark, Panel, PhoneView, Scene, View

# A longer title, note or card is cut, so that the size of a message has a bound that holds for any words.
MOST_LETTERS = 240
# No character takes more bytes in a message than this one, which JSON writes as six.
WIDEST = "\0"


class Frame:
    """Gives all phones messages of one size, which follows from the public scene alone."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._size = _largest(scene)

    def message(self, view: PhoneView) -> str:
        page = _page(self.scene, view)
        return page + " " * (self._size - len(page.encode()))


def message(page: str) -> str:
    return json.dumps({"stage": page}, ensure_ascii=False)


def _largest(scene: Scene) -> int:
    """The size of the largest message that anyone could get in this scene."""
    words, mark = WIDEST * MOST_LETTERS, max(Mark, key=len)
    cells = tuple(Cell(name, barred=True, mark=mark) for name in (*scene.public.seats, None))
    panel = Panel(words, words, cells, words)
    # No name is this long, even with a word after it for a player who is out.
    name = WIDEST * 2 * MAX_NAME
    return max(len(_page(scene, PhoneView(name, panel, board, True)).encode()) for board in (panel, None))


def _page(scene: Scene, view: PhoneView) -> str:
    board, role = view.board, view.role
    if scene.view is View.DARK:
        # Whoever is awake could press a sleeping neighbour's phone.
        role = None
        board = board or Panel(text("screens.phone.asleep"), text("screens.phone.asleep_note"))
        # A sleeping phone keeps the board's names, and so its light. An answer makes up for theirs.
        board = replace(board, cells=board.cells or tuple(map(Cell, (*scene.public.living, None))))
    return message(
        html.render(
            "phone", scene=scene, name=view.name, role=role and _cut(role), board=board and _board(board)
        )
    )


@lru_cache(64)
def _board(panel: Panel) -> Markup:
    """Cached, as all sleeping phones show the same one."""
    return html.render("phone_board", look=_cut(panel))


def _cut(panel: Panel) -> Panel:
    title, note, card = (
        words if len(words) <= MOST_LETTERS else f"{words[: MOST_LETTERS - 1]}…"
        for words in (panel.title, panel.note, panel.card)
    )
    return replace(panel, title=title, note=note, card=card)
