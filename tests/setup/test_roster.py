import random
import re
import unicodedata

import pytest

from narrator.setup.roster import MAX_BYTES, MAX_NAME, RosterError, check_roster, parse_roster, read_roster
from narrator.table import Player

THREE = [Player("Ann"), Player("Ben"), Player("Cat")]


@pytest.mark.parametrize(
    "text",
    [
        "Ann\nBen\nCat",
        "\ufeffAnn\r\nBen\r\nCat\r\n",
        "Ann\rBen\rCat",
        "\n  Ann\u00a0\n\n\tBen\u200b\n\nCat\n\n",
        "Ann, Ben, Cat",
        "Ann;Ben;Cat;",
        "Ann\tBen\tCat",
        "Ann、Ben、Cat",
        "Ann,\nBen,\nCat",
        "Ann, Ben and Cat.",
        "Ann, Ben, & Cat",
        '"Ann", "Ben", "Cat"',
        "1. Ann\n2) Ben\n(3) Cat",
        "1 Ann\n2 Ben\n3 Cat",
        "1,Ann\n2,Ben\n3,Cat",
        "1. Ann 2. Ben 3. Cat",
        "a) Ann\nb) Ben\nc) Cat",
        "- Ann\n* Ben\n•Cat",
        "- [x] Ann\n- [ ] Ben\n- [ ] Cat",
        "Guest list\n==========\nAnn\nBen\nCat",
        "Friday game night\nAnn\nBen\nCat",
        "Dev's party\nAnn\nBen\nCat",
        "Saturday\n\nAnn\nBen\nCat",
        "Invités :\nAnn\nBen\nCat",
        "Chez Marc\n1. Ann\n2. Ben\n3. Cat",
        "# Friday\nAnn\nBen\n# Dev\nCat",
        "Players: Ann, Ben, Cat",
        "Game night, Friday\nAnn, Ben, Cat",
        "Name\nAnn\nBen\nCat",
        "sep=,\nName\nAnn\n\nBen\nCat",
        "Chez Marc\n\nName\nAnn\nBen\nCat",
        '"Name",,\n"Ann",,\n,,\n"Ben",,\n"Cat",,',
        "First name,Last name\nAnn,Lee\nBen,Roy\nCat,Day",
        "| Seat | Player |\n|---|---|\n| 1 | Ann |\n| 2 | Ben |\n| 3 | Cat |",
    ],
)
def test_ways_to_write_three_guests(text):
    assert parse_roster(text) == THREE


@pytest.mark.parametrize(
    "text",
    [
        "Ann\nNiamh (say: Neev)",
        "Ann, Niamh (pronounced Neev)",
        "1. Ann\n2. Niamh = Neev",
        "Ann; Niamh=Neev",
        "Name,Say it as\nAnn\nNiamh,Neev",
        "Name,Age\nAnn,30\nNiamh = Neev,31",
        "sep=;\nGuests;;\n;;\nSeat;Pronunciation;Guest name\n1;-;Ann\n;;\n2;Neev;Niamh",
        'name\tnotes\tsay_it_as\nAnn\t"late,\nby train"\t\nNiamh\t5" heels\tNeev',
    ],
)
def test_ways_to_say_how_a_name_is_said(text):
    players = parse_roster(text)
    assert players == [Player("Ann"), Player("Niamh", "Neev")]
    assert [player.spoken for player in players] == ["Ann", "Neev"]


ODD_NAMES = ["<b>Al</b>", "{victim}", "[[x]]", "../x", "<img src=x>", "李明", "محمد", "گل\u200cرخ", "प्रिया"]
ODD_NAMES += ["O'Neil", "Mary-Jane", "A. Smith", "50 Cent", "Player 2", 'Al "Ace" Li', "Sam (tall)", "Ben K."]


@pytest.mark.parametrize("separator", ["\n", ", "])
def test_names_stay_as_typed_in_any_seat(separator):
    for first in range(len(ODD_NAMES)):
        names = ODD_NAMES[first:] + ODD_NAMES[:first]
        assert parse_roster(separator.join(names)) == [Player(name) for name in names]


def test_a_list_may_run_on_over_lines():
    assert parse_roster("Ann, Ben, Cat,\nDev, Eve") == [*THREE, Player("Dev"), Player("Eve")]


def test_quotes_keep_a_name_whole():
    assert parse_roster('"Lee, Ann"\n"Tom & Jo"') == [Player("Lee, Ann"), Player("Tom & Jo")]


