"""Finds the control at a point, and its label, from pixels alone."""

import re
from collections import Counter
from typing import NamedTuple

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import Point, bottom, right
from deskwise.screen.labels import HAN, is_wordy
from deskwise.vision.layout import Layout
from deskwise.vision.ocr import Line, Ocr

TALLEST_CONTROL = 64
"""An outline that is taller holds a text area, a list or a group."""
ROW_REACH = 120
"""Pixels from a box in a table's first column to the text of its row."""
_SURE = 0.8  # words read above 0.9, and icons mostly below 0.7
_LONGEST_LABEL = 480  # pixels; it also bounds the cost of reading one
_MARK_GAP = 16  # between a check box and its label
_CAPTION_REACH = 320  # captions are often flush left in a column as wide as the longest
_LONGEST_CAPTION = 5  # words; more, at a distance and with no colon, are a document's
_GRID_COLUMNS = 5  # more than a tick, a label, a shortcut and an arrow, so a calendar or a palette
_UNDERLINED_FIELD = 28  # the height of the room over its rule
_LARGE_ICON = 28  # a toolbar's are 16 or 24 pixels, and what stands under them is not their name
_STRAY = re.compile(r"[^ -~] ?([A-Z][a-z][ -~]*)")  # an icon that ran into an English label
_SIGNS = {"=": "=", "二": "=", "+": "+", "十": "+", "*": "*"}


class Control(NamedTuple):
    role: str
    """`button`, `field`, `check box`, `radio button`, `menu item`, `text`, `icon` or `area`."""
    box: Box
    text: Line | None = None
    """What is written on it. For a field that is its content, not its caption."""
    mark: Box | None = None


