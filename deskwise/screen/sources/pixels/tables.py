"""Finds tables of records: a row of headers, and rows under it whose cells stand in the headers' columns."""

import re
from statistics import median

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.labels import word_count
from deskwise.screen.model import Control
from deskwise.screen.sources.pixels.captions import has_colon
from deskwise.screen.sources.pixels.colours import VIVID, brightness, chroma, is_same
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.parts import Parts, as_one, in_rows, written
from deskwise.screen.sources.pixels.table_controls import (
    FLUSH,
    GREATEST_PITCH,
    MARGIN,
    Cells,
    column_of,
    table_controls,
)

_LONGEST_HEADER = 4  # words
_BOLDER = 1.15
_UNEVEN = 0.4  # between the contrasts of headers, of which the sorted one may be stronger
_CHORD = re.compile(r"(Ctrl|Strg|Alt|Shift)\s?\+")
_SHADE = 45  # levels by which the header of a sorted column may be darker


def take_tables(parts: Parts) -> list[Control]:
    """The buttons and fields that stand free within one are left to their own rules."""
    controls: list[Control] = []
    lines = [line for line in parts.lines if parts.holder(line.box) not in parts.free_standing]
    for row in in_rows(lines):
        for headers in _header_groups([line for line in row if line in parts.lines], parts):
            below = [line for line in lines if line.box.top >= bottom(headers[0].box) and line in parts.lines]
            for start in range(min(2, len(headers) - 1)):  # A side bar's entry may stand in the headers' row.
                body = _body(headers[start:], below, parts)
                if _is_table(headers[start:], body, parts) and (not start or len(headers) > 3):
                    controls += table_controls(headers[start:], body, parts)
                    break
            else:
                controls += _bare_headers(headers, parts)
    return controls + _single_columns(parts)


def _pane_under(header: Box, parts: Parts) -> Box | None:
    """The white pane that begins right under a header's outline."""
    cell = parts.holder(header)
    pane = parts.holder(Box(cell.left + 2, bottom(cell) + parts.px(4), 2, 2))
    return pane if cell.height <= parts.px(MARGIN) and 0 <= pane.top - bottom(cell) <= parts.px(3) else None


def _bare_headers(headers: list[Line], parts: Parts) -> list[Control]:
    """Those of a table that has no rows."""
    pane = _pane_under(headers[0].box, parts)
    boxed = len({parts.holder(line.box) for line in headers}) == len(headers) > 2
    if not (pane and boxed and pane.height > parts.px(GREATEST_PITCH)) or parts.lines_in(pane) or parts.icons_in(pane):
        return []
    parts.take(headers)
    return [written(Role.HEADER, line, parts.holder(line.box)) for line in headers]


def _single_columns(parts: Parts) -> list[Control]:
    """A list under one header in an outline of its own. Links, or a coloured head, would make it a side bar."""
    controls = []
    for header in list(parts.lines):
        cell = parts.holder(header.box)
        if (
            cell.height > parts.px(MARGIN)
            or header not in parts.lines
            or not _may_be_header(header)
            or not _pane_under(header.box, parts)
        ):
            continue
        paint = parts.paint(header.box)
        body, last = [], header.box
        for line in (
            row[0] for row in in_rows(parts.lines_in(Box(cell.left, bottom(cell), cell.width, parts.box.height)))
        ):
            if (
                abs(line.box.left - header.box.left) > parts.px(FLUSH)
                or line.box.top - last.top > parts.px(MARGIN)
                or has_colon(line)
            ):
                break
            body.append({0: line})
            last = line.box
        rest = [parts.paint(row[0].box) for row in body]
        if len(body) < 2 or chroma(paint.ground) > VIVID or sum(chroma(one.ink) > VIVID for one in rest) > 1:
            continue
        if paint.stroke > _BOLDER * median(one.stroke for one in rest) and paint.strength < 0.8 * median(
            one.strength for one in rest
        ):
            controls += table_controls([header], body, parts)
    return controls


def _may_be_header(line: Line) -> bool:
    lettered = line.text == "#" or sum(map(str.isalpha, line.text)) > sum(map(str.isdigit, line.text))
    return lettered and not has_colon(line) and word_count(line.text) <= _LONGEST_HEADER


def _header_groups(row: list[Line], parts: Parts) -> list[list[Line]]:
    """Neighbours that could be headers, and are drawn on one ground within one pane."""
    groups: list[list[Line]] = [[]]
    for line in row if len(row) > 1 else ():
        fits = _may_be_header(line)
        if not fits or (groups[-1] and not _are_neighbours(groups[-1][-1].box, line.box, parts)):
            groups.append([])
        if fits:
            groups[-1].append(line)
    return [group for group in groups if len(group) > 1]


