"""Says what a key did: which button or menu item it worked, which box it ticked, what it pasted or chose."""

from dataclasses import replace

from deskwise.schemas.entry import Role
from deskwise.schemas.sentences import PASTES
from deskwise.screen import boxes, words
from deskwise.screen.labels import likeness
from deskwise.screen.model import HOLDS_VALUE, Control
from deskwise.stream_processors.annotation import typed_text
from deskwise.stream_processors.annotation.hit_tests import told_by
from deskwise.stream_processors.annotation.moves import Move

_ONE_KEY_SECONDS = 0.2  # typing that lasts longer went on into whatever its first letter opened
_CHOOSING = ("up", "down", "enter", "tab", "home", "end", "pageup", "pagedown")


def name_key(move: Move, earlier: list[Move]) -> None:
    chord = move.text = move.action.text
    focus = move.before.focus or told_by(move.action.element)
    if chord in PASTES:
        typed_text.name_paste(move, earlier)
    elif (chord == "space" and _ticks(move, focus)) or (chord in _CHOOSING and _chooses(move, earlier)):
        return
    elif chord == "enter" and move.before.popups:
        lit = (one for one in move.before.popups[-1].controls if one.selected or one.focused)
        move.command = next((one.name for one in lit if one.is_named and one.role == Role.MENU_ITEM), None)
    elif chord in ("enter", "space") and focus and focus.role in (Role.BUTTON, Role.LINK) and focus.is_named:
        move.command = None if focus.is_data else focus.name
    elif chord == "enter" and not move.before.dialog and (field := typed_text.focused_before(move, earlier)):
        move.command = _form_button(field, move)


def name_typed_key(move: Move, earlier: list[Move]) -> bool:
    """With no tree a recorder can't tell typing from a Space that ticks a box, or a letter that picks from a menu."""
    action, told = move.action, told_by(move.action.element)
    if action.text is not None or action.secret or (told and told.role in HOLDS_VALUE):
        return False
    if move.difference.values or (earlier and earlier[-1].role in HOLDS_VALUE and not move.difference.ticks):
        return False
    if _ticks(move, None):
        move.action, move.text = replace(action, kind="key", text="space"), "space"
        return True
    if not action.foreground.menus or action.outcome.menus or action.ended - action.began > _ONE_KEY_SECONDS:
        return False
    move.action = replace(action, kind="key")
    if action.changes_window:
        items = (one.name for layer in move.before.popups[-1:] for one in layer.controls)
        move.command = next((item for item in items if likeness(item, action.outcome.window.title) > 0.9), None)
    move.doubt = None if move.command else "the letter was not recorded"
    return True


def _ticks(move: Move, focus: Control | None) -> bool:
    box = next(iter(move.difference.ticks), None)
    if box is None and focus and focus.role in (Role.CHECK_BOX, Role.RADIO_BUTTON):
        box = replace(focus, checked=not focus.checked or focus.role == Role.RADIO_BUTTON)
    if box is None or not box.is_named:
        return False
    move.control, move.command, move.ticked = box, box.name, box.checked
    return True


def _chooses(move: Move, earlier: list[Move]) -> bool:
    """A key that changes what a drop-down list shows, or completes what was typed from the field's suggestions."""
    field = typed_text.focused_before(move, earlier)
    for was, now in move.difference.values:
        if field and now.value and boxes.overlaps(was.box, field.box) and was.is_named:
            suggests = was.role == Role.FIELD and (move.action.foreground.menus or move.action.outcome.menus)
            if was.role == Role.DROP_DOWN or suggests:
                move.control = replace(was, role=Role.SUGGESTION) if suggests else was
                move.command, move.shown = was.name, now.value
                return True
    return False


def _form_button(field: Control, move: Move) -> str | None:
    """Enter in a field presses the first button that follows it."""
    if field.role != Role.FIELD or field.column:
        return None
    reach = boxes.grown(field.box, round(400 * move.before.scale))
    buttons = (one for one in move.before.controls() if one.role == Role.BUTTON and one.is_named and not one.row)
    after = (one for one in buttons if boxes.bottom(one.box) > field.box.top and boxes.overlaps(one.box, reach))
    searches = words.says(field.name, words.SEARCHES)
    meaning = words.SEARCHES if searches else words.COMMITS | words.ACCEPTS | words.CREATES | {"log", "sign"}
    return next((one.name for one in after if words.says(one.name, meaning) and one.name_box), None)
