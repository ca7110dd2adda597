"""Matches fields with their captions."""

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.labels import HAN, word_count
from deskwise.screen.sources.pixels.colours import brightness, ground_of
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.outlines import TALLEST_CONTROL
from deskwise.screen.sources.pixels.parts import Parts

_REACH_LEFT = 340  # captions are often flush left in a column as wide as the longest
_REACH_UP = 26
_FIRST_ROW = 36  # a tall field has its caption beside its top
_FLUSH = 16  # how far a caption above may start from its field's edge, which has padding
_LONGEST = 6  # words; more, with no colon, are a sentence
_LARGEST = 24  # pixels high; larger type is a heading


def match_captions(fields: list[Box], others: list[Box], parts: Parts) -> dict[Box, Line]:
    """Each line serves one field, nearest pairs first. A caption can't reach past `others`, which are controls."""
    free = [line for line in parts.lines if _may_be_caption(line, parts)]
    free = [line for line in free if not any(boxes.within(line.box, one) for one in fields if _is_row(one, parts))]
    obstacles = [*fields, *others]
    pairs = [
        (cost, field, line)
        for field in fields
        for cost, line in (*_beside(field, free, obstacles, parts), *_above(field, free, parts))
        if _share_a_surface(line.box, field, parts)
    ]
    captions: dict[Box, Line] = {}
    for _, field, line in sorted(pairs):
        if field not in captions and line not in captions.values():
            captions[field] = line
    return captions


def has_colon(line: Line) -> bool:
    return line.text.rstrip("* ").endswith((":", "："))


def _is_row(box: Box, parts: Parts) -> bool:
    return box.height <= parts.px(TALLEST_CONTROL)


def _may_be_caption(line: Line, parts: Parts) -> bool:
    """A bare number is some control's value."""
    if has_colon(line):
        return len(line.text) > 1
    worded = sum(map(str.isalpha, line.text)) >= 2 or bool(HAN.search(line.text))
    return worded and word_count(line.text) <= _LONGEST and line.box.height <= parts.px(_LARGEST)


def _share_a_surface(caption: Box, field: Box, parts: Parts) -> bool:
    """A caption may also have a darker cell of its own that touches the field."""
    holder = parts.holder(caption)
    if holder == field:
        return False
    touches = (
        _is_row(holder, parts) and boxes.same_row(holder, field) and field.left - right(holder) <= parts.px(_FLUSH)
    )
    return boxes.within(field, holder) or (
        touches and brightness(parts.paint(caption).ground) < brightness(ground_of(parts.pixels, field))
    )


def _beside(field: Box, lines: list[Line], obstacles: list[Box], parts: Parts) -> list[tuple[float, Line]]:
    first = parts.px(_FIRST_ROW)
    row = field if _is_row(field, parts) else Box(field.left, field.top - first // 2, field.width, first + first // 2)
    before = [
        line
        for line in lines
        if right(line.box) <= field.left + 2
        and boxes.same_row(
            line.box,
            boxes.union(row, field)
            if has_colon(line) or abs(boxes.centre(line.box)[1] - boxes.centre(field)[1]) < 5
            else row,
        )
    ]
    if not before:
        return []
    line = max(before, key=lambda line: right(line.box))
    between = boxes.spanning(right(line.box), line.box.top, field.left - 2, bottom(line.box))
    gap = between.width / parts.edges.scale
    if gap > _REACH_LEFT or any(one != field and boxes.overlaps(one, between) for one in obstacles):
        return []
    return [(gap / _REACH_LEFT + (0 if has_colon(line) else 1 + 3 * gap / _REACH_LEFT), line)]


def _above(field: Box, lines: list[Line], parts: Parts) -> list[tuple[float, Line]]:
    found = []
    for line in lines:
        gap = (field.top - bottom(line.box)) / parts.edges.scale
        flush = abs(line.box.left - field.left) <= parts.px(_FLUSH)
        centred = not _is_row(field, parts) and abs(boxes.centre(line.box)[0] - boxes.centre(field)[0]) <= parts.px(8)
        reach = _REACH_UP if _is_row(field, parts) else _REACH_UP + _FIRST_ROW  # An editor has a toolbar between.
        if -_FLUSH / 2 <= gap <= reach and (flush or centred):
            found.append((gap / _REACH_UP + (0.3 if has_colon(line) else 1), line))
    return found
