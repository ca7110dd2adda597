"""Grounding knowledge: how a task's key controls look, where they are and what they do."""

from deskwise.schemas.entry import MOST_ELEMENTS, Element, Role, Step
from deskwise.screen import appearance, boxes, words
from deskwise.screen.differences import counterpart
from deskwise.screen.labels import is_wordy
from deskwise.screen.model import Control, Naming
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.privacy import TaskPrivacy
from deskwise.stream_processors.annotation.screens import Screens

_NEIGHBOUR_REACH = (90, 40)  # pixels at 100%
_CHOICES = (Role.MENU_ITEM, Role.OPTION, Role.SUGGESTION)
_AMONG_DATA = (Role.AREA, Role.TEXT_AREA, Role.CELL, Role.HEADER, Role.ITEM, Role.OPTION)
_BOXES = {
    Role.FIELD: "input box",
    Role.DROP_DOWN: "box with an arrow",
    Role.SLIDER: "track with a knob",
    Role.CELL: "cell of the grid",
    Role.HEADER: "heading of the grid",
    Role.TEXT_AREA: "area",
    Role.AREA: "area",
}
_FUNCTIONS = {
    Role.FIELD: "Takes a typed value",
    Role.TEXT_AREA: "Holds the text that is edited",
    Role.CELL: "Holds a value or a formula",
    Role.HEADER: "Selects a whole column or row",
    Role.SLIDER: "Sets a value by dragging",
    Role.CHECK_BOX: "Switches this option on or off",
    Role.RADIO_BUTTON: "Selects this option",
    Role.ITEM: "Selects this entry",
    Role.TAB: "Shows this page",
    Role.LINK: "Opens this page",
    Role.AREA: "Holds the content",
}


def key_steps(moves: list[Move], steps: list[Step]) -> list[int]:
    """The first use of each control. Of too many, those without text stay, since words alone won't find them."""
    first: dict[tuple[object, ...], int] = {}
    for at, step in enumerate(steps):
        if step.target:
            first.setdefault((step.target, step.role, step.window), at)
    return sorted(sorted(first.values(), key=lambda at: (_has_text(moves[at]), at))[:MOST_ELEMENTS])


def _has_text(move: Move) -> bool:
    written = (Naming.TEXT, Naming.CAPTION, Naming.PLACEHOLDER)
    return move.named and not move.picks and move.control is not None and move.control.naming in written


def element_of(at: int, moves: list[Move], steps: list[Step], screens: Screens, privacy: TaskPrivacy) -> Element:
    move, step = moves[at], steps[at]
    control = move.control or Control(Role.AREA, move.moment.view)
    seen = move.moment.frame >= 0
    return Element(
        label=step.target or "",
        role=control.role,
        appearance=_appearance(move, control, step, screens) if seen else f"A {control.role}",
        position=_position(move, control, steps[at - 1] if at else None, step, privacy),
        function=_function(move, step, steps[at + 1] if at + 1 < len(steps) else None),
        step=at,
        shown_from=_shown_from(at, moves),
        has_text=_has_text(move) and step.target == control.name,
    )


def _appearance(move: Move, control: Control, step: Step, screens: Screens) -> str:
    pixels, box = screens.picture(move.moment), control.box
    ground, ink = appearance.colours(pixels, boxes.grown(box, -2) if box.height > 20 else box)
    shape, label, caption = appearance.shape(box).capitalize(), f"“{step.target}”", control.name_box
    if kind := _BOXES.get(control.role):
        if not (caption and move.named):
            return f"{shape} {ground} {kind}"
        side = "above it" if boxes.bottom(caption) <= box.top + 4 else "to its left"
        return f"{shape} {ground} {kind}, with {label} {'in it' if boxes.within(caption, box) else side}"
    if control.role in (Role.CHECK_BOX, Role.RADIO_BUTTON):
        mark = "square" if control.role == Role.CHECK_BOX else "circle"
        if not _has_text(move):
            return f"Small {mark}"
        if caption and boxes.right(caption) <= box.left:
            return f"Switch with the text {label} to its left"
        return f"Small {mark} followed by the text {label}"
    if move.picks:
        return f"Row that reads the value of {step.target}"
    if not _has_text(move):
        return f"{shape} {appearance.icon_colour(pixels, box)} icon on {ground}, with no label"
    if control.role == Role.BUTTON:
        return f"{shape} {ground} button with the {ink or 'plain'} text {label}"
    if control.role in (*_CHOICES, Role.ITEM):
        return f"Row that reads {label}, {ink or 'plain'} on {ground} while under the pointer"
    return f"{(ink or 'plain').capitalize()} text {label} on {ground}"


