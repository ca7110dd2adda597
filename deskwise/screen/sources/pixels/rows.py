"""Ties buttons, links and fields to the record in whose row they stand."""

from collections import defaultdict
from dataclasses import replace

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.labels import is_wordy
from deskwise.screen.model import HOLDS_VALUE, Control, Naming, Row

_WORDS = (Role.TEXT, Role.LINK, Role.ITEM)
_FLUSH = 6
_LEAST_REPEATS = 3
_HEADER_REACH = 60


def in_their_rows(controls: list[Control], scale: float) -> list[Control]:
    cells = [one for one in controls if one.row and one.role == Role.ITEM]
    controls = [
        _in_table(one, cells) if one.row is None and one.role in (Role.BUTTON, *HOLDS_VALUE) else one
        for one in controls
    ]
    repeated: defaultdict[tuple[str, int], list[Control]] = defaultdict(list)
    for one in controls:
        if one.row is None and one.is_named and one.role in (Role.BUTTON, *_WORDS) and not one.name[0].isdigit():
            repeated[one.name, _ink(one).left // round(2 * _FLUSH * scale)].append(one)
    changed: dict[Control, Control] = {}
    for commands in repeated.values():
        if len(commands) >= _LEAST_REPEATS:
            changed |= _by_repeated(commands, controls, scale)
    return [changed.get(one, one) for one in controls]


def _ink(control: Control) -> Box:
    return control.name_box or control.box


def _in_table(control: Control, cells: list[Control]) -> Control:
    """A field in a cell goes by its column."""
    cell = next((one for one in cells if one.box.contains(*boxes.centre(control.box))), None)
    if cell is None or control.box.height > 1.5 * cell.box.height:
        return control
    if control.role in HOLDS_VALUE and cell.column:
        control = replace(control, name=cell.column, naming=Naming.CAPTION, confidence=1.0, column=cell.column)
    return replace(control, row=cell.row)


def _by_repeated(commands: list[Control], controls: list[Control], scale: float) -> dict[Control, Control]:
    """The same command in each of several rows works on the words that tell those rows apart."""
    words = [one for one in controls if one.role in _WORDS and one.row is None and is_wordy(one.name)]
    before = [
        [one for one in words if boxes.same_row(_ink(one), _ink(command)) and right(_ink(one)) < _ink(command).left]
        for command in commands
    ]

    def flush(one: Control, other: Control) -> bool:
        return abs(_ink(one).left - _ink(other).left) <= _FLUSH * scale

    for first in sorted(before[0], key=lambda one: _ink(one).left):
        keys = [key for row in before for key in row if flush(key, first)]
        if len(keys) == len({key.name for key in keys}) == len(commands):
            top = min(_ink(key).top for key in keys)
            over = [one for one in words if flush(one, first) and 0 < top - bottom(_ink(one)) <= _HEADER_REACH * scale]
            column = max(over, key=lambda one: _ink(one).top).name if over else None
            changed = {}
            for key, command in zip(keys, commands, strict=True):
                row = Row(boxes.union(key.box, command.box), key.name, column, (key.name,))
                role = Role.TEXT if command.role == Role.ITEM else command.role
                box = command.box if role == Role.BUTTON else _ink(command)
                changed[command] = replace(command, role=role, box=box, row=row, data_confidence=1.0)
            return changed
    return {}
