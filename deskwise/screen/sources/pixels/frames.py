"""Says what each outline is, by what it holds and how it is drawn: a button, a field, a list's row, or a mere pane."""

from dataclasses import dataclass
from enum import Enum, auto

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.changes import blobs
from deskwise.screen.sources.pixels.colours import VIVID, Colour, brightness, chroma, ground_of, is_same
from deskwise.screen.sources.pixels.icons import Icon
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.outlines import TALLEST_CONTROL, TOUCHING
from deskwise.screen.sources.pixels.parts import Parts, in_rows

ARROWS = ("Drop-down arrow", "Collapse", "Spin arrows")
_OFF_CENTRE = 7  # how much the margins of a button's label may differ
_PADDING = 22  # the most between a field's edge, or its icon, and its text
_WIDEST_BUTTON = 420
_FILL = 16  # levels by which such a field may be shaded
_UNDERLINED = 26  # the height of a field that is only a rule


class FrameKind(Enum):
    BUTTON = auto()
    FIELD = auto()
    """One row high and not centred. Only a caption or a border proves it to be no highlighted row."""
    AREA = auto()
    """Several rows high, and empty or with nothing but text from its top left."""


@dataclass
class Framed:
    form: FrameKind
    box: Box
    lines: list[Line]
    icons: list[Icon]
    ground: Colour
    border: Colour | None
    is_sunken: bool
    """It looks like somewhere to type: closed in by a border, or paler than the page."""
    is_underlined: bool = False
    """It has no outline, but a rule under it."""


def find_frames(parts: Parts, taken: list[Box]) -> list[Framed]:
    """The innermost outlines that are one control each. `taken` are the controls that are known already."""
    frames: list[Framed] = []
    for box in parts.outlines:
        if any(boxes.within(one, box) or boxes.within(box, one) for one in taken):
            continue
        lines, icons = parts.lines_in(box), parts.icons_in(box)
        inner = [frame for frame in frames if boxes.within(frame.box, box)]
        # A field may have a button at its end. Any other outline with a control in it is a bar or a pane.
        if any(not _is_at_end(frame, box, parts) for frame in inner) or _is_selection(box, lines, parts):
            continue
        lines = [line for line in lines if not any(line in frame.lines for frame in inner)]
        icons = [icon for icon in icons if not any(icon in frame.icons for frame in inner)]
        if (form := _form(box, lines, icons, parts)) and not (inner and form != FrameKind.FIELD):
            frames.append(_framed(form, box, [line for row in in_rows(lines) for line in row], icons, parts))
    return frames + _underlined(parts, [*taken, *(frame.box for frame in frames if frame.form != FrameKind.AREA)])


