import io

from narrator.console.guests import settle
from narrator.console.setup import saved_game
from narrator.setup.draft import Draft
from narrator.setup.party import Party
from narrator.setup.roster import Roster
from narrator.storage.journal import Journal, read
from narrator.table import Player
from tests.support.rehearsal import table_of


def settled(monkeypatch, text, *answers):
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{answer}\n" for answer in answers)))
    return [player.name for player in settle(Roster.parse(text), ask=True)]


def test_doubtful_lines_are_asked_about_and_keep_their_places(monkeypatch):
    text = "Ann\n- Ben\nBring snacks\n- Cat\nDev\n- Eve"
    assert settled(monkeypatch, text, "", "y", "n", "yes") == ["Ann", "Ben", "Cat", "Dev", "Eve"]


def test_names_that_are_said_alike_are_cured_on_the_spot(monkeypatch):
    text = "Jon, John, Sara, Sarah, Sam, Sam 🎉, John 2"
    names = settled(monkeypatch, text, "", "SARA", "Sarah K", "-")
    assert names == ["Jon", "John 3", "Sara", "Sarah K", "Sam", "John 2"]


def test_what_is_left_out_and_what_sounds_alike_is_shown(monkeypatch, capsys):
    assert settled(monkeypatch, "Name,RSVP\nBen,Yes\nDev,No\nJen,Yes") == ["Ben", "Jen"]
    left_out, warning = capsys.readouterr().err.splitlines()
    assert "Dev" in left_out and "Ben" in warning and "Jen" in warning


def test_a_saved_game_opens_though_its_names_are_said_alike(monkeypatch):
    table = table_of(map(Player, ["Jon", "John", "Sam", "Sam 🎉", "Eve"]), mode="moderator")
    Journal.start(table).close()
    monkeypatch.setattr("sys.stdin", io.StringIO("\n"))
    assert read(saved_game(Party(Draft()))).table.players == table.players
