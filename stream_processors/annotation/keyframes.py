"""Picks each action's keyframes: by a window after its input, and by MOG2 for what comes later."""

from dataclasses import replace

from deskwise.schemas.activity import Box
from deskwise.stream_processors.annotation.actions import Action
from deskwise.stream_processors.annotation.film import Cel, Film
from deskwise.vision import boxes
from deskwise.vision.changes import CHANGE_CONTRAST, changed_pixels
from deskwise.vision.layout import contrast

_ANSWER_SECONDS = 0.6
"""What changes this soon after input is the answer to it."""
_LATE_PIXELS = 6000
"""Later, only a change as large as a small dialog is: highlights, tooltips and clocks are smaller."""
_LONGEST_MENU_PATH = 4
_MENU_REACH = 200  # pixels from the click; a submenu opens at the far end of its row


def pick_keyframes(actions: list[Action], film: Film) -> None:
    """Sets each action's `after`."""
    for action in actions:
        action.after = action.done
        if action.kind == "type" and action.before > 0 and _holds_first_key(film.cels[action.before], action):
            action.before -= 1
        for index in range(action.done + 1, action.until + 1):
            if film.cels[index].change.amount and _answers(index, action, film):
                action.after = index


def _answers(index: int, action: Action, film: Film) -> bool:
    cel = film.cels[index]
    hovering = action.moved_on is not None and index > action.moved_on
    if cel.at - action.ended <= _ANSWER_SECONDS and not hovering:
        return True
    so_far = film.change(action.before, action.after)
    if not so_far.amount:
        # The first change is the answer however late it is, unless it lies where the pointer has gone.
        return (
            not hovering
            or cel.foreground >= _LATE_PIXELS
            or cel.at - action.ended <= _ANSWER_SECONDS
            or _is_here(cel, action)
        )
    goes_on = (boxes.overlaps(boxes.grown(one, 16, 0), part) for one in so_far.parts for part in cel.change.parts)
    if action.kind == "type" and any(goes_on):
        return True  # A busy application draws the last characters late.
    # In an open menu, what changes is the pointer's doing.
    return cel.foreground >= _LATE_PIXELS and not (action.outcome.menus and so_far.amount >= _LATE_PIXELS // 10)


def _is_here(cel: Cel, action: Action) -> bool:
    return action.point is None or any(boxes.distance(part, action.point) < 40 for part in cel.change.parts)


def _holds_first_key(cel: Cel, typing: Action) -> bool:
    """The picture that a recorder takes as it hears of a key may already show it."""
    return cel.at >= typing.began - 0.02 and all(part.height <= 32 for part in cel.change.parts)


def infer_menus(actions: list[Action], film: Film) -> None:
    """Adds the menus that no record tells of: a panel that a click opens beside itself, and that soon goes again."""
    for at, opener in enumerate(actions):
        if opener.scene.menus or opener.outcome.menus or opener.changes_window or opener.kind == "drag":
            continue
        if (panel := _panel(opener, film)) is None:
            continue
        menus: tuple[Box, ...] = (panel,)
        path = [(opener, menus)]
        for action in actions[at + 1 : at + 1 + _LONGEST_MENU_PATH]:
            if action.kind != "click" and action.text != "escape":
                break
            inside = any(action.point and menu.contains(*action.point) for menu in menus)
            # A click elsewhere that changes more than the panel was no dismissal: the panel was part of the page.
            left = film.change(opener.before, action.until).amount
            if not inside and left > 0.5 * film.change(opener.before, opener.until).amount:
                break
            if _is_gone(panel, opener, action, film):
                for (earlier, shown), later in zip(path, actions[at + 1 :], strict=False):
                    earlier.outcome, later.scene = (
                        replace(earlier.outcome, menus=shown),
                        replace(later.scene, menus=shown),
                    )
                break
            submenu = _panel(action, film)
            if not submenu or not inside:
                break
            menus += (boxes.spanning(boxes.right(menus[-1]), submenu.top, boxes.right(submenu), boxes.bottom(submenu)),)
            path.append((action, menus))


def _panel(action: Action, film: Film) -> Box | None:
    """The one thing that a click brought up, if it lies at the click and is no larger than a menu."""
    if action.point is None or action.kind == "scroll":
        return None
    parts = film.change(action.before, action.until).parts
    near = [part for part in parts if boxes.distance(part, action.point) <= _MENU_REACH and part.height >= 36]
    if not near or not 60 <= (panel := near[0]).width <= 700:
        return None
    elsewhere = sum(boxes.area(part) for part in parts if not boxes.overlaps(part, boxes.grown(panel, 40)))
    screen = boxes.extent(film.picture(action.until))
    return panel if elsewhere < 0.5 * boxes.area(panel) and boxes.area(panel) < 0.35 * boxes.area(screen) else None


def _is_gone(panel: Box, opener: Action, action: Action, film: Film) -> bool:
    before, shown, after = (film.picture(index) for index in (opener.before, opener.until, action.until))
    if not before.shape == shown.shape == after.shape:
        return True
    drawn = contrast(boxes.cut(before, panel), boxes.cut(shown, panel)) > 2 * CHANGE_CONTRAST
    changed = changed_pixels(shown, after, panel) > 0
    return bool(changed.mean() > 0.7 or (drawn.any() and changed[drawn].mean() > 0.7))
