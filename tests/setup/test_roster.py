import random
import re
import unicodedata

import pytest

from narrator.console.guests import from_file, settle
from narrator.setup.names import name_faults
from narrator.setup.roster import MAX_BYTES, Roster, RosterError
from narrator.table import Player

THREE = [Player("Ann"), Player("Ben"), Player("Cat")]


def guests_in(text):
    return list(settle(Roster.parse(text), ask=False))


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
        "\u200eAnn\n\u202aBen\u202c\nCat\u200f",
        "@\u2068Ann\u2069\n@\u2068Ben\u2069\n@\u2068Cat\u2069",
        "@Ann @Ben @Cat",
        "~\u202fAnn\nBen\n~ Cat",
        "[19:02] Ann\n[7:03 PM, 1/10/2026] Ben\n01/10/2026, 19:04 - Cat",
        "[19:02] Ann: I'm in!\n[19:03] Ben: yes\n[19:04] Cat: 👍",
        "Ann <ann@example.com>; Ben <ben@example.com>; Cat <cat@example.com>",
        "Ann +44 7700 900123\nBen (ben@example.com)\nCat",
        "1\ufe0f\u20e3 Ann\n2\ufe0f\u20e3 Ben\n3\ufe0f\u20e3 Cat",
        "(19:02) Ann\n(19:03) Ben\nCat 19:04",
        "Attendee\nAnn\nBen\nCat",
        "Who's coming?\nAnn\nBen\nCat",
        "Going (3)\nAnn\nBen\nCat",
        'Timestamp,What is your name?,Can you come?\n9:00,Ann,Yes\n9:01,Ben,Yes!\n9:02,Cat,"Yes, late"',
        "Team name;Participant;E-mail\nRed;Ann;a@example.com\nRed;Ben;\nBlue;Cat;",
        "Name,Vegan?,Are you bringing food?,Plus one\nAnn,No,No,No\nBen,Yes,No,0\nCat,No,Yes,",
        "Name,Nickname\nAnn,Annie\nBen,\nCat,Kit",
        "First name,Last name,Guest name\nAnn,Lee,Ben\nCat,Day,",
    ],
)
def test_ways_to_write_three_guests(text):
    assert guests_in(text) == THREE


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
    players = guests_in(text)
    assert players == [Player("Ann"), Player("Niamh", "Neev")]
    assert [player.spoken for player in players] == ["Ann", "Neev"]


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Name,RSVP\nAnn,Yes\nDev,No\nBen,\nEve,Declined\nCat,yes", {3: "Dev", 5: "Eve"}),
        ('Your name,Can you make it?\nAnn,Yes\nBen,Y\nCat,Yes\nDev,"Sorry, can\'t make it"', {5: "Dev"}),
        ("Name,Friday\nAnn,\nBen,\nDev,Not going\nCat,", {1: "Friday", 4: "Dev"}),
        ("Name,RSVP,Guest\nAnn,Yes,Ben\nCat,Yes,\nDev,No,", {4: "Dev"}),
        ("Name,RSVP\nAnn,Yes\nBen,after nine\nCat,Yes", {3: "after nine"}),
        ("Name,Guest\nAnn,Yes\nBen,No\nCat,", {2: "Yes"}),
        ("Going\nAnn\nBen\nCat\nMaybe\nDev\nNot going\nEve", {6: "Dev", 8: "Eve"}),
        ("Going:\n1. Ann\n2. Ben\n3. Cat\nMaybe:\nDev", {6: "Dev"}),
        ("Friday game night\nYes: Ann, Ben\nNo: Dev\nYes:\nCat", {1: "Friday game night", 3: "Dev"}),
        ("✅ Going (3)\n- Ann\n- Ben\n- Cat\n\n❌ Can't go (1)\n- Dev", {7: "Dev"}),
        ("Ann\nDev (maybe)\nBen - yes\nEve - can't come\nCat\nFay ❌", {2: "Dev", 4: "Eve", 6: "Fay"}),
        ("3 going\nAnn\nBen\nCat\n1 maybe\nDev", {6: "Dev"}),
        ("## Going\nAnn\nBen\nCat\n## Not going\nDev", {6: "Dev"}),
        ("Ann,Yes\nBen,Yes\nDev,No\nCat,Yes", {3: "Dev"}),
        ("Ann +1\nBen - bringing wine\nCat (+2)", {1: "+1", 2: "bringing wine", 3: "+2"}),
        ("1. Ann\n2. Ben\n3. Cat\n4.\n5.", {4: "", 5: ""}),
        ("Chez Marc\n1. Ann\n2. Ben\n3. Cat", {1: "Chez Marc"}),
        ("Chez Marc\n- Ann\n- Ben\n- Cat", {1: "Chez Marc"}),
        ("Ann\nBen\nCat\nTotal: 3", {4: "Total: 3"}),
        ("Dev,5\nName,Paid\nAnn,5\nBen,5\nCat,5\nTotal,15", {1: "Dev,5", 2: "Paid", 6: "Total"}),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_is_left_out_is_named_with_its_line(text, left_out):
    roster = Roster.parse(text)
    assert list(roster.players) == THREE
    assert [each.line for each in roster.left_out] == list(left_out)
    for each in roster.left_out:
        assert left_out[each.line] in each.message and not each.unsure


