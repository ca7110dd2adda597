"""Where a screen has text, icons, check boxes and outlines. It finds them by their edges, and reads nothing.

A neural text detector takes seconds for a window. Interfaces are drawn level and on flat ground, so edges do the
same job in milliseconds.
"""

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import Point, bottom, right
from deskwise.screen.changes import blobs, contrast

INK_CONTRAST = 24
"""Levels between neighbouring pixels that make an edge: below greyed-out text, above a video's compression noise."""
OUTLINE_CONTRAST = 10
"""Outlines are fainter than text, and their length tells them from noise."""
_LEVEL_RULE = 26  # longer than any stroke of interface text
_UPRIGHT_RULE = 15  # the side of the lowest field; it counts only where it meets a level rule
_LONE_RULE = 64  # taller than a heading's strokes
_CORNER = 7  # the radius of a rounded corner
_ICON_HEIGHT = 18  # from here up, something square that stands alone is no letter
_WORD_GAP = 12  # a monospaced space; the entries of a menu bar lie further apart
_SPECK = 5  # lower than any letter
_BAND = 16


def _kernel(width: int, height: int) -> Pixels:
    return np.ones((height, width), np.uint8)


def _runs(mask: Pixels, width: int, height: int) -> Pixels:
    return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_OPEN, _kernel(width | 1, height | 1)), np.uint8)


def _over(levels: Pixels, threshold: int) -> Pixels:
    return np.asarray(cv2.threshold(levels, threshold, 255, cv2.THRESH_BINARY)[1], np.uint8)


def _pieces_of(line: Box, pieces: list[Box]) -> list[Box]:
    span = pieces[bisect_left(pieces, (line.left,)) : bisect_left(pieces, (right(line),))]
    return [piece for piece in span if line.top <= piece.top and bottom(piece) <= bottom(line)]


def _is_dotted(line: Box, pieces: list[Box]) -> bool:
    """The corner of a dotted focus ring is as high as a line of text, but only by a column of dots."""
    wide = [piece for piece in _pieces_of(line, pieces) if piece.width > 2 or piece.height >= _SPECK]
    return line.height >= 2 * _SPECK and bool(wide) and boxes.joined(wide).height < _SPECK


def _leading_icon(line: Box, pieces: list[Box]) -> tuple[Box, Box] | None:
    """An icon before a label is square, stands a little apart, and rises above the letters."""
    own = _pieces_of(line, pieces)
    head = [piece for piece in own if right(piece) <= line.left + line.height + 2]
    if not head or len(head) == len(own) or any(later.left - right(one) > 2 for one, later in pairwise(head)):
        return None
    icon, label = boxes.joined(head), boxes.joined(piece for piece in own if piece not in head)
    apart = label.left - right(icon) >= 3 and label.height >= 8
    square = icon.height >= 12 and abs(icon.width - icon.height) <= 4
    return (icon, label) if apart and square and icon.top < label.top and bottom(icon) >= bottom(label) - 2 else None


def _is_next_word(box: Box, word: Box) -> bool:
    """An icon rises above its label. In large type the `10` of `10 minutes` is as square, but no taller."""
    close = 0 <= word.left - right(box) <= 0.6 * box.height and word.width > 1.5 * word.height
    return close and 0 <= box.top - word.top <= 3 and 0 <= bottom(word) - bottom(box) <= 0.4 * box.height


