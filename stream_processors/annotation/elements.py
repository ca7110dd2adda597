"""Grounding knowledge: how a task's key controls look, where they are and what they do."""

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import MOST_ELEMENTS, Element, Step
from deskwise.schemas.frames import Pixels
from deskwise.screen import appearance, boxes, words
from deskwise.screen.changes import is_alike
from deskwise.screen.labels import is_wordy, plain
from deskwise.stream_processors.annotation.moves import Move, Target
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision.censor import Censor

_NEIGHBOUR_PIXELS = 90
_BOXES = {
    "field": "input box",
    "drop-down list": "box with an arrow",
    "slider": "track with a knob",
    "cell": "cell of the grid",
    "header": "heading of the grid",
    "text area": "area",
    "area": "area",
}
_FUNCTIONS = {
    "field": "Takes a typed value",
    "text area": "Holds the text that is edited",
    "cell": "Holds a value or a formula",
    "header": "Selects a whole column or row",
    "slider": "Sets a value by dragging",
    "check box": "Switches this option on or off",
    "radio button": "Selects this option",
    "list item": "Selects this entry",
    "tab": "Shows this page",
    "link": "Opens this page",
    "area": "Holds the content",
}


def key_moves(moves: list[Move]) -> list[int]:
    """The first use of each control. Of too many, those without text stay, since words alone won't find them."""
    first: dict[tuple[str, str, str], int] = {}
    for at, move in enumerate(moves):
        if move.target:
            window = move.action.scene.window
            first.setdefault((move.label, move.role, window.title if window.dialog else ""), at)
    ranked = sorted(first.values(), key=lambda at: (bool((target := moves[at].target) and target.has_text), at))
    return sorted(ranked[:MOST_ELEMENTS])


def describe(at: int, moves: list[Move], step: Step, sight: Sight, censor: Censor) -> Element:
    move = moves[at]
    target = move.target or Target("", "", move.view)
    seen = sight.film.shows(move.action.before)
    return Element(
        label=target.label,
        role=target.role,
        appearance=_appearance(move, target, sight) if seen else f"A {target.role}",
        position=_position(at, moves, target, sight, censor),
        function=_function(at, moves, step),
        step=at,
        has_text=target.has_text,
    )


def _appearance(move: Move, target: Target, sight: Sight) -> str:
    pixels = sight.film.picture(move.action.before)
    ground, ink = appearance.colours(pixels, boxes.grown(target.box, -2) if target.box.height > 20 else target.box)
    shape, label = appearance.shape(target.box).capitalize(), f"“{target.label}”"
    if kind := _BOXES.get(target.role):
        if not (caption := target.label_box):
            return f"{shape} {ground} {kind}"
        side = "above it" if boxes.bottom(caption) <= target.box.top + 4 else "to its left"
        return f"{shape} {ground} {kind}, with {label} {'in it' if boxes.within(caption, target.box) else side}"
    if not target.has_text:
        return f"{shape} {appearance.icon_colour(pixels, target.box)} icon on {ground}, with no label"
    if target.role == "check box" and target.label_box and boxes.right(target.label_box) <= target.box.left:
        return f"Switch with the text {label} to its left"
    if target.role in ("check box", "radio button"):
        return f"Small {'square' if target.role == 'check box' else 'circle'} followed by the text {label}"
    if target.role == "button":
        return f"{shape} {ground} button with the {ink or 'plain'} text {label}"
    if target.role in ("menu item", "list item"):
        return f"Row that reads {label}, {ink or 'plain'} on {ground} while under the pointer"
    return f"{(ink or 'plain').capitalize()} text {label} on {ground}"


def _position(at: int, moves: list[Move], target: Target, sight: Sight, censor: Censor) -> str:
    action = moves[at].action
    window = action.scene.window
    menu = action.scene.menu_at(action.point)
    if menu:
        parent = moves[at - 1] if at else None
        third = min(2, 3 * (boxes.centre(target.box)[1] - menu.top) // menu.height)
        owner = f"what “{parent.label}” opens" if parent and parent.target and parent.target.named else "the open menu"
        place = f"{('Near the top', 'In the middle', 'Near the bottom')[max(third, 0)]} of {owner}"
    elif sight.film.shows(action.before):
        owner = f"the “{window.title}” dialog" if window.dialog and window.title else "the window"
        part = appearance.place(target.box, sight.window(action.before, action.scene))
        place = f"{'In' if part == 'middle' else 'At'} the {part} of {owner}"
    else:
        return ""
    if target.role in ("area", "text area", "cell", "header", "list item") or moves[at].row:
        return place  # What lies beside these is the user's data.
    return ", ".join([place, *_neighbour(moves[at], target, menu, sight, censor)])


def _neighbour(move: Move, target: Target, menu: Box | None, sight: Sight, censor: Censor) -> list[str]:
    parts = sight.parts(move.action.before, move.view)
    anchor = target.label_box or target.box
    sides = [("below", [line for line in parts.above(anchor)[:1] if abs(line.left - anchor.left) <= 4])]
    if not menu and target.role not in ("field", "drop-down list"):
        sides = [("right of", parts.left_of(anchor)), ("left of", parts.right_of(anchor)), *sides]
    for side, lines in sides:
        for line in lines[:1]:
            near = boxes.overlaps(line, boxes.grown(target.box, _NEIGHBOUR_PIXELS, 40)) and 20 < line.width < 170
            if near and (menu is None or boxes.within(line, menu)):
                text = censor.harmless(sight.film.picture(move.action.before), parts, line)
                if text and is_wordy(text):
                    return [f"{side} “{plain(text)}”"]
    return []


def _function(at: int, moves: list[Move], step: Step) -> str:
    move = moves[at]
    later = moves[at + 1] if at + 1 < len(moves) else None
    if later and later.role == "menu item" and move.action.outcome.menus:
        return f"Opens the {'list' if move.role == 'drop-down list' else 'menu'} that holds “{later.label}”"
    if move.closes_dialog:
        return "Closes the dialog" if move.label.lower() in words.CLOSES else "Confirms the dialog and closes it"
    if move.action.changes_window and move.action.outcome.window.title:
        return f"Opens “{move.action.outcome.window.title}”" if move.action.outcome.window.dialog else "Opens a window"
    if at and move.role == "menu item" and moves[at - 1].role == "drop-down list":
        return f"Sets “{moves[at - 1].label}” to this choice"
    return _FUNCTIONS.get(move.role) or (
        f"Runs “{move.label}”" if move.target and move.target.named else step.effect or ""
    )


def shown_from(moves: list[Move], keys: list[int], sight: Sight) -> dict[int, int]:
    """For each key move, the first step from which its control has looked as it does when it is used."""
    looks: dict[int, list[Pixels | None]] = {key: [] for key in keys}
    for at, move in enumerate(moves[: max(keys, default=-1) + 1]):
        scene = move.action.scene
        for key in keys:
            if at <= key and (target := moves[key].target):
                box = target.label_box or target.box._replace(height=min(target.box.height, 40))
                covered = at < key and any(boxes.overlaps(menu, box) for menu in scene.menus)
                looks[key].append(None if covered else boxes.cut(sight.film.picture(move.action.before), box).copy())
    first = {}
    for key, earlier in looks.items():
        used, first[key] = earlier.pop(), key
        while earlier and moves[key].role != "menu item":
            look, window = earlier.pop(), moves[len(earlier)].action.scene.window
            if window.id != moves[key].action.scene.window.id or (look is not None and not is_alike(look, used)):
                break
            first[key] = first[key] if look is None else len(earlier)
    return first