def test_accents_are_composed():
    assert parse_roster(unicodedata.normalize("NFD", "Zoë")) == [Player("Zoë")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "no names"),
        ("Name,Say it as", "no names"),
        ("Ann\nBen\n\nANN", "Line 4: 'ANN' is a duplicate of 'Ann' (line 1)"),
        ("Neve\nNiamh = neve", "Line 2: 'Niamh' is said like 'Neve' (line 1)"),
        ("Ann,,Ben", "Line 1: a name is blank"),
        ("1. Ann\n2.\n3. Cat", "Line 2: a name is blank"),
        ('Name,Notes\nAnn,"a\nb"\n,vegan', "Line 4: the name is blank"),
        ("Ann\nNobody", "Line 2: 'Nobody' is a word that the narrator listens for"),
        ("Ann\nNoh = no", "Line 2: 'no' is a word"),
        ("Ann\nB\x1b[2Jen", r"Line 2: 'B\x1b[2Jen' holds the control character U+001B"),
        ("Ann\n\u202eBen", "U+202E"),
        ("Ann\n🦊", "Line 2: '🦊' cannot be spoken"),
        ("Ann\n" + "x" * 4001, "Line 2: the line is over the limit"),
        ("x" * (MAX_NAME + 1), "the limit is 24 characters"),
        ("\n".join(f"Guest {n}" for n in range(41)), "Line 41: a table holds at most 40"),
        ("Chez Marc\n\nAnn\nBen", "Line 1: is 'Chez Marc' a title or a guest?"),
        ("Night Owl\nAnn\nBen", "a title or a guest?"),
        ("Lee, Ann\nRoy, Ben", "Line 1: is 'Lee, Ann' one guest or 2?"),
        ("Ann\nNiamh,Neev\nBen", "Line 2: is 'Niamh,Neev' one guest or 2?"),
        ("Nom;Ville;Plat\nAnn;Nice;Riz\nBen;Pau;Thon", "a header with a 'Name' column"),
        ("Ann\n2. Ben\n3. Cat", "Line 1: 'Ann' has no number or bullet"),
        ("- Ann\n- Ben\nBring snacks", "Line 3: 'Bring snacks' has no number or bullet"),
        ("Ann\nBen and Cat", "Line 2: is 'Ben and Cat' one name?"),
        ("Ann\nMaybe:\nBen", "Line 2: is 'Maybe:' one name?"),
        ("Ann, ann@example.com", "does not look like a name"),
        ("Name,Paid\nAnn,5\nTotal,5", "Line 3: 'Total' does not look like a name"),
        ('"Ann\nLee"\nBen', "Line 1: a quotation mark is not closed"),
        ("Name,Name\nAnn,Ben", "Line 1: two columns"),
        ("Ann,5\nName,Paid\nBen,5", "Line 1: this row is above the header"),
        ("Name,Say\nLee,Ann,An", "Line 2: this row has more columns"),
        ('Name,Notes\nAnn,"late\nBen,', "Line 2: a quotation mark is never closed"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_what_is_wrong_or_unclear_gets_a_message(text, message):
    with pytest.raises(RosterError, match=re.escape(message)):
        parse_roster(text)


@pytest.mark.parametrize("twin", ["zoë", "Zoe\u0308", "\uff3aoë", " Zoë", "Zo\u200dë"])
def test_a_table_built_by_hand_is_checked_by_seat(twin):
    check_roster([Player("Zoë"), Player("x" * MAX_NAME)])
    with pytest.raises(RosterError, match=r"Seat 2: .* duplicate of 'Zoë' \(seat 1\)"):
        check_roster([Player("Zoë"), Player(twin, "Zed")])


def test_a_file_saved_by_notepad(tmp_path):
    path = tmp_path / "guests.txt"
    path.write_bytes("Zoë\r\n李明 = Lee Ming\r\n".encode("utf-8-sig"))
    assert read_roster(path) == [Player("Zoë"), Player("李明", "Lee Ming")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "No such file"),
        ("Zoë".encode("cp1252"), "Save it as UTF-8"),
        (b"Ann" + b"\n" * MAX_BYTES, "limit of 100 kB"),
        (b"Ann\nAnn", "Line 2"),
    ],
    ids=["missing", "not UTF-8", "too large", "duplicate"],
)
def test_a_bad_file_is_named(tmp_path, data, message):
    path = tmp_path / "guests.txt"
    if data:
        path.write_bytes(data)
    with pytest.raises(RosterError, match=rf"guests\.txt.*{message}"):
        read_roster(path)


def test_any_text_gives_a_lawful_table_or_a_message():
    pieces = ["Ann", "Ben", "Name", "Say", "Guests", "1.", "2", " and ", "(say:", "\ud800"]
    pieces += '\n\n\n,,;\t"()=:-# \0'
    chance = random.Random(1)
    tables = 0
    for _ in range(3000):
        try:
            players = parse_roster("".join(chance.choices(pieces, k=chance.randint(1, 10))))
        except RosterError as error:
            assert str(error).isprintable()
        else:
            check_roster(players)
            tables += 1
    assert tables > 100
