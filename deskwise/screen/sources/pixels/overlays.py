"""Finds the dialogs, menus and lists that a page draws over itself, of which the window system knows nothing."""

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.sources.pixels.colours import brightness, ground_of
from deskwise.screen.sources.pixels.frames import ARROWS
from deskwise.screen.sources.pixels.outlines import TALLEST_CONTROL
from deskwise.screen.sources.pixels.parts import Parts, in_rows

_SMALLEST_DIALOG = 180  # wide
_VEIL = 0.87  # the brightest that anything beside a dialog is, against the dialog's ground
_SHADOW = (1, 12)  # how far below a popup its shadow is dark, and gone
_SHADOW_DEPTH = 7  # levels
_HANGS = 22  # the most between a popup and the words that it opened from
_WIDEST_MENU = 480


def find_dialog(parts: Parts) -> Box | None:
    """A centred box beside which everything is dimmed, on both sides. Its head, body and foot may be outlined apart."""
    width = parts.box.width
    centred = [
        box
        for box in parts.outlines
        if parts.px(_SMALLEST_DIALOG) <= box.width < 0.95 * width and abs(box.left + right(box) - width) <= parts.px(40)
    ]
    for box in reversed(centred):
        ground = brightness(ground_of(parts.pixels, box))
        beside = [
            Box(8, box.top, box.left - 16, box.height),
            Box(right(box) + 8, box.top, width - right(box) - 32, box.height),
        ]
        views = [
            cv2.cvtColor(view, cv2.COLOR_BGR2GRAY) for one in beside if (view := boxes.cut(parts.pixels, one)).size
        ]
        if len(views) == 2 and all(view.max() < _VEIL * ground for view in views):
            whole = boxes.joined(
                one for one in centred if abs(one.left - box.left) <= 2 and abs(one.width - box.width) <= 4
            )
            # A card on a dark page has nothing around it that could have been dimmed.
            veil = brightness(ground_of(parts.pixels, beside[0]))
            around = boxes.grown(whole, width, parts.px(200))
            dimmed = [
                one
                for one in parts.lines_in(around)
                if not boxes.overlaps(one.box, whole) and brightness(parts.paint(one.box).ink) < veil
            ]
            if whole.height > parts.px(TALLEST_CONTROL) and dimmed and parts.lines_in(whole):
                return whole
    return None


def find_popups(parts: Parts) -> list[Box]:
    """Narrow boxes that float over the page, and hold nothing but labels that start under each other."""
    found: list[Box] = []
    for stack in _stacked(parts):
        box = _below_its_field(stack, parts)
        rows = in_rows(parts.lines_in(box))
        if (
            len(rows) < 1 + (box == stack)
            or any(boxes.overlaps(box, other) for other in found)
            or not _floats(box, stack, parts)
        ):
            continue
        starts = [row[0].box.left for row in rows]
        flush = sum(abs(start - np.median(starts)) <= parts.px(3) for start in starts) >= 0.8 * len(rows)
        heights = [row[0].box.height for row in rows]
        full = box.height <= len(rows) * parts.px(48) and max(heights) <= 1.7 * min(heights)
        inner = any(boxes.within(one, box) and box.width / 4 < one.width < 0.85 * box.width for one in parts.outlines)
        if flush and full and not inner and all(len(row) <= 2 for row in rows):
            found.append(box)
    return found


def _stacked(parts: Parts) -> list[Box]:
    """A highlight or a separator cuts a menu into outlines of one width."""
    stacks: list[Box] = []
    for box in sorted((one for one in parts.outlines if one.width <= parts.px(_WIDEST_MENU)), key=lambda one: one.top):
        for at, over in enumerate(stacks):
            if (
                abs(over.left - box.left) <= 2
                and abs(over.width - box.width) <= 3
                and box.top - bottom(over) <= parts.px(12)
            ):
                stacks[at] = boxes.union(over, box)
                break
        else:
            stacks.append(box)
    return stacks


def _below_its_field(stack: Box, parts: Parts) -> Box:
    """A picker's list shares its sides with the picker, and may begin with a field to search it."""
    arrows = [parts.holder(icon.box) for icon in parts.icons_in(stack) if icon.name in ARROWS][:1]
    fields = [
        one for one in parts.outlines if boxes.within(one, stack) and 0.85 * stack.width < one.width < stack.width - 4
    ]
    heads = [one for one in arrows if one.top == stack.top and one != stack]
    heads += [one for one in fields if heads and one.top - bottom(heads[0]) <= parts.px(_HANGS)]
    return boxes.spanning(stack.left, max(map(bottom, heads)) + 2, right(stack), bottom(stack)) if heads else stack


def _floats(box: Box, stack: Box, parts: Parts) -> bool:
    """Whether it hangs from something, and either casts a shadow or cuts off a rule of the page."""
    if parts.holder(stack).width < 1.3 * stack.width:
        return False  # a part of a side bar
    near, far, inset = parts.px(_SHADOW[0]) + 1, parts.px(_SHADOW[1]), parts.px(6)
    sides = [Box(x, stack.top + inset, 2, stack.height - 2 * inset) for x in (box.left - inset, right(box) + inset)]
    touching = (one for one in parts.outlines if boxes.overlaps(one, sides[0]) or boxes.overlaps(one, sides[1]))
    if any(abs(one.top - box.top) <= 2 and not boxes.within(box, one) for one in touching):
        return False  # a table's column
    over = Box(box.left, box.top - parts.px(_HANGS), box.width, parts.px(_HANGS) - 2)
    if not boxes.cut(parts.edges.drawn, over).any():
        return False
    under = boxes.cut(parts.pixels, Box(box.left + box.width // 4, bottom(box) + near, box.width // 2, far))
    beside = boxes.cut(parts.pixels, Box(right(box) + near, box.top + box.height // 2, far, box.height // 2 - inset))
    shadow = _brightens(under, _SHADOW_DEPTH) and _brightens(beside.swapaxes(0, 1), _SHADOW_DEPTH // 2)
    cut_off = [
        set(np.flatnonzero(view.min(axis=1))) for one in sides if (view := boxes.cut(parts.edges.level, one)).size
    ]
    middle = boxes.cut(parts.edges.level, sides[0]._replace(left=boxes.centre(box)[0], width=1))
    return shadow or (len(cut_off) == 2 and bool(cut_off[0] & cut_off[1] - set(np.flatnonzero(middle))))


def _brightens(view: Pixels, depth: int) -> bool:
    """Whether its rows do, step by step."""
    if min(view.shape[:2]) < 4:
        return False
    levels = np.median(view[:, ::4, 1], axis=1)
    return bool(levels[-1] - levels[0] >= depth and (np.diff(levels) > 0).sum() >= 3)
