"""Check that the last commit plays outside the checkout, installed from a wheel and from a git URL.

    python3 -m scripts.packaging.check_install

Each install goes into a new environment, unpinned and with no compiler at hand, as a host's would.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
import wave
from pathlib import Path

from scripts.bootstrap import ROOT, WINDOWS, python_in

PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")


def run(folder: Path, *command: str) -> str:
    settings = {**os.environ, "NARRATOR_HOME": str(folder / "home"), "CC": "false", "PYTHONPATH": ""}
    result = subprocess.run(command, cwd=folder, env=settings, stdout=subprocess.PIPE, encoding="utf-8")
    if result.returncode:
        sys.exit(f"Failed: {' '.join(command)}")
    return result.stdout


def check(folder: Path, source: str) -> None:
    venv.create(folder / "environment", clear=True, with_pip=True)
    python = python_in(folder / "environment")
    run(folder, python, *PIP, "install", "--no-compile", source)
    if not WINDOWS and "pyaudio" in run(folder, python, "-m", "pip", "freeze").lower():
        sys.exit("PyAudio was installed, and needs PortAudio's headers on this system.")

    demo = (str(Path(python).with_name("narrator")), "demo", "--players", "5", "--seed", "1")
    game = json.loads(run(folder, *demo, "--silent", "--json").splitlines()[-1])
    run(folder, *demo, "--record", "demo.wav")
    with wave.open(str(folder / "demo.wav")) as recording:
        seconds = recording.getnframes() / recording.getframerate()
        sounded = any(recording.readframes(recording.getnframes()))
    (folder / "demo.wav").unlink()
    if game["winner"] not in ("town", "killers") or seconds < 60 or not sounded:
        sys.exit(f"{source}: not a whole game: {game}, {seconds:.0f} s recorded, sound in it: {sounded}")
    print(f"{source}: winner {game['winner']}, {seconds:.0f} s recorded")


def main() -> None:
    url = f"git+{ROOT.as_uri()}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        venv.create(folder / "builder", with_pip=True)
        run(folder, python_in(folder / "builder"), *PIP, "wheel", "--no-deps", url)
        [wheel] = folder.glob("narrator-*.whl")
        for source in (wheel.name, url):
            check(folder, source)


if __name__ == "__main__":
    main()
