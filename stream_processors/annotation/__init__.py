"""Turns one task's activity into a demonstration, by rules."""
