"""Finds the flat, closed, rectangular surfaces of a picture: buttons, fields, cells, panes and popups."""

from itertools import pairwise

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.changes import blobs
from deskwise.screen.sources.pixels.edges import Edges

TALLEST_CONTROL = 64
"""An outline that is taller holds a text area, a list or a group."""
TOUCHING = 5
"""Between outlines that share a border."""
_LOWEST = 12  # a line of small text
_NARROWEST = 30  # anything less is part of an icon, unless it is as high as a square button
_SQUARE_BUTTON = 21
_RECTANGULAR = 0.86  # of its box; a pill fills 0.89 or more, and a circle 0.79
_CARET_CONTRAST = 90  # levels; a rule between two cells is fainter
_RIM = 3  # a border, or a focus ring


def find_outlines(edges: Edges) -> list[Box]:
    """The insides of the outlines, smallest first. Their rims are wiped from the ink."""
    notches = _notches(edges)
    barriers = edges.barriers.copy()
    for notch in notches:
        boxes.cut(barriers, notch)[:] = 255
    free = cv2.bitwise_not(cv2.dilate(barriers, np.ones((2, 2), np.uint8), anchor=(0, 0)))
    contours, nesting = cv2.findContours(free, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    lowest, narrowest, square = edges.px(_LOWEST), edges.px(_NARROWEST), edges.px(_SQUARE_BUTTON)
    found = set()
    for at in np.flatnonzero(nesting[0, :, 3] < 0).tolist() if contours else ():
        left, top, width, height = cv2.boundingRect(contours[at])
        if height + 2 < lowest or (width + 2 < narrowest and min(width, height) + 2 < square):
            continue
        hull = cv2.convexHull(contours[at])
        box = boxes.common(Box(left - 1, top - 1, width + 2, height + 2), boxes.extent(edges.ink))
        if cv2.contourArea(hull) >= _RECTANGULAR * (width - 1) * (height - 1) and _is_ruled(box, edges):
            whole = _past_the_caret(box, edges)
            if whole == box and not any(boxes.overlaps(notch, boxes.grown(box, _RIM)) for notch in notches):
                _wipe_rim(box, np.asarray(hull, np.int32), edges)
            found.add(whole)
    return _without_rings(sorted(found, key=lambda box: (boxes.area(box), box)), edges)


def _notches(edges: Edges) -> list[Box]:
    """The gaps that captions make in the top rules of their fields."""
    rules = sorted(blobs(edges.level), key=lambda rule: (right(rule) // _RIM, rule.top))
    notches = []
    for upper, lower in pairwise(rules):
        paired = abs(right(upper) - right(lower)) < _RIM and edges.px(_NARROWEST) <= lower.top - upper.top <= edges.px(
            TALLEST_CONTROL
        )
        notch = boxes.spanning(lower.left - _RIM, upper.top, upper.left + 1, bottom(upper))
        if (
            paired
            and edges.px(_SQUARE_BUTTON) < notch.width < upper.width
            and boxes.cut(edges.ink, notch).any(axis=0).mean() > 0.4
        ):
            notches.append(notch)
    return notches


def _is_ruled(box: Box, edges: Edges) -> bool:
    """Whether straight edges run along most of its top and bottom, as they don't around a patch of a photograph."""
    corner = min(box.height // 2, box.width // 4, edges.px(TALLEST_CONTROL) // 2)
    for y in (box.top, bottom(box)):
        band = edges.straight[max(0, y - 1) : y + 2, box.left + corner : right(box) - corner]
        if 0 < y < len(edges.ink) and band.mean(axis=1).max() < 0.55 * 255:
            return False
    return True


def _past_the_caret(box: Box, edges: Edges) -> Box:
    """A caret or a selection can cut a tight field in two, but a row of ground along its top or bottom runs on."""
    x, y = boxes.centre(box)
    sides = (boxes.cut(edges.across, Box(end - 1, y, 3, 1)) for end in (box.left, right(box)))
    if box.height > edges.px(TALLEST_CONTROL) or all(side.max(initial=0) < _CARET_CONTRAST for side in sides):
        return box
    spans = []
    for row in (box.top, box.top + 1, bottom(box) - 2, bottom(box) - 1):
        steps = np.flatnonzero(edges.steps_across[row])
        left, end = steps[steps <= x].max(initial=0), steps[steps > x].min(initial=edges.ink.shape[1])
        spans.append(boxes.union(box, boxes.spanning(left, box.top, end, bottom(box))))
    longer = (span for span in spans if span.width > box.width + _RIM and _is_ruled_all_along(span, edges))
    return max(longer, key=boxes.area, default=box)


def _is_ruled_all_along(box: Box, edges: Edges) -> bool:
    bands = (
        edges.steps_down[max(0, y - 2) : y + 2, box.left + _RIM : right(box) - _RIM] for y in (box.top, bottom(box))
    )
    return all(band.any(axis=0).all() for band in bands)


def _wipe_rim(box: Box, hull: np.typing.NDArray[np.int32], edges: Edges) -> None:
    """Rounded corners and short sides are no rules, and would pass for letters."""
    sides = (boxes.cut(edges.upright, Box(x - 1, box.top + 1, 3, 1)).any() for x in (box.left, right(box)))
    if all(sides) and box.width > 2 * edges.px(_NARROWEST):
        return
    around = boxes.common(boxes.grown(box, edges.px(_RIM)), boxes.extent(edges.ink))
    corner = min(box.height // 2, edges.px(TALLEST_CONTROL) // 2) + edges.px(_RIM)
    tall = box.height > edges.px(TALLEST_CONTROL)
    if tall:  # Its sides are rules, and where a popup covers them, the ink is the popup's.
        corner = edges.px(4 * _RIM)
    for left in (around.left, right(around) - corner):
        for top in (around.top, bottom(around) - corner) if tall else (around.top,):
            part = boxes.common(Box(left, top, corner, corner if tall else around.height), around)
            inside = np.zeros((part.height, part.width), np.uint8)
            cv2.fillConvexPoly(inside, hull - (part.left, part.top), 255)
            boxes.cut(edges.ink, part)[:] &= inside
    if box.width < 2 * edges.px(_NARROWEST) and not tall:
        for top, base in ((around.top, box.top + 1), (bottom(box), bottom(around))):
            edges.ink[top:base, around.left : right(around)] = 0


def _without_rings(outlines: list[Box], edges: Edges) -> list[Box]:
    """The narrow strip between a control and its focus ring or shadow is a surface too."""
    reach, kept = edges.px(2 * _RIM), []
    sides = np.array([(box.left, box.top, right(box), bottom(box)) for box in outlines])
    for at, box in enumerate(outlines):
        if not (np.abs(sides[:at] - sides[at]).max(axis=1, initial=0) <= reach).any():
            kept.append(box)
    return kept
