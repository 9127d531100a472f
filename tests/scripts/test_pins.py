import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
GROUPS = PROJECT["dependency-groups"]


def wanted(group):
    for entry in GROUPS[group]:
        yield from wanted(entry["include-group"]) if isinstance(entry, dict) else [entry]


@pytest.mark.parametrize("group", GROUPS)
def test_every_dependency_is_pinned_by_version_alone(group):
    lines = (ROOT / "requirements" / f"{group}.txt").read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert all(str(pin.specifier).startswith("==") for pin in pins)
    for need in map(Requirement, [*PROJECT["project"]["dependencies"], *wanted(group)]):
        versions = [str(pin.specifier)[2:] for pin in pins if pin.name == canonicalize_name(need.name)]
        assert any(version in need.specifier for version in versions), f"{need}: run scripts/packaging/pin.py"
