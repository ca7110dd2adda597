"""Accessibility trees written out by hand, as the toolkits give them."""

from itertools import count

import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.snapshots import Node
from deskwise.screen.observation import Observation
from deskwise.screen.sources.tree.source import read_tree

WINDOW = (0, 0, 1000, 700)
_ids = count(1)


def node(role, name, box, *children, states="", **fields):
    """The node and its descendants, in document order. A list that is used twice keeps its ids."""
    own = Node(next(_ids), None, role, Box(*box), name, states=frozenset(states.split()), **fields)
    return [own, *(one._replace(parent=own.id) if one.parent is None else one for each in children for one in each)]


def text(words, x, y, role="static", **fields):
    return node(role, words, (x, y, 7 * len(words), 17), **fields)


def button(name, x, y, **fields):
    return node("push button", name, (x, y, 7 * len(name) + 24, 30), **fields)


def link(name, x, y, address="", **fields):
    return node("link", name, (x, y, 7 * len(name), 17), text(name, x, y), address=address, **fields)


def entry(name, x, y, value="", states="", **fields):
    return node("entry", name, (x, y, 220, 28), value=value, states=f"editable {states}", **fields)


def field(caption, y, value="", **fields):
    """With its caption to the left, and tied to it."""
    return text(caption, 40, y + 5) + entry(caption, 200, y, value, **fields)


def table(heads, *rows, top=200):
    """A cell is its text, or a function of its place that gives its content."""

    def line(cells, y, role):
        def content(cell, x):
            return cell(x + 6, y + 6) if callable(cell) else text(cell, x + 6, y + 6) if cell else []

        made = (
            node(role, "", (40 + 180 * at, y, 180, 30), content(cell, 40 + 180 * at)) for at, cell in enumerate(cells)
        )
        return node("table row", "", (40, y, 180 * len(cells), 30), *made)

    lines = [line(row, top + 30 * (at + 1), "table cell") for at, row in enumerate(rows)]
    head = [line(heads, top, "column header")] if heads else []
    return node("table", "", (40, top, 900, 30 * (len(rows) + 1)), *head, *lines)


def page(heading, *content, address="https://erp.example/orders"):
    title = node("heading", heading, (40, 60, 900, 28), hints="h1")
    document = node("document web", f"{heading} - ERP", (0, 40, 1000, 660), title, *content, address=address)
    return node("frame", "Browser", WINDOW, document)


def window(*content):
    return node("frame", "Ledger", WINDOW, *content)


def read(nodes, **observed):
    blank = np.zeros((1, 1, 3), np.uint8)
    return read_tree(Observation(blank, Box(*WINDOW), nodes=tuple(nodes), **{"title": "Ledger"} | observed))


def named(screen, name, role=None):
    return next(one for one in screen.controls() if one.name == name and role in (None, one.role))
