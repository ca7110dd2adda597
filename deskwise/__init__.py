"""Deskwise turns desktop work into how-to knowledge for GUI agents."""
