"""Makes fields, drop-down lists and text areas of outlines, with their captions, placeholders and values."""

import re
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.labels import HAN, is_wordy, plain, word_count
from deskwise.screen.model import Control, Naming
from deskwise.screen.sources.pixels.captions import has_colon, match_captions
from deskwise.screen.sources.pixels.colours import VIVID, chroma, is_red
from deskwise.screen.sources.pixels.frames import ARROWS, Framed, FrameKind
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.outlines import TALLEST_CONTROL, TOUCHING
from deskwise.screen.sources.pixels.parts import FAINT, UNSURE, Parts, as_one, in_rows, written

_SEARCH_BAR = 260  # pixels; a field this wide with no caption, and a button at its end, is one
_ADDRESS = re.compile(r"(https?://|file://|localhost\b|[\w-]+(\.[\w-]+)+(:\d+)?/)\S*")
_INFERRED = 0.8  # the confidence in a name that is written nowhere
_DOT_CONTRAST = 120
_SMALLEST_HAN = 10
_LEADING = 0.65  # the room between the lines of a text, in their height


def take_fields(frames: list[Framed], others: list[Box], parts: Parts) -> list[Control]:
    """Takes the outlines that prove to be fields out of `frames`."""
    _join_arrows(frames, parts)
    candidates = [frame for frame in frames if frame.form != FrameKind.BUTTON or _is_full(frame, parts)]
    buttons = [frame for frame in frames if frame not in candidates]
    for button in buttons:
        parts.take(button.lines)
    captions = match_captions([one.box for one in candidates], [*others, *(one.box for one in buttons)], parts)
    controls: list[Control] = []
    for frame in sorted(candidates, key=lambda frame: frame.box.top):
        caption = _inner_caption(frame, parts) or captions.get(frame.box)
        if caption in frame.lines:
            frame.form = FrameKind.FIELD
        if not _is_field(frame, caption, parts):
            continue
        control = _filled(frame, caption, parts)
        if caption:
            required = "*" in caption.text
            name = plain(caption.text.lstrip("-–—_ "))  # The stub of a rule may stand before it.
            control = replace(control, name=name, naming=Naming.CAPTION, name_box=caption.box, required=required)
            controls += [replace(control, confidence=caption.confidence), written(Role.TEXT, caption)]
        else:
            controls.append(_without_caption(control, frame, controls, buttons, parts))
        frames.remove(frame)
        inert = [one for one in frame.icons if _is_inert(one.name) and (controls[-1].name or one.name not in ARROWS)]
        parts.take([*frame.lines, *filter(None, [caption]), *inert])
    return controls


def _is_inert(icon: str) -> bool:
    """Whether a click on an icon in a field is a click on the field."""
    return icon in ("", "Search", *ARROWS)


def _join_arrows(frames: list[Framed], parts: Parts) -> None:
    """The arrow of a drop-down list may have an outline of its own, or stand just outside its field's."""
    for arrow in (icon for icon in parts.icons if icon.name in ARROWS):
        own = next((one for one in frames if arrow in one.icons), None)
        if own and (own.lines or own.form != FrameKind.BUTTON):
            continue
        start, reach = (own.box, parts.px(TOUCHING)) if own else (arrow.box, 2 * parts.px(TOUCHING))
        for frame in frames:
            if (
                frame.form == FrameKind.FIELD
                and boxes.same_row(frame.box, start)
                and 0 <= start.left - right(frame.box) <= reach
            ):
                frame.box = frame.box._replace(width=right(start) - frame.box.left)
                frame.icons.append(arrow)
                frames[:] = [one for one in frames if one is not own]
                break


def _is_full(frame: Framed, parts: Parts) -> bool:
    """Text that fills its field is as centred as a button's, but has less room around it."""
    return frame.is_sunken and len(frame.lines) == 1 and frame.box.width - frame.lines[0].box.width < parts.px(16)


