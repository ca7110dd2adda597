"""Giving knowledge to agents and people."""
