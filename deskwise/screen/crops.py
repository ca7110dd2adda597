"""Finds a stored crop of an icon by its edges, which another theme's colours leave as they are."""

import cv2
import numpy as np
from numpy.typing import NDArray

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.changes import blobs

SAME_PICTURE = 0.8
"""An icon correlates above this with itself in another theme, and with other icons mostly below 0.7."""
_INK_CONTRAST = 24  # levels between neighbouring pixels; less is a gradient or a shadow
_SCALES = (1, 1.25, 0.8, 1.5, 0.67, 2, 0.5, 1.12, 0.9)
_MARGIN = 2
"""Empty ground around the icon is matched too, so that `=` isn't found inside a word."""
_CERTAIN = 0.93
"""With a match this good, other sizes aren't tried."""
_MOST_MATCHES = 8

_Edges = NDArray[np.float32]


def _edges(pixels: Pixels) -> _Edges:
    gradient = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    blue, green, red = cv2.split(gradient)
    # The root evens out an icon's strong and weak edges, whose order changes with the ground.
    strength = cv2.subtract(cv2.max(cv2.max(blue, green), red), np.array([_INK_CONTRAST / 2]))
    return np.asarray(cv2.GaussianBlur(np.sqrt(np.minimum(strength, 120), dtype=np.float32), (0, 0), 0.8), np.float32)


def _glyph(crop: Pixels) -> Pixels | None:
    """What is drawn in the middle of a control's picture, without its outline, on plain ground."""
    height, width = crop.shape[:2]
    gradient = cv2.morphologyEx(crop, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).max(axis=2)
    parts = blobs((gradient > _INK_CONTRAST).astype(np.uint8))
    inner = boxes.grown(boxes.extent(crop), -1)
    drawn = [part for part in parts if boxes.common(part, inner) == part and min(part.width, part.height) > 1]
    frames = [part for part in drawn if part.width > width - 12 or part.height > height - 12]
    held = [part for part in drawn if part not in frames and boxes.within(part, boxes.grown(inner, -4))]
    # An icon with no button around it fills its picture, and may have parts within it.
    if not held or (frames and max(width, height) < 32):
        held = drawn
    if not held:
        return None
    view = boxes.cut(crop, boxes.grown(boxes.joined(held), 1))
    ground = np.median(np.concatenate((view[0], view[-1], view[:, 0], view[:, -1])), axis=0).tolist()
    padded = cv2.copyMakeBorder(view, _MARGIN, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_CONSTANT, value=ground)
    return np.asarray(padded, np.uint8)


def places_of(crop: Pixels, pixels: Pixels, region: Box) -> list[tuple[float, Box]]:
    """Each place in `region` that shows the icon in the middle of `crop`, with its correlation, the best first."""
    region = boxes.common(region, boxes.extent(pixels))
    if not boxes.area(region) or (icon := _glyph(crop)) is None:
        return []
    screen = _edges(boxes.cut(pixels, region))
    found: list[tuple[float, Box]] = []
    for scale in _SCALES:
        how = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        pattern = _edges(np.asarray(cv2.resize(icon, None, fx=scale, fy=scale, interpolation=how), np.uint8))
        height, width = pattern.shape
        if height > screen.shape[0] or width > screen.shape[1] or not pattern.any():
            continue
        scores = cv2.matchTemplate(screen, pattern, cv2.TM_CCOEFF_NORMED)
        # Flat ground correlates with anything.
        density = cv2.blur(screen, (width, height), anchor=(0, 0))[: scores.shape[0], : scores.shape[1]]
        scores[density < 0.25 * pattern.mean()] = 0
        for _ in range(_MOST_MATCHES):
            _, score, _, (left, top) = cv2.minMaxLoc(scores)
            if score < SAME_PICTURE:
                break
            place = Box(region.left + left, region.top + top, width, height)
            boxes.cut(scores, boxes.around((left, top), width, height))[:] = 0
            found.append((score, boxes.grown(place, -round(_MARGIN * scale))))
        if any(score >= _CERTAIN for score, _ in found):
            break
    best: list[tuple[float, Box]] = []
    for score, place in sorted(found, reverse=True):
        if not any(boxes.overlaps(place, other) for _, other in best):
            best.append((score, place))
    return best
