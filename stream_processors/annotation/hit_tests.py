"""The control that a recorder's hit test found under the pointer or with the focus, set against the screen's."""

from dataclasses import replace

from deskwise.privacy.readings import fold
from deskwise.schemas.activity import Accessible
from deskwise.schemas.entry import Role
from deskwise.schemas.snapshots import Node
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.screen.labels import is_wordy, likeness, plain
from deskwise.screen.model import HOLDS_VALUE, Control, Naming, Screen
from deskwise.screen.observation import Observation
from deskwise.screen.sources.tree.source import read_tree
from deskwise.stream_processors.annotation.frames import NO_PICTURE

_MISREAD = 2.5  # characters; `Sort ascending` and `Sort descending` differ by more


def told_by(element: Accessible | None, point: Point | None = None) -> Control | None:
    """None if it says nothing of use, or isn't at the point."""
    if element is None or (element.box and point and not boxes.grown(element.box, 4).contains(*point)):
        return None
    box = element.box or boxes.around(point or (0, 0), 120, 24)
    node = Node(
        0,
        None,
        element.role,
        box,
        element.name,
        element.description,
        frozenset(element.states) | ({"editable"} if element.role == "text" else set()),
    )
    control = next(read_tree(Observation(NO_PICTURE, box, nodes=(node,))).controls(), None)
    is_part = element.role == "spin button" and box.width < 2 * box.height  # the month of a date, say
    if control is None or is_part or (control.role == Role.TEXT and not control.name):
        return None
    if element.role == "combo box" and not control.name:
        control = replace(control, name=plain(element.name), naming=Naming.TREE)
    return replace(control, node=None, value=None)


def control_at(screen: Screen, point: Point, element: Accessible | None) -> Control | None:
    seen, told = screen.at(point), told_by(element, point)
    if told is None:
        return seen
    layer = screen.layer_at(point)
    if seen and seen.node is not None:
        # The hit test knows which of two that overlap is on top, as under a header that stays while the page scrolls.
        same = (one for one in layer.controls if one.box == told.box and not boxes.within(seen.box, one.box))
        return seen if told.role != Role.CELL else told if seen.role != Role.CELL else next(same, seen)
    if layer in screen.popups and told.role not in (Role.MENU_ITEM, Role.ITEM) and seen and seen.is_named:
        return seen  # The hit test saw through the menu.
    return reconciled(seen, told)


def reconciled(seen: Control | None, told: Control) -> Control:
    """The tree's name stands unless the pixels plainly read otherwise."""
    if seen is None or seen.role == Role.AREA or told.role in (Role.CELL, Role.TEXT_AREA):
        return told
    in_a_popup = seen.role in (Role.MENU, Role.MENU_ITEM, Role.OPTION) and told.role in (Role.MENU_ITEM, Role.ITEM)
    role = seen.role if told.role == Role.TEXT or in_a_popup else told.role
    checked = seen.checked if told.checked is None else told.checked
    control = replace(seen, role=role, checked=checked, disabled=told.disabled, secret=seen.secret or told.secret)
    if role in HOLDS_VALUE:
        control = replace(control, box=told.box)
        if seen.role not in HOLDS_VALUE:
            return replace(told, value=seen.name) if told.role != Role.TEXT else seen
    if not told.name or (told.role == Role.TEXT and seen.role in HOLDS_VALUE):
        return control
    written = seen.is_named and seen.naming in (Naming.TEXT, Naming.CAPTION) and is_wordy(seen.name)
    if written and _contradicts(seen.name, told.name) and (role != Role.FIELD or seen.naming == Naming.CAPTION):
        return control
    return replace(control, name=told.name, confidence=1.0, naming=seen.naming if written else told.naming)


def _contradicts(seen: str, told: str) -> bool:
    ours, theirs = fold(seen), fold(told)
    if ours in theirs or theirs in ours:
        return False
    misread = (1 - likeness(seen, told)) * (len(ours) + len(theirs))
    return misread > (_MISREAD if ours.isascii() else len(ours))
