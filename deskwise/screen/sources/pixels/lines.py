"""Groups ink into runs: the words of a phrase, with any icons that stand among them. It reads nothing."""

from collections import defaultdict

import cv2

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
_BAND = 16

Run = list[Box]
"""Words and icons from the left."""


def find_pieces(edges: Edges) -> list[Box]:
    """All ink but outlines, in clumps about the size of a word, from the left."""
    stats = cv2.connectedComponentsWithStats(closed(edges.ink, 3, 1))[2][1:]
    _, _, width, height, drawn = stats.T
    long, thin = width > edges.px(LARGEST_ICON), drawn < 3.5 * edges.scale * 2 * (width + height)
    # What is left of a rule or a dotted focus ring.
    remnant = long & ((height <= edges.px(3)) | (thin & (drawn < 0.3 * width * height)))
    return sorted(Box(*row) for row in stats[~remnant & (drawn > 2), :4].tolist())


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
