"""Gives the controls in a table their column and row, and tells its records from its commands."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from deskwise.privacy.readings import fold
from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.schemas.snapshots import Node
from deskwise.screen import boxes, words
from deskwise.screen.labels import is_wordy, plain
from deskwise.screen.model import HOLDS_VALUE, Control, Naming, Row
from deskwise.screen.sources.tree.index import NodeTree
from deskwise.screen.sources.tree.roles import CELLS, HEADERS

_TABLES = ("table", "tree table", "tree")
_WORKABLE = ("link", "push button", "button", "toggle button")
_LEADS_TO_A_RECORD = re.compile(r"/\d+(?:/|$)")
_DANGLING = re.compile(r"\s+(?:for|of|on|to|in|from)$")
_LONGEST_COMMAND = 3  # words


def with_tables(controls: Sequence[Control], tree: NodeTree) -> list[Control]:
    members: dict[int, list[int]] = {}
    for at, control in enumerate(controls):
        if control.node is not None and (table := tree.inside(tree.by_id[control.node], *_TABLES)):
            members.setdefault(table.id, []).append(at)
    placed = list(controls)
    for table_id, places in members.items():
        grid = _Table(tree.by_id[table_id], tree)
        for at in places:
            placed[at] = grid.place(controls[at])
    return placed


class _Table:
    def __init__(self, node: Node, tree: NodeTree) -> None:
        self._tree = tree
        own = [one for one in tree.descendants(node) if tree.inside(one, *_TABLES) is node]
        cells = [one for one in own if one.role in CELLS and not tree.inside(one, *CELLS[:-1])]
        if not tree.in_page(node):  # There, the head of a row is only its number.
            cells = [one for one in cells if "header" not in one.role]
        elif tree.inside(node, *CELLS):
            cells = [one for one in own if one.role in CELLS]
        # A header that lies over the first row is there only for screen readers.
        heads = [one for one in own if one.role in HEADERS] or _heads_over(node, tree)
        self._heads = [head for head in heads if not any(boxes.within(head.box, cell.box) for cell in cells[:8])]
        self._texts = {one.id: self._text(one) for one in (*cells, *self._heads)}
        lines = _lines(cells)
        self._repeats = Counter((self._place(cell.box), self._texts[cell.id]) for cell in cells)
        self._row_count = len(lines)
        self._commands = _repeated_commands([one for one in own if one.role in _WORKABLE], self._row_count, tree)
        self._is_form = self._lays_out_a_form(own, lines)
        self._holds_records = not self._is_form and self._has_records(node, cells)
        self._rows = [] if self._is_form else [self._row(line) for line in lines]

    def _text(self, node: Node) -> str:
        if node.role in HEADERS and (
            first := next(filter(None, map(self._tree.text, self._tree.children(node))), None)
        ):
            return first  # A count or a mark of the order may follow it.
        inner = self._tree.text(node)
        return inner or ("" if self._tree.children(node) else node.name)

    def _column(self, box: Box) -> str | None:
        x = boxes.centre(box)[0]
        head = next((head for head in self._heads if head.box.left <= x < boxes.right(head.box)), None)
        return plain(self._texts[head.id]) or None if head else None

    def _place(self, box: Box) -> str | int:
        """What the cells of one column share."""
        return self._column(box) or boxes.right(box) // 16

    def _lays_out_a_form(self, nodes: list[Node], lines: list[list[Node]]) -> bool:
        if any(self._texts[head.id] for head in self._heads):
            return False
        fields = any("editable" in node.states or node.role == "combo box" for node in nodes)
        return self._tree.in_page(nodes[0]) and (fields or any(self._texts[line[0].id].endswith(":") for line in lines))

    def _has_records(self, table: Node, cells: list[Node]) -> bool:
        """By its headers, or else by having several columns whose text differs from row to row."""
        if self._tree.in_navigation(table.id):
            return False
        if any(self._texts[head.id] for head in self._heads):
            return True
        varied = Counter(place for (place, text), count in self._repeats.items() if text and count == 1)
        return sum(count > 1 for count in varied.values()) > 1 and len(cells) > self._row_count

    def _row(self, line: list[Node]) -> Row:
        filled = [
            (cell, text) for cell in line if (text := self._texts[cell.id]) and not self._is_command(text, cell.box)
        ]

        def merit(cell: Node, text: str) -> tuple[bool, ...]:
            alone = self._repeats[self._place(cell.box), text] == 1
            heads = cell.role in ("row header", "table row header")
            return heads, alone and is_wordy(text) and any(map(str.isalpha, text)), alone

        cell, key = max(filled, key=lambda pair: merit(*pair), default=(line[0], ""))
        box = boxes.joined(cell.box for cell in line)
        return Row(box, key, self._column(cell.box), tuple(text for _, text in filled), self._holds_records)

    def _is_command(self, text: str, box: Box) -> bool:
        """Like `Edit`: the rows' links and buttons, or words under no heading that begin with a verb or repeat."""
        if text and not _without(text, self._commands):
            return True
        repeats = self._repeats[self._place(box), text]
        column = self._column(box)
        if words.starts_with_verb(text) and len(text.split()) <= _LONGEST_COMMAND:
            return column is None or fold(column) in ("action", "actions")
        return column is None and repeats == self._row_count > 1

    def place(self, control: Control) -> Control:
        if self._is_form:
            return replace(control, role=Role.TEXT, name=plain(control.name)) if control.role == Role.ITEM else control
        y = boxes.centre(control.box)[1]
        row = next((row for row in self._rows if row.box.top <= y < boxes.bottom(row.box)), None)
        if row is None or control.role in (Role.HEADER, Role.SCROLL_BAR, Role.OPTION, Role.CELL):
            return control
        if control.role == Role.ITEM and boxes.right(control.box) <= row.box.left:
            return replace(control, row=row, name="", is_data=row.is_data)
        control = replace(control, row=row, column=self._column(control.box))
        if control.role in HOLDS_VALUE:
            return control
        if control.naming == Naming.TEXT and control.role in (Role.ITEM, Role.LINK, Role.TEXT, Role.BUTTON):
            commands = words.starts_with_verb(control.name) and control.role == Role.BUTTON
            # Where the other columns have headings, one with none holds commands.
            commands |= control.role != Role.ITEM and bool(row.key_column) and control.column is None
            commands |= any(plain(text) == control.name for text in self._commands)
            is_record = not commands and any(fold(control.name) in fold(cell) for cell in row.cells)
            if control.role in (Role.LINK, Role.BUTTON) and fold(control.name) not in map(fold, row.cells):
                is_record &= not words.starts_with_verb(control.name)
            if is_record and self._holds_records:
                return replace(control, is_data=True, data_confidence=1.0)
            return control if is_record else replace(control, is_data=False, data_confidence=1.0)
        if control.role == Role.ITEM:
            return replace(control, is_data=self._holds_records)
        # A name for screen readers says which record it is about, as in `Delete Larch Ltd`.
        name = control.name
        if row.key and row.key in name:
            name = _DANGLING.sub("", name.replace(row.key, "").strip(" -–:“”‘’\"'"))
        return replace(control, name=name, is_data=False, data_confidence=1.0)


