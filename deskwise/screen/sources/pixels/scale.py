"""Measures how large an interface is drawn, from the height of its words."""

import cv2
import numpy as np

from deskwise.schemas.frames import Pixels

TEXT_HEIGHT = 13
"""A usual word at 100%, in pixels. Every length in this package is meant at this size, and multiplied by the scale."""
_STEPS = (1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0)  # what desktops offer, so that a word more or less changes nothing
_WORD_HEIGHTS = (7, 60)
_LEAST_WORDS = 3


def measure_scale(ink: Pixels) -> float:
    """`ink` is a mask of edges, in which the letters of a word touch."""
    _, _, width, height, drawn = cv2.connectedComponentsWithStats(ink)[2][1:].T
    words = (height >= _WORD_HEIGHTS[0]) & (height <= _WORD_HEIGHTS[1]) & (width > 1.3 * height)
    words &= drawn > 0.35 * width * height  # An outline is hollow.
    if words.sum() < _LEAST_WORDS:
        return 1.0
    ratio = float(np.median(height[words])) / TEXT_HEIGHT
    return min(_STEPS, key=lambda step: abs(step - ratio))
