"""Sorts a snapshot's nodes into the page and the menus, lists and dialogs over it."""

from dataclasses import dataclass, field

from deskwise.schemas.activity import Box
from deskwise.schemas.snapshots import Node
from deskwise.screen import boxes
from deskwise.screen.model import LayerKind
from deskwise.screen.observation import Observation
from deskwise.screen.sources.tree.index import NodeTree
from deskwise.screen.sources.tree.roles import MENU_ITEMS

_LISTS = frozenset({"autocomplete", "typeahead", "suggestions", "suggest", "datepicker", "calendarbox", "flatpickr"})
_MENUS = frozenset({"dropdown", "popover", "popup", "submenu", "contextmenu"})
_BARS = frozenset({"nav", "navigation", "navbar", "menubar", "banner", "toolbar", "dropdown"})
_CONTAINERS = ("menu", "popup menu", "list", "list box", "tree", "table", "tree table", "panel", "section", "form")
_OPENERS = ("combo box", "entry", "text", "push button", "toggle button", "link", "menu item")
_REACH = 48  # pixels between a popup and what opened it


@dataclass(slots=True)
class NodeLayer:
    kind: LayerKind
    box: Box
    name: str | None = None
    nodes: list[Node] = field(default_factory=list)


def layers_of(tree: NodeTree, observation: Observation, window: Box) -> list[NodeLayer]:
    """From the back to the front. A popup that is known to be open has a layer even if it has no nodes."""
    main = max(tree.roots, key=lambda root: boxes.area(boxes.common(root.box, window)), default=None)
    # Not every message box is marked as one to the window manager.
    whole = (
        node for node in tree.by_id.values() if node is main or (_is_same(node.box, window) and not tree.in_page(node))
    )
    dialog = observation.dialog or any(node.role in ("dialog", "alert", "file chooser") for node in whole)
    page = NodeLayer(LayerKind.DIALOG if dialog else LayerKind.PAGE, window, observation.title if dialog else None)
    known = {box: NodeLayer(LayerKind.MENU, box) for box in observation.menus}
    drawn: list[NodeLayer] = []
    homes: dict[int, NodeLayer] = {}
    menus: dict[int, NodeLayer] = {}

    def popup(kind: LayerKind, box: Box) -> NodeLayer:
        same = (layer for place, layer in reversed(known.items()) if boxes.within(box, boxes.grown(place, 8)))
        layer = next(same, None) if kind in (LayerKind.MENU, LayerKind.LIST) else None
        if layer is None:
            drawn.append(layer := NodeLayer(kind, box))
        elif kind == LayerKind.LIST:
            layer.kind = kind
        return layer

    for node in tree.by_id.values():
        parent = tree.parent(node)
        home = homes[parent.id] if parent else page
        if parent is None and node is not main:
            home = popup(_kind_of_window(node, tree, observation), node.box)
            home.name = node.name if home.kind == LayerKind.DIALOG else None
        elif parent and node.role in (*MENU_ITEMS, "menu") and _hangs_from(node, parent):
            if parent.id not in menus:
                items = boxes.joined(one.box for one in tree.children(parent) if _hangs_from(one, parent))
                menus[parent.id] = popup(LayerKind.LIST if tree.inside(node, "combo box") else LayerKind.MENU, items)
            home = menus[parent.id]
        elif parent and home.kind in (LayerKind.PAGE, LayerKind.DIALOG) and (found := _drawn(node, tree, observation)):
            if not (found == LayerKind.DIALOG and home is not page and boxes.within(node.box, home.box)):
                home = popup(found, _extent(node, tree))
            home.name = home.name or (node.name if found == LayerKind.DIALOG else None)
        homes[node.id] = home
        home.nodes.append(node)
    # A page may put its popup's search field elsewhere in its tree.
    for node in [node for node in page.nodes if {"focused", "editable"} <= node.states]:
        for layer in drawn:
            if layer.kind == LayerKind.LIST and "searchbox" in tree.hints(node) and _adjoins(node.box, layer.box):
                page.nodes.remove(node)
                layer.nodes.append(node)
                layer.box = boxes.joined((layer.box, node.box))
                break
    dialogs = [layer for layer in drawn if layer.kind == LayerKind.DIALOG]
    menus_only = (
        layer for layer in known.values() if layer.nodes or not any(_is_same(layer.box, one.box) for one in dialogs)
    )
    return [page, *dialogs, *(layer for layer in drawn if layer not in dialogs), *menus_only]


def _is_same(one: Box, other: Box) -> bool:
    """Apart from a shadow or a border."""
    return boxes.within(one, boxes.grown(other, 8)) and boxes.within(other, boxes.grown(one, 8))


