"""The sound effects, which scripts/assets/make_sounds.py synthesises."""
