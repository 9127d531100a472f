"""Write requirements/*.txt from pyproject.toml. Needs uv.

    python3 -m scripts.packaging.pin [--upgrade | --upgrade-package NAME]

Pins that still fit are kept, unless an upgrade is asked for.
"""

import shutil
import subprocess
import sys

from scripts.bootstrap import GROUPS, ROOT, VERSIONS, pins


def uv_compile(*arguments: str) -> subprocess.CompletedProcess[str]:
    if not (uv := shutil.which("uv")):
        sys.exit("This needs uv on the PATH: pip install uv")
    command = [uv, "pip", "compile", "--quiet", "--only-binary", ":all:", "--no-annotate", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def main() -> None:
    # uv keeps the versions that it finds in the output file. Each smaller group starts from the largest
    # one's, so that tests and benchmarks run on the versions that play.
    largest = GROUPS[-1]
    for group in reversed(GROUPS):
        if group != largest:
            shutil.copy(pins(largest), pins(group))
        result = uv_compile(
            *("pyproject.toml", "--group", group, "--universal", "--python-version", VERSIONS[0]),
            *(
                "--custom-compile-command",
                "python3 -m scripts.packaging.pin",
                "--output-file",
                str(pins(group)),
            ),
            *(sys.argv[1:] if group == largest else ()),
        )
        if result.returncode:
            sys.exit(result.stderr)


if __name__ == "__main__":
    main()
