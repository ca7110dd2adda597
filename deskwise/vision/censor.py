"""Clears pictures of secrets. It fails closed: a line stays only once it has been read and found harmless."""

from collections.abc import Callable, Iterable

import numpy as np

from deskwise.privacy.readings import is_private
from deskwise.privacy.text import find_secrets, is_sensitive_caption
from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.labels import fold
from deskwise.vision.layout import Parts
from deskwise.vision.ocr import Line, Ocr

_SURE = 0.85
_LARGEST_ICON = 48
_COLUMN_GAP = 40  # rows further apart belong to different tables


def is_icon(box: Box) -> bool:
    """Too narrow for more than two characters."""
    return box.height <= _LARGEST_ICON and box.width <= max(1.5 * box.height, 18)


class Censor:
    """For the pictures of one task. It reads a line once, and no more than `allowance` pays for."""

    def __init__(self, ocr: Ocr, withheld: Iterable[str] = (), is_erased: Callable[[str], bool] | None = None) -> None:
        """`withheld` are values that must not show, besides secrets."""
        self.allowance = 0.0
        """In characters. Add to it before each picture."""
        self._ocr = ocr
        self._is_erased = is_erased
        self._withheld = [fold(value) for value in withheld if value.strip()]
        self._read: dict[bytes, Line] = {}

    def harmless(self, pixels: Pixels, parts: Parts, box: Box) -> str | None:
        """A line's text, if neither it nor what may be its caption speaks against showing it."""
        region = parts.region
        if box.left <= region.left + 1 or right(box) >= right(region) - 1:
            return None  # Only a part of it is in view.
        if self._cost(pixels, box) > self.allowance:
            return None
        captions = self._captions(parts, box)
        if sum(self._cost(pixels, each) for each in (box, *captions)) > self.allowance:
            return None  # Reading only some of them would be paid for and clear nothing.
        line = self._line(pixels, box)
        if line.confidence < _SURE or self.is_private(line.text):
            return None
        for neighbour in captions:
            caption = self._line(pixels, neighbour).text
            if is_sensitive_caption(caption) or find_secrets(f"{caption} {line.text}"):
                return None
        return line.text

    def _cost(self, pixels: Pixels, box: Box) -> float:
        return 0 if _key(pixels, box) in self._read else 2 + 1.9 * box.width / max(box.height, 12)

    def _line(self, pixels: Pixels, box: Box) -> Line:
        if (key := _key(pixels, box)) not in self._read:
            self.allowance -= self._cost(pixels, box)
            self._read[key] = self._ocr.read(pixels, box)
        return self._read[key]

    def is_private(self, text: str) -> bool:
        return is_private(text, self._withheld, self._is_erased)

    @staticmethod
    def _captions(parts: Parts, box: Box) -> list[Box]:
        """The line before it, the line over it, and the head of its column."""
        found = [line for line in parts.left_of(box) if not is_icon(line)][:1]
        column = [box]
        for line in parts.above(box):
            if column[-1].top - bottom(line) > _COLUMN_GAP:
                break
            if not is_icon(line) and not boxes.same_row(line, column[-1]):
                column.append(line)
        return found + column[1:2] + column[2:][-1:]

    def clear(self, pixels: Pixels, parts: Parts, focus: Box, labels: Iterable[Box], hidden: Iterable[Box]) -> Pixels:
        """A copy of the region, with a bar in place of each line that may not show.

        Lines are checked from `focus` outwards. Those in `labels` are known to be harmless, and `hidden` boxes not.
        """
        labels, hidden = list(labels), list(hidden)
        shown = [box for box in (*parts.icons, *parts.marks, *parts.lines) if is_icon(box)]
        for line in sorted(parts.lines, key=lambda line: (boxes.distance(line, boxes.centre(focus)), line)):
            if is_icon(line) or any(boxes.overlaps(line, box) for box in hidden):
                continue
            if any(boxes.within(line, label) for label in labels) or self.harmless(pixels, parts, line):
                shown.append(line)
        shown = [box for box in shown if not self._in_a_row_of_digits(parts, box)]
        region = parts.region
        picture = boxes.cut(pixels, region).copy()
        barred = [box for box in (*parts.lines, *parts.icons) if box not in shown]
        for box in barred + [boxes.grown(box, -2) for box in hidden]:
            _bar(picture, Box(box.left - region.left, box.top - region.top, box.width, box.height))
        return picture

    @staticmethod
    def _in_a_row_of_digits(parts: Parts, box: Box) -> bool:
        """A code in one box a digit, or in large type, passes for a row of icons."""
        if not is_icon(box) or box.height < 8 or box.width > 0.85 * box.height:
            return False
        row = [
            one for one in (*parts.lines, *parts.icons) if abs(one.top - box.top) + abs(one.height - box.height) <= 2
        ]
        return sum(is_icon(one) and abs(one.left - box.left) <= 12 * box.height for one in row) >= 4


def _key(pixels: Pixels, box: Box) -> bytes:
    return boxes.cut(pixels, box).tobytes() + box.width.to_bytes(4)


def _bar(picture: Pixels, box: Box) -> None:
    """Two flat colours, so that unlike a blur it can't be undone."""
    view = boxes.cut(picture, boxes.grown(box, 1))
    if not view.size:
        return
    ground = np.sort(view[0], axis=0)[view.shape[1] // 2].astype(np.int16)
    view[:] = ground
    third = min(len(view) // 3, 5)
    view[third : len(view) - third] = ground * 0.75 + (0 if ground.mean() > 128 else 64)
