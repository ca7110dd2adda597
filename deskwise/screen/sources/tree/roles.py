"""Which of the model's roles a node has."""

import re

from deskwise.schemas.entry import Role
from deskwise.schemas.snapshots import Node
from deskwise.screen.sources.tree.index import TEXTS, NodeTree

MENU_ITEMS = ("menu item", "check menu item", "radio menu item")
HEADERS = ("column header", "table column header")
CELLS = ("table cell", "cell", "row header", "table row header", "tree item")
ADDRESS = re.compile(r"[A-Z]{1,3}[1-9]\d{0,6}")
"""A spreadsheet cell's."""

_ROLES = {
    name: role
    for role, names in {
        Role.BUTTON: ("push button", "button", "toggle button", "push button menu", "split button"),
        Role.LINK: ("link",),
        Role.MENU_ITEM: ("menu", *MENU_ITEMS),
        Role.TAB: ("page tab",),
        Role.CHECK_BOX: ("check box", "switch"),
        Role.RADIO_BUTTON: ("radio button",),
        Role.DROP_DOWN: ("combo box",),
        Role.FIELD: ("entry", "password text", "spin button", "editbar", "date editor"),
        Role.TEXT_AREA: ("document text", "terminal"),
        Role.ITEM: ("list item", "table row", *CELLS),
        Role.HEADER: HEADERS,
        Role.HEADING: ("heading",),
        Role.SLIDER: ("slider",),
        Role.SCROLL_BAR: ("scroll bar",),
    }.items()
    for name in names
}
_TALLEST_FIELD = 64  # pixels; a taller one holds several lines


def role_of(node: Node, tree: NodeTree, scale: float) -> Role | None:
    """None for a node that only holds others."""
    role, parent = _ROLES.get(node.role), tree.parent(node)
    if role == Role.MENU_ITEM:
        if parent and parent.role == "menu bar":
            return Role.MENU
        # A submenu's row is a `menu` with a name. The popup itself is a nameless one, or holds its items in its box.
        holds = any(node.box.contains(child.box.left + 4, child.box.top + 4) for child in tree.children(node))
        return None if node.role == "menu" and (holds or not node.name) else role
    if role == Role.BUTTON and tree.hints(node) & {"switch", "checkbox"} and node.role == "toggle button":
        return Role.CHECK_BOX
    if node.role == "table cell" and ADDRESS.fullmatch(node.name) and _is_of_a_sheet(node, tree):
        return Role.CELL
    if role == Role.DROP_DOWN and "editable" in node.states:
        return role if any("editable" in child.states for child in tree.children(node)) else Role.FIELD
    if role == Role.FIELD or node.role == "text" or (node.role in TEXTS and "editable" in node.states):
        if node.role == "text" and not node.states & {"editable", "disabled", "multiline"} and node.name:
            return Role.TEXT
        tall = node.box.height > _TALLEST_FIELD * scale
        return Role.TEXT_AREA if tall or (node.role != "text" and role is None) else Role.FIELD
    if role is None and node.role in TEXTS:
        return Role.TEXT
    return role


def _is_of_a_sheet(cell: Node, tree: NodeTree) -> bool:
    """A lone cell, as a hit test gives it, has no table around it."""
    return not tree.ancestors(cell) or tree.inside(cell, "document spreadsheet") is not None
