"""Tables of records: a row of headers, and rows under it whose cells stand in the headers' columns."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from statistics import median

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.labels import is_wordy, plain, word_count
from deskwise.screen.model import Control, Naming, Row
from deskwise.screen.sources.pixels.captions import has_colon
from deskwise.screen.sources.pixels.colours import VIVID, brightness, chroma, is_same
from deskwise.screen.sources.pixels.icons import Icon
from deskwise.screen.sources.pixels.marks import state_of
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.parts import Parts, as_one, in_rows, pictured, written

_GREATEST_PITCH = 64
_FLUSH = 9  # how far a cell may start, end or be centred from where its header does
_LONGEST_HEADER = 4  # words
_BOLDER = 1.15
_SHADE = 45  # levels by which the header of a sorted column may be darker
_MARGIN = 44  # around a header, or before the first column
_MARK_COLUMN = 120  # from a row's check box to its first text

_Cells = dict[int, Line]
"""A row's text by the number of its column."""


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
                    controls += _controls(headers[start:], body, parts)
                    break
            else:
                controls += _bare_headers(headers, parts)
    return controls + _single_columns(parts)


def _pane_under(header: Box, parts: Parts) -> Box | None:
    """The white pane that begins right under a header's outline."""
    cell = parts.holder(header)
    pane = parts.holder(Box(cell.left + 2, bottom(cell) + parts.px(4), 2, 2))
    return pane if cell.height <= parts.px(_MARGIN) and 0 <= pane.top - bottom(cell) <= parts.px(3) else None


def _bare_headers(headers: list[Line], parts: Parts) -> list[Control]:
    """Those of a table that has no rows."""
    pane = _pane_under(headers[0].box, parts)
    boxed = len({parts.holder(line.box) for line in headers}) == len(headers) > 2
    if not (pane and boxed and pane.height > parts.px(_GREATEST_PITCH)) or parts.lines_in(pane) or parts.icons_in(pane):
        return []
    parts.take(headers)
    return [written(Role.HEADER, line, parts.holder(line.box)) for line in headers]


