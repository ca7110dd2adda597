"""Turns actions into moves, each with its target and its text."""

from dataclasses import replace

import numpy as np

from deskwise.schemas.activity import Box
from deskwise.screen import boxes, words
from deskwise.screen.labels import likeness, plain
from deskwise.stream_processors.annotation import accessible, cells, dials, rows, targets, ticks, typed_text
from deskwise.stream_processors.annotation.actions import Action
from deskwise.stream_processors.annotation.moves import Move, Target
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision.controls import TALLEST_CONTROL, Screen

_KEEPS_FOCUS = ("ctrl+a", "backspace", "delete", "home", "end", "left", "right", "shift+home", "shift+end", "ctrl+v")
_EDITABLE = ("field", "text area", "cell", "drop-down list")
_ONE_KEY_SECONDS = 0.2  # typing that lasts longer went on into whatever its first letter opened
_MOST_ROWS = 30


def name_moves(actions: list[Action], sight: Sight) -> list[Move]:
    moves: list[Move] = []
    focused: Target | None = None
    written: dict[int, Box | None] = {}

    def writing(at: int) -> Box | None:
        if at not in written:
            click = next((one for one in reversed(actions[max(0, at - 4) : at]) if one.text not in _KEEPS_FOCUS), None)
            written[at] = typed_text.locate(actions[at], click.point if click else None, sight)
        return written[at]

    for at, action in enumerate(actions):
        view = sight.view(action.before, action.scene, action.point)
        if action.kind == "key":
            moves.append(_key(action, view, sight))
            in_form = action.text == "enter" and not (action.scene.window.dialog or action.scene.menus)
            if in_form and focused and focused.role == "field":
                moves[-1].submits = _form_button(focused.box, action, moves[-2].view, sight)
            stays = action.text in _KEEPS_FOCUS or (focused and focused.role == "text area" and action.text == "enter")
            focused = focused if stays and not (focused and focused.role == "cell") else None
        elif action.kind == "type":
            if action.text == "":
                continue
            command = None if focused or action.secret else _typed_command(action, view, sight)
            moves.append(command or typed_text.name_typing(action, writing(at), focused, sight))
            focused = moves[-1].target
        elif action.kind == "scroll":
            moves.append(_scroll(action, view, sight))
        else:
            typing = _typing_after(at, actions)
            typed_into = typing is not None and _lands_in(action, writing(typing), actions[typing], view, sight)
            unseen = at > 0 and _menu_is_unseen(actions[at - 1], action, sight)
            moves += [_blind_choice(action, view)] if unseen else _click(action, view, sight, typed_into)
            focused = moves[-1].target if moves[-1].role in _EDITABLE else None
        if focused and focused.role == "field" and not focused.named and any(map(_opens_search, moves[-4:])):
            focused.label, focused.named = "Search field", True
        if action.changes_window:
            focused = None
    _mark_closers(moves)
    return moves


def _key(action: Action, view: Box, sight: Sight) -> Move:
    move = Move(action, view, text=action.text)
    focus = accessible.told_by(action.element, (0, 0)) if action.text in ("enter", "space") else None
    if action.text == "enter" and action.scene.menus:
        move.submits = _highlighted(action, sight)
    elif focus and focus.role in ("button", "link"):
        move.submits = focus.label
    elif focus and focus.role in ("check box", "radio button") and action.text == "space":
        move.sets = focus.label
    return move


def _typed_command(action: Action, view: Box, sight: Sight) -> Move | None:
    """With no tree a recorder can't tell typing from a Space that ticks a box, or a letter that picks from a menu."""
    if action.text is not None or accessible.role_of(action.element) in _EDITABLE:
        return None
    if label := ticks.by_space(action, view, sight):
        return Move(replace(action, kind="key", text="space"), view, text="space", sets=label)
    if not action.scene.menus or action.outcome.menus or action.ended - action.began > _ONE_KEY_SECONDS:
        return None
    move = Move(replace(action, kind="key"), view)
    if action.changes_window:
        screen = sight.screen(action.before, boxes.grown(action.scene.menus[-1], -2))
        items = (plain(text.text) for line in screen.parts.lines[:_MOST_ROWS] if (text := screen.read(line)))
        move.submits = next((item for item in items if likeness(item, action.outcome.window.title) > 0.9), None)
    return move


def _highlighted(action: Action, sight: Sight) -> str | None:
    """The menu's row whose ground is unlike that of the others."""
    menu = action.scene.menus[-1]
    screen = sight.screen(action.before, boxes.grown(menu, -2))
    strips = [boxes.cut(screen.pixels, Box(menu.left + 4, line.top, menu.width - 8, 3)) for line in screen.parts.lines]
    if len(strips) < 3 or not all(strip.size for strip in strips):
        return None
    grounds = np.array([np.median(strip, axis=(0, 1)) for strip in strips])
    odd = np.abs(grounds - np.median(grounds, axis=0)).sum(axis=1)
    item = screen.menu_item(boxes.centre(screen.parts.lines[odd.argmax()]), menu)
    return plain(item.text.text) if item.text and odd.max() > 30 else None


def _form_button(field: Box, action: Action, view: Box, sight: Sight) -> str | None:
    screen = sight.screen(action.before, view)
    below = screen.parts.lines_in(Box(field.left - 300, boxes.bottom(field), field.width + 400, 200))
    buttons = (screen.control_at(boxes.centre(line)) for line in below[:8] if _is_on_a_button(line, screen))
    labels = (plain(button.text.text) for button in buttons if button.role == "button" and button.text)
    return next(
        (label for label in labels if words.starts_with_verb(label) and label.lower() not in words.CANCELS), None
    )


