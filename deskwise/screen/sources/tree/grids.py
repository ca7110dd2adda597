"""Finds the records that a page lays out as cards or rows of plain blocks, with no table to say so."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from deskwise.privacy.vocabulary import is_generic
from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.labels import is_wordy
from deskwise.screen.model import HOLDS_VALUE, Control, Naming, Row
from deskwise.screen.sources.tree.index import NodeTree

_WORDS = (Role.TEXT, Role.LINK, Role.HEADING, Role.ITEM)
_COMMANDS = (Role.BUTTON, Role.LINK)
_ALIGNED = 4  # pixels
_FEWEST_ROWS, _FEWEST_COLUMNS = 3, 3  # Two columns are as likely captions and their values.
_LONGEST_TITLE = 120  # characters, with its details
_TALLEST_CARD = 400  # pixels at 100%


def with_grids(controls: Sequence[Control], tree: NodeTree, scale: float) -> list[Control]:
    placed = list(controls)
    _place_lines(placed)
    _place_cards(placed, tree, scale)
    _place_tiles(placed, tree)
    return placed


def _is_loose(control: Control, roles: tuple[Role, ...]) -> bool:
    return control.role in roles and control.row is None and bool(control.name)


def _place_lines(controls: list[Control]) -> None:
    """Lines of text whose parts stand in the same columns, under a first line that names those."""
    lines: list[list[int]] = []
    for at, control in enumerate(controls):
        if _is_loose(control, _WORDS) and control.naming == Naming.TEXT:
            line = next((line for line in lines[-3:] if boxes.same_row(controls[line[0]].box, control.box)), None)
            if line is None:
                lines.append(line := [])
            line.append(at)
    while lines:
        head, lines = lines[0], lines[1:]
        columns = [controls[at] for at in head]
        body = []
        for line in lines:
            cells = {at: column for at in line if (column := _column_of(controls[at], columns))}
            if len({id(column) for column in cells.values()}) >= _FEWEST_COLUMNS:
                body.append(cells)
            elif body or len(line) > 1:
                break
        names = [controls[at].name for cells in body for at in cells]
        heads = not any(character.isdigit() for column in columns for character in column.name)
        plain_text = sum(controls[at].role == Role.TEXT for cells in body for at in cells) > len(names) / 2
        if len(body) >= _FEWEST_ROWS - 1 and heads and plain_text and not _holds_fields(body, controls):
            for cells in body:
                _place_line(cells, names, controls)
            lines = [line for line in lines if controls[line[-1]].row is None]


def _column_of(cell: Control, columns: list[Control]) -> Control | None:
    edges = (
        (column, cell.box.left - column.box.left, boxes.right(cell.box) - boxes.right(column.box)) for column in columns
    )
    return next((column for column, left, right in edges if min(abs(left), abs(right)) <= _ALIGNED), None)


def _holds_fields(body: list[dict[int, Control]], controls: list[Control]) -> bool:
    area = boxes.joined(controls[at].box for cells in body for at in cells)
    return any(one.role in HOLDS_VALUE and boxes.overlaps(one.box, area) for one in controls)


def _place_line(cells: dict[int, Control], names: list[str], controls: list[Control]) -> None:
    worded = (at for at in cells if any(map(str.isalpha, controls[at].name)) and names.count(controls[at].name) == 1)
    key = next(worded, next(iter(cells)))
    box = boxes.joined(controls[at].box for at in cells)
    row = Row(box, controls[key].name, cells[key].name, tuple(controls[at].name for at in cells))
    for at, control in enumerate(controls):
        if at in cells and not (control.role == Role.LINK and names.count(control.name) > 1):
            role = Role.LINK if control.role == Role.LINK else Role.ITEM
            controls[at] = replace(
                control, role=role, row=row, column=cells[at].name, is_data=True, data_confidence=1.0
            )
        elif control.row is None and boxes.same_row(control.box, box) and control.box.left >= box.left:
            controls[at] = replace(control, row=row) if control.role in (*_COMMANDS, Role.CHECK_BOX) else control


def _place_cards(controls: list[Control], tree: NodeTree, scale: float) -> None:
    """A command that repeats has its record's name at the same offset each time."""
    groups: defaultdict[tuple[Role, str], list[int]] = defaultdict(list)
    for at, control in enumerate(controls):
        if _is_loose(control, _COMMANDS) and not control.is_data:
            groups[control.role, control.name].append(at)
    repeated = {name for (_, name), twins in groups.items() if len(twins) > 1}
    if not repeated:
        return
    texts = [
        at for at, one in enumerate(controls) if one.role in _WORDS and is_wordy(one.name) and one.name not in repeated
    ]
    captions = {one.name_box for one in controls if one.naming == Naming.CAPTION}
    for twins in (twins for twins in groups.values() if len(twins) > 1):
        keys = _keys([controls[at].box for at in twins], texts, controls, scale)
        for at, key in zip(twins, keys, strict=False):
            name = controls[key]
            is_data = name.name_box not in captions and not tree.in_navigation(name.node)
            row = name.row or Row(boxes.joined((name.box, controls[at].box)), name.name, None, (name.name,), is_data)
            controls[at] = replace(controls[at], row=row)
            if is_data:
                controls[key] = replace(name, row=row, is_data=True, data_confidence=1.0)


