"""Where narrator keeps its files. NARRATOR_HOME and NARRATOR_CACHE move them."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """Saved games and settings."""
    return Path(os.environ.get("NARRATOR_HOME") or platformdirs.user_data_path("narrator", appauthor=False))


def cache() -> Path:
    """Whatever can be fetched or rendered again."""
    return Path(os.environ.get("NARRATOR_CACHE") or platformdirs.user_cache_path("narrator", appauthor=False))


def write_private(path: Path, text: str) -> None:
    """Replace a file, whole or not at all, with one that only its owner can read."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