def _single_columns(parts: Parts) -> list[Control]:
    """A list under one header in an outline of its own. Links, or a coloured head, would make it a side bar."""
    controls = []
    for header in list(parts.lines):
        cell = parts.holder(header.box)
        if (
            cell.height > parts.px(_MARGIN)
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
                abs(line.box.left - header.box.left) > parts.px(_FLUSH)
                or line.box.top - last.top > parts.px(_MARGIN)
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
            controls += _controls([header], body, parts)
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
    over = boxes.spanning(right(one), one.top - parts.px(_MARGIN), other.left, one.top)
    view = boxes.cut(parts.edges.upright, over)
    first, second = parts.holder(one), parts.holder(other)
    apart = (
        first != second
        and min(first.height, second.height) > parts.px(_GREATEST_PITCH)
        and abs(first.top - second.top) > 2
    )
    first, second = (parts.holder(Box(box.left, bottom(box) + parts.px(_MARGIN) // 2, 2, 2)) for box in (one, other))
    apart |= second.left - right(first) > parts.px(_FLUSH) and max(first.height, second.height) > parts.px(
        _GREATEST_PITCH
    )
    return alike and not apart and not (view.size and view.all(axis=0).any())


def _column_of(box: Box, headers: list[Line], parts: Parts) -> int | None:
    over = [at for at, one in enumerate(headers) if one.box.left < right(box) and box.left < right(one.box)]
    if len(over) == 1:
        return over[0]
    # Where headers are centred or cells set flush right, only the header's outline shows the column.
    cells = [
        at
        for at, one in enumerate(headers)
        if (cell := parts.holder(one.box)).left <= box.left
        and right(box) <= right(cell) + 2
        and cell.height <= parts.px(_GREATEST_PITCH)
    ]
    return cells[0] if len(cells) == 1 and not over else None


def _body(headers: list[Line], below: list[Line], parts: Parts) -> list[_Cells]:
    span = boxes.joined(line.box for line in headers)
    ends = [parts.holder(line.box) for line in (headers[0], headers[-1])]
    span = boxes.joined([span, *ends]) if ends[0] != ends[1] else span
    last, pitch = boxes.centre(headers[0].box)[1], parts.px(_GREATEST_PITCH)
    body: list[_Cells] = []
    skipped = 0
    for row in in_rows(line for line in below if line.box.left < right(span) and span.left < right(line.box)):
        middle = boxes.centre(row[0].box)[1]
        columns = [_column_of(line.box, headers, parts) for line in row]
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
    band = parts.edges.steps_down[bottom(box) : bottom(box) + parts.px(_MARGIN) // 2, span.left : right(span)]
    return bool(band.size) and bool((band.mean(axis=1) > 0.85 * 255).any())


def _is_table(headers: list[Line], body: list[_Cells], parts: Parts) -> bool:
    """A record's text becomes a parameter, so it takes headers that stand out, and cells that line up."""
    cells = [(headers[at].box, line.box) for row in body for at, line in row.items()]
    if not cells or len({at for row in body for at in row}) < 0.5 * len(headers):
        return False
    if any(line.text == headers[at].text for row in body for at, line in row.items()):
        return False  # a list whose entries each have the same link
    flush = parts.px(_FLUSH)
    lined_up = sum(
        min(
            abs(head.left - cell.left),
            abs(right(head) - right(cell)),
            abs(boxes.centre(head)[0] - boxes.centre(cell)[0]),
        )
        <= flush
        for head, cell in cells
    )
    boxed = len({parts.holder(line.box) for line in headers}) == len(headers)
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
    return sum(signs) >= 2 + (len(body) == 1) + (len(headers) == 2 and not boxed)


def _controls(headers: list[Line], body: list[_Cells], parts: Parts) -> list[Control]:
    def is_free(box: Box) -> bool:
        return parts.holder(box) not in parts.free_standing

    names = [plain(line.text) for line in headers]
    columns = [boxes.joined([line.box, *(row[at].box for row in body if at in row)]) for at, line in enumerate(headers)]
    outer = boxes.union(parts.holder(headers[0].box), parts.holder(headers[-1].box))
    left = max(outer.left, columns[0].left - parts.px(_MARGIN))
    reach = parts.px(_MARK_COLUMN)
    margin = Box(columns[0].left - reach, columns[0].top, reach, columns[0].height + parts.px(_FLUSH))
    left = min([left, *(icon.box.left for icon in parts.icons_in(margin) if state_of(icon, parts))])
    end = max(right(columns[-1]), min(right(outer), right(parts.pane(columns[-1]))))
    sides = [
        min(left, columns[0].left),
        *(b.left - min(parts.px(_FLUSH), (b.left - right(a)) // 2) for a, b in pairwise(columns)),
        end,
    ]
    middles = [boxes.centre(next(iter(row.values())).box)[1] for row in body]
    pitch = min(b - a for a, b in pairwise([boxes.centre(headers[0].box)[1], *middles]))
    key = _key_column(body, len(headers))
    grounds = Counter(parts.paint(next(iter(row.values())).box).ground for row in body)
    controls = [
        replace(
            written(
                Role.HEADER, line, boxes.spanning(left, line.box.top - parts.px(5), end, bottom(line.box) + parts.px(5))
            ),
            column=name,
        )
        for line, name, (left, end) in zip(headers, names, pairwise(sides), strict=True)
    ]
    for cells, middle in zip(body, middles, strict=True):
        box = Box(sides[0], middle - pitch // 2, end - sides[0], pitch)
        own = key if key in cells else next(iter(cells))
        row = Row(box, cells[own].text, names[own], tuple(line.text for line in cells.values()))
        ground = parts.paint(next(iter(cells.values())).box).ground
        selected = grounds[ground] == 1 and max(ground) - min(ground) > 20
        for at, name in enumerate(names):
            place = boxes.spanning(sides[at], box.top, sides[at + 1], bottom(box))
            cell = (
                replace(written(Role.ITEM, cells[at], place), name=cells[at].text)
                if at in cells
                else Control(Role.ITEM, place)
            )
            is_command = at in cells and len(body) > 1 and at != own and _is_command(at, body, parts)
            cell = replace(cell, role=Role.LINK, box=cells[at].box) if is_command else cell
            controls.append(replace(cell, is_data=not is_command, column=name, row=row, selected=selected))
        controls += _widgets(row, [icon for icon in parts.icons_in(box) if is_free(icon.box)], headers, parts)
        parts.take(
            [
                *(line for line in parts.lines_in(box) if is_free(line.box)),
                *(icon for icon in parts.icons_in(box) if is_free(icon.box)),
            ]
        )
    parts.take(
        [
            *headers,
            *parts.icons_in(boxes.spanning(columns[0].left, headers[0].box.top - 4, end, bottom(headers[0].box) + 4)),
        ]
    )
    return controls


def _key_column(body: list[_Cells], count: int) -> int:
    """The first with words that no two rows share."""
    texts = [[row[at].text for row in body if at in row] for at in range(count)]
    distinct = [at for at in range(count) if len(set(texts[at])) == len(body)]
    worded = (at for at in distinct if all(is_wordy(text) and any(map(str.isalpha, text)) for text in texts[at]))
    return next(worded, distinct[0] if distinct else 0)


def _is_command(column: int, body: list[_Cells], parts: Parts) -> bool:
    """The same link in every row, like Edit."""
    texts = {row[column].text if column in row else "" for row in body}
    return len(texts) == 1 and parts.paint(body[0][column].box).is_link


def _widgets(row: Row, icons: list[Icon], headers: list[Line], parts: Parts) -> list[Control]:
    """A row's check box is named by its record, and its icons by their pictures."""
    controls = []
    for icon in icons:
        if state := state_of(icon, parts):
            box, at = boxes.grown(icon.box, parts.px(3)), _column_of(icon.box, headers, parts)
            column = plain(headers[at].text) if at else None  # In the first, it selects its row.
            controls.append(
                Control(
                    state[0],
                    box,
                    row.key,
                    Naming.CAPTION,
                    is_data=True,
                    column=column,
                    row=row,
                    checked=state[1],
                )
            )
        elif icon.name:
            controls.append(replace(pictured(icon), row=row))
    return controls
