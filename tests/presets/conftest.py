import pytest

from narrator.presets import load_rules


@pytest.fixture
def own(tmp_path):
    """Loads text as a host's own rules file."""

    def load(text, *house, encoding="utf-8"):
        (path := tmp_path / "ours.toml").write_bytes(text.encode(encoding))
        return load_rules(str(path), house)

    return load
