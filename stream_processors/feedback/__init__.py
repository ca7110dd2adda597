"""Turns the reports of agents into evidence."""