def _position(move: Move, control: Control, earlier: Step | None, step: Step, privacy: TaskPrivacy) -> str:
    if menu := move.action.foreground.menu_at(move.action.point):
        third = min(2, max(0, 3 * (boxes.centre(control.box)[1] - menu.top) // menu.height))
        owner = f"what “{earlier.target}” opens" if earlier and earlier.named and earlier.target else "the open menu"
        place = f"{('Near the top', 'In the middle', 'Near the bottom')[third]} of {owner}"
    elif boxes.area(frame := (move.before.dialog or move.before.layers[0]).box) > 1:
        part = appearance.place(control.box, frame)
        owner = f"the “{step.window}” dialog" if step.window else "the window"
        place = f"{'In' if part == 'middle' else 'At'} the {part} of {owner}"
    else:
        return ""
    if control.role in _AMONG_DATA or control.row or move.picks:
        return place  # What lies beside these is the user's data.
    return ", ".join([place, *_neighbour(move, control, privacy)])


def _neighbour(move: Move, control: Control, privacy: TaskPrivacy) -> list[str]:
    own, near = (
        control.name_box or control.box,
        boxes.grown(control.box, *(round(side * move.before.scale) for side in _NEIGHBOUR_REACH)),
    )
    sides: dict[str, list[tuple[int, str]]] = {"right of": [], "left of": [], "below": []}
    for other in move.before.layer_at(boxes.centre(control.box)).controls:
        box = other.name_box
        if not box or box == own or other.may_be_data or not (other.is_named and is_wordy(other.name)):
            continue
        beside = boxes.same_row(box, own) and control.role not in (*_CHOICES, Role.FIELD, Role.DROP_DOWN)
        if beside and boxes.overlaps(other.box, near):
            sides["right of" if box.left < own.left else "left of"].append((abs(box.left - own.left), other.name))
        elif abs(box.left - own.left) <= 4 and 0 < own.top - box.top <= own.height + near.height - control.box.height:
            sides["below"].append((own.top - box.top, other.name))
    nearest = ((side, min(names)[1]) for side, names in sides.items() if names)
    harmless = (f"{side} “{name}”" for side, name in nearest if privacy.message(name) == name)
    return list(harmless)[:1]


def _function(move: Move, step: Step, later: Step | None) -> str:
    if later and later.role in _CHOICES and move.action.outcome.menus:
        return f"Opens the {'menu' if later.role == Role.MENU_ITEM else 'list'} that holds “{later.target}”"
    if move.closes_dialog:
        return "Closes the dialog" if move.label.lower() in words.CLOSES else "Confirms the dialog and closes it"
    if move.changes_place:
        return f"Opens “{step.effects[0].subject}”" if step.effects and step.effects[0].subject else "Opens a window"
    if step.role in (Role.OPTION, Role.SUGGESTION):
        return f"Sets “{step.enters}” to this choice"
    return _FUNCTIONS.get(step.role or Role.AREA) or (f"Runs “{step.target}”" if step.named else step.effect or "")


def _shown_from(at: int, moves: list[Move]) -> int:
    """The first step from which its control has been on the screen."""
    move, first = moves[at], at
    if move.control is None or move.role in _CHOICES:
        return at
    for earlier in range(at - 1, -1, -1):
        screen = moves[earlier].before
        if moves[earlier].place != move.place:
            break
        if any(boxes.overlaps(popup.box, move.control.box) for popup in screen.popups):
            continue
        if (same := counterpart(move.control, screen)) is None or same.name != move.control.name:
            break
        first = earlier
    return first
