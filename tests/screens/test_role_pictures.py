from importlib.resources import files

from narrator.words import PICTURES

ROLES = files("narrator.screens") / "static" / "roles"


def drawings(folder):
    return [path.read_text(encoding="utf-8") for path in folder.iterdir() if path.name.endswith(".svg")]


def test_no_role_shares_its_picture_with_another_or_with_a_code_word():
    roles = drawings(ROLES)
    assert len(set(roles) - set(drawings(PICTURES))) == len(roles) > 20