def test_a_guest_who_was_left_out_can_be_put_back_in_their_place():
    (ben,) = Roster.parse("Name,RSVP\nAnn,Yes\nBen,Maybe\nCat,Yes").left_out
    assert (ben.guests, ben.seat) == ((Player("Ben"),), 1)


def test_a_surname_is_added_only_where_it_tells_two_apart():
    players = guests_in("First name,Surname\nSam,Lee\nCat,Wu\nsam!,Khan")
    assert [player.name for player in players] == ["Sam Lee", "Cat", "sam! Khan"]


ODD_NAMES = ["<b>Al</b>", "{victim}", "[[x]]", "../x", "<img src=x>", "李明", "محمد", "گل\u200cرخ", "प्रिया"]
ODD_NAMES += ["O'Neil", "Mary-Jane", "A. Smith", "50 Cent", "Player 2", 'Al "Ace" Li', "Sam (tall)", "Ben K."]


@pytest.mark.parametrize("separator", ["\n", ", "])
def test_names_stay_as_typed_in_any_seat(separator):
    for first in range(len(ODD_NAMES)):
        names = ODD_NAMES[first:] + ODD_NAMES[:first]
        assert guests_in(separator.join(names)) == [Player(name) for name in names]


def test_a_list_may_run_on_over_lines():
    assert guests_in("Ann, Ben, Cat,\nDev, Eve") == [*THREE, Player("Dev"), Player("Eve")]


def test_quotes_keep_a_name_whole():
    assert guests_in('"Lee, Ann"\n"Tom & Jo"') == [Player("Lee, Ann"), Player("Tom & Jo")]


def test_a_suffix_stays_with_its_name():
    assert guests_in("Ann, Bob, Jr., Cat") == [Player("Ann"), Player("Bob Jr."), Player("Cat")]


def test_a_colon_far_along_a_line_does_not_make_a_title_of_the_names_before_it():
    assert guests_in("Sunday, Ann, Niamh (say: Neev)") == [
        Player("Sunday"),
        Player("Ann"),
        Player("Niamh", "Neev"),
    ]


