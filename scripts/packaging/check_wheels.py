"""Check that the pins install from wheels alone on every supported system, and that none is missing.

    python3 -m scripts.packaging.check_wheels

It needs uv, and only resolves packages for each system: nothing is run there.
"""

import os
import re
import sys
from itertools import product

from scripts.bootstrap import GROUPS, VERSIONS, fits, pins
from scripts.packaging.pin import uv_compile

# For each system: uv's name for it, and then sysconfig's, the machine and the version of macOS.
SYSTEMS = {
    "Linux x64": ("x86_64-manylinux_2_28", "linux-x86_64", "x86_64", 0),
    "Windows x64": ("x86_64-pc-windows-msvc", "win-amd64", "AMD64", 0),
    "macOS 13 ARM": ("aarch64-apple-darwin", "macosx", "arm64", 13),
    "macOS 14 ARM": ("aarch64-apple-darwin", "macosx", "arm64", 14),
    "macOS 13 Intel": ("x86_64-apple-darwin", "macosx", "x86_64", 13),
}


def packages(requirements: str) -> set[str]:
    return set(re.findall(r"^[\w.-]+==\S+", requirements, re.MULTILINE))


def fault(group: str, platform: str, version: str) -> str:
    target = ("--python-platform", platform, "--python-version", version, str(pins(group)))
    pinned = uv_compile(*target, "--no-deps")
    needed = uv_compile(*target, "pyproject.toml", "--group", group)
    if pinned.returncode or needed.returncode:
        return pinned.stderr or needed.stderr
    missing = packages(needed.stdout) - packages(pinned.stdout)
    return f"not pinned: {', '.join(sorted(missing))}. Run scripts/packaging/pin.py." if missing else ""


def main() -> int:
    failed = False
    for group, name, version in product(GROUPS, SYSTEMS, VERSIONS):
        platform, system, machine, macos = SYSTEMS[name]
        if not fits(version, system, machine, macos):
            continue
        os.environ["MACOSX_DEPLOYMENT_TARGET"] = f"{macos}.0"
        found = fault(group, platform, version)
        print(f"{group:6}{name:15} Python {version}  {found or 'ok'}")
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
