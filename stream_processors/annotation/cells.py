"""Finds a spreadsheet's cells and their addresses in pixels."""

import re

from deskwise.schemas.activity import Box
from deskwise.stream_processors.annotation.accessible import ADDRESS
from deskwise.stream_processors.annotation.actions import Action
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision import boxes
from deskwise.vision.boxes import Point
from deskwise.vision.controls import Screen


def cell_address(index: int, action: Action, sight: Sight) -> list[str]:
    """The selected cell, or a range's corners, from the name box that a spreadsheet has at its top left."""
    window = sight.window(index, action.scene)
    screen = sight.screen(index, boxes.common(Box(window.left, window.top, 240, 340), window))
    for line in screen.parts.lines:
        outline = screen.small_outline(boxes.centre(line)) if line.width < 90 and line.left < window.left + 50 else None
        if outline and outline.width >= 60 and (text := screen.read(line)):
            corners = [re.sub(r"(?<=.)[lI]", "1", corner) for corner in text.text.replace(" ", "").split(":")]
            if all(map(ADDRESS.fullmatch, corners)):
                return corners
    return []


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
