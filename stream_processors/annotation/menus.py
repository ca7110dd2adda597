"""Tidies the moves made in menus, so that each path is one click a level and leads to the item that was chosen."""

from dataclasses import replace
from itertools import pairwise

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.stream_processors.annotation import unnamed
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.screens import Screens

_BROWSING = ("escape", "up", "down", "left", "right")
_SHADOW = 40  # pixels around a menu that change when it closes
_BESIDE = 30  # pixels by which a submenu may overlap its menu, or a menu miss its title


def tidy_menus(moves: list[Move], screens: Screens) -> list[Move]:
    kept: list[Move] = []
    path: list[Move] = []
    for move in moves:
        action = move.action
        if not path:
            opens = action.opens_menu and move.role != Role.FIELD and move.kind not in ("type", "hover")
            opens &= not (move.pasted or action.foreground.menus or move.changes_place)
            (path if opens else kept).append(move)
        elif move.kind in ("key", "scroll") or action.foreground.menu_at(action.point):
            path.append(move)
            if not action.outcome.menus or move.changes_place:
                kept += [] if move.chord == "escape" and _only_browsed(path) else _straighten(path, screens)
                path = []
        elif (
            move.role == Role.FIELD and action.outcome.menus and path[0].role == Role.DROP_DOWN and move.kind == "click"
        ):
            path.append(move)  # The list's own search field.
        elif move.kind == "type" or not action.foreground.menus or not _only_browsed(path) or _did_more(path[0]):
            kept += [*path, move]
            path = []
        elif action.outcome.menus and move.label != path[0].label:
            path = [move]  # Another menu instead.
        else:
            kept += [move] if move.label != path[0].label and _went_through(move, screens) else []
            path = []
    return kept + ([] if path and _only_browsed(path) and not _did_more(path[0]) else path)


def _did_more(opener: Move) -> bool:
    """A command may bring up a popup by the way, as when a new form's first field offers its choices."""
    return opener.difference.moved_on or bool(opener.difference.added or opener.messages) or opener.kind == "key"


def _only_browsed(path: list[Move]) -> bool:
    """A panel that stays open may have had its boxes ticked."""
    clicks = all(move.action.opens_menu or move.kind != "click" or _opens_submenu(move) for move in path[1:])
    return clicks and all(move.chord in (None, *_BROWSING) for move in path[1:])


def _opens_submenu(move: Move) -> bool:
    """Hovering has often opened it before the click."""
    menus, disabled = move.action.outcome.menus, bool(move.control and move.control.disabled)
    return bool(menus) and (move.action.foreground.menu_at(move.action.point) != menus[-1] or disabled)


def _went_through(move: Move, screens: Screens) -> bool:
    """Most toolkits swallow the click that closes a menu."""
    action = move.action
    covered = boxes.grown(boxes.joined(action.foreground.menus), _SHADOW)
    parts = screens.frames.change(action.before, action.after).parts
    return move.changes_place or any(not boxes.overlaps(part, covered) for part in parts)


def _straighten(path: list[Move], screens: Screens) -> list[Move]:
    opener, chosen = path[0], path[-1]
    menus = chosen.action.foreground.menus
    last = chosen.action.foreground.menu_at(chosen.action.point)
    if last is None or chosen.role != Role.MENU_ITEM or any(move.kind == "key" for move in path):
        return path
    swapped = opener.role == Role.MENU and opener.action.first_menu not in (None, menus[0])
    if swapped and opener.control and not _hangs_from(menus[0], opener.control.box):
        # The pointer slid along the bar, which opens another menu without a click.
        title = (menus[0].left + 16, boxes.centre(opener.control.box)[1])
        opener = _click_at(title, opener, Role.MENU, screens)
    straight = [opener]
    for parent, child in pairwise(menus[: menus.index(last) + 1]):
        clicks = [move for move in path[1:-1] if move.kind == "click" and _leads_to(child, parent, move.action.point)]
        rests = [rest.point for move in path for rest in move.action.rests if _leads_to(child, parent, rest.point)]
        if clicks:
            straight.append(clicks[-1])
        elif min(abs(child.left - boxes.right(parent)), abs(parent.left - boxes.right(child))) < _BESIDE:
            row = _open_row(chosen, parent) or (rests[-1] if rests else (parent.left + 40, child.top + 14))
            straight.append(_click_at(row, chosen, Role.MENU_ITEM, screens))
    here = [move for move in path[1:-1] if move.action.foreground.menu_at(move.action.point) == last]
    return [*straight, *(move for move in here if not _opens_submenu(move)), chosen]


def _open_row(move: Move, menu: Box) -> Point | None:
    rows = move.before.layer_at((menu.left + 8, boxes.centre(menu)[1])).controls
    return next(
        (boxes.centre(row.box) for row in rows if row.node is not None and (row.expanded or row.selected)), None
    )


def _hangs_from(menu: Box, title: Box) -> bool:
    """A menu at the screen's edge is pushed left, so it need only lie under its title."""
    aligned = title.left - menu.left < _BESIDE - 6 or abs(menu.top - boxes.bottom(title)) > _BESIDE
    return menu.left - 6 <= boxes.centre(title)[0] and aligned


def _leads_to(child: Box, parent: Box, point: Point | None) -> bool:
    if point is None or not parent.contains(*point) or child.contains(*point):
        return False
    return child.top - 8 <= point[1] <= boxes.bottom(child)


def _click_at(point: Point, like: Move, role: Role, screens: Screens) -> Move:
    """A click that would have done what hovering did."""
    action = replace(like.action, point=point, element=None, tooltip=None, after=like.action.before)
    if role == Role.MENU_ITEM:
        action.outcome, action.until = action.foreground, action.before
    control = like.before.at(point)
    after = like.after if role == Role.MENU else like.before
    move = Move(action, like.moment, like.before, after, control=control and replace(control, role=role, is_data=False))
    unnamed.describe(move, screens)
    return move
