import subprocess
import sys
from pathlib import Path

import pytest

from scripts import bootstrap


@pytest.mark.parametrize(
    ("python", "fits"),
    [
        (("3.14", "linux-x86_64", "x86_64", 0), True),
        (("3.14", "win-amd64", "AMD64", 0), True),
        (("3.13", "win-amd64", "ARM64", 0), True),
        (("3.14", "macosx-10.15-universal2", "arm64", 15), True),
        (("3.13", "macosx-10.13-universal2", "x86_64", 13), True),
        (("3.9", "macosx-10.9-universal2", "arm64", 15), False),
        (("3.15", "linux-x86_64", "x86_64", 0), False),
        (("3.14", "macosx-10.15-universal2", "x86_64", 15), False),
        (("3.14", "macosx-10.15-universal2", "arm64", 13), False),
        (("3.13", "win-arm64", "ARM64", 0), False),
        (("3.13", "win32", "AMD64", 0), False),
    ],
)
def test_which_pythons_fit(python, fits):
    assert bootstrap.fits(*python) == fits


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A laptop with no Python that fits."""
    if bootstrap.WINDOWS:
        pytest.skip("makes symbolic links")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(bootstrap, "FETCHED", tmp_path / "python")
    return tmp_path


def test_a_name_with_no_python_behind_it_is_passed_over(bare):
    (bare / "python3.14").symlink_to("/bin/false")
    assert bootstrap.installed_python() is None
    (bare / "python3.12").symlink_to(sys.executable)
    assert bootstrap.installed_python() == ["python3.12"]


@pytest.mark.parametrize("online", [True, False])
def test_a_python_is_fetched_or_else_one_command_is_given(bare, monkeypatch, online):
    fetched, call = bare / "python/cpython-3.13/bin/python3", subprocess.call

    def fake_uv(command, **options):
        if "--install-dir" in command and online:
            assert Path(command[command.index("--install-dir") + 1]) in fetched.parents
            fetched.parent.mkdir(parents=True)
            fetched.symlink_to(sys.executable)
        return call(command, **options) if "--fits" in command else 0

    monkeypatch.setattr(subprocess, "call", fake_uv)
    if online:
        assert bootstrap.fetched_python() == [str(fetched)]
    else:
        with pytest.raises(SystemExit, match=r"uv python install 3\.13$"):
            bootstrap.fetched_python()
