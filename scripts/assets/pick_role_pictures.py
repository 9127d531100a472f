"""Write a picture for each role to narrator/screens/static/roles/, from the code words' set of emoji.

npm pack @iconify-json/fluent-emoji-flat@1.2.6
python3 scripts/assets/pick_role_pictures.py iconify-json-fluent-emoji-flat-1.2.6.tgz
"""

import argparse
import json
import shutil
import tarfile
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "narrator"
FOLDER = PACKAGE / "screens" / "static" / "roles"

# Each is a sign and not a costume, so that it suits assassins, the mafia and werewolves alike.
EMOJI = {
    "killer": "skull",
    "godfather": "crown",
    "minion": "smiling-face-with-horns",
    "serial_killer": "axe",
    "jester": "joker",
    "town": "house",
    "medic": "medical-symbol",
    "police": "magnifying-glass-tilted-left",
    "medium": "ghost",
    "miller": "sheaf-of-rice",
    "mason": "brick",
    "bodyguard": "shield",
    "vigilante": "crossed-swords",
    "blocker": "no-entry",
    "witch": "alembic",
    "hunter": "bullseye",
    "cupid": "heart-with-arrow",
    "elder": "older-person",
    "cursed": "waning-crescent-moon",
    "mayor": "old-key",
    "unknown": "performing-arts",  # for a host's own role
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("emoji", type=Path, help="the emoji package")
    with tarfile.open(parser.parse_args().emoji) as package:
        icons = json.load(package.extractfile("package/icons.json"))["icons"]
    FOLDER.mkdir(exist_ok=True)
    for role, emoji in EMOJI.items():
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{icons[emoji]["body"]}</svg>\n'
        (FOLDER / f"{role}.svg").write_text(svg, encoding="utf-8")
    shutil.copy(PACKAGE / "words" / "pictures" / "LICENSE.txt", FOLDER)


if __name__ == "__main__":
    main()
