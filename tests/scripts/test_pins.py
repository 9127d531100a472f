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


def test_a_wheel_would_hold_every_package_and_data_file():
    tool = PROJECT["tool"]["setuptools"]
    files = [path.relative_to(ROOT) for path in (ROOT / "narrator").rglob("*.*") if path.suffix != ".pyc"]
    assert {".".join(path.parent.parts) for path in files if path.suffix == ".py"} <= set(tool["packages"])
    suffixes = {Path(pattern).suffix for pattern in tool["package-data"]["*"]}
    assert {path.suffix for path in files if not path.name.startswith(".")} <= {".py", *suffixes}
