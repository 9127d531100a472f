"""An offline, spoken moderator for Assassin, Mafia and Werewolf."""

import os
import sys

# NumPy reads this as it loads. Its products here are small, and more threads would spin on idle cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

if sys.platform == "win32":
    # The package msvc-runtime puts Microsoft's C++ runtime here, where Python would not look for it.
    os.add_dll_directory(sys.prefix)