def _heads_over(table: Node, tree: NodeTree) -> list[Node]:
    """A header that stays while the rows scroll is a table of its own."""
    edge = table.box._replace(top=table.box.top - 4, height=8)
    return [one for one in tree.by_id.values() if one.role in HEADERS and boxes.overlaps(one.box, edge)]


def _repeated_commands(nodes: list[Node], rows: int, tree: NodeTree) -> set[str]:
    """The words of the links and buttons that several rows have. Links to one record share their address."""
    addresses: dict[str, list[str]] = {}
    for node in nodes:
        addresses.setdefault(tree.text(node) or node.name, []).append(node.address)
    commands = set()
    for text, leads in addresses.items():
        apart = len(set(leads)) == len(leads) or not _LEADS_TO_A_RECORD.search(leads[0])
        # One row shows no repetition, so its words have to tell.
        tells = words.starts_with_verb(text) and text[1:].islower() and len(text.split()) <= _LONGEST_COMMAND
        if ((len(leads) >= max(2, rows / 2) and apart) or (rows == 1 and tells)) and not any(map(str.isdigit, text)):
            commands.add(text)
    return commands - {""}


def _without(text: str, commands: set[str]) -> str:
    """What is left of a cell like `Edit | Delete`."""
    for command in commands:
        text = text.replace(command, "")
    return text.strip(" |/·,")


def _lines(cells: list[Node]) -> list[list[Node]]:
    """The cells by rows, from the top and from the left."""
    lines: list[list[Node]] = []
    for cell in sorted(cells, key=lambda cell: (cell.box.top, cell.box.left)):
        if lines and boxes.same_row(lines[-1][0].box, cell.box):
            lines[-1].append(cell)
        else:
            lines.append([cell])
    return [sorted(line, key=lambda cell: cell.box.left) for line in lines]
