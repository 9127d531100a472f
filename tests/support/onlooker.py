"""What somebody at the table can see of the page."""

from collections import deque
from dataclasses import dataclass, field

WATCH = """() => addEventListener("drawn", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (selector, root = document) => root?.querySelector(selector)?.textContent.trim() ?? "";
  const names = (selector) => all(selector).map((each) => text(".name", each));
  const screen = document.querySelector("#stage .screen")?.dataset;
  if (!screen) return;
  const seats = names(".seat"), voted = all(".seat").filter((seat) => text("small bdi", seat));
  const choice = (seat) => seats.find((name) => name === text("small bdi", seat)) ?? "";
  const value = (cell) => cell.nextElementSibling ? text(".name", cell) : ""; // The last cell is Nobody.
  const picked = document.querySelector(".cell.picked");
  seen({
    step: screen.step, line: screen.line, focus: screen.focus, caption: text(".caption") || text(".asleep"),
    notice: text(".notice"), out: names(".seat.out"), nominees: names(".seat.nominee"),
    ballots: Object.fromEntries(voted.map((seat) => [text(".name", seat), choice(seat)])),
    words: Object.fromEntries(all(".cell.worded").map((cell) => [value(cell), text(".word", cell)])),
    picked: picked && value(picked), card: text(".card"), card_word: text(".go-on .word"),
    role: document.querySelector(".portrait")?.src.match(/(\\w+)\\.svg$/)[1] ?? "",
  });
})"""


@dataclass(frozen=True)
class Seen:
    """In ballots, in words and as the pick, an empty name is "nobody"."""

    step: str = ""
    line: str = ""
    caption: str = ""
    focus: str = ""
    notice: str = ""
    out: list = field(default_factory=list)
    nominees: list = field(default_factory=list)
    ballots: dict = field(default_factory=dict)
    # A board: each name's code word, and the name that was taken.
    words: dict = field(default_factory=dict)
    picked: str | None = None
    card: str = ""
    card_word: str = ""
    role: str = ""


def watch(page):
    """A queue that gains a `Seen` each time that the page is drawn. It fills during Playwright's waits."""
    frames = deque()
    page.expose_function("seen", lambda fields: frames.append(Seen(**fields)))
    page.evaluate(WATCH)
    return frames
