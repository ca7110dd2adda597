"""Tidies the moves made in menus, so that each path is one click a level and leads to the item that was chosen."""

from dataclasses import replace
from itertools import pairwise

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.stream_processors.annotation import targets
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.sight import Sight

_BROWSING = ("escape", "up", "down", "left", "right")


def tidy_menus(moves: list[Move], sight: Sight) -> list[Move]:
    kept: list[Move] = []
    path: list[Move] = []
    for move in moves:
        action = move.action
        if not path:
            opens = action.opens_menu and move.role != "field" and move.kind != "type"
            (path if opens and not action.changes_window else kept).append(move)
        elif move.kind in ("key", "scroll") or action.scene.menu_at(action.point):
            path.append(move)
            if not action.outcome.menus or action.changes_window:
                kept += [] if move.chord == "escape" and _only_browsed(path) else _straighten(path, sight)
                path = []
        elif move.kind == "type" or not action.scene.menus or not _only_browsed(path):
            kept += [*path, move]
            path = []
        elif action.outcome.menus:
            path = [move]  # Another menu instead.
        else:
            kept += [move] if move.label != path[0].label and _went_through(move, sight) else []
            path = []
    return kept + ([] if _only_browsed(path) else path)


def _only_browsed(path: list[Move]) -> bool:
    """A panel that stays open may have had its boxes ticked."""
    return all(move.action.opens_menu or move.kind != "click" or _opens_submenu(move) for move in path[1:]) and all(
        move.chord in (None, *_BROWSING) for move in path[1:]
    )


def _opens_submenu(move: Move) -> bool:
    """Hovering has often opened it before the click."""
    menus = move.action.outcome.menus
    return bool(menus) and (
        move.action.scene.menu_at(move.action.point) != menus[-1] or bool(move.target and move.target.disabled)
    )


def _went_through(move: Move, sight: Sight) -> bool:
    """Most toolkits swallow the click that closes a menu."""
    action = move.action
    covered = boxes.grown(boxes.joined(action.scene.menus), 40)
    parts = sight.film.change(action.before, action.after).parts
    return action.changes_window or any(not boxes.overlaps(part, covered) for part in parts)


def _straighten(path: list[Move], sight: Sight) -> list[Move]:
    opener, chosen = path[0], path[-1]
    menus = chosen.action.scene.menus
    if (
        any(move.kind == "key" for move in path[1:])
        or (last := chosen.action.scene.menu_at(chosen.action.point)) is None
    ):
        return path
    swapped = opener.role == "menu" and opener.action.first_menu != menus[0]
    if swapped and opener.target and not _hangs_from(menus[0], opener.target.box):
        # The pointer slid along the bar, which opens another menu without a click.
        title = (menus[0].left + 16, boxes.centre(opener.target.box)[1])
        opener = _click_at(title, opener, sight)
    straight = [opener]
    for parent, child in pairwise(menus[: menus.index(last) + 1]):
        clicks = [move for move in path[1:-1] if move.kind == "click" and _leads_to(child, parent, move.action.point)]
        rests = [rest for move in path for rest in move.action.rests if _leads_to(child, parent, rest)]
        if clicks:
            straight.append(clicks[-1])
        elif _is_beside(child, parent):
            straight.append(_click_at(rests[-1] if rests else (parent.left + 40, child.top + 14), chosen, sight))
    here = [move for move in path[1:-1] if move.action.scene.menu_at(move.action.point) == last]
    return [*straight, *(move for move in here if not _opens_submenu(move)), chosen]


def _hangs_from(menu: Box, title: Box) -> bool:
    """A menu at the screen's edge is pushed left, so it need only lie under its title."""
    return menu.left - 6 <= boxes.centre(title)[0] and (
        title.left - menu.left < 24 or abs(menu.top - boxes.bottom(title)) > 30
    )


def _is_beside(child: Box, parent: Box) -> bool:
    return min(abs(child.left - boxes.right(parent)), abs(parent.left - boxes.right(child))) < 30


def _leads_to(child: Box, parent: Box, point: Point | None) -> bool:
    inside = point is not None and parent.contains(*point) and not child.contains(*point)
    return inside and point is not None and child.top - 8 <= point[1] <= boxes.bottom(child)


def _click_at(point: Point, like: Move, sight: Sight) -> Move:
    """A click that would have done what hovering did."""
    outcome = like.action.outcome if like.role == "menu" else like.action.scene
    action = replace(like.action, point=point, element=None, outcome=outcome, tooltip=None, after=like.action.before)
    return Move(action, like.view, targets.name_click(action, like.view, sight, typed_into=False))
