"""Pictures with their names under them, as on a desktop, in a file manager or on a launcher."""

import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom
from deskwise.screen.changes import blobs
from deskwise.screen.labels import is_wordy
from deskwise.screen.model import Control
from deskwise.screen.sources.pixels.captions import has_colon
from deskwise.screen.sources.pixels.edges import closed
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.parts import UNSURE, Parts, as_one, written

_SIZES = (17, 280)  # from a toolbar's icon to a product's photograph
_SMALLEST_FILE = 30  # a smaller picture is a command's
_SMALLEST_CARD = 48  # an outline around a picture; a lower one is a button
_GAP = 22  # between a picture and its name, or half of a larger picture
_CENTRED = 0.15  # of the narrower of the two
_PATCHES = 7  # the gaps between the parts of one picture
_LONG_RULE = 56  # no part of a picture: the edge of a highlight or a card
_MOST_LINES = 3


def take_tiles(parts: Parts) -> list[Control]:
    """Their outlines are forgotten too, for those are a picture's details."""
    names = [line for line in parts.lines if is_wordy(line.text) and not has_colon(line)]
    tiles: list[Control] = []
    for picture in _pictures(parts, names):
        if any(boxes.within(picture, tile.box) for tile in tiles) or _is_control(picture, names, parts):
            continue
        if label := _label(picture, [line for line in names if line in parts.lines], parts):
            name = as_one(label)
            name = name._replace(text=name.text.replace("- ", ""))  # a word broken at the end of a line
            box = boxes.union(picture, name.box)
            card = parts.holder(box)
            box = card if _is_card_of(card, label, parts) else box
            role = Role.BUTTON if picture.height < parts.px(_SMALLEST_FILE) else Role.ITEM
            tiles.append(written(role, name, box, UNSURE))
            parts.take_all_in(box)
    parts.outlines = [
        box for box in parts.outlines if not any(boxes.within(box, boxes.grown(one.box, 4)) for one in tiles)
    ]
    return tiles


def _pictures(parts: Parts, names: list[Line]) -> list[Box]:
    """Largest first, so that a picture is named and not a detail of it."""
    edges, (least, most) = parts.edges, map(parts.px, _SIZES)
    drawn = np.copy(edges.coloured)
    for line in names:
        boxes.cut(drawn, boxes.grown(line.box, 2))[:] = 0
    for rule in (*blobs(edges.level), *blobs(edges.upright)):
        if max(rule.width, rule.height) > parts.px(_LONG_RULE) and min(rule.width, rule.height) <= parts.px(4):
            boxes.cut(drawn, boxes.grown(rule, 1))[:] = 0
    clumps = blobs(closed(drawn, parts.px(_PATCHES), parts.px(_PATCHES)))
    pictures = [box for box in clumps if least <= box.height <= most and 0.5 <= box.width / box.height <= 2.4]
    return sorted(pictures, key=boxes.area, reverse=True)


def _is_control(picture: Box, names: list[Line], parts: Parts) -> bool:
    """A button, a field or a block of text with words under it, as opposed to a picture."""
    after = Box(boxes.right(picture), picture.top, parts.px(_PATCHES + 3), picture.height)
    if any(
        boxes.overlaps(line.box, picture if has_colon(line) else after) for line in parts.lines if is_wordy(line.text)
    ):
        return True  # the icons before a list's labels, or a part of a form
    words = [line for line in names if boxes.within(line.box, picture)]
    outlined = any(boxes.within(box, picture) and boxes.area(box) > 0.7 * boxes.area(picture) for box in parts.outlines)
    if outlined and picture.width > 1.3 * picture.height:
        return bool(words) or picture.height < parts.px(_SMALLEST_CARD)
    return len(words) > 1 and picture.height < 2 * parts.px(_SMALLEST_CARD)


def _label(picture: Box, names: list[Line], parts: Parts) -> list[Line]:
    reach, card = max(min(parts.px(_GAP), picture.height * 2 // 3), picture.height // 2), parts.holder(picture)
    under = [
        line
        for line in names
        if -4 <= line.box.top - bottom(picture) <= reach and line.box.width <= parts.px(_SIZES[1])
    ]
    label = [line for line in under if _centred(line.box, picture, parts) or _is_card_of(card, [line], parts)][:1]
    if (
        label
        and (own := parts.holder(label[0].box)).top >= bottom(picture) - 4
        and own.width > label[0].box.width + parts.px(10)
    ):
        return []  # It is a header's or a button's.
    for line in names:
        last = label[-1].box if 0 < len(label) < _MOST_LINES else None
        follows = last and -2 <= line.box.top - bottom(last) <= 0.75 * max(last.height, line.box.height)
        if last and follows and _centred(last, line.box, parts) and parts.is_faint(last) == parts.is_faint(line.box):
            label.append(line)
    return label


def _is_card_of(card: Box, label: list[Line], parts: Parts) -> bool:
    return (
        max(card.width, card.height) <= parts.px(_SIZES[1]) / 2
        and parts.lines_in(card)[-len(label) :] == label
        and len(parts.lines_in(card)) <= len(label) + 1
    )


def _centred(one: Box, other: Box, parts: Parts) -> bool:
    slack = max(parts.px(7), _CENTRED * min(one.width, other.width))
    return abs(boxes.centre(one)[0] - boxes.centre(other)[0]) <= slack
