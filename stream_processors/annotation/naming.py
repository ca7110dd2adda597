"""Turns actions into moves: reads the screens around each, and names what it was aimed at."""

from dataclasses import replace

from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.screen.model import LayerKind, Message, Screen
from deskwise.stream_processors.annotation import clicks, keys, typed_text
from deskwise.stream_processors.annotation.actions import Foreground, InputAction
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.screens import Screens


def name_moves(actions: list[InputAction], screens: Screens) -> list[Move]:
    moves: list[Move] = []
    point: Point | None = None
    for action in actions:
        if action.kind == "type" and action.text == "":
            continue
        box = action.element.box if action.element else None
        point = action.point or (boxes.centre(box) if box else point)
        move = _observed(action, point, screens)
        if action.kind == "key":
            keys.name_key(move, moves)
        elif action.kind == "type":
            if not keys.name_typed_key(move, moves):
                typed_text.name_typing(move, moves, screens)
        else:
            clicks.name_pointing(move, moves, screens)
        if action.kind == "double_click" and move.role in (Role.BUTTON, Role.CHECK_BOX) and not move.changes_place:
            # Pressing a calculator's 1 twice in a hurry is no double click.
            single = replace(action, kind="click", count=1)
            moves += [replace(move, action=single) for _ in range(action.count)]
        else:
            moves.append(move)
    _mark_closers(moves)
    return moves


def _observed(action: InputAction, point: Point | None, screens: Screens) -> Move:
    moment = screens.before(action, point)
    before, after = screens.read(moment), screens.read(screens.settled(action, point))
    passing: list[Message] = []
    if action.kind in ("click", "key") and not action.changes_window:
        known = {message.text for message in (*before.messages, *after.messages)}
        shown = (message for one in screens.passing(action, point) for message in screens.read(one).messages)
        passing = list({message.text: message for message in shown if message.text not in known}.values())
    action.foreground, action.outcome = _with_popups(action.foreground, before), _with_popups(action.outcome, after)
    return Move(action, moment, before, after, tuple(passing))


def _with_popups(foreground: Foreground, screen: Screen) -> Foreground:
    """Those that a page draws itself are in no record, but on its screen."""
    drawn = tuple(layer.box for layer in screen.popups if not foreground.shows(layer.box))
    dialogs = [layer.box for layer in screen.layers[1:] if layer.kind == LayerKind.DIALOG]
    listed = [layer.box for layer in screen.popups]
    menus = (menu for menu in foreground.menus if menu in listed or not any(boxes.within(box, menu) for box in dialogs))
    return replace(foreground, menus=(*menus, *drawn))


def _mark_closers(moves: list[Move]) -> None:
    """A dialog has closed when what was there before it is in front again."""
    openers: list[Move] = []
    for move in moves:
        if move.changes_place:
            at = next((at for at, opener in enumerate(openers) if opener.place == move.next_place), None)
            move.closes_dialog = bool(move.before.dialog) and (at is not None or not move.after.dialog)
            move.beneath = openers[at] if at is not None and move.closes_dialog else None
            openers = [*openers, move] if at is None else openers[:at]