def test_accents_are_composed():
    assert guests_in(unicodedata.normalize("NFD", "Zoë")) == [Player("Zoë")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "no names"),
        ("Name,Say it as", "no names"),
        ("Ann\nBen\n\nANN", "Line 4: 'ANN' is a duplicate of 'Ann'"),
        ("Neve\nNiamh = neve", "Line 2: 'Niamh' is said like 'Neve'"),
        ("Ann,,Ben", "Line 1: a name is blank"),
        ('Name,Notes\nAnn,"a\nb"\n,vegan', "Line 4: a name is blank"),
        ("Ann\nNobody", "Line 2: 'Nobody' is a word that the narrator listens for"),
        ("Ann\nNoh = no", "Line 2: 'no' is a word"),
        ("Ann\nB\x1b[2Jen", r"Line 2: 'B\x1b[2Jen' holds the control character U+001B"),
        ("Ann\n\u202eBen", "U+202E"),
        ("Ann\n🦊", "Line 2: '🦊' cannot be spoken"),
        ("Ann\n" + "x" * 4001, "Line 2: the line is over the limit"),
        ("x" * 25, "the limit is 24 characters"),
        ("\n".join(f"Guest {n}" for n in range(41)), "Line 41: a table holds at most 40"),
        ("Chez Marc\n\nAnn\nBen", "Line 1: is 'Chez Marc' a title or a guest?"),
        ("Night Owl\nAnn\nBen", "a title or a guest?"),
        ("Lee, Ann\nRoy, Ben", "Line 1: is 'Lee, Ann' one guest or 2?"),
        ("Ann\nNiamh,Neev\nBen", "Line 2: is 'Niamh,Neev' one guest or 2?"),
        ("Nom;Ville;Plat\nAnn;Nice;Riz\nBen;Pau;Thon", "a header with a 'Name' column"),
        ("Ann\n2. Ben\n3. Cat", "Line 1: is 'Ann' a title or a guest?"),
        ("Ann\n- Ben\n- Cat", "Line 1: is 'Ann' a title or a guest?"),
        ("Ann\nFamily:\nBen", "Line 2: is 'Family:' one name?"),
        ("Ann\n~Ben~\n❌ Cat", "Line 3: '❌ Cat' does not look like a name"),
        ("Name,RSVP\nAnn,Yes\nBen,No (ill)", "Line 3: is 'Ben' coming?"),
        ("Going\nAnn\nInvited\nBen", "Line 4: is 'Ben' coming?"),
        ("Ann\nKids\nBen", "Line 2: 'Kids' does not look like a name"),
        ("Ann\nNo one\nBen", "Line 2: 'No one' is a word"),
        ("Ann\nNo\nBen", "Line 2: 'No' is a word"),
        ("Jon\nBen\nJohn", "Line 3: 'John' is said like 'Jon'"),
        ("- Ann\n- Ben\nBring snacks", "Line 3: 'Bring snacks' has no number or bullet"),
        ("Ann\nBen and Cat", "Line 2: is 'Ben and Cat' one name?"),
        ("Ann, ann@example.com", "does not look like a name"),
        ('"Ann\nLee"\nBen', "Line 1: a quotation mark is not closed"),
        ("Name,Name\nAnn,Ben", "Line 1: two columns"),
        ("Name,Say\nLee,Ann,An", "Line 2: this row has more columns"),
        ('Name,Notes\nAnn,"late\nBen,', "Line 2: a quotation mark is not closed"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_what_is_wrong_or_unclear_gets_a_message(text, message):
    with pytest.raises(RosterError, match=f"(?i){re.escape(message)}"):
        guests_in(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    names = ["Ann", "José", "Zoë", "Søren", "Iñigo", "O\u2019Neil", "Émile", "Renée", "Þór"]
    if encoding != "cp1252":
        names += ["Nguyễn", "✅Eve", "李明"]
    chance, path = random.Random(1), tmp_path / "guests.txt"
    for _ in range(100):
        some = chance.sample(names, chance.randint(1, 7))
        path.write_bytes("\r\n".join(some).encode(encoding))
        assert [player.name for player in Roster.read(path).players] == some


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "No such file"),
        (bytes(range(256)), "not a text file"),
        (b"Ann" + b"\n" * MAX_BYTES, "limit of 100 kB"),
        (b"Ann\nAnn", "Line 2"),
    ],
    ids=["missing", "not text", "too large", "duplicate"],
)
def test_a_bad_file_is_named(tmp_path, data, message):
    path = tmp_path / "guests.txt"
    if data:
        path.write_bytes(data)
    with pytest.raises(RosterError, match=rf"guests\.txt.*{message}"):
        from_file(path, ask=False)


def test_any_text_gives_a_lawful_table_or_a_message():
    pieces = ["Ann", "Ben", "Name", "Say", "Guests", "1.", "2", " and ", "(say:", "\ud800"]
    pieces += '\n\n\n,,;\t"()=:-# \0'
    chance = random.Random(1)
    tables = 0
    for _ in range(1500):
        try:
            players = guests_in("".join(chance.choices(pieces, k=chance.randint(1, 10))))
        except RosterError as error:
            assert str(error).replace("\n", "").isprintable()
        else:
            assert not name_faults(players)
            tables += 1
    assert tables > 50


def test_no_name_in_any_list_vanishes_without_a_word():
    names = ["Ann", "Ben", "Cat", "Dev", "Eve", "Fay"]
    forms = [
        "{}",
        "{}",
        "- {}",
        "1. {}",
        "{}:",
        "{} - no",
        "{}, Yes",
        "[9:00] {}",
        "@{}",
        "\n{}",
        "Maybe\n{}",
        "{}'s party",
    ]
    chance, read = random.Random(1), 0
    for _ in range(500):
        try:
            roster = Roster.parse("\n".join(chance.choice(forms).format(name) for name in names))
        except RosterError:
            continue
        shown = " ".join(
            [*(player.name for player in roster.players), *(each.message for each in roster.left_out)]
        )
        assert all(name in shown for name in names)
        read += 1
    assert read > 250


@pytest.mark.parametrize(
    ("file", "seated"),
    [
        *((file, "Ann José Zoë Dev Eve") for file in ("cp1252.csv", "utf16.txt")),
        *((file, "Ann Ben Cat Dev Eve") for file in ("wa_lrm.txt", "wa_mention.txt", "wa_web.txt")),
        *((file, "Ann Ben Cat Dev Eve") for file in ("forms.csv", "attendee.csv", "sections.txt")),
        ("rsvp.csv", "Ann Dev Eve Fay Gus"),
        ("firstlast.csv", "Sam Lee Sam Khan Cat Dev Eve"),
        ("plusone.csv", "Ann Tom Ben Uma Cat Vic Dev Wes Eve Xan"),
    ],
)
def test_outside_lists(outside_data, file, seated):
    players = from_file(outside_data / "guests" / file, ask=False)
    assert " ".join(player.name for player in players) == seated
