"""The items of a menu, or the choices of an open list."""

from dataclasses import replace
from itertools import pairwise
from statistics import median

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.labels import is_wordy
from deskwise.screen.model import Control, LayerKind
from deskwise.screen.sources.pixels.colours import ground_of, is_same
from deskwise.screen.sources.pixels.marks import state_of
from deskwise.screen.sources.pixels.parts import UNSURE, Parts, in_rows, pictured, written

_GRID_COLUMNS = 5  # more than a tick, a label, a shortcut and an arrow, so a calendar or a palette
_FLUSH = 12  # how far a list may start from its field's edge
_ROW_HEIGHT = 24


def opener_of(popup: Box, controls: list[Control], scale: float) -> Control | None:
    """The field or drop-down list that a popup hangs from or stands on."""
    near = boxes.grown(popup, 0, round(_FLUSH * scale))
    fields = (one for one in controls if one.role in (Role.FIELD, Role.DROP_DOWN) and boxes.overlaps(one.box, near))
    hanging = (one for one in fields if not boxes.within(one.box, popup))
    return next((one for one in hanging if abs(one.box.left - popup.left) <= _FLUSH * scale), None)


def kind_and_role(opener: Control | None) -> tuple[LayerKind, Role]:
    if opener is None:
        return LayerKind.MENU, Role.MENU_ITEM
    return LayerKind.LIST, Role.OPTION if opener.role == Role.DROP_DOWN else Role.SUGGESTION


def take_items(parts: Parts, popup: Box, role: Role) -> list[Control]:
    """Each item is as wide as the popup, and is named by its first words: its shortcut comes after them."""
    rows = in_rows(parts.lines_in(popup))
    middles = [boxes.centre(row[0].box)[1] for row in rows]
    pitch = round(median(b - a for a, b in pairwise(middles))) if len(rows) > 1 else parts.px(_ROW_HEIGHT)
    ground = ground_of(parts.pixels, popup)
    is_grid = any(len(row) >= _GRID_COLUMNS for row in rows)
    controls = []
    for row, middle in zip(rows, middles, strict=True):
        if is_grid:
            controls += [written(role, line, boxes.grown(line.box, parts.px(5)), UNSURE) for line in row]
            continue
        label = next(
            (line for line in row[:2] if is_wordy(line.text) and line.box.left < boxes.centre(popup)[0]), row[0]
        )
        box = boxes.common(popup, Box(popup.left, middle - pitch // 2, popup.width, pitch))
        before = parts.icons_in(boxes.spanning(box.left, box.top, label.box.left, bottom(box)))
        states = [state[1] for icon in before if (state := state_of(icon, parts))]
        checked = states[0] if states else True if any(icon.name == "Confirm" for icon in before) else None
        item = written(role, label, box, 1.0 if role == Role.MENU_ITEM else UNSURE)
        lit = not is_same(parts.paint(label.box).ground, ground)
        controls.append(replace(item, checked=checked, selected=lit, is_data=role == Role.SUGGESTION))
    loose = [icon for icon in parts.icons_in(popup) if not any(boxes.within(icon.box, one.box) for one in controls)]
    controls += [pictured(icon) for icon in loose if right(icon.box) < right(popup)]
    parts.take_all_in(popup)
    return controls
