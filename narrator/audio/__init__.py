"""Sound as samples, and the voices that make it."""
