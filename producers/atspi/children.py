"""Lists the children of an object that may show, without touching the thousands that a long list may have."""

from collections.abc import Iterable
from typing import Any

from deskwise.producers.atspi import nodes
from deskwise.producers.atspi.messages import Ref
from deskwise.producers.atspi.queries import Query
from deskwise.producers.atspi.roles import SHOWING
from deskwise.schemas.activity import Box
from deskwise.schemas.snapshots import MAX_NODES

FEW = 60
"""So many children are simply asked for."""
_MANY = 1000
"""So many still are, where the toolkit can't say which of them show."""
_ROW, _COLUMN = 12, 16
"""The lowest row and the narrowest column that a scan is sure to hit, in the toolkit's pixels."""
_INDENTS = (8, 60, 200)
"""Where a scan for rows is tried, from a table's left edge. Row headers answer no hit test."""


def real(refs: Iterable[Any] | None) -> list[Ref]:
    return list(dict.fromkeys(ref for ref in refs or () if nodes.exists(ref)))


def showing_children(parent: Ref, count: int) -> Query[list[Ref]]:
    if count > FEW:
        (found,) = yield [nodes.search(parent, SHOWING, most=_MANY, deep=False)]
        if found is not None or count > _MANY:
            return real(found)
    (found,) = yield [nodes.call(parent, "Accessible.GetChildren")]
    return real(found)


def visible_cells(table: Ref, box: Box) -> Query[list[Ref]]:
    """The headers of a table or a list that makes its cells on demand, and then the cells within `box`, row by row."""
    (columns,) = yield [nodes.get(table, "Table.NColumns")]
    # The headers come first, in Qt after a corner.
    indexes = list(range(min(columns[1] + 1, FEW) if columns else 0))
    ys = range(box.top + 2, box.top + box.height, _ROW)
    rows: dict[int, tuple[int, int]] = {}
    for indent in _INDENTS:
        found = yield from _scan(table, [(box.left + indent, y) for y in ys])
        if len(rows := max(rows, found, key=len)) > 1:
            break
    if rows:
        base, (_, y) = sorted(rows.items())[len(rows) // 2]
        across = yield from _scan(table, [(x, y) for x in range(box.left + 2, box.left + box.width, _COLUMN)])
        indexes += [row + column - base for row in rows for column in {base, *across}]
    wanted = sorted({index for index in indexes if index >= 0})[:MAX_NODES]
    return real((yield [nodes.call(table, "Accessible.GetChildAtIndex", "i", index) for index in wanted]))


def _scan(table: Ref, points: list[tuple[int, int]]) -> Query[dict[int, tuple[int, int]]]:
    """The index of each child that lies at one of the points, with that point. Qt makes a new object for each hit."""
    hits = yield [nodes.call(table, "Component.GetAccessibleAtPoint", "iiu", x, y, 0) for x, y in points]
    places = {hit: point for point, hit in zip(points, hits, strict=True) if nodes.exists(hit) and hit != table}
    indexes = yield [nodes.call(hit, "Accessible.GetIndexInParent") for hit in places]
    return {
        index: point for index, point in zip(indexes, places.values(), strict=True) if index is not None and index >= 0
    }