def _keys(twins: list[Box], texts: list[int], controls: list[Control], scale: float) -> list[int]:
    """For each twin the text that names it, or nothing. It lies before its twin, and after the twin before."""
    first, second = sorted(twins, key=lambda box: (box.top, box.left))[:2]
    across, down = second.left - first.left, second.top - first.top
    if down < first.height / 2:  # They stand side by side.
        own = boxes.spanning(
            boxes.right(first) - across,
            first.top - round(_TALLEST_CARD * scale),
            boxes.right(first),
            boxes.bottom(first),
        )
    elif abs(across) <= _ALIGNED and down <= _TALLEST_CARD * scale:
        own = boxes.spanning(
            first.left - round(3 * _TALLEST_CARD * scale),
            boxes.bottom(first) - down,
            boxes.right(first),
            boxes.bottom(first),
        )
    else:
        return []
    near = [at for at in texts if own.contains(controls[at].box.left, boxes.centre(controls[at].box)[1])]
    for candidate in sorted(near, key=lambda at: controls[at].role != Role.HEADING):
        x, y = controls[candidate].box.left - first.left, controls[candidate].box.top - first.top
        spots = ((twin.left + x, twin.top + y) for twin in twins)
        found = [next((at for at in texts if _is_at(controls[at].box, spot)), None) for spot in spots]
        keys = [at for at in found if at is not None]
        if len({controls[at].name for at in keys}) == len(twins):
            return keys
    return []


def _place_tiles(controls: list[Control], tree: NodeTree) -> None:
    """Three or more titles in a row or a column, each with a second line under it, that don't read like a menu."""
    tiles: defaultdict[tuple[int, str, int], list[tuple[int, Control]]] = defaultdict(list)
    details = {}
    for at, control in enumerate(controls):
        if _is_loose(control, _WORDS) and (lines := _two_lines(control, controls, tree)):
            (title, box), details[at] = lines[0], lines[1]
            for side, edge in (("left", box.left), ("top", box.top)):
                tiles[details[at][1].top - box.top, side, edge].append((at, replace(control, name=title)))
    for peers in (peers for peers in tiles.values() if len(peers) >= _FEWEST_ROWS):
        seconds = [details[at] for at, _ in peers]
        prose = any(one.name_box == box for _, box in seconds for _, one in peers)  # Its lines follow one another.
        unusual = sum(
            not is_generic(f"{one.name} {second}") for (_, one), (second, _) in zip(peers, seconds, strict=True)
        )
        if not prose and unusual > 0.7 * len(peers) and len({one.name for _, one in peers}) == len(peers):
            for (at, one), (second, box) in zip(peers, seconds, strict=True):
                row = Row(boxes.joined((one.box, box)), one.name, None, (one.name, second))
                controls[at] = replace(one, row=row, is_data=True, data_confidence=1.0)
                for other, detail in enumerate(controls):
                    if detail.name_box == box and detail.row is None:
                        controls[other] = replace(detail, role=Role.ITEM, row=row, is_data=True)


def _two_lines(control: Control, controls: list[Control], tree: NodeTree) -> list[tuple[str, Box]] | None:
    """A title and the line that starts right under it, within one link or as two texts."""
    node = tree.by_id.get(-1 if control.node is None else control.node)
    if node is None or not tree.in_page(node) or tree.in_navigation(node.id) or len(control.name) > _LONGEST_TITLE:
        return None
    lines = [(one.name, one.box) for one in tree.descendants(node) if one.role == "static" and one.name.strip()]
    if len(lines) < 2:
        under = ((one.name, one.name_box) for one in controls if one.role == Role.TEXT and one.name_box)
        lines = [(control.name, control.name_box or control.box), *under]
    title = lines[0][1]
    below = (line for line in lines[1:] if abs(line[1].left - title.left) <= _ALIGNED)
    second = next((line for line in below if 0 <= line[1].top - boxes.bottom(title) <= title.height), None)
    return [lines[0], second] if second else None


def _is_at(box: Box, corner: tuple[int, int]) -> bool:
    return abs(box.left - corner[0]) <= _ALIGNED and abs(box.top - corner[1]) <= _ALIGNED
