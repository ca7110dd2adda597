"""Makes the headers, rows and cells of a table that has been found."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.labels import is_wordy, plain
from deskwise.screen.model import Control, Naming, Row
from deskwise.screen.sources.pixels.icons import Icon
from deskwise.screen.sources.pixels.marks import state_of
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.parts import Parts, pictured, written

GREATEST_PITCH = 64
FLUSH = 9  # how far a cell may start, end or be centred from where its header does
MARGIN = 44  # around a header, or before the first column
_MARK_COLUMN = 120  # from a row's check box to its first text
Cells = dict[int, Line]
"""A row's text by the number of its column."""


def column_of(box: Box, headers: list[Line], parts: Parts) -> int | None:
    over = [at for at, one in enumerate(headers) if one.box.left < right(box) and box.left < right(one.box)]
    if len(over) == 1:
        return over[0]
    # Where headers are centred or cells set flush right, only the header's outline shows the column.
    cells = [
        at
        for at, one in enumerate(headers)
        if (cell := parts.holder(one.box)).left <= box.left
        and right(box) <= right(cell) + 2
        and cell.height <= parts.px(GREATEST_PITCH)
    ]
    return cells[0] if len(cells) == 1 and not over else None


def table_controls(headers: list[Line], body: list[Cells], parts: Parts) -> list[Control]:
    def is_free(box: Box) -> bool:
        return parts.holder(box) not in parts.free_standing

    names = [plain(line.text) for line in headers]
    columns = [boxes.joined([line.box, *(row[at].box for row in body if at in row)]) for at, line in enumerate(headers)]
    outer = boxes.union(parts.holder(headers[0].box), parts.holder(headers[-1].box))
    left = max(outer.left, columns[0].left - parts.px(MARGIN))
    reach = parts.px(_MARK_COLUMN)
    margin = Box(columns[0].left - reach, columns[0].top, reach, columns[0].height + parts.px(FLUSH))
    left = min([left, *(icon.box.left for icon in parts.icons_in(margin) if state_of(icon, parts))])
    end = max(right(columns[-1]), min(right(outer), right(parts.pane(columns[-1]))))
    sides = [
        min(left, columns[0].left),
        *(b.left - min(parts.px(FLUSH), (b.left - right(a)) // 2) for a, b in pairwise(columns)),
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


def _key_column(body: list[Cells], count: int) -> int:
    """The first with words that no two rows share."""
    texts = [[row[at].text for row in body if at in row] for at in range(count)]
    distinct = [at for at in range(count) if len(set(texts[at])) == len(body)]
    worded = (at for at in distinct if all(is_wordy(text) and any(map(str.isalpha, text)) for text in texts[at]))
    return next(worded, distinct[0] if distinct else 0)


def _is_command(column: int, body: list[Cells], parts: Parts) -> bool:
    """The same link in every row, like Edit."""
    texts = {row[column].text if column in row else "" for row in body}
    return len(texts) == 1 and parts.paint(body[0][column].box).is_link


def _widgets(row: Row, icons: list[Icon], headers: list[Line], parts: Parts) -> list[Control]:
    """A row's check box is named by its record, and its icons by their pictures."""
    controls = []
    for icon in icons:
        if state := state_of(icon, parts):
            box, at = boxes.grown(icon.box, parts.px(3)), column_of(icon.box, headers, parts)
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