class Screen:
    """One region of one picture. It reads only the lines that it is asked about."""

    def __init__(self, pixels: Pixels, region: Box | None, ocr: Ocr) -> None:
        self.pixels = pixels
        self.layout = Layout(pixels, region)
        self.parts = self.layout.parts
        self._ocr = ocr

    def read(self, box: Box) -> Line | None:
        """None for what doesn't read as text."""
        line = self._ocr.read(self.pixels, box._replace(width=min(box.width, _LONGEST_LABEL)), exact=True)
        if box.width > _LONGEST_LABEL:  # Half a word or number can't be recognised as a secret.
            line = line._replace(text=re.sub(r"[\d -]*[!-~]*$", "", line.text))
        if stray := _STRAY.fullmatch(line.text):
            line = line._replace(text=stray[1], confidence=max(line.confidence, _SURE))
        lone_sign = len(line.text) == 1 and not line.text.isascii() and line.confidence < 0.97
        return line if line.text and line.confidence >= _SURE and not lone_sign else None

    def control_at(self, point: Point) -> Control:
        under = self._line_at(point)
        if check := self._check_at(point, under):
            return check
        outline = self.small_outline(point)
        if outline and (framed := self._framed(outline, under)):
            return framed
        if under and (text := self.read(under)):
            return Control("text", under, text)
        if (key := self.layout.outline(point)) and key.height <= 2 * TALLEST_CONTROL and (sign := self._sign(key)):
            return Control("button", key, sign)
        near = [
            part for part in (*self.parts.icons, *self.parts.marks, under) if part and boxes.distance(part, point) <= 8
        ]
        if near:
            return Control("icon", min(near, key=lambda part: boxes.distance(part, point)))
        return Control("area", self.layout.outline(point) or self.parts.region)

    def small_outline(self, point: Point) -> Box | None:
        """The outline of one control: not of a bar that holds several, nor of a pane."""
        outline = self.layout.outline(point)
        if outline is None or outline.height > TALLEST_CONTROL:
            return None
        # Selected text has an outline of its own, which may cut its field in two.
        if self._is_selection(outline):
            rest = self.layout.outline((right(outline) + 10, point[1]))
            outline = (
                boxes.joined((outline, rest))
                if rest and rest.height <= 48 and rest.left <= right(outline) + 2
                else outline
            )
        elif self.layout.ink(Box(outline.left - 8, outline.top + 4, 6, outline.height - 8)).any():
            start = self.layout.outline((outline.left - 10, point[1]))
            outline = boxes.joined((start, outline)) if start and self._is_selection(start) else outline
        held = [
            part for part in (*self.parts.lines, *self.parts.icons, *self.parts.marks) if boxes.within(part, outline)
        ]
        wide = [part for part in held if part.width > 1.5 * part.height]
        return outline if len(held) <= 4 and len({part.left // 8 for part in wide}) <= 1 else None

    def underlined(self, point: Point) -> Box | None:
        """A field that is drawn as nothing but the rule under it."""
        rule = self.layout.rule_below(point, _UNDERLINED_FIELD)
        if rule is None or rule.width > 0.8 * self.parts.region.width:
            return None
        field = Box(rule.left, rule.top - _UNDERLINED_FIELD, rule.width, _UNDERLINED_FIELD)
        return None if self.layout.divided(Box(rule.left - _MARK_GAP, 0, 0, 1), boxes.grown(field, -4)) else field

    def name_under(self, icon: Box) -> Line | None:
        """The one or two lines that are centred under a large icon, as under a file's."""
        found: list[Line] = []
        for line in self.parts.lines if icon.height >= _LARGE_ICON else ():
            over = found[-1].box if found else icon
            centred = abs(boxes.centre(line)[0] - boxes.centre(icon)[0]) <= 8
            if centred and -4 <= line.top - bottom(over) <= (8 if found else 16) and (text := self.read(line)):
                found.append(text)
        name = " ".join(line.text for line in found[:2])
        return Line(name, _SURE, boxes.joined(line.box for line in found[:2])) if is_wordy(name) else None

    def _is_selection(self, outline: Box) -> bool:
        return outline.height <= 24 and any(line.width >= outline.width - 8 for line in self.parts.lines_in(outline))

    def _line_at(self, point: Point) -> Box | None:
        near = [line for line in self.parts.lines if boxes.grown(line, 7, 8).contains(*point)]
        return min(near, key=lambda line: (boxes.distance(line, point), -line.width), default=None)

    def title_at(self, point: Point) -> Line | None:
        """The title of a menu. In a tight bar, all of them make one line."""
        if (line := self._line_at(point)) is None:
            return None
        columns = np.flatnonzero(self.layout.ink(line).any(axis=0))
        wide = np.diff(columns) > max(8, 0.55 * line.height)
        edges = zip((columns[0], *columns[1:][wide]), (*columns[:-1][wide], columns[-1]), strict=True)
        phrases = [
            boxes.spanning(line.left + start, line.top, line.left + end + 1, bottom(line)) for start, end in edges
        ]
        return self.read(min(phrases, key=lambda phrase: boxes.distance(phrase, point)))

    def _check_at(self, point: Point, under: Box | None) -> Control | None:
        for mark in self.parts.marks:
            if abs(boxes.centre(mark)[1] - point[1]) > mark.height or mark.left - 4 > point[0]:
                continue
            label = next(iter(self.parts.right_of(mark)), None)
            if label is None or label.left - right(mark) > _MARK_GAP or label.width < label.height:
                continue
            whole = boxes.joined((mark, label))
            aimed = under == label or (under is None and boxes.grown(whole, 4, 5).contains(*point))
            if (aimed or mark.contains(*point)) and (text := self.read(label)):
                square = (self.layout.ink(mark)[1] > 0).mean() > 0.75 or mark.height < 13  # A circle's top is narrow.
                return Control("check box" if square else "radio button", whole, text, mark)
        return None

    def _framed(self, outline: Box, under: Box | None) -> Control | None:
        inside = boxes.grown(outline, -2)
        pieces = [piece for piece in self.parts.pieces if boxes.within(piece, inside) and piece.width > 2]
        if not pieces:
            return Control("field", outline) if outline.width >= 1.5 * outline.height else None
        lines = sorted(self.parts.lines_in(inside), key=lambda line: -line.width)
        text = self._sign(outline) or self.read(lines[0] if lines else boxes.joined(pieces))
        if text is None or (len(text.text) == 1 and outline.width > 4 * outline.height and not text.text.isdigit()):
            return Control("icon" if outline.width < 2.5 * outline.height else "field", outline)
        ink = boxes.joined(pieces)
        margins = (ink.left - outline.left, right(outline) - right(ink))
        if abs(margins[0] - margins[1]) <= 8 and outline.width - text.box.width < 200 + 2 * min(margins):
            arrow = right(ink) - right(text.box) > 8
            return Control("field" if arrow else "button", outline, text)
        return Control("field", outline, text) if text.box.left - outline.left < 40 or not under else None

    def _sign(self, key: Box) -> Line | None:
        """A lone sign on a key. Cut out and enlarged, `=` is 二 and `*` is 水, so its size has to tell."""
        pieces = [piece for piece in self.parts.pieces if boxes.within(piece, boxes.grown(key, -6))]
        sign = boxes.joined(pieces) if pieces else key
        if max(sign.width, sign.height) > 11 or abs(boxes.centre(sign)[0] - boxes.centre(key)[0]) > 3:
            return None
        if sign.height <= 3:
            return Line("-" if sign.width > 3 else ".", _SURE, sign)
        line = self._ocr.read(self.pixels, sign)
        star = HAN.search(line.text) and abs(sign.width - sign.height) <= 1 and sign.width <= 9
        text = _SIGNS.get(line.text, "*" if star else None)
        return Line(text, _SURE, sign) if text else None

    def menu_item(self, point: Point, menu: Box) -> Control:
        """The row's label, wherever in the row the point is."""
        lines = [line for line in self.parts.lines_in(menu) if line.height >= 7]
        row = sorted(line for line in lines if abs(boxes.centre(line)[1] - point[1]) <= 18)
        if row:
            nearest = min(row, key=lambda line: (abs(boxes.centre(line)[1] - point[1]), line))
            row = [line for line in row if boxes.same_row(line, nearest)]
        if len(row) >= _GRID_COLUMNS and (cell := self._line_at(point)):
            return Control("menu item", boxes.grown(cell, 5), self.read(cell))
        starts = Counter(line.left // 3 for line in lines if line.left < menu.left + 70 and line.width > 22)
        margin = min(starts, key=lambda start: (-starts[start], -start)) * 3 - 3 if starts else menu.left
        box = Box(menu.left, point[1] - 11, menu.width, 22)
        for line in row:
            box = Box(menu.left, line.top - 5, menu.width, line.height + 10)
            if right(line) <= margin + 3:
                continue  # an icon or a tick
            if line.left < margin - 8 and not self.layout.ink(Box(margin - 2, line.top, 3, line.height)).any():
                line = boxes.spanning(margin, line.top, right(line), bottom(line))
            if text := self.read(line):
                marks = (mark for mark in self.parts.marks if boxes.same_row(mark, line) and mark.left < line.left)
                return Control("menu item", box, text, next(marks, None))
        return Control("menu item", box)

    def captions(self, field: Box) -> list[Line]:
        """What may be a field's caption, the likeliest first."""
        found: list[tuple[float, Line]] = []
        row = field._replace(height=min(field.height, 36))
        for line in [line for line in self.parts.left_of(row) if line.width > line.height][:1]:
            gap = field.left - right(line)
            if gap <= _CAPTION_REACH and not self._belongs_elsewhere(line, field) and (text := self.read(line)):
                if text.text.endswith((":", "：")):
                    found.append((0, text))
                elif gap <= 60 or len(text.text.split()) <= _LONGEST_CAPTION:
                    found.append((1 + gap / 60, text))
        for line in self.parts.above(field)[:1]:
            gap = field.top - bottom(line)
            centred = field.height > TALLEST_CONTROL and abs(boxes.centre(line)[0] - boxes.centre(field)[0]) <= 8
            aligned = (centred or abs(line.left - field.left) <= 14) and gap <= 26
            if aligned and not self._belongs_elsewhere(line, field) and (text := self.read(line)):
                found.append((0.5 if text.text.endswith((":", "：")) else 1.5 + gap / 12, text))
        return [text for _, text in sorted(found) if _may_be_caption(text.text)]

    def _belongs_elsewhere(self, line: Box, field: Box) -> bool:
        """Whether a line is the content of another control."""
        outline = self.small_outline(boxes.centre(line))
        if outline is None or boxes.overlaps(boxes.grown(outline, -3), field):
            return False
        if outline.left <= self.parts.region.left + 4 or bottom(outline) - bottom(line) > 2 * line.height + 6:
            return False  # a stretch of the window between two rules
        return self.layout.divided(Box(outline.left - 3, boxes.centre(line)[1], 0, 1), line)


def _may_be_caption(text: str) -> bool:
    """A bare number is some control's value."""
    return (is_wordy(text) and any(map(str.isalpha, text))) or text[-1] in ":：" or bool(HAN.search(text))


def is_ticked(pixels: Pixels, mark: Box) -> bool:
    """A tick or a dot breaks the flat middle of its box, or a colour fills it."""
    middle = boxes.cut(pixels, boxes.grown(mark, -max(3, round(mark.height * 0.22))))
    if not middle.size:
        return False
    return bool(np.ptp(cv2.cvtColor(middle, cv2.COLOR_BGR2GRAY)) > 60 or np.ptp(middle.mean(axis=(0, 1))) > 45)
