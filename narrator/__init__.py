"""An offline, spoken moderator for Assassin, Mafia and Werewolf."""

import os
import sys

if sys.platform == "win32":
    # The package msvc-runtime puts Microsoft's C++ runtime here, where Python would not look for it.
    os.add_dll_directory(sys.prefix)
