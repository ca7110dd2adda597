"""Names the fields, drop-down lists and bare boxes of a layer by their captions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from deskwise.privacy.readings import fold
from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.schemas.snapshots import Node
from deskwise.screen import boxes, words
from deskwise.screen.boxes import right
from deskwise.screen.captions import caption_of
from deskwise.screen.labels import plain
from deskwise.screen.model import HOLDS_VALUE, Control, Naming
from deskwise.screen.sources.tree.index import NodeTree

_TICKS = (Role.CHECK_BOX, Role.RADIO_BUTTON)
_HELP = re.compile(r"\s*[:：*]\s+\S.*|\s+\((?:required|optional)\)$")  # what follows the caption within its label
_LONGEST = 4  # words of a caption
_HEADING_REACH = 200  # pixels at 100% over a field; a line of help and a bar of tools may lie between
_BUTTON_GAP = 24  # pixels at 100% between a field and its button


def with_captions(controls: Sequence[Control], tree: NodeTree, scale: float) -> list[Control]:
    texts = [one for one in controls if one.role in (Role.TEXT, Role.ITEM) and one.name and not one.is_data]
    is_marked = partial(_is_plainly_a_caption, tree=tree)
    named = []
    for control in controls:
        bare = control.role in _TICKS and control.naming != Naming.TEXT
        if control.node is not None and (bare or control.role in HOLDS_VALUE - {Role.CELL}):
            beside = None if control.row else caption_of(control, controls, scale, is_marked)
            control = _named(
                control, tree.by_id[control.node], beside, _heading_over(control, controls, scale), texts, tree
            )
        named.append(control)
    used = {control.name_box for control in named if control.naming == Naming.CAPTION}
    named = [
        replace(one, data_confidence=1.0) if one.role == Role.TEXT and one.name_box in used else one for one in named
    ]
    named = _with_shown_choices(named)
    fields = [control for control in named if control.role == Role.FIELD]
    return [_as_part(control, fields, named, scale) for control in named]


def _with_shown_choices(controls: list[Control]) -> list[Control]:
    """A page's own drop-down list may show its choice as text that only lies over it."""
    for empty in [one for one in controls if one.role == Role.DROP_DOWN and not one.value]:
        over = (one for one in controls if one.role == Role.TEXT and one.name_box != empty.name_box)
        if shown := next((one for one in over if boxes.within(one.box, empty.box)), None):
            controls = [replace(one, value=shown.name) if one is empty else one for one in controls if one is not shown]
    return controls


def _named(
    control: Control, node: Node, beside: Control | None, heading: Control | None, texts: list[Control], tree: NodeTree
) -> Control:
    """A caption that shows comes before a name that only the tree has."""
    owner = tree.inside(node, "combo box") or node
    label = tree.by_id.get(node.label or owner.label or -1)
    tied = plain(tree.text(label)) if label and not boxes.within(label.box, boxes.grown(control.box, 2)) else ""
    if label and beside and (label.role == "panel" or not _is_next_to(label.box, control.box)):
        tied = ""  # Qt ties a field to its whole group.
    told = plain(node.name or (owner.name if tree.in_page(node) else ""))
    tied, told = (_HELP.sub("", name) for name in (tied, told))
    if control.role in _TICKS:
        told = control.name
    elif fold(told) == fold(control.value or "") or (control.role == Role.DROP_DOWN and not tree.in_page(node)):
        told = told if beside and fold(beside.name) == fold(told) else ""
    told = "" if told == control.section else told  # Qt names a field after its group.
    hint = plain(node.placeholder)
    tooltip = plain(node.description) if len(node.description.split()) <= 4 and control.role != Role.SLIDER else ""
    aliases = tuple(dict.fromkeys(filter(None, (told, hint, tooltip))))

    def called(name: str, naming: Naming, written: Control | None = None) -> Control:
        box = written.name_box if written else control.box if naming == Naming.PLACEHOLDER else None
        others = tuple(alias for alias in aliases if alias != name)
        # A styled box hides its own input, and its words take the click.
        place = box if box and control.role in _TICKS and min(control.box[2:]) <= 2 else control.box
        return replace(control, box=place, name=name, naming=naming, name_box=box, aliases=others)

    if len((tied or told).split()) > _LONGEST and control.role not in _TICKS and heading:
        aliases += (tied,) if tied else ()
        return called(heading.name, Naming.CAPTION, heading)  # A sentence is help, and no name.
    for name in filter(None, (tied, told)):
        same = [text for text in texts if fold(text.name) == fold(name)]
        written = min(same, key=lambda text: boxes.distance(text.box, control.box[:2]), default=None)
        if written or name == tied:
            return called(name, Naming.CAPTION, written)
    if beside and (not (told or hint) or (_is_plainly_a_caption(beside, tree) and control.role not in _TICKS)):
        return called(beside.name, Naming.CAPTION, beside)
    if told:
        return called(told, Naming.PLACEHOLDER if fold(told) == fold(hint) else Naming.TREE)
    if control.column and control.role not in _TICKS:
        return called(control.column, Naming.TREE)
    if hint or tooltip:
        return called(hint or tooltip, Naming.PLACEHOLDER if hint else Naming.TREE)
    if control.role == Role.FIELD and any(tree.hints(one) & {"search", "searchbox"} for one in (node, owner)):
        return called("Search field", Naming.TREE)
    return control


def _is_next_to(label: Box, field: Box) -> bool:
    over = label.top < field.top and label.left < right(field) and field.left < right(label)
    return over or boxes.same_row(label, field)


def _heading_over(control: Control, controls: Sequence[Control], scale: float) -> Control | None:
    reach = control.box._replace(
        top=control.box.top - round(_HEADING_REACH * scale), height=round(_HEADING_REACH * scale)
    )
    return next(
        (one for one in reversed(controls) if one.role == Role.HEADING and boxes.overlaps(one.box, reach)), None
    )


def _is_plainly_a_caption(text: Control, tree: NodeTree) -> bool:
    node = tree.by_id[text.node or 0] if text.node is not None else None
    return bool(node and (tree.text(node).rstrip("* ").endswith((":", "：")) or "label" in tree.hints(node)))


def _is_under(text: Box, icon: Box, scale: float) -> bool:
    centred = abs(boxes.centre(text)[0] - boxes.centre(icon)[0]) <= 4 * scale
    return centred and 0 <= text.top - boxes.bottom(icon) <= 8 * scale


def _as_part(control: Control, fields: list[Control], controls: list[Control], scale: float) -> Control:
    """The arrow at a field's end opens its list, a large icon has its name under it, and a bare field before a
    Search button is for searching.
    """

    def follows(button: Control, field: Control, reach: int) -> bool:
        return boxes.same_row(button.box, field.box) and -2 <= button.box.left - right(field.box) <= reach * scale

    if control.role == Role.BUTTON and control.name in ("", "Menu") and not control.aliases:
        if field := next((field for field in fields if field.name and follows(control, field, 2)), None):
            return replace(field, role=Role.DROP_DOWN, box=control.box, node=control.node, focused=control.focused)
        under = (one for one in controls if one.role == Role.TEXT and _is_under(one.box, control.box, scale))
        if not control.name and (text := next(under, None)):
            return replace(control, name=text.name, naming=Naming.TEXT, name_box=text.name_box)
    elif control.role == Role.FIELD and not control.name:
        buttons = (one for one in controls if one.role == Role.BUTTON and follows(one, control, _BUTTON_GAP))
        if any(words.says(button.name, words.SEARCHES) for button in buttons):
            return replace(control, name="Search field", naming=Naming.TREE)
    return control
