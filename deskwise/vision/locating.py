"""Finds a control on a screen from its label or its picture. It reads only lines that could be the label."""

import statistics
from collections.abc import Iterator
from functools import cached_property
from math import log
from typing import NamedTuple

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.labels import HAN, plain
from deskwise.vision import locating_pictures
from deskwise.vision.controls import ROW_REACH, TALLEST_CONTROL, Screen, is_ticked
from deskwise.vision.locating_text import EXACT, agreement, ems
from deskwise.vision.ocr import Ocr

SAME_PICTURE = 0.8
"""An icon correlates above this with itself in another theme, and with other icons mostly below 0.7."""
_USUAL_HEIGHT, _LOWEST, _TALLEST = 13, 9.5, 18
"""Of a line of text, in pixels. A screen whose text is outside this range is resized to suit `Layout`."""
_MOST_PIXELS = 16_000_000
_MOST_READINGS = 250
"""For one label. It bounds the cost of a screen full of text, at about five seconds."""
_CAPTION_REACH = 420
_MARK_REACH = 26
_MARK_SIDES = range(7, 27)


class Match(NamedTuple):
    box: Box
    score: float
    text: str = ""
    """As it was read, with any colon."""


class Locator:
    """One region of one picture. Boxes, in and out, are in the picture's coordinates."""

    def __init__(self, pixels: Pixels, region: Box | None, ocr: Ocr) -> None:
        self.pixels = pixels
        self.region = boxes.common(region or boxes.extent(pixels), boxes.extent(pixels))
        self._ocr = ocr
        self._scale = 1.0
        view = boxes.cut(pixels, self.region) if boxes.area(self.region) else np.zeros((1, 1, 3), np.uint8)
        self._screen = Screen(view, None, ocr)
        heights = [line.height for line in self._screen.parts.lines if line.width > 2 * line.height]
        if len(heights) >= 4 and not _LOWEST <= (height := statistics.median(heights)) <= _TALLEST:
            self._scale = min(_USUAL_HEIGHT / height, (_MOST_PIXELS / boxes.area(self.region)) ** 0.5)
            how = cv2.INTER_AREA if self._scale < 1 else cv2.INTER_CUBIC
            resized = cv2.resize(view, None, fx=self._scale, fy=self._scale, interpolation=how)
            self._screen = Screen(np.asarray(resized, np.uint8), None, ocr)
        self._found: dict[str, list[Match]] = {}

    def _outward(self, box: Box) -> Box:
        left, top, width, height = (round(side / self._scale) for side in box)
        return Box(left + self.region.left, top + self.region.top, width, height)

    def _inward(self, box: Box) -> Box:
        sides = box.left - self.region.left, box.top - self.region.top, box.width, box.height
        return Box(*(round(side * self._scale) for side in sides))

    @property
    def lines(self) -> list[Box]:
        return [self._outward(line) for line in self._screen.parts.lines]

    @property
    def icons(self) -> list[Box]:
        """All that is about square and stands alone, from the top."""
        parts = self._screen.parts
        square = [box for box in (*parts.lines, *parts.marks) if 11 <= box.height <= 40 and box.width < 2 * box.height]
        found = [box for box in (*parts.icons, *square) if box.width >= 8 and box.height <= TALLEST_CONTROL]
        return [self._outward(box) for box in sorted(found, key=lambda box: (boxes.centre(box)[1] // 16, box.left))]

    def read(self, box: Box) -> str:
        """Empty for what doesn't read as text."""
        line = self._screen.read(self._inward(box))
        return line.text if line else ""

    def text(self, label: str, within: Box | None = None) -> list[Match]:
        """Every place that reads `label` and no more. Misreadings count only where nothing reads exactly."""
        if within is None and label in self._found:
            return self._found[label]
        found: list[Match] = []
        for box in self._candidates(plain(label), within and self._inward(within))[:_MOST_READINGS]:
            place = self._outward(box)
            if any(boxes.overlaps(place, other.box) and other.score == EXACT for other in found):
                continue
            reading = self._ocr.read(self._screen.pixels, box).text
            if agreement(label, reading) < EXACT and _resembles(label, reading):
                again = self._ocr.read(self._screen.pixels, box, exact=True).text
                reading = max(reading, again, key=lambda text: agreement(label, text))
            if score := agreement(label, reading):
                found = [other for other in found if not boxes.overlaps(place, other.box)]
                found.append(Match(place, score, reading))
        best = max((match.score for match in found), default=0)
        found = sorted((match for match in found if match.score == best), key=lambda m: (m.box.top, m.box.left))
        if within is None:
            self._found[label] = found
        return found

    def _candidates(self, label: str, within: Box | None) -> list[Box]:
        """Those whose shape could be the label's, the likeliest first."""
        wide = max(ems(label), 0.3)
        # Chinese labels often end in a mnemonic such as `(F)...`, and any label in a colon or an ellipsis.
        slack = 3.2 if HAN.search(label) else 1.2
        fits = []
        for box in self._phrases:
            if within and not boxes.within(box, within):
                continue
            # A line is from about half an em high, with no tall letter, to a little over one.
            if wide * box.height * 0.6 - 4 <= box.width <= (wide + slack) * max(box.height * 1.5, 16):
                fits.append((abs(log(box.width / (wide * max(box.height, 13)))), box))
        return [box for _, box in sorted(fits)]

    @cached_property
    def _phrases(self) -> list[Box]:
        parts = self._screen.parts
        inner = (phrase for line in parts.lines for phrase in (*self._split(line), *self._on_tabs(line)))
        return list(dict.fromkeys([*parts.lines, *parts.icons, *inner]))

    def _on_tabs(self, line: Box) -> list[Box]:
        """The slanted sides of tabs are no rules, so they join all their labels into one line that is too tall."""
        if line.height <= _TALLEST:
            return []
        labels: list[Box] = []
        for word in self._screen.parts.pieces:
            if boxes.within(word, line) and word.width > word.height and _LOWEST <= word.height <= line.height - 5:
                spaced = labels and word.left - right(labels[-1]) <= _USUAL_HEIGHT
                labels.append(boxes.joined((labels.pop(), word)) if spaced else word)
        return labels

    def _split(self, line: Box) -> Iterator[Box]:
        """A line may run through several controls, or take in an icon. It parts at gaps wider than a space."""
        ink = self._screen.layout.ink(line) > 0
        columns = np.flatnonzero(ink.any(axis=0))
        if len(columns) < 2:
            return
        gaps = np.diff(columns) - 1
        cuts = np.flatnonzero(gaps >= max(7, line.height * 0.5)).tolist()
        # A check box or an icon may stand closer, but is as high as the line, and about square.
        for at in np.flatnonzero(gaps >= 3).tolist()[:2]:
            rows = np.flatnonzero(ink[:, : columns[at] + 1].any(axis=1))
            side = int(rows[-1] - rows[0] + 1)
            if side >= 9 and abs(columns[at] + 1 - side) <= 3 and _is_boxed(ink[rows[0] :, : columns[at] + 1][:side]):
                cuts = sorted({at, *cuts})
        if not cuts or len(cuts) > 24:
            return
        starts = [int(columns[0]), *(int(columns[at + 1]) for at in cuts)]
        ends = [*(int(columns[at]) + 1 for at in cuts), int(columns[-1]) + 1]
        spans = [*zip(starts, ends, strict=True), (starts[1], ends[-1])]
        if len(cuts) > 1 and len(set(gaps[cuts] // 3)) == 1 and gaps[cuts].max() < line.height * 0.95:
            return  # The even spaces of a monospaced sentence.
        for start, end in spans:
            rows = np.flatnonzero(ink[:, start:end].any(axis=1))
            yield Box(line.left + start, line.top + int(rows[0]), end - start, int(rows[-1] - rows[0] + 1))

    @cached_property
    def _edges(self) -> "np.typing.NDArray[np.float32]":
        return locating_pictures.edges(boxes.cut(self.pixels, self.region))

    def picture(self, crop: Pixels, least: float = SAME_PICTURE) -> list[Match]:
        """Every place that shows the icon in the middle of `crop`, the best first."""
        if not boxes.area(self.region):
            return []
        left, top = self.region[:2]
        found = locating_pictures.matches(self._edges, crop, least)
        return [Match(box._replace(left=box.left + left, top=box.top + top), score) for score, box in found]

    def outline(self, box: Box) -> Box | None:
        """That of the one control which holds `box`."""
        outline = self._screen.small_outline(boxes.centre(self._inward(box)))
        return outline and self._outward(outline)

    def field(self, caption: Box, *, tall: bool = False) -> Box | None:
        """The input that a caption names: beside it, or else under it. With `tall`, a list or a text area too."""
        caption = self._inward(caption)
        layout, y = self._screen.layout, boxes.centre(caption)[1]
        others = [line for line in self._screen.parts.right_of(caption) if line.width > 1.5 * line.height]
        reach = min([right(caption) + _CAPTION_REACH, *(line.left + 8 for line in others[:1])])
        beside = [(x, y) for x in range(right(caption) + 10, reach, 8)]
        under = [(caption.left + x, bottom(caption) + down) for down in (14, 22, 30) for x in (12, 28)]
        for point in under + beside if tall else beside + under:
            box = layout.outline(point)
            if box is None or boxes.overlaps(boxes.grown(box, -4), caption) or box.width < 24:
                continue
            if point in beside:
                fits = box.height <= TALLEST_CONTROL or abs(box.top - caption.top) < 24
            else:
                fits = (tall or abs(box.left - caption.left) <= 16) and box.top - bottom(caption) <= 26
            if fits and (tall or box.height <= 4 * TALLEST_CONTROL):
                return self._outward(box)
        return None

    def is_blank(self, box: Box) -> bool:
        """Whether nothing is written in a field."""
        return not self._screen.parts.lines_in(boxes.grown(self._inward(box), -2))

    def mark(self, label: Box) -> Box | None:
        """The check box or radio button before a label."""
        label = self._inward(label)
        zone = boxes.spanning(label.left - _MARK_REACH - 14, label.top - 9, label.left - 1, bottom(label) + 9)
        zone = boxes.common(zone, self._screen.parts.region)
        if min(zone.width, zone.height) < _MARK_SIDES[0]:
            return None
        grey = cv2.cvtColor(boxes.cut(self._screen.pixels, zone), cv2.COLOR_BGR2GRAY)
        ground = np.median(grey[:, -2:])
        outlines, _ = cv2.findContours((np.abs(grey - ground) > 6).astype(np.uint8), cv2.RETR_LIST, 2)
        shapes = [Box(*cv2.boundingRect(outline)) for outline in outlines]
        square = [s for s in shapes if s.height in _MARK_SIDES and abs(s.width - s.height) <= 2 and s.left > 0]
        if not square:
            return None
        found = max(square, key=boxes.area)
        found = found._replace(left=found.left + zone.left, top=found.top + zone.top)
        near = label.left - right(found) <= _MARK_REACH and boxes.same_row(found, label)
        return self._outward(found) if near else None

    def row_mark(self, words: Box) -> Box | None:
        """The box with no label that heads the row of a table, whose first words these are."""
        words, parts = self._inward(words), self._screen.parts
        row = [
            mark for mark in parts.marks if boxes.same_row(mark, words) and 0 < words.left - right(mark) <= ROW_REACH
        ]
        mark = max(row, default=None)
        return self._outward(mark) if mark and boxes.overlaps(next(iter(parts.right_of(mark)), mark), words) else None

    def is_ticked(self, mark: Box) -> bool:
        """Some themes fill the box with a colour and draw no tick."""
        middle = boxes.cut(self.pixels, boxes.around(boxes.centre(mark), 3, 3))
        return is_ticked(self.pixels, mark) or int(np.ptp(middle, axis=2).min()) > 50


def _is_boxed(ink: "np.typing.NDArray[np.bool_]") -> bool:
    sides = ink[:2].any(axis=0), ink[-2:].any(axis=0), ink[:, :2].any(axis=1), ink[:, -2:].any(axis=1)
    return sum(side.mean() > 0.7 for side in sides) >= 3


def _resembles(label: str, reading: str) -> bool:
    """Whether a second, slower reading is worth it."""
    wanted = set(label.casefold()) - {" "}
    return len(wanted & set(reading.casefold())) >= 0.6 * len(wanted) and abs(len(label) - len(reading)) <= 6
