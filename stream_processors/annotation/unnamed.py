"""Describes a control that has no name, and says why its step is in doubt."""

from dataclasses import replace

from deskwise.schemas.entry import Role
from deskwise.screen import appearance, boxes
from deskwise.screen.boxes import Point
from deskwise.screen.captions import caption_of
from deskwise.screen.differences import counterpart
from deskwise.screen.model import Control, Naming, Screen
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.screens import Screens

_DESCRIPTIONS = {
    Role.FIELD: "Text field",
    Role.TEXT_AREA: "Text area",
    Role.DROP_DOWN: "Drop-down list",
    Role.AREA: "Empty area",
    Role.TITLE_BAR: "Title bar",
}
_GUESS = 0.9
"""A name with less confidence than this is stated, but its step is in doubt."""


def describe(move: Move, screens: Screens) -> None:
    """Gives a move a control if it has none, and that a description if it has no name."""
    point = move.action.point or (0, 0)
    in_menu = move.action.foreground.menu_at(point) is not None
    if move.control is None:
        unseen = move.moment.frame < 0 and move.moment.tree is None
        role = Role.MENU_ITEM if in_menu else Role.BUTTON if unseen else Role.AREA
        move.control = Control(role, boxes.around(point, 24, 24) if role != Role.AREA else move.before.box)
    control = move.control
    if move.description is not None:
        return
    if control.is_named:
        if control.confidence < _GUESS:
            move.doubt = (
                "its name is a guess from its picture" if control.naming == Naming.ICON else "its name is hard to read"
            )
    elif control.role in (Role.MENU_ITEM, Role.OPTION, Role.SUGGESTION):
        above = {
            one.box.top for one in move.before.layer_at(point).controls if boxes.bottom(one.box) <= control.box.top
        }
        move.description, move.doubt = f"{appearance.ordinal(len(above) + 1)} item", "the item could not be read"
    elif control.role in _DESCRIPTIONS:
        large = control.role == Role.AREA and move.kind == "right_click" and control.box != move.before.box
        move.description = _DESCRIPTIONS[Role.TEXT_AREA if large else control.role]
        move.doubt = "the field has no caption" if control.role in (Role.FIELD, Role.DROP_DOWN) else None
    elif move.moment.frame < 0:
        move.description, move.doubt = "Unnamed control", "no picture shows the control"
    elif control.role in (Role.BUTTON, Role.LINK, Role.MENU):
        move.description, move.doubt = _icon(move, control, screens), "the icon has no name"
    else:
        move.description, move.doubt = f"Unnamed {control.role.split()[-1]}", "the control has no name"


def _icon(move: Move, icon: Control, screens: Screens) -> str:
    """Its place in the row tells it from icons of the same colour, so that tasks which use them don't merge."""
    row = (one for one in move.before.layer_at(boxes.centre(icon.box)).controls if one.role != Role.AREA)
    earlier = [one for one in row if boxes.same_row(one.box, icon.box) and boxes.right(one.box) <= icon.box.left + 2]
    colour = appearance.icon_colour(screens.picture(move.moment), icon.box)
    return f"{colour.capitalize()} icon, {appearance.ordinal(len(earlier) + 1)} in its row"


def is_unseen_choice(move: Move, earlier: list[Move], screens: Screens) -> bool:
    """A menu that is used within a moment may be in no frame, which then shows what lies under it."""
    action = move.action
    menu = action.foreground.menu_at(action.point)
    if menu is None or not earlier or earlier[-1].action.foreground.shows(menu):
        return False
    told = action.element is not None and "menu" in action.element.role
    if (
        told
        or (move.control and move.control.node is not None)
        or screens.is_drawn(menu, earlier[-1].action, action.before)
    ):
        return False
    window = action.outcome.window
    move.control = Control(Role.MENU_ITEM, boxes.around(action.point or (0, 0), 80, 20))
    move.description = (
        f"Item that opens “{move.after.name}”"
        if move.after.name and move.changes_place and window.dialog
        else "Unnamed item"
    )
    move.doubt = "no picture shows the menu"
    return True


def pane_at(screen: Screen, point: Point) -> Control | None:
    """The list or the text area around a point, named by its caption if it has one."""
    layer = screen.layer_at(point)
    around = [one for one in layer.controls if one.role in (Role.AREA, Role.TEXT_AREA) and one.box.contains(*point)]
    pane = min(around, key=lambda one: boxes.area(one.box), default=None)
    if pane and not pane.is_named and (caption := caption_of(pane, layer.controls, screen.scale)):
        return replace(pane, name=caption.name, naming=Naming.CAPTION, name_box=caption.name_box, confidence=1.0)
    return pane


def name_pane(move: Move) -> None:
    """For the place where the wheel turns."""
    point = move.action.point or (0, 0)
    menu = move.action.foreground.menu_at(point)
    pane = None if menu else pane_at(move.before, point)
    if pane and pane.node is not None and (now := counterpart(pane, move.after)) and now.box != pane.box:
        pane = None  # It moved with the page.
    move.control = replace(pane, role=Role.AREA) if pane else Control(Role.AREA, menu or move.moment.view)
    if not move.control.is_named or move.control.box.width > 0.8 * move.before.box.width:
        move.description = "Open list" if menu else "Main area"
