"""Makes a video's pictures like a recorder's: unchanged where only the compression changed, and without the pointer."""

from collections.abc import Collection
from typing import NamedTuple

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.screen.changes import blobs, contrast

_BLOCK = 16
_NOISE = 18
"""Levels by which a codec makes single pixels flicker."""
_TINT = 5
"""Levels by which a whole block must change: a highlight under the pointer is this faint."""
_POINTER_CONTRAST = 48  # above a highlight, so that the pointer stands out from one
_POINTER_REACH = (22, 22, 40, 46)
"""How far left, up, right and down of its tip a pointer is drawn, at up to 150% scaling."""


class _Patch(NamedTuple):
    box: Box
    seen: Pixels
    beneath: Pixels


class Steadier:
    def __init__(self) -> None:
        self._shown: Pixels | None = None
        self._exact: Pixels = np.zeros((0, 0, 3), np.uint8)
        self._patches: list[_Patch] = []

    def take(self, picture: Pixels, arrivals: Collection[Point], dropped_bits: int) -> Pixels:
        """`arrivals` are where the pointer may have come to. The result is valid until the next call.

        `dropped_bits` of each colour are rounded away, which leaves flat areas flat for the lossless codec.
        """
        picture = picture.copy()
        if self._shown is None:
            self._shown = _rounded(picture, dropped_bits)
            self._exact = picture
            return self._shown
        self._hide_pointer(picture, arrivals)
        changed = _changed_blocks(contrast(picture, self._exact))
        cv2.copyTo(picture, changed, self._exact)
        cv2.copyTo(_rounded(picture, dropped_bits), changed, self._shown)
        return self._shown

    def _hide_pointer(self, picture: Pixels, arrivals: Collection[Point]) -> None:
        """It would cover the very label that is clicked. What lay there before it came is put back."""
        self._patches = [
            patch
            for patch in self._patches
            if np.count_nonzero(contrast(boxes.cut(picture, patch.box), patch.seen) > _POINTER_CONTRAST) < 6
        ]
        for patch in self._patches:
            boxes.cut(picture, patch.box)[:] = patch.beneath
        if not arrivals:
            return
        left, up, right, down = _POINTER_REACH
        reaches = [boxes.spanning(x - left, y - up, x + right, y + down) for x, y in arrivals]
        region = boxes.common(boxes.grown(boxes.joined(reaches), 8), boxes.extent(picture))
        if not boxes.area(region):
            return
        strong = contrast(boxes.cut(picture, region), boxes.cut(self._exact, region)) > _POINTER_CONTRAST
        clumps = np.asarray(cv2.dilate(strong.astype(np.uint8), np.ones((7, 7), np.uint8)), np.uint8)
        for box in blobs(clumps, region.left, region.top):
            new, old = boxes.cut(picture, box), boxes.cut(self._exact, box)
            # Where the pointer has left, the picture has become plainer.
            if any(boxes.common(box, reach) == box for reach in reaches) and _detail(new) > 0.9 * _detail(old):
                # A highlight that came with the pointer follows rows, and shows at the box's sides.
                highlight = np.median((new.astype(np.int16) - old)[:, [0, 1, -2, -1]], axis=1, keepdims=True)
                self._patches.append(_Patch(box, new.copy(), np.clip(old + highlight, 0, 255).astype(np.uint8)))
                new[:] = self._patches[-1].beneath


def _detail(pixels: Pixels) -> float:
    return float(np.abs(cv2.Laplacian(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), cv2.CV_16S)).mean())


def _rounded(picture: Pixels, bits: int) -> Pixels:
    levels = np.minimum((np.arange(256) + (1 << bits >> 1)) >> bits << bits, 255).astype(np.uint8)
    return np.asarray(cv2.LUT(picture, levels), np.uint8)


def _changed_blocks(levels: Pixels) -> Pixels:
    """A mask of the blocks that changed, and of their neighbours, which hold a change's faint edges."""
    height, width = levels.shape
    padded = cv2.copyMakeBorder(levels, 0, -height % _BLOCK, 0, -width % _BLOCK, cv2.BORDER_CONSTANT)
    size = (padded.shape[1] // _BLOCK, padded.shape[0] // _BLOCK)
    sharp = cv2.resize(cv2.threshold(padded, _NOISE, 255, cv2.THRESH_BINARY)[1], size, interpolation=cv2.INTER_AREA)
    tinted = cv2.resize(padded, size, interpolation=cv2.INTER_AREA)
    changed = cv2.dilate(((sharp >= 3) | (tinted >= _TINT)).astype(np.uint8), np.ones((3, 3), np.uint8))
    whole = cv2.resize(changed, padded.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return np.ascontiguousarray(whole[:height, :width], np.uint8)
