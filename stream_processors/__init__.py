"""Stages that turn activity and feedback into evidence."""
