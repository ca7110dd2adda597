"""A spreadsheet: its column letters, its row numbers, its cells by address, and the one that its name box shows."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom
from deskwise.screen.model import Control, Naming
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.parts import Parts, as_one, in_rows, pictured

_ADDRESS = re.compile(r"[A-Z]{1,3}\d{1,7}(:[A-Z]{1,3}\d{1,7})?")
_NAME_BOX_REACH = 60  # from the corner of the grid
_SAMPLED_HEIGHT = 300  # of the grid, since a long text hides the rules that it crosses
_LEAST_COLUMNS = 3
_NARROWEST = 9  # a column or row; closer edges are the two sides of one rule


def take_sheet(parts: Parts) -> list[Control]:
    """The rules give the grid, and a vote among the headers that were read gives its addresses."""
    for row in in_rows(line for line in parts.lines if re.fullmatch("[A-Za-z]{1,2}", line.text)):
        if len(row) >= _LEAST_COLUMNS - 1:
            band = boxes.grown(row[0].box, parts.box.width, 2)
            read = (parts.ocr.read(parts.pixels, icon.box) for icon in parts.icons_in(band))  # `B` passes for Bold.
            letters = [*row, *(line for line in read if re.fullmatch("[A-Z]", line.text))]
            if controls := _sheet(letters, parts):
                return controls
    return []


def _sheet(letters: list[Line], parts: Parts) -> list[Control]:
    edges, first = parts.edges, boxes.joined(line.box for line in letters)
    ruled = edges.upright[first.top : first.top + parts.px(_SAMPLED_HEIGHT)].mean(axis=0) > 0.3 * 255
    sides = _rules(ruled | (edges.upright[boxes.centre(first)[1]] > 0), parts)
    columns = _numbered(sides, [(boxes.centre(line.box)[0], _column_number(line.text)) for line in letters])
    if len(columns) < _LEAST_COLUMNS:
        return []
    start = columns[0][1]
    gutter = boxes.spanning(max([0, *(x for x in sides if x < start)]), bottom(first), start, parts.box.height)
    numbers = [(boxes.centre(line.box)[1], int(line.text)) for line in parts.lines_in(gutter) if line.text.isdecimal()]
    steps = boxes.cut(edges.steps_down, boxes.grown(gutter, -2, 0))
    levels = [gutter.top + y for y in _rules(steps.mean(axis=1) > 0.9 * 255, parts)] if steps.size else []
    rows = _numbered(levels, numbers)
    if len(rows) < _LEAST_COLUMNS:
        return []
    head = boxes.spanning(gutter.left, first.top - parts.px(4), columns[-1][2], rows[0][1])
    grid = boxes.spanning(start, rows[0][1], columns[-1][2], rows[-1][2])
    name_box = next((line for line in reversed(parts.lines) if _is_name_box(line, head, parts)), None)
    selected = _address(name_box.text).split(":") if name_box else []
    controls = [
        _named(Role.HEADER, f"Column {_letters(at)}", boxes.spanning(a, head.top, b, grid.top)) for at, a, b in columns
    ]
    controls += [_named(Role.HEADER, f"Row {at}", boxes.spanning(gutter.left, a, start, b)) for at, a, b in rows]
    written = parts.lines_in(grid)
    for number, top, base in rows:
        in_row = sorted(
            (line for line in written if top <= boxes.centre(line.box)[1] < base), key=lambda line: line.box
        )
        for at, left, end in columns:
            own = [line for line in in_row if left <= line.box.left + 2 < end]
            name, box, value = (
                f"{_letters(at)}{number}",
                Box(left, top, end - left, base - top),
                as_one(own).text if own else "",
            )
            controls.append(
                Control(
                    Role.CELL,
                    box,
                    name,
                    Naming.CAPTION,
                    value=value,
                    selected=name in selected,
                    focused=[name] == selected,
                )
            )
    if name_box:
        field = _named(Role.FIELD, "Name Box", parts.holder(name_box.box))
        controls.append(replace(field, naming=Naming.ICON, value=":".join(selected)))
        parts.take([name_box])
    controls += [pictured(icon) for icon in parts.icons_in(grid) if icon.name == "Drop-down arrow"]  # a column's filter
    whole = boxes.union(head, grid)
    parts.take_all_in(whole)
    parts.outlines = [box for box in parts.outlines if not boxes.within(box, whole)]
    return controls


def _named(role: Role, name: str, box: Box) -> Control:
    return Control(role, box, name, Naming.CAPTION)


def _address(text: str) -> str:
    return re.sub(r"(?<=[A-Z\d])[lI](?![A-Z]*\d)|l", "1", text.replace(" ", ""))


def _is_name_box(line: Line, head: Box, parts: Parts) -> bool:
    near = 0 < head.top - line.box.top <= parts.px(_NAME_BOX_REACH) > line.box.left - head.left
    return near and bool(_ADDRESS.fullmatch(_address(line.text)))


def _rules(ruled: np.typing.NDArray[np.bool_], parts: Parts) -> list[int]:
    places = np.flatnonzero(ruled)
    return [int(place) for place in places[np.diff(places, prepend=-parts.box.width) >= parts.px(_NARROWEST)]]


def _numbered(rules: list[int], labels: list[tuple[int, int]]) -> list[tuple[int, int, int]]:
    """Each span's number, start and end, from the first span with a label, or the one before it, to the last."""
    spans = list(pairwise(rules))
    found = [(at, number) for place, number in labels for at, (start, end) in enumerate(spans) if start < place < end]
    votes = Counter(number - at for at, number in found).most_common(1)
    if not votes or votes[0][1] < max(_LEAST_COLUMNS, 0.6 * len(found)):
        return []
    offset = votes[0][0]
    agreed = [at for at, number in found if number - at == offset]
    first = 1 - offset if offset <= 1 and min(agreed) + offset <= _LEAST_COLUMNS else min(agreed)
    return [(at + offset, *spans[at]) for at in range(first, max(agreed) + 1)]


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def _letters(number: int) -> str:
    return (_letters((number - 1) // 26) if number > 26 else "") + chr(ord("A") + (number - 1) % 26)
