"""Check that the pins install from wheels alone on every supported system, and that none is missing.

    python3 -m scripts.packaging.check_wheels

It needs uv, and only resolves packages for each system: nothing is run there.
"""

import os
import re
import sys
from itertools import product

from scripts.bootstrap import GROUPS, VERSIONS, pins
from scripts.packaging.pin import uv_compile

OLDEST_MACOS = "13.0"
SYSTEMS = {
    "Linux x64": "x86_64-manylinux_2_28",
    "Windows x64": "x86_64-pc-windows-msvc",
    "macOS ARM": "aarch64-apple-darwin",
    "macOS Intel": "x86_64-apple-darwin",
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
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = OLDEST_MACOS
    failed = False
    for group, (system, platform), version in product(GROUPS, SYSTEMS.items(), VERSIONS):
        found = fault(group, platform, version)
        print(f"{group:6}{system:12} Python {version}  {found or 'ok'}")
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
