"""Pictures with their names under them, as on a desktop, in a file manager or on a launcher."""

import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom
from deskwise.screen.changes import blobs
from deskwise.screen.labels import is_wordy
from deskwise.screen.model import Control
from deskwise.screen.sources.pixels.edges import closed
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.parts import UNSURE, Parts, as_one, written

_SIZES = (22, 280)  # from a large toolbar icon to a product's photograph
_GAP = 22  # between a picture and its name, or a third of a larger picture
_CENTRED = 0.12  # of the wider of the two


def take_tiles(parts: Parts) -> list[Control]:
    names = [line for line in parts.lines if is_wordy(line.text) and line.box.width <= parts.px(_SIZES[1])]
    controls = []
    for picture in _pictures(parts, names):
        reach = max(parts.px(_GAP), picture.height // 3)
        under = [
            line
            for line in names
            if -3 <= line.box.top - bottom(picture) <= reach and _centred(line.box, picture, parts)
        ]
        if (
            not under
            or under[0] not in parts.lines
            or len([one for one in names if boxes.within(one.box, picture)]) > 1
        ):
            continue
        label = [under[0]]
        label += [line for line in names if _wraps(under[0], line, parts)][:1]
        name = as_one(label)
        if len(label) == 2 and label[0].text.endswith("-"):
            name = name._replace(text=label[0].text[:-1] + label[1].text)
        box = boxes.union(picture, name.box)
        controls.append(written(Role.ITEM, name, box, UNSURE))
        parts.take([*label, *parts.lines_in(picture), *parts.icons_in(picture)])
    return controls


def _pictures(parts: Parts, names: list[Line]) -> list[Box]:
    """Largest first, so that a picture is named and not a detail of it."""
    drawn = np.copy(parts.edges.drawn)
    for line in names:
        boxes.cut(drawn, line.box)[:] = 0
    least, most = map(parts.px, _SIZES)
    clumps = blobs(closed(drawn, parts.px(5), parts.px(5)))
    pictures = [box for box in clumps if least <= box.height <= most and 0.5 <= box.width / box.height <= 2.2]
    return sorted(pictures, key=boxes.area, reverse=True)


def _centred(one: Box, other: Box, parts: Parts) -> bool:
    return abs(boxes.centre(one)[0] - boxes.centre(other)[0]) <= max(
        parts.px(5), _CENTRED * min(one.width, other.width)
    )


def _wraps(first: Line, second: Line, parts: Parts) -> bool:
    below = 0 <= second.box.top - bottom(first.box) + 2 <= 0.8 * first.box.height
    return (
        below
        and _centred(first.box, second.box, parts)
        and parts.paint(first.box).is_faint == parts.paint(second.box).is_faint
    )
