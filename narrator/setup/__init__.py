"""Setting up a table: its guests, its cast and their chances."""