def _underlined(parts: Parts, taken: list[Box]) -> list[Framed]:
    """Over each rule that stands free, the room for a line of text."""
    frames, height = [], parts.px(_UNDERLINED)
    for rule in blobs(parts.edges.level):
        box = Box(rule.left, rule.top - height, rule.width, height)
        if (
            rule.height > parts.px(4)
            or rule.width < 2 * height
            or box.top < 0
            or rule.width > 0.8 * parts.pane(box).width
        ):
            continue
        ends = (boxes.around((x, rule.top), height // 2, height // 2) for x in (rule.left, right(rule)))
        if any(boxes.cut(parts.edges.upright, end).any() for end in ends) or any(
            boxes.overlaps(boxes.grown(box, 0, 4), one) for one in taken
        ):
            continue
        lines, icons = sorted(parts.lines_in(box), key=lambda line: line.box), parts.icons_in(box)
        is_link = any(rule.width - line.box.width < height for line in lines)
        over, under = (
            ground_of(parts.pixels, Box(rule.left, y, rule.width, 1)) for y in (rule.top - 2, bottom(rule) + 1)
        )
        if (
            not is_link
            and abs(brightness(over) - brightness(under)) < _FILL
            and _form(box, lines, icons, parts) == FrameKind.FIELD
        ):
            frames.append(Framed(FrameKind.FIELD, box, lines, icons, ground_of(parts.pixels, box), None, False, True))
    return frames


def _is_at_end(inner: Framed, box: Box, parts: Parts) -> bool:
    snug = box.height - inner.box.height <= parts.px(_PADDING) and right(box) - right(inner.box) <= parts.px(_PADDING)
    return inner.form == FrameKind.BUTTON and snug and inner.box.width < box.width / 3


def _is_selection(box: Box, lines: list[Line], parts: Parts) -> bool:
    """Selected text has an outline with no padding."""
    return len(lines) == 1 and box.width - lines[0].box.width <= parts.px(4) and parts.holder(box) != parts.box


def _form(box: Box, lines: list[Line], icons: list[Icon], parts: Parts) -> FrameKind | None:
    rows, padding = in_rows(lines), parts.px(_PADDING)
    held = [line.box for line in lines] + [icon.box for icon in icons]
    tall = box.height > parts.px(TALLEST_CONTROL)
    if not held:
        return None if box.width < 1.2 * box.height and not tall else FrameKind.AREA if tall else FrameKind.FIELD
    content = boxes.joined(held)
    words = boxes.joined(line.box for line in lines) if lines else content
    wraps = len(rows) == 2 and rows[1][0].box.top - bottom(rows[0][0].box) <= 0.55 * rows[0][0].box.height
    one_label = all(len(row) == 1 for row in rows) and (len(rows) < 2 or wraps) and len(icons) <= 2
    middle = abs(boxes.centre(content)[1] - boxes.centre(box)[1]) <= parts.px(_OFF_CENTRE)
    has_arrow = any(icon.name in ARROWS and icon.box.left >= right(words) for icon in icons)
    centred = any(_is_centred(one, box, parts) for one in (content, words))
    small = box.width <= parts.px(_WIDEST_BUTTON) and box.height <= 2 * parts.px(TALLEST_CONTROL)
    together = content.width - sum(one.width for one in held) <= padding
    if one_label and middle and centred and small and together and not has_arrow:
        return FrameKind.BUTTON
    at_top = bool(lines) and bottom(words) < boxes.centre(box)[1]
    if tall or at_top or (len(rows) > 1 and not (len(rows) == 2 and middle)):
        starts = words.left - box.left <= padding and words.top - box.top <= padding
        return FrameKind.AREA if starts and len(icons) <= 1 + len(rows) // 2 else None
    if not lines:
        at_ends = all(min(one.left - box.left, right(box) - right(one)) <= 3 * box.height for one in held)
        return FrameKind.FIELD if at_ends and len(icons) <= 4 and box.width > 2 * box.height else None
    start = max((right(icon.box) for icon in icons if icon.box.left < words.left), default=box.left)
    end = min((icon.box.left for icon in icons if icon.box.left > words.left), default=right(box))
    flush = has_arrow or min(words.left - start, end - right(words)) <= padding
    spaces = words.width - max(sum(line.box.width for line in row) for row in rows)
    return FrameKind.FIELD if flush and spaces <= padding * len(lines) and len(icons) <= 6 else None


def _is_centred(content: Box, box: Box, parts: Parts) -> bool:
    before, after = content.left - box.left, right(box) - right(content)
    return abs(before - after) <= max(parts.px(_OFF_CENTRE), 0.2 * min(before, after))


def _framed(form: FrameKind, box: Box, lines: list[Line], icons: list[Icon], parts: Parts) -> Framed:
    pixels, away = parts.pixels, parts.px(TOUCHING)
    ground = ground_of(pixels, box)
    x, y = boxes.centre(box)
    over, beside = Box(x - 4, box.top - 1, 8, 1), Box(box.left - 1, y - 2, 1, 4)
    outside = ground_of(pixels, boxes.moved(over, 0, -away))
    border, side = ground_of(pixels, over), ground_of(pixels, beside)
    bordered = not is_same(border, outside) and not is_same(side, ground_of(pixels, boxes.moved(beside, -away, 0)))
    stands_free = box.left > away or right(box) < parts.box.width - away
    paler = brightness(ground) > brightness(outside) > 128
    base = ground_of(pixels, Box(x - 4, bottom(box), 8, 1))
    filled = not bordered and abs(brightness(base) - brightness(ground)) > 4 * _FILL  # shaded, over a strong rule
    sunken = (bordered or paler or filled) and stands_free and chroma(ground) < VIVID / 2
    return Framed(form, box, lines, icons, ground, border if bordered else base if filled else None, sunken)
