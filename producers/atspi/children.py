"""Lists the children of an object that may show, without touching the thousands that a long list may have."""

from collections.abc import Iterable
from typing import Any

from deskwise.producers.atspi import nodes
from deskwise.producers.atspi.messages import BusCall, Ref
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
    first = range(min(columns[1] + 1, FEW) if columns else 0)
    headers = yield [nodes.call(table, "Accessible.GetChildAtIndex", "i", index) for index in first]
    ys = range(box.top + 2, box.top + box.height, _ROW)
    for indent in _INDENTS:
        hits = yield [_hit(table, box.left + indent, y) for y in ys]
        if len(rows := _places(ys, hits, table)) > 1:
            break
    if not rows:
        return real(headers)
    xs = range(box.left + 2, box.left + box.width, _COLUMN)
    across = _places(xs, (yield [_hit(table, x, rows[len(rows) // 2]) for x in xs]), table)
    cells = yield [_hit(table, x, y) for y in rows for x in across][:MAX_NODES]
    return [ref for ref in real([*headers, *cells]) if ref != table]


def _hit(table: Ref, x: int, y: int) -> BusCall:
    return nodes.call(table, "Component.GetAccessibleAtPoint", "iiu", x, y, 0)


def _places(points: range, hits: list[Any], table: Ref) -> list[int]:
    """One point in each object that was hit."""
    return list({hit: at for at, hit in zip(points, hits, strict=True) if nodes.exists(hit) and hit != table}.values())
