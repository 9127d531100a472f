"""Runs the examples in docs/rules.md and docs/roles.md, and holds their tables against the product."""

import re
from pathlib import Path

import pytest

from narrator.cli import main
from narrator.engine.roles import Ability, Effect, Role
from narrator.presets import PRESETS, load_rules
from narrator.presets.casts import cast_for
from narrator.storage import journal

RULES, ROLES = (
    (Path(__file__).parents[2] / "docs" / f"{name}.md").read_text("utf-8") for name in ("rules", "roles")
)


def example(page):
    (written,) = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    return written


def test_the_example_of_a_rules_file(own):
    rules = own(example(RULES))
    assert (rules.title, rules.nominations, rules.reveal_on_death) == ("Vampires", True, True)
    assert rules.describe(cast_for(rules, 12)) == "2 Vampires, 1 Doctor, 1 Detective, 8 Citizens"
    assert rules.timings.discussion == 240
    assert rules.lines["victim"][0] == "{name} was found with two small marks."


def test_the_example_of_a_role(own):
    rules = own(example(ROLES))
    assert rules.describe(cast_for(rules, 9)) == "1 Assassin, 1 Policeman, 1 Thug, 1 Sister, 5 Townspeople"


@pytest.mark.parametrize(
    ("page", "shown"), [(RULES, "choose a neck"), (ROLES, "For whom do you pray?")], ids=["rules", "roles"]
)
def test_the_example_commands(page, shown, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("ours.toml").write_text(example(page), encoding="utf-8")
    for command in re.findall(r"^    narrator ((?:script|odds) [^[\n]*)", page, re.MULTILINE):
        assert main(command.replace("script", "script --silent").split()) == 0
    assert shown in capsys.readouterr().out


def test_the_table_of_roles_has_every_name():
    themes = [load_rules(preset) for preset in PRESETS]
    for role in themes[0].roles:
        assert f"| `{role}` | {' | '.join(rules.called(role) for rules in themes)} |" in ROLES


def test_every_key_effect_and_move_is_named():
    assert [key for key in load_rules().model_dump() if f"`{key}" not in RULES] == []
    assert [move for move in journal.MOVES if f"`{move}`" not in RULES] == []
    assert [
        key for key in (*Role.model_fields, *Ability.model_fields, *Effect) if f"`{key}`" not in ROLES
    ] == []
