"""Finding and removing secrets and personal identifiers in text."""