def _are_neighbours(one: Box, other: Box, parts: Parts) -> bool:
    """Only a table's own rules may stand between them, and those end with its header."""
    alike = abs(brightness(parts.paint(one).ground) - brightness(parts.paint(other).ground)) < _SHADE
    over = boxes.spanning(right(one), one.top - parts.px(MARGIN), other.left, one.top)
    view = boxes.cut(parts.edges.upright, over)
    first, second = parts.holder(one), parts.holder(other)
    apart = (
        first != second
        and min(first.height, second.height) > parts.px(GREATEST_PITCH)
        and abs(first.top - second.top) > 2
    )
    first, second = (parts.holder(Box(box.left, bottom(box) + parts.px(MARGIN) // 2, 2, 2)) for box in (one, other))
    apart |= second.left - right(first) > parts.px(FLUSH) and max(first.height, second.height) > parts.px(
        GREATEST_PITCH
    )
    return alike and not apart and not (view.size and view.all(axis=0).any())


def _body(headers: list[Line], below: list[Line], parts: Parts) -> list[Cells]:
    span = boxes.joined(line.box for line in headers)
    ends = [parts.holder(line.box) for line in (headers[0], headers[-1])]
    span = boxes.joined([span, *ends]) if ends[0] != ends[1] else span
    last, pitch = boxes.centre(headers[0].box)[1], parts.px(GREATEST_PITCH)
    body: list[Cells] = []
    skipped = 0
    for row in in_rows(line for line in below if line.box.left < right(span) and span.left < right(line.box)):
        middle = boxes.centre(row[0].box)[1]
        columns = [column_of(line.box, headers, parts) for line in row]
        if middle - last > pitch or any(map(has_colon, row)) or columns.count(None) > (len(row) + 1) // 3:
            break
        filters = not body and len({line.text for line in row}) == 1
        skipped = skipped + 1 if filters or len(set(columns) - {None}) < 2 else 0
        if skipped > 2:
            break
        if skipped:  # a group's title, a cell's second line, or fields that filter the columns
            last = middle
            continue
        grouped = {
            at: [line for line, column in zip(row, columns, strict=True) if column == at]
            for at in set(columns)
            if at is not None
        }
        body.append({at: as_one(lines) for at, lines in sorted(grouped.items())})
        pitch = round(1.6 * (middle - last)) if len(body) > 1 else pitch
        last = middle
    return body


def _is_ruled(box: Box, span: Box, parts: Parts) -> bool:
    """Whether a rule runs under a row, across all columns."""
    band = parts.edges.steps_down[bottom(box) : bottom(box) + parts.px(MARGIN) // 2, span.left : right(span)]
    return bool(band.size) and bool((band.mean(axis=1) > 0.85 * 255).any())


def _is_table(headers: list[Line], body: list[Cells], parts: Parts) -> bool:
    """A record's text becomes a parameter, so it takes headers that stand out, and cells that line up."""
    cells = [(headers[at].box, line.box) for row in body for at, line in row.items()]
    if not cells or len({at for row in body for at in row}) < 0.5 * len(headers):
        return False
    if any(line.text == headers[at].text for row in body for at, line in row.items()):
        return False  # a list whose entries each have the same link
    if any(_CHORD.search(line.text) for line in (*headers, *(line for row in body for line in row.values()))):
        return False  # a menu, with its shortcuts
    flush = parts.px(FLUSH)
    lined_up = sum(
        min(
            abs(head.left - cell.left),
            abs(right(head) - right(cell)),
            abs(boxes.centre(head)[0] - boxes.centre(cell)[0]),
        )
        <= flush
        for head, cell in cells
    )
    holders = {parts.holder(line.box) for line in headers}
    boxed = len(holders) == len(headers) and sum(box.height > parts.px(GREATEST_PITCH) for box in holders) <= 1
    if lined_up < 0.7 * len(cells) and not boxed:
        return False
    head, rest = [parts.paint(line.box) for line in headers], [parts.paint(cell) for _, cell in cells[:24]]
    signs = (
        boxed,
        _is_ruled(headers[0].box, boxes.joined(line.box for line in headers), parts),
        median(one.stroke for one in head) > _BOLDER * median(one.stroke for one in rest),
        sum(is_same(head[-1].ground, one.ground) for one in rest) < len(rest) / 3,
        len(headers) > 2 and len(body) > 1,
        any(all(any(map(str.isdigit, row[at].text)) for row in body if at in row) for at in body[0]),
    )
    if len(body) == 1 and len(body[0]) < 3 and not signs[-1]:
        return False  # two bars of links, one under the other
    strengths = [one.strength for one in head]
    if not any(signs[:4]) or max(strengths) - min(strengths) > _UNEVEN:
        return False  # the headers don't stand out, or not alike
    return sum(signs) >= 2 + (len(body) == 1) + (len(headers) == 2 and not boxed)
