import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.support")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test away from the user's own saved games and settings."""
    monkeypatch.setenv("NARRATOR_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def outside_data():
    if not (folder := os.environ.get("NARRATOR_TEST_DATA")):
        pytest.skip("NARRATOR_TEST_DATA is not set")
    return Path(folder)


def pytest_collection_modifyitems(items):
    """Games in real time go first, the longest leading, so that no worker is left with one at the end."""
    items.sort(key=lambda item: (not item.get_closest_marker("live"), item.path.name != "test_live.py"))
