"""The parts of a rule set that are no matter for the engine: kinds of value, casts, timings and wording."""
