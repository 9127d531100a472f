"""Run Python with the project and its pinned dependencies, installing them first if need be.

    python3 scripts/bootstrap.py play|test|bench [PYTHON'S ARGUMENTS]

Each group has its own environment under .venv/. This file needs only the standard library, and
keeps to syntax that an old Python can read, so that it can look for a newer one.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GROUPS = ("play", "test", "bench")
VERSIONS = ("3.11", "3.12", "3.13", "3.14")
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
WINDOWS = os.name == "nt"


def pins(group):
    return ROOT / "requirements" / f"{group}.txt"


def python_in(environment):
    return str(environment / ("Scripts/python.exe" if WINDOWS else "bin/python"))


def supported_python():
    for version in reversed(VERSIONS):
        command = ["py", f"-{version}"] if WINDOWS else [f"python{version}"]
        # A launcher or a shim may be on the PATH with no Python behind it.
        if shutil.which(command[0]) and not subprocess.call([*command, "-c", ""], stderr=subprocess.DEVNULL):
            return command
    sys.exit(
        f"narrator needs Python {VERSIONS[0]} to {VERSIONS[-1]}, and found only {VERSION}. "
        "Install one from https://www.python.org/downloads/ and run this again."
    )


def wait_for_lock(file):
    if WINDOWS:
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)  # gives up after ten seconds
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX)


def step(command, advice):
    # Standard output belongs to the program that is about to run.
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"Set-up failed. {advice}")


def set_up(group, environment):
    python = python_in(environment)
    stamp = environment / "installed"
    sources = pins(group).read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    wanted = hashlib.sha256(sources).hexdigest()
    # The stamp is written last. Without it, an install was cut short and nothing in there can be trusted.
    whole = stamp.exists() and Path(python).exists()
    if whole and stamp.read_text() == wanted:
        return

    print(f"Installing into {environment}. This takes a minute or two, once.", file=sys.stderr, flush=True)
    if whole:
        stamp.unlink()
    else:
        step(
            [sys.executable, "-m", "venv", "--clear", str(environment)],
            "On Debian and Ubuntu, install the package python3-venv.",
        )
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    step(
        [*pip, "--no-compile", "--only-binary", ":all:", "--requirement", str(pins(group))],
        "It needs the internet and a 64-bit Python. Run this again to retry.",
    )
    step([*pip, "--no-build-isolation", "--editable", str(ROOT)], "The error is above.")
    stamp.write_text(wanted)


def hand_over(command):
    if not WINDOWS:
        os.execvp(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the child too, and is its to handle
    sys.exit(subprocess.call(command))


def main(arguments):
    if not arguments or arguments[0] not in GROUPS:
        sys.exit(__doc__)
    if VERSION not in VERSIONS:
        hand_over([*supported_python(), __file__, *arguments])
    group = arguments[0]
    environment = ROOT / ".venv" / f"{group}-{VERSION}"
    try:
        environment.parent.mkdir(exist_ok=True)
        with Path(f"{environment}.lock").open("a") as lock:
            wait_for_lock(lock)
            set_up(group, environment)
    except OSError as error:
        sys.exit(f"Cannot set up {environment}: {error}. Is it read-only, or being set up in another window?")
    except KeyboardInterrupt:
        sys.exit("Set-up was interrupted. Run this again to finish it.")
    hand_over([python_in(environment), *arguments[1:]])


if __name__ == "__main__":
    main(sys.argv[1:])