def _is_on_a_button(line: Box, screen: Screen) -> bool:
    outline = screen.layout.outline(boxes.centre(line))
    return outline is not None and outline.height < 64 and abs(boxes.centre(outline)[0] - boxes.centre(line)[0]) <= 4


def _opens_search(move: Move) -> bool:
    """A search bar seldom has a caption."""
    command = move.label.lower().partition("/")[0] if move.role != "menu" else ""
    return move.chord == "ctrl+f" or command in ("find", "search", "查找", "搜索")


def _mark_closers(moves: list[Move]) -> None:
    """A dialog has closed when a window that was there before it is in front again."""
    beneath: list[int] = []
    for move in moves:
        before, after = move.action.scene.window, move.action.outcome.window
        if move.action.changes_window:
            move.closes_dialog = before.dialog and (after.id in beneath or not after.dialog)
            beneath = beneath[: beneath.index(after.id)] if after.id in beneath else [*beneath, before.id]


def _typing_after(at: int, actions: list[Action]) -> int | None:
    for later in range(at + 1, min(at + 5, len(actions))):
        if actions[later - 1].changes_window:
            break
        if actions[later].kind == "type":
            return later
        if actions[later].kind != "key" or actions[later].text not in _KEEPS_FOCUS:
            break
    return None


def _lands_in(click: Action, written: Box | None, typing: Action, view: Box, sight: Sight) -> bool:
    """Whether the typing that follows a click goes to where the click was."""
    if click.point is None or click.scene.menu_at(click.point) or click.kind not in ("click", "double_click"):
        return False
    if typing.element and typing.element.box:
        return typing.element.box.contains(*click.point)
    outline = sight.screen(click.before, view).layout.outline(click.point)
    if written is None:
        return typing.secret or not sight.film.change(click.before, click.after).amount
    if outline is None:
        return (
            abs(boxes.centre(written)[1] - click.point[1]) < 14
            or not sight.film.change(click.before, click.after).amount
        )
    # The highlight of the caret's line cuts that line out of its pane.
    return boxes.overlaps(written, boxes.grown(outline, 0, 8) if outline.height > TALLEST_CONTROL else outline)


def _menu_is_unseen(opener: Action, action: Action, sight: Sight) -> bool:
    """A menu that is used within a moment may be in no frame, which then shows what lies under it."""
    menu = action.scene.menu_at(action.point)
    if menu is None or menu in opener.scene.menus or not sight.film.shows(opener.before):
        return False
    if accessible.role_of(action.element) in ("menu", "menu item"):
        return False
    drawn = sight.film.change(opener.before, action.before).inside(boxes.grown(menu, -4))
    # With no frame since, the one taken as the opener was pressed may already hold the menu.
    return not drawn and (opener.before < action.before or sight.film.cels[opener.before].at < opener.began - 0.02)


def _blind_choice(action: Action, view: Box) -> Move:
    window = action.outcome.window
    label = f"Item that opens “{window.title}”" if action.changes_window and window.dialog else "Unnamed item"
    return Move(
        action, view, Target(label, "menu item", boxes.around(action.point or (0, 0), 80, 20), None, False, False)
    )


def _click(action: Action, view: Box, sight: Sight, typed_into: bool) -> list[Move]:
    target = targets.name_click(action, view, sight, typed_into=typed_into)
    if target.role == "field" and not target.named:
        typed_text.name_by_placeholder(target, sight.screen(action.before, view))
    move = Move(action, view, target)
    move.folds = rows.folds(move, sight)
    if action.kind == "drag":
        move.text = _direction(action)
        return [dials.as_slider(move, sight) or replace(move, text=_destination(action, target, sight) or move.text)]
    if action.kind != "right_click" and not typed_into:
        move = dials.as_arrow(move, sight) or move
    if action.kind == "double_click" and move.role in ("button", "check box") and not action.changes_window:
        # Pressing a calculator's 1 twice in a hurry is no double click.
        return [replace(move, action=replace(action, kind="click", count=1)) for _ in range(action.count)]
    return [move]


def _direction(action: Action) -> str:
    (x, y), (end_x, end_y) = action.point or (0, 0), action.end or (0, 0)
    across, down = end_x - x, end_y - y
    return ("right" if across > 0 else "left") if abs(across) > abs(down) else ("down" if down > 0 else "up")


def _destination(action: Action, start: Target, sight: Sight) -> str | None:
    (x, y), (end_x, end_y) = action.point or (0, 0), action.end or (0, 0)
    if start.role == "cell" and (corners := cells.cell_address(action.until, action, sight)):
        return corners[0] if corners[-1] == start.label else corners[-1]
    if start.role in ("slider", "scroll bar", "title bar") or not sight.film.shows(action.before):
        return None
    screen = sight.screen(action.before, sight.view(action.before, action.scene, action.end))
    pane = screen.layout.outline((end_x, end_y))
    if pane and not pane.contains(x, y) and (named := targets.name_pane(pane, screen)).named:
        return named.label
    end = targets.name_point((end_x, end_y), screen)
    return end.label if end.named and end.label != start.label else None


def _scroll(action: Action, view: Box, sight: Sight) -> Move:
    point = action.point or (0, 0)
    if menu := action.scene.menu_at(point):
        return Move(action, view, Target("Open list", "area", menu, None, False, False), action.text)
    screen = sight.screen(action.before, view)
    pane = screen.layout.outline(point)
    moved = sight.film.change(action.before, action.after).inside(view)
    if moved and (pane is None or pane.height < 100):
        pane = boxes.joined(moved)
    target = targets.name_pane(pane or view, screen)
    target.label = plain(target.label)
    return Move(action, view, target, action.text)
