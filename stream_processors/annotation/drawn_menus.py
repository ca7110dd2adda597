"""Finds the menus that no record tells of: those that a page or Swing draws within its window, and all in a video."""

from dataclasses import replace

import numpy as np

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.changes import CHANGE_CONTRAST, changed_pixels, contrast
from deskwise.stream_processors.annotation.actions import InputAction
from deskwise.stream_processors.annotation.frames import FrameSequence

_LONGEST_PATH = 4
_REACH = 200  # pixels from the click; a submenu opens at the far end of its row
_LOWEST, _NARROWEST, _WIDEST = 36, 60, 700
_THIN = 24  # pixels; the height of a row that loses its focus ring


def infer_menus(actions: list[InputAction], frames: FrameSequence) -> None:
    """A menu is a panel that a click opens beside itself, and that soon goes again."""
    for at, opener in enumerate(actions):
        if opener.foreground.menus or opener.outcome.menus or opener.changes_window or opener.kind == "drag":
            continue
        if (first := _first_menu(opener, frames)) is None:
            continue
        menus = (first, *_submenu(first, _unhovered(opener), opener.until, frames))
        path = [(opener, menus)]
        for action in actions[at + 1 : at + 1 + _LONGEST_PATH]:
            if action.kind != "click" and action.text != "escape":
                break
            inside = any(action.point and menu.contains(*action.point) for menu in menus)
            # A click elsewhere that changes more than the panel was no dismissal: the panel was part of the page.
            left = frames.change(opener.before, action.until).amount
            if not inside and left > 0.5 * frames.change(opener.before, opener.until).amount:
                break
            if _is_gone(first, opener, action, frames):
                opener.first_menu = first
                for (earlier, shown), later in zip(path, actions[at + 1 :], strict=False):
                    earlier.outcome = replace(earlier.outcome, menus=shown)
                    later.foreground = replace(later.foreground, menus=shown)
                break
            menus += _submenu(menus[-1], action.before, action.until, frames)
            if not inside or len(menus) <= len(path):
                break
            path.append((action, menus))


def _unhovered(opener: InputAction) -> int:
    """The picture with its answer, and with nothing that the pointer has opened since."""
    return min(opener.after, opener.moved_on) if opener.moved_on and opener.moved_on > opener.before else opener.after


def _first_menu(opener: InputAction, frames: FrameSequence) -> Box | None:
    """The one that stands open in the end, since the pointer may slide along the bar, but without its submenu."""
    at_once, in_the_end = (_panel(opener, index, frames) for index in (_unhovered(opener), opener.until))
    stays = at_once and in_the_end and boxes.within(at_once, in_the_end) and abs(at_once.left - in_the_end.left) <= 4
    return at_once if stays else in_the_end


def _panel(action: InputAction, index: int, frames: FrameSequence) -> Box | None:
    """The one thing that a click has brought up by then, if it lies at the click and is no larger than a menu."""
    if action.point is None or action.kind == "scroll":
        return None
    parts = frames.change(action.before, index).parts
    near = [part for part in parts if boxes.distance(part, action.point) <= _REACH and part.height >= _LOWEST]
    if not near or not _NARROWEST <= (panel := near[0]).width <= _WIDEST:
        return None
    others = [part for part in parts if not boxes.overlaps(part, boxes.grown(panel, 40))]
    elsewhere = sum(map(boxes.area, others[1:] if others and others[0].height <= _THIN else others))
    if elsewhere >= 0.5 * boxes.area(panel) or boxes.area(panel) >= 0.35 * boxes.area(
        boxes.extent(frames.picture(index))
    ):
        return None
    return _under_its_title(panel, action, index, frames)


def _under_its_title(panel: Box, action: InputAction, index: int, frames: FrameSequence) -> Box:
    """The title that was clicked lights up, and so makes one change with its menu."""
    before, after = frames.picture(action.before), frames.picture(index)
    on_top = action.point is not None and 0 <= action.point[1] - panel.top < _THIN
    if action.kind != "click" or not action.point or not on_top or before.shape != after.shape:
        return panel
    changed = changed_pixels(before, after, panel) > 0
    columns = np.flatnonzero(changed[len(changed) // 2 :].any(axis=0))
    if not len(columns) or columns[-1] - columns[0] < _NARROWEST:
        return panel
    top = int(changed[:, columns[-1] - 3 : columns[-1] + 1].any(axis=1).argmax())
    if not action.point[1] < panel.top + top < panel.top + 2 * _THIN:
        return panel
    return boxes.spanning(panel.left + columns[0], panel.top + top, panel.left + columns[-1] + 1, bottom(panel))


def _submenu(parent: Box, since: int, until: int, frames: FrameSequence) -> tuple[Box, ...]:
    """What came up at its right edge, by a click or by hovering. That makes one change with the row that lit up."""
    for part in frames.change(since, until).parts:
        beside = boxes.spanning(right(parent), part.top, right(part), bottom(part))
        adjoins = part.left <= right(parent) + 8 and part.top < bottom(parent) and parent.top < bottom(part)
        if adjoins and beside.height >= _LOWEST and _NARROWEST <= beside.width <= _WIDEST:
            return (beside,)
    return ()


def _is_gone(panel: Box, opener: InputAction, action: InputAction, frames: FrameSequence) -> bool:
    before, shown, after = (frames.picture(index) for index in (opener.before, opener.until, action.until))
    if not before.shape == shown.shape == after.shape:
        return True
    drawn = contrast(boxes.cut(before, panel), boxes.cut(shown, panel)) > 2 * CHANGE_CONTRAST
    changed = changed_pixels(shown, after, panel) > 0
    return bool(changed.mean() > 0.7 or (drawn.any() and changed[drawn].mean() > 0.7))
