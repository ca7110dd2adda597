"""Lists of one column: labels that start under each other at an even pitch. A click beside a label works its row."""

from dataclasses import replace
from itertools import pairwise
from statistics import median_low

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.labels import word_count
from deskwise.screen.model import Control
from deskwise.screen.sources.pixels.captions import has_colon
from deskwise.screen.sources.pixels.colours import ground_of, is_same
from deskwise.screen.sources.pixels.frames import Framed, FrameKind
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.parts import UNSURE, Parts, written

_FLUSH = 3
_GREATEST_PITCH = 52
_LEAST_ITEMS = 3
_WIDEST = 460  # a wider pane is a page, whose rows end with their words
_ICON_ROOM = 34  # before a label
_LONGEST_LABEL = 7  # words; lines with more are a paragraph's


def take_lists(parts: Parts, others: list[Box]) -> list[Control]:
    controls: list[Control] = []
    for stack in _stacks(parts):
        pitch = median_low(boxes.centre(b.box)[1] - boxes.centre(a.box)[1] for a, b in pairwise(stack))
        pane = min((parts.pane(line.box) for line in stack), key=boxes.area)
        widest = max(right(line.box) for line in stack)
        is_list = right(pane) - stack[0].box.left <= parts.px(_WIDEST) and pane.width < 0.8 * parts.box.width
        end = right(pane) if right(pane) - stack[0].box.left <= parts.px(_WIDEST) else widest
        ground = ground_of(parts.pixels, boxes.joined(line.box for line in stack))
        for line in stack:
            top = boxes.centre(line.box)[1] - pitch // 2
            row = boxes.spanning(
                max(pane.left, line.box.left - parts.px(_ICON_ROOM)), top, max(end, right(line.box)), top + pitch
            )
            row = _up_to_neighbours(row, line.box, [*others, *(one.box for one in parts.lines)])
            item = written(
                Role.ITEM if is_list else Role.LINK if parts.paint(line.box).is_link else Role.TEXT, line, row, UNSURE
            )
            controls.append(replace(item, selected=not is_same(parts.paint(line.box).ground, ground)))
            parts.take(icon for icon in parts.icons_in(row) if icon.box.left < line.box.left or not icon.name)
    parts.take(line for line in parts.lines if any(line.box == control.name_box for control in controls))
    return controls


def take_framed_items(frames: list[Framed], parts: Parts) -> list[Control]:
    """Rows that a highlight or rules set apart, and that proved to be no fields."""
    rows = (one for one in frames if one.form == FrameKind.FIELD and not one.is_underlined and len(one.lines) == 1)
    items = [one for one in rows if one.lines[0] in parts.lines and one.box.width <= parts.px(_WIDEST)]
    parts.take(one.lines[0] for one in items)
    return [written(Role.ITEM, one.lines[0], one.box, UNSURE) for one in items]


def _stacks(parts: Parts) -> list[list[Line]]:
    stacks: list[list[Line]] = []
    for line in sorted(parts.lines, key=lambda line: line.box.top):
        if has_colon(line) or word_count(line.text) > _LONGEST_LABEL:
            continue
        for stack in reversed(stacks):
            last = stack[-1].box
            pitch = boxes.centre(line.box)[1] - boxes.centre(last)[1]
            alike = max(last.height, line.box.height) <= 1.7 * min(last.height, line.box.height)
            if (
                abs(last.left - line.box.left) <= parts.px(_FLUSH)
                and last.height < pitch <= parts.px(_GREATEST_PITCH)
                and alike
                and parts.pane(last) == parts.pane(line.box)
            ):
                stack.append(line)
                break
        else:
            stacks.append([line])
    worded = [stack for stack in stacks if any(character.isalpha() for line in stack for character in line.text)]
    return [stack for stack in worded if len(stack) >= _LEAST_ITEMS]


def _up_to_neighbours(row: Box, label: Box, others: list[Box]) -> Box:
    beside = [box for box in others if box != label and boxes.same_row(box, label) and boxes.overlaps(box, row)]
    left = max([row.left, *(right(box) for box in beside if right(box) <= label.left)])
    end = min([right(row), *(box.left for box in beside if box.left >= right(label))])
    return boxes.spanning(left, row.top, end, bottom(row))
