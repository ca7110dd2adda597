"""Calls to an optional OpenAI-compatible language or vision model."""
