"""Joins and splits each stream's annotated steps into tasks, by what they mean."""