def _kind_of_window(root: Node, tree: NodeTree, observation: Observation) -> LayerKind:
    roles = {root.role, *(node.role for node in tree.descendants(root))}
    if "tool tip" in roles or any(boxes.within(root.box, boxes.grown(tip, 4)) for tip in observation.tooltips):
        return LayerKind.TOOLTIP
    if root.role in ("dialog", "alert") and "push button" in roles:
        return LayerKind.DIALOG
    if roles & {"list item", "table cell", "cell", "tree item", "calendar"}:
        return LayerKind.LIST
    return LayerKind.MENU if roles & {*MENU_ITEMS, "push button", "check box"} else LayerKind.TOOLTIP


def _hangs_from(item: Node, parent: Node) -> bool:
    """Toolkits make a menu's items the children of its title, outside whose box they lie."""
    owners = ("menu", "combo box", "push button", "toggle button", *MENU_ITEMS)
    return parent.role in owners and not parent.box.contains(*boxes.centre(item.box))


def _extent(node: Node, tree: NodeTree) -> Box:
    """A list's own box may be only that of its closed state."""
    children = [child.box for child in tree.children(node)]
    holds = all(boxes.overlaps(box, node.box) for box in children[:1] + children[-1:])
    return node.box if holds or not children else boxes.joined(children)


def _drawn(node: Node, tree: NodeTree, observation: Observation) -> LayerKind | None:
    """The kind of layer that a node within a window is the top of, if it is one."""
    hints, parent = tree.hints(node), tree.parent(node)
    if not tree.children(node) or parent is None:
        return None
    if node.role in _CONTAINERS[:6] and tree.inside(node, "combo box"):
        return LayerKind.LIST
    in_page = tree.in_page(node)
    if node.role == "tool tip":  # Libraries of tooltips also draw menus.
        workable = any(one.role in ("link", "push button", *MENU_ITEMS) for one in tree.descendants(node))
        chooses = any(one.role == "list box" for one in tree.descendants(node))
        return LayerKind.LIST if chooses else LayerKind.MENU if workable else LayerKind.TOOLTIP
    if in_page and (node.role == "dialog" or hints & {"dialog", "alertdialog"} or "modal" in node.states):
        return LayerKind.LIST if hints & _LISTS else LayerKind.DIALOG
    alone = len(tree.children(parent)) == 1 and tree.parent(parent) is None
    if node.role in ("dialog", "alert") and not in_page and (alone or tree.has_page):
        return LayerKind.DIALOG  # A browser draws a page's question over the page.
    if in_page and hints >= {"modal", "content"} and "push button" in {one.role for one in tree.descendants(node)}:
        return LayerKind.DIALOG
    if node.role not in _CONTAINERS:
        return None
    choices = node.role in ("list box", "table", "tree", "tree table") or bool(hints & _LISTS)
    kind = LayerKind.LIST if choices or (node.role == "list" and not in_page) else LayerKind.MENU
    if any(_is_same(node.box, menu) for menu in observation.menus):
        return kind
    if not in_page:
        return kind if node.role in ("menu", "popup menu") and not node.name else None
    if _is_laid_over(node, parent, tree):
        return kind
    floats = node.role in ("menu", "popup menu", "list box") or (
        hints & (_LISTS | _MENUS) and _is_only_choices(node, tree)
    )
    return kind if floats and _has_opener(node, tree) else None


def _is_laid_over(node: Node, parent: Node, tree: NodeTree) -> bool:
    """A small block that hangs from the edge of a bar or a row which doesn't hold it, as a style sheet's menu does."""
    below, beside = node.box.top - boxes.bottom(parent.box), node.box.left - boxes.right(parent.box)
    hangs = min(abs(below), abs(beside)) <= _REACH / 4 and not boxes.overlaps(boxes.grown(node.box, -12), parent.box)
    in_a_bar = parent.role == "list item" or tree.hints(parent) & _BARS
    return hangs and bool(in_a_bar) and node.box.width < 0.6 * tree.ancestors(node)[-1].box.width


def _is_only_choices(node: Node, tree: NodeTree) -> bool:
    """The wrapper of a field and its popup has the same classes as the popup."""
    inner = list(tree.descendants(node))
    return len(inner) > 1 and not any(one.states & {"editable", "haspopup", "collapsed", "expanded"} for one in inner)


def _has_opener(popup: Node, tree: NodeTree) -> bool:
    """A side bar or a list box that is always there has the same role, but no open or focused control at its edge."""
    inner = {node.id for node in tree.descendants(popup)}
    for node in tree.by_id.values():
        if node.role in _OPENERS and node.id not in inner:
            opened = "expanded" in node.states or {"focused", "editable"} <= node.states
            if (opened and _adjoins(node.box, popup.box)) or boxes.within(node.box, popup.box):
                return True
    # Frameworks put a popup after all of the page's content, and give it the focus.
    last = tree.inside(popup, "landmark", "form") is None
    at_the_side = popup.box.left <= (tree.inside(popup, "document web") or popup).box.left
    return last and not at_the_side and any("focused" in tree.by_id[one].states for one in (*inner, popup.id))


def _adjoins(box: Box, popup: Box) -> bool:
    return boxes.overlaps(boxes.grown(box, 4, _REACH), popup)
