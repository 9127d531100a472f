"""Cut short, and then remove, each file of the caches in turn, and check that the next run mends it.

    python3 scripts/bootstrap.py test -m scripts.packaging.check_cache

It works in a scratch folder, which it fills from your own models through a stand-in for Hugging Face.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from narrator.audio.voice import DEFAULT_VOICE
from tests.support.hub import Hub, real_files


def run(cache: Path) -> bool:
    """Whether the voice spoke and the hearing loaded, with no complaint."""
    command = [sys.executable, "-m", "narrator", "check", "--fetch"]
    settings = {**os.environ, "NARRATOR_CACHE": str(cache), "NARRATOR_HOME": str(cache.with_name("home"))}
    result = subprocess.run(command, env=settings, capture_output=True)
    return not (result.returncode or result.stderr)


def mends(path: Path, cache: Path, *, remove: bool) -> bool:
    size = path.stat().st_size
    if remove:
        path.unlink()
    else:
        os.truncate(path, size // 2)
    # A Whisper checkpoint is read only to convert it, so its conversion must go too.
    for converted in (cache / "hearing").glob("*/"):
        if converted.name.rpartition("-")[0] in str(path) and cache not in path.parents:
            shutil.rmtree(converted)
    if not (run(cache) and path.exists()):
        return False
    # No two renders of a line have quite the same length.
    return path.stat().st_size > 0.6 * size if path.suffix == ".wav" else path.stat().st_size == size


def main() -> int:
    files = real_files(DEFAULT_VOICE, "whisper")
    with tempfile.TemporaryDirectory() as scratch, Hub(files, Path(scratch, "hub")):
        cache = Path(scratch, "cache")
        if not run(cache):
            sys.exit("The first run failed.")
        failures = 0
        for path in sorted(Path(scratch).rglob("*")):
            if path.is_file() and path.suffix != ".lock":
                results = [mends(path, cache, remove=remove) for remove in (False, True)]
                failures += results.count(False)
                print(
                    *("mended" if ok else "FAILED" for ok in results), path.relative_to(scratch), flush=True
                )
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
