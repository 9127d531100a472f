"""Rules that were written for narrator 0.1. The folder holds its presets, and the example from its manual."""

import json
import tomllib
from pathlib import Path

import pytest

from narrator.presets import load_rules
from narrator.presets.casts import cast_for, ready_casts
from narrator.presets.retired import CARDS, RETIRED

FOLDER = Path(__file__).parent / "release-0.1"


def old(name):
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["assassin", "mafia", "werewolf", "vampires"])
def test_a_rules_file_keeps_all_that_it_set(name):
    written, rules = old(name), load_rules(str(FOLDER / f"{name}.toml"))
    today = rules.model_dump(mode="json")
    for key in written.keys() - {"extends", "roles", "timings", "lines"}:
        assert today[key] == written[key]
    for role, names in written["roles"].items():
        assert names.items() <= today["roles"][role].items()
    for key, seconds in written.get("timings", {}).items():
        assert key in RETIRED["timings"] or today["timings"][key] == seconds
    for key, line in written["lines"].items():
        assert key in RETIRED["lines"] or rules.lines[key] == (line,)
    assert cast_for(rules, 12).keys() == {"killer", "medic", "police", "town"}


def test_every_key_is_still_a_house_rule():
    written = old("assassin")
    house = [f"{part}.{key}={value}" for part in ("timings", "lines") for key, value in written[part].items()]
    house += [
        f"roles.{role}.{key}={name}"
        for role in written["roles"]
        for key, name in written["roles"][role].items()
    ]
    house += [f"{key}={json.dumps(value)}" for key, value in written.items() if not isinstance(value, dict)]
    assert load_rules("assassin", house).timings == load_rules(str(FOLDER / "assassin.toml")).timings


def test_nothing_that_is_retired_is_still_in_use():
    rules = load_rules()
    assert not RETIRED["lines"] & rules.lines.keys()
    assert not RETIRED["timings"] & dict(rules.timings).keys()


@pytest.mark.parametrize(("line", "role"), CARDS.items())
def test_an_aim_is_now_its_roles_card(line, role):
    assert load_rules("mafia", [f"Lines.{line}=1984"]).roles[role].card == "1984"


@pytest.mark.parametrize("name", ["Witch", "Hunter", "Bodyguard", "Godfather"])
@pytest.mark.parametrize("role", ["killer", "medic", "town"])
def test_a_classic_role_may_have_the_name_of_a_newer_one(own, role, name):
    rules = own(f'extends = "mafia"\n[roles]\n{role} = {{ one = "{name}", many = "{name}s" }}')
    assert rules.called(role) == name
    assert cast_for(rules, 9) == cast_for(load_rules("mafia"), 9)
    for ready in ready_casts(rules, 12):
        assert len({*map(rules.called, ready.cast)}) == len(ready.cast)
