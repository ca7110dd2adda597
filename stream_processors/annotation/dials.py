"""Sliders and the arrows of number fields, known by how they move, and the numbers that they are set to."""

import re
from dataclasses import replace

import numpy as np

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.screen.labels import plain
from deskwise.stream_processors.annotation.moves import Move, Target
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision.controls import Screen
from deskwise.vision.layout import OUTLINE_CONTRAST

_NUMBER = re.compile(r"(-?\d{1,5}(?:[.,]\d{1,3})?) ?(?:[%°]|[a-zA-Z]{2})?")
_THICKEST_KNOB = 48  # with the pointer on it, which a video shows
_WIDEST_NUMBER = 90
_READOUT_REACH = (400, 36)  # pixels from the knob: a value shows over it, or at the end of its track
_ARROW_REACH = 160  # pixels from a number to the arrows of its field


def as_slider(move: Move, sight: Sight) -> Move | None:
    """A drag along a strip with no text on it, that changes both of its ends."""
    action, target = move.action, move.target
    if not (target and action.point and action.end and sight.film.shows(action.before)):
        return None
    changed = sight.film.change(action.before, action.after).parts
    if target.role != "slider":
        screen = sight.screen(action.before, move.view)
        knobs = [_knob_at(point, changed) for point in (action.point, (action.end[0], action.point[1]))]
        if target.role in ("cell", "list item", "title bar", "scroll bar") or not (knobs[0] and knobs[1]):
            return None
        way = boxes.joined((knobs[0], knobs[1]))
        if way.width < 30 or any(line.width > 2 * line.height for line in screen.parts.lines_in(way)):
            return None  # Text was selected.
        track = _track(way._replace(top=action.point[1] - 12, height=24), screen)
        if not (captions := screen.captions(track)):
            return None
        target = Target(plain(captions[0].text), "slider", track, captions[0].box)
    near = boxes.grown(boxes.around(action.end, 2, 2), *_READOUT_REACH)
    if move.text in ("up", "down"):
        near = boxes.grown(target.box, _READOUT_REACH[1])
    screen = sight.screen(action.after, boxes.grown(near, 12))
    lines = [line for line in screen.parts.lines_in(near) if any(boxes.overlaps(line, part) for part in changed)]
    values = (_number(line, screen) for line in sorted(lines, key=lambda line: boxes.area(line))[:4])
    value = next(filter(None, values), None)
    return replace(move, target=target, sets=target.label if target.named else None, value=value and value[0])


def as_arrow(move: Move, sight: Sight) -> Move | None:
    """A click on something nameless that makes the number before it, in its row, go up or down."""
    action, target = move.action, move.target
    if not (target and action.point) or action.changes_window or action.opens_menu:
        return None
    if target.role != "field" and (target.role != "button" or (target.named and target.label not in "+-−")):
        return None
    x, y = action.point
    row = boxes.spanning(x - _ARROW_REACH, y - 20, x - 10, y + 20)
    film = sight.film
    if not film.change(action.before, action.after).inside(row) or not film.shows(action.before):
        return None
    numbers = []
    for index in (action.before, action.after):
        screen = sight.screen(index, move.view)
        lines = [line for line in (*screen.parts.lines, *screen.parts.icons) if boxes.within(line, row)]
        found = ((line, _number(line, screen)) for line in sorted(lines, reverse=True)[:2])
        numbers += [(line, number) for line, number in found if number][:1]
    if len(numbers) < 2:
        return None
    was, now = (float(number[1].replace(",", ".")) for _, number in numbers)
    if was == now:
        return None
    caption = target.label if target.role == "field" and target.named else None
    if caption is None and (captions := screen.captions(boxes.grown(numbers[1][0], 8))):
        caption = plain(captions[0].text)
    label = f"{'Up' if now > was else 'Down'} arrow of " + (f"“{caption}”" if caption else "the number")
    arrow = Target(label, "button", boxes.around(action.point, 14, 10), None, False, False)
    return replace(move, target=arrow, sets=caption, value=numbers[1][1][0] if action.count == 1 else None)


def _knob_at(point: Point, changed: tuple[Box, ...]) -> Box | None:
    return next((part for part in changed if part.height <= _THICKEST_KNOB and boxes.distance(part, point) <= 8), None)


def _track(way: Box, screen: Screen) -> Box:
    """The knob's way, and on to the left and right for as long as something is drawn."""
    region = screen.parts.region
    band = boxes.cut(screen.pixels, way._replace(left=region.left, width=region.width))
    bare = region.left + np.flatnonzero(np.ptp(band, axis=0).max(axis=1) <= OUTLINE_CONTRAST)
    left = bare[bare < way.left].max(initial=region.left)
    right = bare[bare > boxes.right(way)].min(initial=boxes.right(region))
    return boxes.spanning(left + 6, way.top, right, boxes.bottom(way))


def _number(line: Box, screen: Screen) -> re.Match[str] | None:
    if not 4 < line.width <= _WIDEST_NUMBER:
        return None
    # A caret at either end, which would read as a 1, is taller than the digits.
    ink = screen.layout.ink(line) > 0
    rows = np.flatnonzero(ink[:, 2:-2].any(axis=1))
    if len(rows) and line.height - len(rows) >= 4:
        first = bool(ink[: rows[0], :2].any() or ink[rows[-1] + 1 :, :2].any())
        line = Box(line.left + 2 * first, line.top + int(rows[0]), line.width - 2, len(rows))
    text = screen.read(line)
    return text and _NUMBER.fullmatch(text.text)
