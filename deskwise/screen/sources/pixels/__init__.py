"""Reads the model of a screen from its pixels alone."""

from deskwise.screen.sources.pixels.source import PixelSource, find_ink, tone_of

__all__ = ["PixelSource", "find_ink", "tone_of"]
