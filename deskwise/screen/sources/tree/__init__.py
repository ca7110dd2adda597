"""Reads a screen from a snapshot of the accessibility tree."""
