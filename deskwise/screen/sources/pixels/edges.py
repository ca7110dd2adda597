"""Sorts a picture's edges into rules and ink.

Interfaces are drawn level and on flat ground, so edges find in milliseconds what takes a neural detector a second.
An edge lies on the pixel that differs from its left or upper neighbour.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.changes import blobs, contrast
from deskwise.screen.sources.pixels.scale import measure_scale

_INK_CONTRAST = 18  # below greyed-out text, above a video's noise
_RULE_CONTRAST = 5  # a white field on a light grey page; its length tells it from noise
_RINGING = 0.22  # of a strong edge: what JPEG scatters around it
_BLOCK = 15  # how far: to the ends of a block of 8 pixels, on either side
_NOISY = 0.3  # the share of uneven pixels beside text; under 0.05 in exact pictures, over 0.5 in JPEG
_LEVEL_RULE = 34  # longer than any stroke of a letter or a toolbar's icon
_UPRIGHT_RULE = 14  # the side of the lowest field; it counts only where it meets a level rule
_CORNER = 7  # across the place where two rules meet, whose rounding is no ink
_LONE_RULE = 44  # taller than a heading's strokes


def closed(mask: Pixels, width: int, height: int) -> Pixels:
    """With its gaps of less than that size filled."""
    return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((height | 1, width | 1), np.uint8)), np.uint8)


def _runs(mask: Pixels, width: int, height: int) -> Pixels:
    return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((height | 1, width | 1), np.uint8)), np.uint8)


def _spread(mask: Pixels, width: int, height: int) -> Pixels:
    return np.asarray(cv2.dilate(mask, np.ones((height, width), np.uint8)), np.uint8)


def _over(levels: Pixels, threshold: int) -> Pixels:
    return np.asarray(cv2.threshold(levels, threshold, 255, cv2.THRESH_BINARY)[1], np.uint8)


def _above_ringing(levels: Pixels, width: int, height: int) -> Pixels:
    ringing = cv2.convertScaleAbs(_spread(levels, width, height), alpha=_RINGING)
    return np.asarray(cv2.compare(levels, ringing, cv2.CMP_GT), np.uint8)


def _is_lossy(steps: Pixels) -> bool:
    """In a picture that was stored exactly, the ground just over and under text is quite flat."""
    strong = _over(steps, 4 * _INK_CONTRAST)
    beside = _spread(strong, 1, 7) & ~_spread(_over(steps, 2 * _INK_CONTRAST), 3, 3)
    return cv2.countNonZero(beside & _over(steps, 1)) > _NOISY * cv2.countNonZero(beside) > 0


class Edges:
    """Masks of the picture's size. Nothing is seen in the boxes of `hidden`, such as popups."""

    def __init__(self, pixels: Pixels, hidden: Iterable[Box] = (), scale: float | None = None) -> None:
        padded = np.asarray(cv2.copyMakeBorder(pixels, 1, 0, 1, 0, cv2.BORDER_REPLICATE), np.uint8)
        across, down = contrast(pixels, padded[1:, :-1]), contrast(pixels, padded[:-1, 1:])
        self.is_lossy = _is_lossy(across)
        self.coloured = _over(np.maximum(across, down), _INK_CONTRAST)
        """Every clear edge, also between colours of one brightness, as pictures have them."""
        if self.is_lossy:  # Colours are stored coarsely, and brightness alone is sharp.
            padded = np.asarray(cv2.cvtColor(padded, cv2.COLOR_BGR2GRAY), np.uint8)
            across, down = (
                np.asarray(cv2.absdiff(padded[1:, 1:], one), np.uint8) for one in (padded[1:, :-1], padded[:-1, 1:])
            )
        for box in hidden:
            boxes.cut(across, boxes.grown(box, 1))[:] = boxes.cut(down, boxes.grown(box, 1))[:] = 0
        strongest = np.maximum(across, down)
        real = _above_ringing(strongest, _BLOCK, _BLOCK) if self.is_lossy else _above_ringing(strongest, 3, 3)
        strokes, bars = _over(across, _INK_CONTRAST) & real, _over(down, _INK_CONTRAST) & real
        self.drawn: Pixels = strokes | bars
        """Ink and strong rules alike."""
        self.scale = scale or measure_scale(closed(self.drawn, 3, 1))
        self.across = across
        """By how many levels each pixel differs from the one before it."""
        self.steps_across, self.steps_down = _over(across, _RULE_CONTRAST), _over(down, _RULE_CONTRAST)
        sides = self._rules(across, padded, 1, self.px(_UPRIGHT_RULE))
        # The tops of letters make a run of edges too, but one that strokes cross.
        uncrossed = np.asarray(cv2.subtract(down, _spread(strokes & ~sides, 1, 2)), np.uint8)
        self.level = self._rules(uncrossed, padded, self.px(_LEVEL_RULE), 1)
        self.straight = _over(uncrossed, _RULE_CONTRAST)
        """Level edges of any length that are no part of a letter."""
        self.upright = self._bounding(sides)
        reach = self.px(_CORNER) | 1
        corners = _spread(self.level, reach, reach) & _spread(self.upright, reach, reach)
        self.ink: Pixels = np.asarray(((strokes & ~self.upright) | (bars & ~self.level)) & ~corners, np.uint8)
        self.barriers: Pixels = self.level | self.upright | (_over(strongest, _RULE_CONTRAST) & real)
        """All that ends a flat surface."""

    def _rules(self, steps: Pixels, padded: Pixels, width: int, height: int) -> Pixels:
        """The straight runs of edges that are at least so long."""
        if not self.is_lossy:
            return _runs(_over(steps, _RULE_CONTRAST), width, height)
        # Along a rule the step goes one way, and in noise both. Beside a strong rule run faint echoes of it.
        neighbour = padded[:-1, 1:] if width > 1 else padded[1:, :-1]
        rising = np.asarray(cv2.compare(padded[1:, 1:], neighbour, cv2.CMP_GT), np.uint8)
        rules = np.maximum(_runs(steps & rising, width, height), _runs(steps & ~rising, width, height))
        return np.minimum(
            _over(rules, _RULE_CONTRAST - 1), _above_ringing(rules, *((1, _BLOCK) if width > 1 else (_BLOCK, 1)))
        )

    def px(self, length: float) -> int:
        """A length that is meant at 100%, in this picture's pixels."""
        return round(length * self.scale)

    def _bounding(self, sides: Pixels) -> Pixels:
        """The upright edges that bound something, as opposed to the stems of tall letters."""
        for side in blobs(sides):
            ends = (Box(side.left, y, side.width, 1) for y in (side.top, boxes.bottom(side) - 1))
            if side.height < self.px(_LONE_RULE) and not all(map(self._meets_a_rule, ends)):
                boxes.cut(sides, side)[:] = 0
        return sides

    def _meets_a_rule(self, end: Box) -> bool:
        """It touches one, or stops short of one's end, as at a rounded corner. A letter stops short of its middle."""
        reach = self.px(_CORNER) // 2 + 1
        if not boxes.cut(self.level, boxes.grown(end, reach)).any():
            return False
        beside = (Box(x, end.top - reach, 1, 2 * reach + 1) for x in (end.left - reach, boxes.right(end) + reach))
        return bool(boxes.cut(self.level, boxes.grown(end, 1)).any()) or not all(
            boxes.cut(self.level, box).any() for box in beside
        )

    def tight(self, box: Box) -> Box:
        """The box of the ink in a box. It has no area if there is none."""
        return boxes.moved(Box(*cv2.boundingRect(boxes.cut(self.ink, box))), box.left, box.top)

    def has_caret(self, box: Box) -> bool:
        """Whether a box is as high as it is only because of one upright line."""
        ink = boxes.cut(self.ink, box)
        tall = np.flatnonzero(np.count_nonzero(ink, axis=0) >= box.height - 2)
        if not len(tall) or tall[-1] - tall[0] > self.px(2) or box.height < self.px(_UPRIGHT_RULE):
            return False
        rest = np.delete(ink, np.s_[max(0, tall[0] - 1) : tall[-1] + 2], axis=1)
        return int(np.count_nonzero(rest.any(axis=1))) <= box.height - 2

    def divided(self, one: Box, other: Box) -> bool:
        """Whether an upright rule stands between two boxes of a row."""
        return bool(self.upright[boxes.centre(other)[1], boxes.right(one) : other.left].any())
