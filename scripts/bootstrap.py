"""Run Python with the project and its pinned dependencies, installing them first if need be.

    python3 scripts/bootstrap.py play|test|bench [PYTHON'S ARGUMENTS]

Each group has its own environment under .venv/. This file needs only the standard library, and
keeps to syntax that an old Python can read, so that it can look for one that fits.
"""

import hashlib
import os
import platform
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GROUPS = ("play", "test", "bench")
VERSIONS = ("3.11", "3.12", "3.13", "3.14")
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
WINDOWS = os.name == "nt"
PIP_INSTALL = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps")

# Where no Python fits, this release of uv fetches this one. It fits every system.
UV, FETCHED_VERSION = "uv==0.14.0", "3.13"
FETCHED = ROOT / ".venv" / "python"

PYAUDIO = "pyaudio==0.2.14"
HEADER_FOLDERS = ("/usr/include", "/usr/local/include", "/opt/homebrew/include")


def pins(group):
    return ROOT / "requirements" / f"{group}.txt"


def python_in(environment):
    return str(environment / ("Scripts/python.exe" if WINDOWS else "bin/python"))


def fits(version, system, machine, macos):
    """Whether every pin has a wheel. `system` is as sysconfig names it, and `macos` is a major version."""
    if system.startswith("win"):
        # Windows on ARM runs a Python that was built for x64.
        return version in VERSIONS and system == "win-amd64"
    if system.startswith("macosx") and version == "3.14":
        return machine == "arm64" and macos >= 14
    return version in VERSIONS


def this_python_fits():
    macos = int(platform.mac_ver()[0].split(".")[0] or 0)
    usual_build = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
    return usual_build and fits(VERSION, sysconfig.get_platform(), platform.machine(), macos)


def succeeds(command):
    try:
        return not subprocess.call(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    except OSError:
        return False


def installed_python():
    """The command of a Python that fits, if there is one. Each is asked: its name proves little."""
    commands = [[str(path)] for path in FETCHED.glob("*/python.exe" if WINDOWS else "*/bin/python3")]
    for version in reversed(VERSIONS):
        name = f"python{version}"
        commands += [["py", f"-{version}"] if WINDOWS else [name], [str(Path.home() / ".local/bin" / name)]]
    return next((command for command in commands if succeeds([*command, __file__, "--fits"])), None)


def fetched_python():
    """The command of a Python that has been fetched into the project's folder. Nothing outside it changes."""
    print(
        f"Python {VERSION} here can't run narrator, so {FETCHED_VERSION} is being fetched.", file=sys.stderr
    )
    tools = FETCHED.with_name("uv")
    uv = [python_in(tools), "-m", "uv", "python", "install", "--no-bin", "--no-registry"]
    request = f"cpython-{FETCHED_VERSION}-windows-x86_64" if WINDOWS else FETCHED_VERSION
    for command in (
        [sys.executable, "-m", "venv", "--clear", str(tools)],
        [python_in(tools), *PIP_INSTALL, "--only-binary", ":all:", UV],
        [*uv, "--install-dir", str(FETCHED), request],
    ):
        if subprocess.call(command, stdout=sys.stderr):
            break
    python = installed_python()
    if not python:
        sys.exit(f"That failed. Install it with this command, and run narrator again:\n  {install_command()}")
    return python


def install_command():
    if WINDOWS:
        return f"winget install Python.Python.{FETCHED_VERSION} --architecture x64"
    return (
        f"curl -LsSf https://astral.sh/uv/install.sh | sh && ~/.local/bin/uv python install {FETCHED_VERSION}"
    )


def can_build_pyaudio():
    """Its only wheels are for Windows, and those are among the pins."""
    return not WINDOWS and any(Path(folder, "portaudio.h").exists() for folder in HEADER_FOLDERS)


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
    wanted = f"{hashlib.sha256(sources).hexdigest()} PortAudio: {can_build_pyaudio()}"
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
    pip = [python, *PIP_INSTALL]
    step(
        [*pip, "--no-compile", "--only-binary", ":all:", "--requirement", str(pins(group))],
        "It needs the internet and a 64-bit Python. Run this again to retry.",
    )
    step([*pip, "--no-build-isolation", "--editable", str(ROOT)], "The error is above.")
    if can_build_pyaudio() and not succeeds([*pip, "--no-build-isolation", PYAUDIO]):
        print("PyAudio could not be compiled, so miniaudio will play and record.", file=sys.stderr)
    stamp.write_text(wanted)


def hand_over(command):
    if not WINDOWS:
        os.execvp(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the child too, and is its to handle
    sys.exit(subprocess.call(command))


def main(arguments):
    if arguments == ["--fits"]:
        sys.exit(not this_python_fits())
    if not arguments or arguments[0] not in GROUPS:
        sys.exit(__doc__)
    group = arguments[0]
    environment = ROOT / ".venv" / f"{group}-{VERSION}"
    try:
        if not this_python_fits():
            hand_over([*(installed_python() or fetched_python()), __file__, *arguments])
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
