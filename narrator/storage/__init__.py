"""What is kept on disk: saved games, settings, models and the last table."""
