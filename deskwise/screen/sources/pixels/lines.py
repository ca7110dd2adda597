"""Groups ink into runs: the words of a phrase, with any icons that stand among them. It reads nothing."""

from collections import defaultdict

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.sources.pixels.edges import Edges, closed
from deskwise.screen.sources.pixels.scale import TEXT_HEIGHT

SPECK = 6
"""Lower than any letter: a dot, a dash or an accent."""
LARGEST_ICON = 40
TALLEST_LINE = 90
_SPACE = 0.64  # of a line's height; the titles of a menu bar lie further apart
_LETTER_GAP = 2  # pixels; ink that is closer belongs to one word or icon
_STACK_GAP = 4  # between the bars of a menu icon, or the dots of a colon
_HOLLOW = 0.01
_BAND = 16

Run = list[Box]
"""Words and icons from the left."""


def find_pieces(edges: Edges) -> list[Box]:
    """All ink but outlines, in clumps about the size of a word, from the left."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(closed(edges.ink, 3, 1) & ~edges.upright)
    pieces, long, rim = [], edges.px(LARGEST_ICON), edges.px(4)
    for label, (left, top, width, height, drawn) in enumerate(stats[1:].tolist(), 1):
        box = Box(left, top, width, height)
        if width > long and (height < rim or drawn < 0.4 * width * height):
            inside = boxes.cut(labels, boxes.grown(box, -rim))
            if height < rim or (height > 3 * rim and np.count_nonzero(inside == label) < _HOLLOW * inside.size):
                continue  # what is left of a rule, or a dotted focus ring
        if drawn > 2:
            pieces.append(box)
    return sorted(pieces)


def find_runs(pieces: list[Box], edges: Edges) -> list[Run]:
    runs: list[Run] = []
    spans: list[Box] = []
    bands: defaultdict[int, list[int]] = defaultdict(list)
    for piece in _stacked([piece for piece in pieces if piece.height <= edges.px(TALLEST_LINE)], edges):
        rows = range((piece.top - 2) // _BAND, (bottom(piece) + 2) // _BAND + 1)
        for at in (at for row in rows for at in bands[row][:-4:-1]):
            if _continues(spans[at], piece, edges):
                spans[at] = boxes.union(spans[at], piece)
                if piece.left - right(runs[at][-1]) < edges.px(_LETTER_GAP) + 1:
                    runs[at][-1] = boxes.union(runs[at][-1], piece)
                else:
                    runs[at].append(piece)
                break
        else:
            at = len(runs)
            runs.append([piece])
            spans.append(piece)
        for row in rows:
            if at not in bands[row][-3:]:
                bands[row].append(at)
    return [part for run in runs for part in _between_separators(run, edges)]


def parted(word: Box, edges: Edges, *, at_start: bool) -> Run:
    """Two boxes if the word begins or ends with something square that is taller than the rest, as an icon is."""
    if word.width < 1.7 * word.height or word.height < edges.px(TEXT_HEIGHT):
        return [word]
    ink = boxes.cut(edges.ink, word)
    blank = np.flatnonzero(ink.max(axis=0) == 0)
    off = np.abs((blank if at_start else word.width - blank) - word.height)
    if not len(blank) or off.min() > 0.3 * word.height:
        return [word]
    x = int(blank[off.argmin()])
    halves = [edges.tight(Box(word.left + a, word.top, b - a, word.height)) for a, b in ((0, x), (x, word.width))]
    icon, rest = halves if at_start else halves[::-1]
    return halves if icon.top < rest.top and icon.height > rest.height + edges.scale else [word]


def _stacked(pieces: list[Box], edges: Edges) -> list[Box]:
    """Joins a flat piece to one of the same width over or under it, as in `=`, 三 or a menu icon."""
    speck, gap, largest = edges.px(SPECK + 1), edges.px(_STACK_GAP), edges.px(LARGEST_ICON)
    joined: list[Box] = []
    for piece in pieces:
        at = len(joined) - 1
        while piece.width <= largest and at >= 0 and piece.left - joined[at].left <= gap:
            other = joined[at]
            near = max(piece.top - bottom(other), other.top - bottom(piece)) <= gap
            if near and abs(right(piece) - right(other)) <= gap and min(piece.height, other.height) <= speck:
                both = boxes.union(piece, other)
                if both.height <= max(1.3 * both.width, edges.px(TEXT_HEIGHT + 5)):
                    piece = both
                    del joined[at]
            at -= 1
        joined.append(piece)
    return sorted(joined)


def _continues(span: Box, piece: Box, edges: Edges) -> bool:
    low, high = sorted((span.height, piece.height))
    gap = piece.left - right(span)
    usual = edges.px(TEXT_HEIGHT)
    if gap > _SPACE * max(usual, min(high, 1.5 * low)):
        return False
    if low < edges.px(SPECK):
        level = piece.top <= bottom(span) + 1 and span.top <= bottom(piece) + 1
    else:
        alike = high <= max(2 * low, 1.6 * usual)
        stroke = low < usual and gap < _LETTER_GAP  # a part of a large character
        level = boxes.same_row(span, piece) and (alike or stroke)
    return level and not (gap > 0 and edges.divided(span, piece))


def _between_separators(run: Run, edges: Edges) -> list[Run]:
    """Leaves out a caret or a `|` that stands apart. Unlike an `I`, it is taller than the words."""
    thin = edges.px(3)
    words = max((word.height for word in run if word.width > thin), default=edges.px(TEXT_HEIGHT) - 1)
    parts: list[Run] = [[]]
    for word in run:
        if word.width <= thin and word.height > words:
            parts.append([])
        else:
            parts[-1].append(word)
    return [part for part in parts if part]
