"""The guests, read from a list as people really write one. docs/guests.md has the formats."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from narrator.engine.rules import MAX_NAME, MAX_PLAYERS
from narrator.errors import NarratorError
from narrator.table import Player

MAX_SAY = 48
MAX_LINE = 4000
MAX_BYTES = 100_000

_ANSWERS = {"nobody", "no one", "yes", "no", "narrator"}
_JOINERS = "\u200c\u200d"  # invisible, but Persian, Indic scripts and emoji are spelled with them
_PASTE_DEBRIS = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad"))
_SEPARATORS = ",;\t|\u3001\uff0c\uff1b\u060c\u061b"  # with the Chinese, Japanese and Arabic ones

# Column headings, without case, spaces or punctuation. The first pattern that fits a column wins.
_NAME_HEADINGS = (r"(guest|player|your|full)?names?", r"(first|given|fore|nick)names?", r"(guest|player)s?")
_SAY_HEADING = r"(howto)?say(it)?(as)?|pronunciation|pronounced?(as)?|soundslike|phonetic(spelling)?"

_NOT_A_GUEST = re.compile(r"#+\s.*|[-=_*~`|:+\s]{3,}|sep=.?")  # a comment, a ruled line, Excel's hint
_MARKER = re.compile(
    r"(?:\(?\d+[.):\u3001\uff0e]|#\d+|\d+\s[-\u2013]|[a-z][.)]\s|\[[ xX]?\]\s|[*+>](?:\s|$)"
    r"|[-\u2013\u2014•◦▪‣·●○■☐☑✓・\uf0b7](?:\s\[[ xX]?\])?)\s*"
)
_BARE_NUMBER = re.compile(rf"^(\d+)[\s{_SEPARATORS}]+(?=\w|\")")
_ITEM = re.compile(rf'(?:"[^"]*"|\([^()]*\)|[^{_SEPARATORS}])+')
_AND = re.compile(r"(?:^|\s)(?:and|&)\s")
_SAY = re.compile(
    r"(.+)\((?:say(?: it)?(?: as)?|pronounced)[: ]([^()]*)\)|(.+) = (.+)|([^=<]+)=([^=]*)", re.IGNORECASE
)
_TITLE_WORD = re.compile(
    r"\b(guests|players|names|attendees|invitees|participants|roster|(guest|player) ?list|coming|playing)\b"
    r"|^\W*((first|full|guest|player) )?name\W*$|^\W*(guest|player)\W*$",
    re.IGNORECASE,
)
_OCCASION_WORD = re.compile(
    r"\b(party|night|game|birthday|list|table|mafia|assassin|werewolf|report|export(ed)?|generated"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day|20\d\d)\b|\w['\u2019]s\s",
    re.IGNORECASE,
)


class RosterError(NarratorError):
    pass


class _Line(NamedTuple):
    number: int
    text: str

    def error(self, cause: str) -> RosterError:
        return RosterError(f"Line {self.number}: {cause}")


def read_roster(path: Path) -> list[Player]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        _check_size(len(data))
        return parse_roster(data.decode("utf-8"))
    except OSError as error:
        raise RosterError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise RosterError(f"{path} is not UTF-8 text. Save it as UTF-8, or as 'CSV UTF-8'.") from error
    except RosterError as error:
        raise RosterError(f"{path}: {error}") from error


def parse_roster(text: str) -> list[Player]:
    """The guests in seat order, checked. What could be read in two ways is refused."""
    _check_size(len(text))
    lines = [_Line(number, row) for number, row in enumerate(text.translate(_PASTE_DEBRIS).splitlines(), 1)]
    if long := next((line for line in lines if len(line.text) > MAX_LINE), None):
        raise long.error(f"the line is over the limit of {MAX_LINE} characters.")
    header = _find_header(lines)
    guests = list(_read_table(lines, *header) if header else _read_list(lines))
    if not guests:
        raise RosterError("The list has no names in it.")
    _check((f"Line {line.number}", player) for line, player in guests)
    return [player for _, player in guests]


def check_roster(players: Sequence[Player]) -> None:
    """Refuse names that could not be shown, spoken or told apart. Too few is for the engine to say."""
    _check((f"Seat {seat}", player) for seat, player in enumerate(players, 1))


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise RosterError(f"The list is over the limit of {MAX_BYTES // 1000} kB.")


def _check(guests: Iterable[tuple[str, Player]]) -> None:
    names: dict[str, str] = {}
    sounds: dict[str, str] = {}
    for seat, (place, player) in enumerate(guests, 1):
        name, sound, shown = _fold(player.name), _fold(player.spoken), _quote(player.name)
        if seat > MAX_PLAYERS:
            fault = f"a table holds at most {MAX_PLAYERS} players."
        elif name in names:
            fault = f"{shown} is a duplicate of {names[name]}. Add an initial or a nickname."
        elif sound in sounds:
            fault = f"{shown} is said like {sounds[sound]}. Change how one of them is said."
        else:
            fault = _fault(player)
        if fault:
            raise RosterError(f"{place}: {fault}")
        names[name] = sounds[sound] = f"{shown} ({place.lower()})"


def _fault(player: Player) -> str:
    if not _fold(player.name):
        return "the name is blank."
    for text, limit in ((player.name, MAX_NAME), (player.say, MAX_SAY)):
        if len(text) > limit:
            return f"{_quote(text)} is too long: the limit is {limit} characters."
        for char in text:
            if unicodedata.category(char) in {"Cc", "Cf", "Cs", "Zl", "Zp"} and char not in _JOINERS:
                return f"{_quote(text)} holds the control character U+{ord(char):04X}. Type it afresh."
        if _fold(text).strip(".!?") in _ANSWERS:
            return f"{_quote(text)} is a word that the narrator listens for. Use another name."
    if not any(char.isalnum() for char in player.spoken):
        return f"{_quote(player.spoken)} cannot be spoken. Write how to say it, as in 'Niamh = Neev'."
    return ""


def _fold(text: str) -> str:
    visible = "".join(char for char in text if char not in _JOINERS)
    return _tidy(unicodedata.normalize("NFKC", visible).casefold())


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _quote(text: str) -> str:
    """Short, and with control characters escaped, so that a message is safe in a terminal."""
    return repr(text if len(text) <= MAX_SAY else text[:MAX_SAY] + "…")


def _columns(pattern: str, cells: list[str]) -> list[int]:
    return [i for i, cell in enumerate(cells) if re.fullmatch(pattern, re.sub(r"[\W_]", "", _fold(cell)))]


def _name_columns(cells: list[str]) -> list[int]:
    return next((found for pattern in _NAME_HEADINGS if (found := _columns(pattern, cells))), [])


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _cells(line: _Line, delimiter: str) -> list[str]:
    return next(csv.reader([line.text], delimiter=delimiter, skipinitialspace=True))


def _find_header(lines: list[_Line]) -> tuple[_Line, str] | None:
    """The widest row that heads a column of names among others, and its delimiter."""
    found, width = None, 1
    for line in lines:
        for delimiter in filter(line.text.__contains__, _SEPARATORS):
            cells = _cells(line, delimiter)
            if _filled(cells) > width and _name_columns(cells):
                found, width = (line, delimiter), _filled(cells)
    return found


def _read_table(lines: list[_Line], header: _Line, delimiter: str) -> Iterator[tuple[_Line, Player]]:
    headings = _cells(header, delimiter)
    names, says = _name_columns(headings), _columns(_SAY_HEADING, headings)
    if len(names) > 1 or len(says) > 1:
        raise header.error("two columns are headed alike. Keep one for 'Name' and one for 'Say it as'.")
    for line in lines[: header.number - 1]:
        if _filled(_cells(line, delimiter)) >= _filled(headings) and not _title_signs(line.text):
            raise line.error(f"this row is above the header on line {header.number}. Move or delete it.")

    body = (f"{line.text}\n" for line in lines[header.number :])
    rows = csv.reader(body, delimiter=delimiter, skipinitialspace=True)
    start = header.number
    for cells in rows:
        line, start = lines[start], header.number + rows.line_num
        if sum(part.text.count('"') for part in lines[line.number - 1 : start]) % 2 and "\n" in "".join(
            cells
        ):
            raise line.error("a quotation mark is never closed.")
        if not _filled(cells) or _NOT_A_GUEST.fullmatch(line.text):
            continue
        if _filled(cells[len(headings) :]):
            raise line.error(f"this row has more columns than the header on line {header.number}.")
        cells += [""] * len(headings)
        yield line, _guest(line, cells[names[0]], cells[says[0]] if says else "")


def _read_list(every_line: list[_Line]) -> Iterator[tuple[_Line, Player]]:
    lines = [_Line(number, text.strip().strip(_SEPARATORS + " ")) for number, text in every_line]
    lines = [line for line in lines if line.text and not _NOT_A_GUEST.fullmatch(line.text)]
    if sum(bool(_BARE_NUMBER.match(line.text)) for line in lines) > 1:  # one alone may be "50 Cent"
        lines = [_Line(number, _BARE_NUMBER.sub(r"\1. ", text)) for number, text in lines]
    titles = 0
    while lines and _is_title(lines, at_top=not titles):
        del lines[0]
        titles += 1
    if lines and (titled := re.fullmatch(r"([^:,]+):(.+)", lines[0].text)) and _title_signs(titled[1]):
        lines[0] = _Line(lines[0].number, titled[2].strip())

    rows = [(line, _items(line)) for line in lines]
    _check_layout(rows)
    for line, items in rows:
        for item in items:
            yield line, _listed_guest(line, item)


def _title_signs(text: str) -> int:
    return 2 * bool(_TITLE_WORD.search(text)) + len(_OCCASION_WORD.findall(text))


def _is_title(lines: list[_Line], *, at_top: bool) -> bool:
    """Whether the first line is a title. Two signs of one settle it, and a single sign is queried."""
    first, rest = lines[0], lines[1 : MAX_PLAYERS + 1]
    if first.text.endswith((":", "\uff1a")):
        return True
    if _MARKER.match(first.text):
        return False
    if len(rest) > 1 and all(_MARKER.match(line.text) for line in rest):
        return not re.match(r"\W?2\b", rest[0].text)  # a copied list often loses its "1."
    if len(_ITEM.findall(first.text)) > 2 or (not rest and not _TITLE_WORD.fullmatch(first.text)):
        return False
    gaps = [below.number - above.number > 1 for above, below in zip(lines, rest, strict=False)]
    set_apart = len(gaps) > 1 and gaps[0] and not any(gaps[1:])
    above_commas = any(len(_ITEM.findall(line.text)) > 2 for line in rest[:1])
    above_heading = any(_name_columns([line.text]) for line in rest[:2])
    signs = _title_signs(first.text)
    if signs or (at_top and _ITEM.fullmatch(first.text)):
        signs += (set_apart or above_commas) + above_heading
    if signs == 1:
        raise first.error(
            f"is {_quote(first.text)} a title or a guest? End a title with a colon, or number every guest."
        )
    return signs > 1


def _items(line: _Line) -> list[str]:
    text = line.text
    if marker := _MARKER.match(text):
        text = re.sub(rf"[{_SEPARATORS}]?\s(?:\d+[.)]|•)\s", ",", text[marker.end() :])  # "1. Ann 2. Ben"
    if not text or re.search(r"[,;]\s*[,;]", text):
        raise line.error("a name is blank.")
    items = [item.strip() for item in _ITEM.findall(text)]
    if len(items) > 1 and not items[-1].startswith('"'):  # "Ann, Ben and Cat.", but "Ben K." keeps its stop
        items += filter(None, _AND.split(re.sub(r"(?<=\w{3})\.$", "", items.pop())))
    return items


def _check_layout(rows: list[tuple[_Line, list[str]]]) -> None:
    marked = any(_MARKER.match(line.text) for line, _ in rows)
    widths = [len(items) for _, items in rows]
    # A long list that runs on over lines, unlike a grid, which may be a table or "Smith, Ann".
    runs_on = all(width > 2 for width in widths[:-1]) and (len(widths) < 3 or len(set(widths)) > 1)
    for line, items in rows:
        if marked and not _MARKER.match(line.text):
            raise line.error(f"{_quote(line.text)} has no number or bullet, as the others do. Is it a guest?")
        if len(items) > 1 and not runs_on:
            raise line.error(
                f"is {_quote(line.text)} one guest or {len(items)}? Put one guest on each line, or all on "
                "one line. A table needs a header with a 'Name' column."
            )


def _listed_guest(line: _Line, item: str) -> Player:
    if quoted := re.fullmatch(r'"((?:[^"]|"")*)"', item):
        return _guest(line, quoted[1].replace('""', '"'))
    if item.count('"') % 2:
        raise line.error("a quotation mark is not closed on this line.")
    player = _guest(line, item)
    if _AND.search(player.name) or re.search(r":(\s|$)", player.name):
        raise line.error(f"is {_quote(item)} one name? If so, put it in double quotes.")
    return player


def _guest(line: _Line, name: str, say: str = "") -> Player:
    name, say = _tidy(name), _tidy(say)
    if not say and len(name) < 2 * MAX_SAY and (typed := _SAY.fullmatch(name)):
        name, say = (part.strip() for part in typed.groups() if part is not None)
    heading = re.fullmatch(r"(?i)names?|guests|players|(grand )?total", name)
    if heading or re.search(r"\w@\w+\.\w", name) or (not say and re.fullmatch(r"\W*\d[\d\W]*", name)):
        raise line.error(f"{_quote(name)} does not look like a name. Change or delete it.")
    return Player(name, say if say.strip("-") else "")
