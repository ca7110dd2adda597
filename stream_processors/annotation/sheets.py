"""Names a spreadsheet's cells, columns and rows, by what its name box shows once they are selected."""

import re

from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.model import HOLDS_VALUE, Control, Naming, Screen
from deskwise.stream_processors.annotation.moves import Move

_RANGE = re.compile(r"([A-Z]{1,3})([1-9]\d{0,6})(?::([A-Z]{1,3})([1-9]\d{0,6}))?")
_CORNER = (60, 340)  # pixels at 100% from a window's left and top, within which its name box begins
_HEADER_DEPTH = 48  # pixels from the name box down to the first row, and about the width of a row's number
_WHOLE_COLUMN = 10_000  # rows


def name_box(screen: Screen) -> Control | None:
    """The field at the top left that shows the address of what is selected."""
    left, top = (start + reach * screen.scale for start, reach in zip(screen.box[:2], _CORNER, strict=True))
    fields = (one for one in screen.layers[0].controls if one.role in HOLDS_VALUE - {Role.CELL} and one.value)
    return next((one for one in fields if one.box.left < left and one.box.top < top and _selection(one)), None)


def _selection(field: Control) -> re.Match[str] | None:
    return _RANGE.fullmatch(re.sub(r"(?<=.)[lI](?![A-Z])", "1", (field.value or "").replace(" ", "")))


def selected_cell(screen: Screen) -> str | None:
    selection = (field := name_box(screen)) and _selection(field)
    return selection[1] + selection[2] if selection else None


def name_cells(move: Move) -> bool:
    """Whether the move was made on a sheet's grid."""
    action, control = move.action, move.control
    point = action.point or (0, 0)
    if action.foreground.menu_at(point):
        return False
    told = control is not None and control.role == Role.CELL
    field, was = name_box(move.after), name_box(move.before)
    selection = _selection(field) if field and point[1] > boxes.bottom(field.box) and not move.changes_place else None
    if not (field and selection) or not (told or not was or was.value != field.value):
        return told and action.kind != "drag"
    if not told and control and control.node is not None and control.role not in (Role.AREA, Role.ITEM, Role.HEADER):
        return False
    column, row, last_column, last_row = selection.groups()
    box = control.box if control and control.role != Role.AREA else boxes.around(point, 60, 18)
    depth = _HEADER_DEPTH * move.before.scale
    if last_column == column and int(last_row) > _WHOLE_COLUMN and point[1] - boxes.bottom(field.box) <= depth:
        move.control = Control(Role.HEADER, box, f"Column {column}", Naming.TREE)
    elif last_row == row and len(last_column) == 3 and point[0] - field.box.left <= depth:
        move.control = Control(Role.HEADER, box, f"Row {row}", Naming.TREE)
    else:
        corners = [column + row, (last_column or column) + (last_row or row)]
        if sum(action.end or point) < sum(point):  # A hand that drags down also drifts a little sideways.
            corners.reverse()
        move.control = control if told and action.kind != "drag" else Control(Role.CELL, box, corners[0], Naming.TREE)
        move.text = corners[1] if action.kind == "drag" else None
    return True
