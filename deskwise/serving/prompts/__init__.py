"""Turns entries into the text that an agent is given."""
