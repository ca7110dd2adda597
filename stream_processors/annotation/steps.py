"""Tells each move as a step: what to do, and what then shows."""

from deskwise.schemas.entry import Step
from deskwise.screen import words
from deskwise.stream_processors.annotation.moves import Move

VERBS = {"click": "Click", "double_click": "Double-click", "right_click": "Right-click"}
_TURNS = {True: " to tick it", False: " to untick it", None: ""}
DIRECTIONS = ("up", "down", "left", "right")


def placeholder(move: Move) -> str:
    return "{" + (move.label if move.target and move.target.named else "Password" if move.secret else "Text") + "}"


def tell(move: Move, later: Move | None, message: str | None, *, placeholders: bool, name_app: bool) -> Step:
    """`message` is a line that the move brought up."""
    window = move.action.scene.window
    text = move.text
    if move.kind == "type" and (placeholders or text is None):
        text = placeholder(move)
    description = _description(move, later, text)
    if move.row:
        description += f" in the row of “{move.row}”"
    if window.dialog and window.title and move.kind != "key":
        description += f" in the “{window.title}” dialog"
    return Step(
        action=move.action.kind,
        target=move.label or None,
        text=text,
        description=description,
        effect=_effect(move, text, message),
        parameter=move.kind == "type",
        row=move.row,
        app=window.app if name_app else None,
        window=window.title or None if window.dialog else None,
    )


def mention(move: Move) -> str:
    """Like `the “Save” button`."""
    if move.role == "cell":
        return f"cell {move.label}"
    if move.target and (not move.target.named or move.label.endswith(" field")):
        return f"the {move.label[:1].lower()}{move.label[1:]}"
    return f"“{move.label}”" if move.role == "text" else f"the “{move.label}” {move.role}"


def _description(move: Move, later: Move | None, text: str | None) -> str:
    action, target = move.action, mention(move)
    held = f" with {' and '.join(action.modifiers)}" if action.modifiers else ""
    if move.kind == "key":
        if aim := move.submits or move.sets:
            return f"Press {text or 'the underlined letter'} for “{aim}”"
        if text is None:
            return "Press the underlined letter of an item in the open menu; which one was not recorded"
        meaning = words.SHORTCUTS.get(text)
        return f"Press {text}" + (f" to {meaning[0].lower()}" if meaning and "+" in text else "")
    if move.kind == "type":
        if move.secret:
            return f"Type the secret value, which is not recorded, into {target}"
        return (
            f"Type the value for {text} into {target}"
            if text != move.text
            else f"Type a value such as “{text}” into {target}"
        )
    if move.kind == "scroll":
        goal = f" until “{later.label}” shows" if later and later.target and later.target.has_text and not held else ""
        return f"Scroll {text}{held} in {target}{goal}"
    if move.kind == "drag":
        if move.role == "cell":
            return f"Drag from cell {move.label} to cell {text}{held}"
        goal = f" until it reads {move.value}" if move.value else ""
        return f"Drag {target} {text if text in DIRECTIONS else f'onto “{text}”'}{goal}{held}"
    if move.kind == "click" and not held:
        ticked = move.target.ticked if move.target else None
        if move.role in ("menu", "drop-down list"):
            return f"Open {target}"
        if move.role == "menu item":
            return (
                f"Open the “{move.label}” submenu" if _stays_in_menu(move) else f"Choose “{move.label}”{_TURNS[ticked]}"
            )
        if move.role == "check box" and ticked is not None:
            return f"{'Tick' if ticked else 'Untick'} {target}"
        if move.folds:
            return f"Click the small arrow before “{move.label}”"
        if move.role in ("radio button", "list item", "cell", "header"):
            return f"Select {target}"
    return f"{'Triple-click' if action.count > 2 else VERBS[move.kind]} {target}{held}"


def _stays_in_menu(move: Move) -> bool:
    return bool(move.action.outcome.menus) and not move.action.changes_window


def _effect(move: Move, text: str | None, message: str | None) -> str | None:
    action = move.action
    before, after = action.scene.window, action.outcome.window
    if action.changes_window:
        if move.closes_dialog:
            return f"The “{before.title}” dialog closes" if before.title else "The dialog closes"
        if after.dialog:
            return f"The “{after.title}” dialog opens" if after.title else "A dialog opens"
        return f"Another window of {after.app} comes to the front"
    if move.kind == "type":
        return "The field is filled in" if move.text is None else f"“{text}” shows in {mention(move)}"
    if action.outcome.menus and move.kind != "scroll" and (action.opens_menu or move.role == "menu item"):
        return "A list of choices opens" if move.role == "drop-down list" else "A menu opens"
    if move.target and move.target.ticked is not None:
        return f"“{move.label}” is {'ticked' if move.target.ticked else 'not ticked'}"
    if shown := move.value or message:
        return f"“{shown}” shows"
    if after.title.strip("* ") != before.title.strip("* ") and not {"/", "\\"} & set(after.title):
        return f"The window's title becomes “{after.title}”"
    if move.role == "menu item":
        return "The menu closes"
    if move.role in ("field", "text area") and move.kind == "click":
        return "It has the focus"
    if move.folds:
        return "The rows under it change"
    if move.role in ("list item", "cell", "header", "tab"):
        return "It is selected" if move.kind != "drag" or move.role == "cell" else "It has moved"
    if move.kind == "scroll":
        return f"The content moves {text}"
    return f"The {move.changed} of the window changes" if move.changed else None