def _inner_caption(frame: Framed, parts: Parts) -> Line | None:
    """Small, faint type over the value, within the outline."""
    rows = in_rows(frame.lines)
    if frame.form == FrameKind.AREA and len(rows) == 1 and frame.box.height <= parts.px(TALLEST_CONTROL):
        # It has the focus, so its caption has moved up and taken the colour of its rule.
        ink = parts.paint(rows[0][0].box).ink
        return rows[0][0] if chroma(ink) > VIVID and frame.border and chroma(frame.border) > VIVID else None
    if frame.form != FrameKind.FIELD or len(rows) != 2:
        return None
    caption, value = rows[0][0], rows[1][0]
    return caption if _is_lesser(caption, value, parts) else None


def _is_lesser(caption: Line, value: Line, parts: Parts) -> bool:
    return parts.paint(caption.box).strength < 0.8 * parts.paint(value.box).strength


def _has_arrow(frame: Framed) -> bool:
    end = right(frame.box) - 1.5 * frame.box.height
    arrows = [icon for icon in frame.icons if icon.name in ARROWS and right(icon.box) > end]
    return (
        frame.form == FrameKind.FIELD
        and len(arrows) == 1
        and not (arrows[0].name == "Spin arrows" and _is_number(frame))
    )


def _is_number(frame: Framed) -> bool:
    return not any(character.isalpha() for line in frame.lines for character in line.text)


def _is_field(frame: Framed, caption: Line | None, parts: Parts) -> bool:
    if frame.form == FrameKind.BUTTON:
        is_long = frame.box.width > parts.px(_SEARCH_BAR) / 2
        return (has_colon(caption) or is_long) if caption else is_long and parts.is_faint(frame.lines[0].box)
    if frame.is_underlined:  # A list's rows are ruled too, each under the one before.
        if caption is None:
            return False
        between = boxes.spanning(frame.box.left, bottom(caption.box), right(frame.box), boxes.centre(frame.box)[1])
        return not boxes.cut(parts.edges.level, between).any()
    if frame.form == FrameKind.AREA:
        rows = in_rows(frame.lines)
        starts = [row[0].box for row in rows]
        # A list's rows lie further apart than the lines of a text, and a dialog's are indented unevenly.
        gaps = [(below.top - bottom(above)) / max(above.height, below.height) for above, below in pairwise(starts)]
        prose = min(gaps, default=0) <= _LEADING and all(
            abs(one.left - starts[0].left) <= parts.px(4) for one in starts
        )
        hinted = bool(rows) and parts.is_faint(rows[0][0].box) and len(rows) <= 3
        return frame.is_sunken and prose and (caption is not None or hinted or not rows)
    if (len(in_rows(frame.lines)) > 1 and not caption) or (
        chroma(frame.ground) > 2 * VIVID and not (caption and has_colon(caption))
    ):
        return False
    if caption and (has_colon(caption) or frame.is_sunken or not frame.lines or _has_arrow(frame)):
        return True
    searches = any(icon.name == "Search" for icon in frame.icons) and frame.box.width >= parts.px(_SEARCH_BAR) / 2
    if searches or (frame.lines and _ADDRESS.match(frame.lines[0].text) and frame.icons):
        return True
    reach = boxes.grown(frame.box, -2, parts.px(TOUCHING) - 1)
    if any(boxes.overlaps(reach, one) and not boxes.overlaps(frame.box, one) for one in parts.outlines):
        return False  # a row among others
    return frame.is_sunken and (frame.border is not None or not frame.lines or parts.is_faint(frame.lines[0].box))


