"""Takes out of a snapshot what only the recorder can know to be unfit: it has the picture, the keys and the policy."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from deskwise.producers.capture.regions import overlap, subtract
from deskwise.producers.capture.unfinished import MASKED_KINDS
from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.schemas.snapshots import Node

_TEXTS = {"static", "label", "paragraph", "heading", "section", "caption"}
_REPEATING = {"combo box", "table cell", "table row", "text", "paragraph", "panel"}
"""What may say a field's text again: the control or the cell that holds it, or a sheet's formula bar."""


_SCRUBBED = re.compile(rf"\[(?:{'|'.join(MASKED_KINDS)})\]")
_SHOWING_TEXT = _TEXTS | {"table cell", "list item", "tree item", "link"}
_BY_THE_TREE = {"editable", "multiline"}
"""Such a field is masked as the picture is taken, and by the line."""


def secret_boxes(nodes: Sequence[Node]) -> list[Box]:
    """Where text outside fields had a secret scrubbed from it: the innermost node of each that says it."""
    fixed = (n for n in nodes if n.role in _SHOWING_TEXT or (n.role == "text" and not n.states & _BY_THE_TREE))
    saying = [node for node in fixed if _SCRUBBED.search(f"{node.name} {node.value}")]
    parents = {node.parent for node in saying}
    return [node.box for node in saying if node.id not in parents]


def without_unlisted_addresses(nodes: Sequence[Node], is_listed: Callable[[str], bool]) -> list[Node]:
    """A link may lead to a page that isn't recorded, and a page may frame one."""
    return [node if not node.address or is_listed(node.address) else node._replace(address="") for node in nodes]


def _inside(box: Box) -> Box:
    """Without its edge, where rounding may have put a neighbour's border."""
    edge = min(2, box.width // 4, box.height // 4)
    return Box(box.left + edge, box.top + edge, box.width - 2 * edge, box.height - 2 * edge)


def without_undrawn_text(nodes: Sequence[Node], picture: Pixels, popups: Sequence[Box], inked: set[Node]) -> list[Node]:
    """A tree says that text shows when it has faded out, or is only for screen readers. Its box is then one colour.

    `inked` holds nodes that are known to be drawn, and gains those that are found to be.
    """
    words, screen = picture.view(np.uint32)[..., 0], Box(0, 0, picture.shape[1], picture.shape[0])
    parents = {node.parent for node in nodes} | {node.label for node in nodes}
    kept = []
    for node in nodes:
        says = node.role in _TEXTS and (node.name or node.value) and "editable" not in node.states
        # A secret's place is one colour because it is masked.
        if (
            says
            and node not in inked
            and not _SCRUBBED.search(f"{node.name} {node.value}")
            and (box := overlap(_inside(node.box), screen))
        ):
            places = (words[y : y + rows, x : x + columns] for x, y, columns, rows in subtract([box], popups) or [box])
            if any((place != place[0, 0]).any() for place in places):
                inked.add(node)
            elif node.id in parents:
                kept.append(node._replace(name="", value=None))
                continue
            else:
                continue
        kept.append(node)
    return kept


def without_typing(nodes: Sequence[Node], before: Sequence[Node]) -> list[Node]:
    """Takes the text that is being typed out of its field, the field's parts, and whatever repeats it.

    A toolkit may fail to mark the focus, so any field counts whose text is not what it was `before` the typing.
    """
    settled = {(node.id, node.name, node.value) for node in before if "editable" in node.states}
    fields: set[int | None] = set()
    typed: set[str | None] = set()
    for node in nodes:
        changed = "editable" in node.states and (node.id, node.name, node.value) not in settled
        if changed or node.states >= {"focused", "editable"} or node.parent in fields:
            fields.add(node.id)
            typed.add(node.name if node.role == "static" else node.value)
    typed -= {None, ""}
    return [
        node._replace(value=None, name="" if node.name in typed else node.name)
        if node.id in fields or (node.role in _REPEATING and (node.name in typed or node.value in typed))
        else node
        for node in nodes
    ]
