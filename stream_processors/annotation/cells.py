"""Finds a spreadsheet's cells and their addresses in pixels."""

import re

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.stream_processors.annotation.accessible import ADDRESS
from deskwise.stream_processors.annotation.actions import Action
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision.controls import Screen

_HEADER_DEPTH = 28  # pixels from the name box down to the first row, and about the width of a row's number
_BAND = 300  # pixels; a selection is at least this long if it runs through the sheet


def cell_address(index: int, action: Action, sight: Sight) -> list[str]:
    """The selected cell, or a range's corners, from the name box that a spreadsheet has at its top left."""
    return _name_box(index, action, sight)[0]


def _name_box(index: int, action: Action, sight: Sight) -> tuple[list[str], Box]:
    window = sight.window(index, action.scene)
    screen = sight.screen(index, boxes.common(Box(window.left, window.top, 240, 340), window))
    for line in screen.parts.lines:
        outline = (
            screen.small_outline(boxes.centre(line)) if line.width < 130 and line.left < window.left + 50 else None
        )
        if outline and outline.width >= 60 and (text := screen.read(line)):
            corners = [re.sub(r"(?<=.)[lI]", "1", corner) for corner in text.text.replace(" ", "").split(":")]
            if all(map(ADDRESS.fullmatch, corners)):
                return corners, outline
    return [], window


def header(action: Action, sight: Sight) -> str | None:
    """Like `Column B`, if the click was on the grid's edge and a whole column or row is then selected."""
    parts = [boxes.grown(part, 3) for part in sight.film.change(action.before, action.after).parts]
    if not action.point or not any(max(part[2:]) > _BAND and part.contains(*action.point) for part in parts):
        return None
    corners, name_box = _name_box(action.after, action, sight)
    across, down = action.point[0] - name_box.left, action.point[1] - boxes.bottom(name_box)
    if down <= 0:
        return None
    if down <= _HEADER_DEPTH and (column := re.fullmatch(r"([A-Z]+)1:\1\d{5,}", ":".join(corners))):
        return f"Column {column[1]}"
    row = re.fullmatch(r"A(\d+):[A-Z]{3}\1", ":".join(corners))
    return f"Row {row[1]}" if row and across <= 1.5 * _HEADER_DEPTH else None


def in_grid(point: Point, screen: Screen) -> Box | None:
    """The cell at a point, if cells of its size lie beside and below it."""
    cell = screen.layout.outline(point)
    if cell is None or cell.height > 32:
        return None
    x, y = boxes.centre(cell)
    below = [screen.layout.outline((x, y + rows * (cell.height + 2))) for rows in (1, 2)]
    beside = screen.layout.outline((boxes.right(cell) + 20, y))
    alike = [one for one in (*below, beside) if one and abs(one.height - cell.height) <= 5 and one.width < 400]
    return cell if len(alike) >= 2 and cell.width < 400 else None