def _filled(frame: Framed, caption: Line | None, parts: Parts) -> Control:
    """The field with its value, and with its placeholder as its name."""
    role = Role.TEXT_AREA if frame.form == FrameKind.AREA else Role.DROP_DOWN if _has_arrow(frame) else Role.FIELD
    invalid = frame.border is not None and is_red(frame.border)
    focused = frame.border is not None and chroma(frame.border) > VIVID and not invalid
    control = Control(role, frame.box, value="", invalid=invalid, focused=focused)
    if role == Role.FIELD and _shows_dots(frame, parts):
        return replace(control, value=None, secret=True)
    if not (rows := [as_one(row) for row in in_rows(line for line in frame.lines if line != caption)]):
        return control
    prompts = caption is None and (word_count(rows[0].text) > 1 or frame.box.height > 3 * rows[0].box.height)
    grey = parts.is_faint(rows[0].box) or (prompts and parts.paint(rows[0].box).strength < FAINT)
    if grey and is_wordy(rows[0].text) and not rows[0].text[0].isdigit():
        hint, name = rows[0], plain(rows[0].text)
        # A value that is greyed out looks the same.
        sure = UNSURE if re.search(r"[\d@]", name) else 1.0
        named = replace(control, name=name, naming=Naming.PLACEHOLDER, name_box=hint.box, aliases=(name,))
        return replace(named, confidence=hint.confidence, data_confidence=sure)
    return replace(control, value="\n".join(row.text for row in rows))


def _shows_dots(frame: Framed, parts: Parts) -> bool:
    """Whether it holds a row of like dots or stars, and no other writing."""
    if any(
        "**" in line.text or (HAN.search(line.text) and line.box.height < parts.px(_SMALLEST_HAN))
        for line in frame.lines
    ):
        return True  # Stars read as 水 or 米.
    grey = cv2.cvtColor(boxes.cut(parts.pixels, boxes.grown(frame.box, -2)), cv2.COLOR_BGR2GRAY)
    ink = (np.abs(grey.astype(np.int16) - np.median(grey)) > _DOT_CONTRAST).astype(np.uint8)
    _, top, width, height, drawn = cv2.connectedComponentsWithStats(ink)[2][1:].T
    dots = (np.abs(width - height) <= 1) & (height >= 3) & (height <= parts.px(11))
    if any(character.isalnum() for line in frame.lines for character in line.text):
        dots &= (drawn > 0.7 * width * height) & (dots.sum() >= len(dots) - 2)  # Unlike an `o`, a dot is filled.
    return bool(dots.sum() >= 3 and np.ptp(top[dots]) <= 1)


def _without_caption(
    field: Control, frame: Framed, known: list[Control], buttons: list[Framed], parts: Parts
) -> Control:
    if field.name:
        return field
    box, reach = field.box, parts.px(4 * TOUCHING)
    if field.value and _ADDRESS.match(field.value):
        return replace(field, name="Address bar", naming=Naming.ICON, confidence=_INFERRED)
    ends = [
        one
        for one in buttons
        if boxes.same_row(one.box, box) and right(box) - one.box.width - reach <= one.box.left <= right(box) + reach
    ]
    icons = [
        *frame.icons,
        *(icon for one in ends for icon in one.icons),
        *parts.icons_in(boxes.grown(box, box.height, 0)),
    ]
    has_button = box.width >= parts.px(_SEARCH_BAR) and any(chroma(one.ground) > VIVID for one in ends)
    has_button |= any(line.text in ("Search", "搜索") for one in ends for line in one.lines)
    if field.role != Role.TEXT_AREA and (has_button or any(icon.name == "Search" for icon in icons)):
        return replace(field, name="Search field", naming=Naming.ICON, confidence=_INFERRED)
    for over in reversed(known):  # In a grid of fields, only the first row has captions.
        flush = abs(over.box.left - box.left) <= 2 and abs(over.box.width - box.width) <= 4
        if (
            flush
            and over.name_box
            and over.name_box.top < over.box.top - 4
            and 0 < box.top - bottom(over.box) < box.height
        ):
            return replace(field, name=over.name, naming=Naming.CAPTION, name_box=over.name_box, column=over.name)
    is_button = field.role == Role.DROP_DOWN and box.width < parts.px(_SEARCH_BAR)
    if is_button and field.value and field.value[0].isalpha() and not any(map(str.isdigit, field.value)):
        return replace(written(Role.DROP_DOWN, as_one(frame.lines), box, UNSURE), value=field.value)
    return field
