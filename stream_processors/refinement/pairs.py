"""A step's two keyframes as one small picture: what a model is charged for grows with pictures and their area."""

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.evidence import Image
from deskwise.schemas.frames import Pixels
from deskwise.screen.pictures import as_jpeg, marked, pixels_of

_HALF = (632, 512)
"""With the gap, 1280 x 512: under 850 tokens at one for each 28 x 28 pixels, and labels can still be read."""
_GAP = 16


def side_by_side(before: Image, after: Image, target: Box | None) -> Image:
    left, right = _fitted(marked(before.payload, target)), _fitted(pixels_of(after.payload))
    sheet = np.full((max(len(left), len(right)), left.shape[1] + _GAP + right.shape[1], 3), 128, np.uint8)
    sheet[: len(left), : left.shape[1]] = left
    sheet[: len(right), -right.shape[1] :] = right
    return as_jpeg(sheet)


def _fitted(pixels: Pixels) -> Pixels:
    height, width = pixels.shape[:2]
    scale = min(1, _HALF[0] / width, _HALF[1] / height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))
