"""The guests, read from a list as people really write one. docs/guests.md has the formats."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

from charset_normalizer import from_bytes

from narrator.engine.rules import MAX_PLAYERS
from narrator.errors import NarratorError
from narrator.language import page, text
from narrator.language.names import as_said
from narrator.setup.names import INVISIBLE, quoted, tidy, typed_guest
from narrator.table import Player

MAX_LINE = 4000
MAX_BYTES = 100_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]

_WORDS, _SIGNS = page("roster")["words"], page("roster")["signs"]
_REPLIES = ("yes", "maybe", "no", "declined")
_SEPARATORS = ",;\t|\u3001\uff0c\uff1b\u060c\u061b"  # with the Chinese, Japanese and Arabic ones
_NO_CONTENT = re.compile(rf'#+\s.*|[-=_*~`|:+\s]{{3,}}|sep=.?|[{_SEPARATORS}"\s]*')  # "sep=" is Excel's
_MARKER = re.compile(
    r"(?:\(?\d+[.):\u3001\uff0e]|#\d+|\d+\s[-\u2013]|\d\ufe0f?\u20e3|[a-z][.)]\s|\[[ xX]?\]\s|[*+>](?:\s|$)"
    r"|[-\u2013\u2014•◦▪‣·●○■☐☑✓・\uf0b7](?:\s\[[ xX]?\])?)\s*"
)
_BARE_NUMBER = re.compile(rf"^(\d+)[\s{_SEPARATORS}]+(?=\w|\")")
_ITEM = re.compile(rf'(?:"[^"]*"|\([^()]*\)|[^{_SEPARATORS}])+')


class RosterError(NarratorError):
    pass


class LeftOut(NamedTuple):
    """Text that got no seat. To overrule that, put `guests` in at `seat`. If `unsure`, the host must say."""

    line: int
    text: str
    message: str
    guests: tuple[Player, ...]
    seat: int
    unsure: bool


@dataclass
class Roster:
    """The guests in seat order, the line of each, and all that was left out. The names are not yet judged."""

    players: tuple[Player, ...] = ()
    lines: list[int] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise _error("unreadable", cause=error.strerror) from error
        if len(data) > MAX_BYTES:
            raise _error("large", limit=MAX_BYTES // 1000)
        # Names are too unlike prose for the library's own ranking, so the first encoding that fits is taken.
        if not (readings := from_bytes(data, cp_isolation=ENCODINGS, threshold=100)):
            raise _error("not_text")
        return cls.parse(str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding))))

    @classmethod
    def parse(cls, typed: str) -> Self:
        if len(typed) > MAX_BYTES:
            raise _error("large", limit=MAX_BYTES // 1000)
        roster, lines = cls(), INVISIBLE.sub("", typed).splitlines()
        if long := next((number for number, line in enumerate(lines, 1) if len(line) > MAX_LINE), 0):
            raise _error("long_line", long, limit=MAX_LINE)
        if header := _find_header(lines):
            roster._read_table(lines, *header)
        else:
            roster._read_list(_listed(lines))
        if not (roster.players or roster.left_out):
            raise _error("empty")
        return roster

    def _leave(self, key: str, line: int, typed: str, *guests: Player, reply: str = "") -> None:
        cause = text(f"roster.{key}", text=quoted(typed), reply=quoted(reply))
        message = text("roster.line", line=line, cause=cause)
        self.left_out.append(LeftOut(line, typed, message, guests, len(self.players), key.startswith("ask.")))

    def _seat(self, line: int, player: Player, reply: str) -> None:
        if not player.name:
            self._leave("left_out.blank", line, "")
        elif _is(reply, "maybe", "no", "declined"):
            self._leave("left_out.reply", line, player.name, player, reply=reply)
        elif _is(reply, "doubtful"):
            self._leave("ask.reply", line, player.name, player, reply=reply)
        elif _title_signs(player.name) > 1:
            self._leave("left_out.title", line, player.name, player)
        elif not player.say and re.search(_SIGNS["not_a_name"], player.name):
            self._leave("ask.not_a_name", line, player.name, player)
        elif len(self.players) == MAX_PLAYERS:
            raise _error("many", line, limit=MAX_PLAYERS)
        else:
            self.players += (player,)
            self.lines.append(line)
            if reply and not _is(reply, "yes"):
                self._leave("left_out.remark", line, player.name, reply=reply)

    def _read_table(self, lines: list[str], header: int, delimiter: str) -> None:
        headings = _cells(lines[header - 1], delimiter)
        name, *rivals = _name_columns(headings)
        columns = {kind: _columns(headings, pattern, name) for kind, pattern in _WORDS["columns"].items()}
        if rivals or len(columns["say"]) > 1:
            raise _error("columns_alike", header)
        for number, line in _listed(lines[: header - 1]).items():
            self._leave("left_out.title", number, line)
        known = {name}.union(*columns.values())
        if unread := [heading for at, heading in enumerate(headings) if heading and at not in known]:
            self._leave("left_out.columns", header, ", ".join(unread))
        rows = _rows(lines, header, delimiter)
        namesakes = Counter(as_said(cells[name]).lower() for cells in rows.values())
        for number, cells in rows.items():
            row = {kind: [cells[at] for at in ats if cells[at].strip("-")] for kind, ats in columns.items()}
            if not cells[name] and not _title_signs(lines[number - 1]):
                raise _error("blank", number)
            surname = row["surname"] if namesakes[as_said(cells[name]).lower()] > 1 else []
            typed = " ".join([cells[name], *surname])
            reply = next(iter([cell for cell in cells if _is(cell, "declined")] + row["reply"]), "")
            self._seat(number, Player(typed, row["say"][0]) if row["say"] else typed_guest(typed), reply)
            for companion in row["companion"]:
                if _is(companion, "yes", "count"):
                    self._leave("left_out.companion", number, typed, reply=companion)
                elif not _is(companion, "no", "nobody"):
                    self._seat(number, typed_guest(companion), reply)

    def _read_list(self, lines: dict[int, str]) -> None:
        marked = any(map(_MARKER.match, lines.values()))
        section, widths = "", dict[int, int]()
        for number, line in lines.items():
            label, colon, rest = (part.strip() for part in line.partition(":"))
            unmarked = not _MARKER.match(line)
            # A bare "No" among plain names is a name to refuse, and not the start of a section.
            opens = _is(label, *_REPLIES) and (colon or section or not widths or len(label) > 3)
            if unmarked and (opens or (section and _is(label, "doubtful"))):
                section, line = label, rest
            elif unmarked and not widths and re.fullmatch(r"[^:,;\t(]+:\D.*", line) and _title_signs(label):
                self._leave("left_out.title", number, label)
                line = rest
            elif unmarked and not widths and (signs := _top_signs(lines, number)):
                self._leave("ask.title" if signs == 1 else "left_out.title", number, line, typed_guest(line))
                continue
            elif unmarked and marked and _title_signs(line) < 2 and not _is(section, *_REPLIES[1:]):
                self._leave("ask.unmarked", number, line, typed_guest(line))
                continue
            if line:
                widths[number] = len(items := _items(number, line))
                for item in items:
                    self._read_item(number, item, section)
        # A long list may run on over lines, but a grid may be a table, or "Smith, Ann".
        *above, last = widths.values() or [0]
        if not section and (min(above, default=3) < 3 or (len(above) > 1 and set(above) == {last})):
            for number in (number for number, count in widths.items() if count > 1):
                raise _error("grid", number, text=quoted(lines[number]), count=widths[number])

    def _read_item(self, line: int, item: str, section: str) -> None:
        parts = re.fullmatch(_SIGNS["remark"], item)
        if whole := re.fullmatch(r'"((?:[^"]|"")*)"', item):
            self._seat(line, typed_guest(whole[1].replace('""', '"')), section)
        elif item.count('"') % 2:
            raise _error("quote", line)
        elif parts and (parts["apart"] is not None or _is(parts["remark"], *_REPLIES)):
            self._seat(line, typed_guest(parts["name"]), section or parts["remark"])
        elif re.search(_SIGNS["not_one_name"], typed_guest(item).name) and _title_signs(item) < 2:
            self._leave("ask.one_name", line, item, typed_guest(item))
        else:
            self._seat(line, typed_guest(item), section)


def _error(key: str, line: int = 0, **fields: object) -> RosterError:
    cause = text(f"roster.error.{key}", **fields)
    return RosterError(text("roster.line", line=line, cause=cause) if line else cause)


def _plain(phrase: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(_SIGNS["head_count"], "", phrase).casefold())
    return " ".join(words) or phrase.strip("- ")[:1]  # A lone sign, such as a thumb, may be a reply.


def _is(phrase: str, *kinds: str) -> bool:
    return any(re.fullmatch(_WORDS[kind], _plain(phrase)) for kind in kinds)


def _columns(cells: list[str], pattern: str, but: int = -1) -> list[int]:
    return [at for at, cell in enumerate(cells) if at != but and re.fullmatch(pattern, _plain(cell))]


def _name_columns(cells: list[str]) -> list[int]:
    return next((found for pattern in _WORDS["name_columns"] if (found := _columns(cells, pattern))), [])


def _cells(line: str, delimiter: str) -> list[str]:
    return [tidy(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def _find_header(lines: list[str]) -> tuple[int, str] | None:
    """The number and the delimiter of the widest line that heads a column of names among others."""
    found, width = None, 1
    for number, line in enumerate(lines[:MAX_PLAYERS], 1):
        for delimiter in _SEPARATORS:
            if len(cells := list(filter(None, _cells(line, delimiter)))) > width and _name_columns(cells):
                found, width = (number, delimiter), len(cells)
    return found


def _rows(lines: list[str], header: int, delimiter: str) -> dict[int, list[str]]:
    """The rows under the header, each as wide as it is. A quoted cell may run over several lines."""
    reader = csv.reader((f"{line}\n" for line in lines[header:]), delimiter=delimiter, skipinitialspace=True)
    rows, end, width = {}, header, len(_cells(lines[header - 1], delimiter))
    for cells in reader:
        start, end = end, header + reader.line_num
        if "".join(lines[start:end]).count('"') % 2 and "\n" in "".join(cells):
            raise _error("quote", start + 1)
        if "".join(cells[width:]).strip():
            raise _error("wide_row", start + 1, header=header)
        if not _NO_CONTENT.fullmatch(lines[start]):
            rows[start + 1] = [*map(tidy, cells), *[""] * width][:width]
    return rows


def _listed(lines: list[str]) -> dict[int, str]:
    """The lines that say something, by number, without what a chat or mail program put around the names."""
    lines = [re.sub(r"[^\S\t]+", " ", line.strip()) for line in lines]
    lines = [re.sub(_SIGNS["wrapping"], "", line).strip(_SEPARATORS + " ") for line in lines]
    if sum(bool(_BARE_NUMBER.match(line)) for line in lines) > 1:  # One alone may be "50 Cent".
        lines = [line if _is(line, *_REPLIES) else _BARE_NUMBER.sub(r"\1. ", line) for line in lines]
    lines = [re.sub("^##+ ", "", line) if _is(line, *_REPLIES) else line for line in lines]
    return {number: line for number, line in enumerate(lines, 1) if not _NO_CONTENT.fullmatch(line)}


def _title_signs(phrase: str) -> int:
    certain = re.search(_SIGNS["title"], phrase) or _name_columns([phrase])
    return 2 if certain else len(re.findall(_SIGNS["occasion"], phrase))


def _top_signs(lines: dict[int, str], number: int) -> int:
    """How many signs show a line above all guests to be a title. Two settle it, and one earns a question."""
    numbers = [at for at in range(number, number + MAX_PLAYERS) if at in lines]
    line, *rest = (lines[at] for at in numbers)
    signs = 2 if line.endswith((":", "\uff1a")) else _title_signs(line)
    if len(rest) > 1 and all(map(_MARKER.match, rest)):
        # Whoever starts a list may give their own name no bullet, and a copied list often loses its "1.".
        wordy = len(line.split()) >= max(len(below.split()) for below in rest)
        return signs + (2 if re.match(r"\W?1\b", rest[0]) or wordy else 1)
    if not rest or len(_ITEM.findall(line)) > (2 if signs else 1) or (not signs and number > min(lines)):
        return 0
    gaps = [below - above > 1 for above, below in pairwise(numbers)]
    set_apart = (len(gaps) > 1 and gaps[0] and not any(gaps[1:])) or len(_ITEM.findall(rest[0])) > 2
    return signs + set_apart + any(_name_columns([below]) or _is(below, "yes") for below in rest[:2])


def _items(number: int, line: str) -> list[str]:
    if marker := _MARKER.match(line):
        line = re.sub(rf"[{_SEPARATORS}]?\s(?:\d+[.)]|•)\s", ",", line[marker.end() :])  # "1. Ann 2. Ben"
    if re.search(r"[,;]\s*[,;]", line):
        raise _error("blank", number)
    items = [item.strip().lstrip("@") for item in _ITEM.findall(re.sub(r"(?<=\w) @(?=\w)", ",", line))]
    if len(items) < 2 or (len(items) == 2 and _is(items[1], *_REPLIES)):
        return [" - ".join(items)]
    if not items[-1].startswith('"'):  # "Ann, Ben and Cat." loses its stop, but "Ben K." keeps it.
        items += filter(None, re.split(_SIGNS["and"], re.sub(r"(?<=\w{3})\.$", "", items.pop())))
    return items
