"""Finds and ranks entries for a task."""