class Parts(NamedTuple):
    """What a region holds, without its pixels."""

    region: Box
    lines: list[Box]
    """Runs of words, from the top. Small icons pass for lines until they are read."""
    icons: list[Box]
    marks: list[Box]
    """The squares and circles of check boxes and radio buttons."""
    pieces: list[Box]
    """All ink but outlines, in clumps about the size of a word, from the left."""

    def lines_in(self, box: Box) -> list[Box]:
        return [line for line in self.lines if boxes.within(line, box)]

    def left_of(self, box: Box) -> list[Box]:
        """The lines before a box in its row, nearest first."""
        row = (line for line in self.lines if right(line) <= box.left + 2 and boxes.same_row(line, box))
        return sorted(row, reverse=True)

    def right_of(self, box: Box) -> list[Box]:
        return sorted(line for line in self.lines if line.left >= right(box) - 2 and boxes.same_row(line, box))

    def above(self, box: Box) -> list[Box]:
        """The lines over a box, nearest first."""
        column = (line for line in self.lines if line.left < right(box) and box.left < right(line))
        over = (line for line in column if bottom(line) <= box.top + 2)
        return sorted(over, key=lambda line: (-bottom(line) // 6, line.left))


class Layout:
    """The parts of one region of a screen, in the screen's coordinates."""

    def __init__(self, pixels: Pixels, region: Box | None = None) -> None:
        self.pixels = pixels
        self.region = boxes.common(region or boxes.extent(pixels), boxes.extent(pixels))
        if not boxes.area(self.region):
            self.region = Box(0, 0, 1, 1)
        view = cv2.copyMakeBorder(boxes.cut(pixels, self.region), 1, 0, 1, 0, cv2.BORDER_REPLICATE)
        here = np.asarray(view, np.uint8)
        across, down = contrast(here[1:, 1:], here[1:, :-1]), contrast(here[1:, 1:], here[:-1, 1:])
        self._level = _runs(_over(down, OUTLINE_CONTRAST), _LEVEL_RULE, 1)
        inked = _over(across, INK_CONTRAST)
        self._drop_rules_through_text(inked)
        self._upright = self._sides(_over(across, OUTLINE_CONTRAST))
        self._ink = (inked & ~self._upright) | (_over(down, INK_CONTRAST) & ~self._level)

    def _drop_rules_through_text(self, inked: Pixels) -> None:
        """The tops of letters that touch also make a run of edges, but one that many strokes cross."""
        for rule in blobs(self._level):
            if rule.width < 400 and rule.height < 14 and boxes.cut(inked, rule).mean() > 255 * 0.2:
                boxes.cut(self._level, rule)[:] = 0

    def _sides(self, edges: Pixels) -> Pixels:
        """The upright edges that bound something, as opposed to the stems of tall letters."""
        sides = _runs(edges, 1, _UPRIGHT_RULE)
        for side in blobs(sides):
            if side.height < _LONE_RULE:
                ends = [Box(side.left, y, side.width, 1) for y in (side.top, bottom(side) - 1)]
                if side.height > _LEVEL_RULE and (side.top <= 1) != (bottom(side) >= len(sides)):
                    del ends[side.top > 1]  # It goes on beyond the region.
                if not all(boxes.cut(self._level, boxes.grown(end, _CORNER)).any() for end in ends):
                    boxes.cut(sides, side)[:] = 0
        return sides

    def _local(self, box: Box) -> Box:
        return Box(box.left - self.region.left, box.top - self.region.top, box.width, box.height)

    def ink(self, box: Box) -> Pixels:
        return boxes.cut(self._ink, self._local(box))

    def divided(self, one: Box, other: Box) -> bool:
        """Whether an upright rule stands between two boxes of a row."""
        y = boxes.centre(other)[1]
        return bool(boxes.cut(self._upright, self._local(boxes.spanning(right(one), y, other.left, y + 1))).any())

    @cached_property
    def parts(self) -> Parts:
        clumps = np.asarray(cv2.morphologyEx(self._ink, cv2.MORPH_CLOSE, _kernel(3, 1)), np.uint8)
        everything = sorted(blobs(clumps, self.region.left, self.region.top))
        pieces = [piece for piece in everything if not self._is_corner(piece) and not self._is_ring(piece, clumps)]
        marks = [piece for piece in pieces if self._is_mark(piece)]
        words = self._chain([piece for piece in pieces if piece not in marks], spaces=False)
        # A lone digit in large type is as tall as an icon, but narrower.
        icons = [word for word in words if word.height >= _ICON_HEIGHT and 0.75 < word.width / word.height < 1.5]
        icons = [icon for icon in icons if not any(_is_next_word(icon, word) for word in words)]
        lines = self._chain(sorted(set(words) - set(icons)), spaces=True)
        lines = [line for line in lines if line.height >= _SPECK and line.width > 3]
        lines = [line for line in lines if line.width <= 2 * line.height or not _is_dotted(line, pieces)]
        for at, line in enumerate(lines):
            if line.width > 36 and 12 <= line.height <= 26 and (split := _leading_icon(line, pieces)):
                icons.append(split[0])
                lines[at] = split[1]
        return Parts(self.region, sorted(lines, key=lambda line: (line.top, line.left)), icons, marks, pieces)

    def _is_ring(self, piece: Box, clumps: Pixels) -> bool:
        """A dotted focus ring, or what is left of an outline: a thin line that spans a wide box."""
        if piece.height < _SPECK:
            return piece.width > 2 * _LEVEL_RULE and piece.height <= 3
        if piece.width < max(_LEVEL_RULE, 1.2 * piece.height) or piece.height < 10:
            return False
        view = boxes.cut(clumps, self._local(piece))
        if view[piece.height // 2].mean() > 255 * 0.75:
            return False
        stats = cv2.connectedComponentsWithStats(view)[2][1:]
        drawn = int(stats[stats[:, cv2.CC_STAT_WIDTH].argmax(), cv2.CC_STAT_AREA])
        return drawn < 0.33 * boxes.area(piece) and drawn < 7 * (piece.width + piece.height)

    def _is_corner(self, piece: Box) -> bool:
        if piece.width > _CORNER + 3 or piece.height > _CORNER:
            return False
        near = self._local(boxes.grown(piece, 2))
        return bool(boxes.cut(self._level, near).any() and boxes.cut(self._upright, near).any())

    def _is_mark(self, piece: Box) -> bool:
        if not (11 <= piece.height <= 26 and abs(piece.width - piece.height) <= 1):
            return False
        if self.ink(Box(right(piece), piece.top + 2, 3, piece.height - 4)).any():
            return False
        ink = self.ink(piece) > 0
        across = np.maximum.accumulate(ink, 1) & np.maximum.accumulate(ink[:, ::-1], 1)[:, ::-1]
        down = np.maximum.accumulate(ink, 0) & np.maximum.accumulate(ink[::-1], 0)[::-1]
        solid = across & down
        if solid.mean() < 0.72 or (solid != solid[::-1, ::-1]).mean() > 0.08:
            return False
        outlines, _ = cv2.findContours(self.ink(piece), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        closed = max(map(cv2.contourArea, outlines)) >= 0.68 * (piece.width - 1) * (piece.height - 1)
        return closed and not self.ink(Box(piece.left - 6, piece.top + 2, 6, piece.height - 4)).any()

    def _chain(self, pieces: list[Box], *, spaces: bool) -> list[Box]:
        """Joins pieces, given from the left, into words, or with `spaces` words into lines."""
        chains: list[Box] = []
        bands: defaultdict[int, list[int]] = defaultdict(list)
        for piece in pieces:
            rows = range((piece.top - 2) // _BAND, (bottom(piece) + 2) // _BAND + 1)
            for at in (at for row in rows for at in bands[row][:-4:-1]):
                if self._continues(chains[at], piece, spaces):
                    chains[at] = boxes.joined((chains[at], piece))
                    break
            else:
                at = len(chains)
                chains.append(piece)
            for row in rows:
                if at not in bands[row][-3:]:
                    bands[row].append(at)
        return chains

    def _continues(self, chain: Box, piece: Box, spaces: bool) -> bool:
        low, high = sorted((chain.height, piece.height))
        gap = piece.left - right(chain)
        if gap > (max(min(high, _WORD_GAP), high * 0.6) if spaces else high * 0.3):
            return False
        if low < _SPECK:  # a dot, a dash or an accent
            level = piece.top <= bottom(chain) + 1 and chain.top <= bottom(piece) + 1 and high < 3 * _ICON_HEIGHT
        else:
            level = boxes.same_row(chain, piece) and (high <= 2.5 * low or high < _ICON_HEIGHT or gap < 0)
        return level and not (gap > 0 and self.divided(chain, piece))

    def outline(self, point: Point) -> Box | None:
        """The innermost box around a point that has a rule above and below."""
        if not self.region.contains(*point):
            return None
        x, y = point[0] - self.region.left, point[1] - self.region.top
        rules = np.flatnonzero(self._level[:, max(0, x - _CORNER) : x + _CORNER + 1].any(axis=1))
        for top in rules[rules <= y][:-4:-1]:
            for base in rules[rules > y][:3]:
                if base - top >= _UPRIGHT_RULE - 2 and (box := self._between(int(top), int(base), x)):
                    return box._replace(left=box.left + self.region.left, top=box.top + self.region.top)
        return None

    def rule_below(self, point: Point, reach: int) -> Box | None:
        x, y = point[0] - self.region.left, point[1] - self.region.top
        if not self.region.contains(*point) or not len(rows := np.flatnonzero(self._level[y : y + reach, x])):
            return None
        left, end = self._span(y + int(rows[0]), x)
        return Box(left + self.region.left, point[1] + int(rows[0]), end - left, 1)

    def _between(self, top: int, base: int, x: int) -> Box | None:
        (left, end), (other_left, other_end) = self._span(top, x), self._span(base, x)
        left, end = max(left, other_left), min(end, other_end)
        band = self._upright[top + 1 : base - 1] > 0
        sides = np.flatnonzero(band.mean(axis=0) > 0.5)
        # A caret, an icon or selected text has sides too, but they neither reach the rules nor stand at their ends.
        at_an_end = (np.abs(sides - left) <= _CORNER) | (np.abs(sides - end) <= _CORNER)
        sides = sides[at_an_end | (band[0, sides] & band[-1, sides])]
        left = max([left - _CORNER, 0, *sides[sides <= x]])
        end = min([end + _CORNER, self.region.width, *sides[sides > x]])
        return boxes.spanning(left, top, end, base) if left <= x < end else None

    def _span(self, y: int, x: int) -> tuple[int, int]:
        """The ends of the level rule in row `y` that passes nearest to `x`."""
        drawn = np.flatnonzero(self._level[y])
        x = int(drawn[np.abs(drawn - x).argmin()])
        gaps = np.flatnonzero(self._level[y] == 0)
        return int(gaps[gaps < x].max(initial=-1)) + 1, int(gaps[gaps > x].min(initial=self.region.width))
