"""Finds lines of text with RapidOCR's detector, where edges can't: over a photograph, or tangled with other ink.

It costs about 0.4 s for a million pixels, and runs menu titles and toolbars together, so it is only the second try.
"""

from functools import cached_property
from typing import Any

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.changes import blobs
from deskwise.screen.sources.pixels.cache import PixelCache
from deskwise.screen.sources.pixels.networks import open_network, rapidocr_model

_MULTIPLE = 32  # of the sides that it takes
_CONTEXT = 12  # pixels around a place
_LIKELY = 0.3
_UNSHRINK = 0.55  # it marks the core of a line, which reaches further by this much of the core's height
_MOST_PIXELS = 1_200_000  # in one picture, so that a wall of photographs costs at most half a second


class TextDetector:
    def __init__(self) -> None:
        self._cache = PixelCache[list[Box]](500)

    @cached_property
    def _network(self) -> Any:
        return open_network(rapidocr_model("det"))

    def find(self, pixels: Pixels, places: list[Box]) -> list[Box]:
        """The lines that touch any of `places`."""
        if not places:
            return []
        mask = np.zeros(pixels.shape[:2], np.uint8)
        for place in places:
            boxes.cut(mask, boxes.grown(place, 2 * _CONTEXT, _CONTEXT))[:] = 255
        found, allowance = [], _MOST_PIXELS
        for area in sorted(blobs(mask), key=boxes.area):
            if (allowance := allowance - boxes.area(area)) >= 0:
                lines = (boxes.moved(box, area.left, area.top) for box in self._lines(boxes.cut(pixels, area)))
                found += [line for line in lines if not _is_cut_off(line, area, pixels.shape[1])]
        return [box for box in found if any(boxes.overlaps(box, place) for place in places)]

    def _lines(self, view: Pixels) -> list[Box]:
        return self._cache.get(view, None, lambda: self._detect(view))

    def _detect(self, view: Pixels) -> list[Box]:
        height, width = view.shape[:2]
        page = cv2.copyMakeBorder(view, 0, -height % _MULTIPLE, 0, -width % _MULTIPLE, cv2.BORDER_REPLICATE)
        scores = self._network.run(None, {"x": (page.astype(np.float32) / 127.5 - 1).transpose(2, 0, 1)[None]})[0][0, 0]
        cores = blobs((scores[:height, :width] > _LIKELY).astype(np.uint8))
        lines = (boxes.grown(core, round(_UNSHRINK * core.height)) for core in cores if core.width > core.height > 2)
        return [boxes.common(line, boxes.extent(view)) for line in lines]


def _is_cut_off(line: Box, area: Box, width: int) -> bool:
    return 0 < line.left == area.left or boxes.right(line) == boxes.right(area) < width
