"""Buttons: those with words, those with an icon, and the keys of a keypad."""

from dataclasses import replace

from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.labels import HAN, is_wordy
from deskwise.screen.model import Control, Naming
from deskwise.screen.sources.pixels.frames import Framed, FrameKind
from deskwise.screen.sources.pixels.icons import NAMED
from deskwise.screen.sources.pixels.marks import state_of
from deskwise.screen.sources.pixels.parts import Parts, as_one, in_rows, pictured, written

_KEYPAD = 9  # buttons with a digit each
_SMALLEST_ICON = 7
_WINDOW_BUTTONS = 110  # the width of all three
_SIGNS = {"Add": "+", "Minus": "-", "Close": "×"}
_MISREAD_SIGNS = {"二": "=", "十": "+", "一": "-"}


def take_buttons(frames: list[Framed], parts: Parts) -> list[Control]:
    buttons = [frame for frame in frames if frame.form == FrameKind.BUTTON]
    digits = [
        one.box
        for one in buttons
        if len(one.lines) == 1 and len(one.lines[0].text) == 1 and one.lines[0].text.isdigit()
    ]
    keypad = (
        boxes.grown(boxes.joined(digits), 3 * digits[0].width, 2 * digits[0].height) if len(digits) >= _KEYPAD else None
    )
    controls = []
    for frame in buttons:
        wordy = any(is_wordy(line.text) for line in frame.lines)
        if keypad and boxes.within(frame.box, keypad) and not wordy:
            controls.append(_key(frame, parts))
        elif frame.lines:
            rows = in_rows(frame.lines)
            # A second line in smaller type explains the first.
            label = as_one(frame.lines if rows[-1][0].box.height >= 0.85 * rows[0][0].box.height else rows[0])
            controls.append(written(Role.BUTTON, label, frame.box))
        else:
            controls.append(pictured(max(frame.icons, key=lambda icon: boxes.area(icon.box)), frame.box))
        parts.take([*frame.lines, *frame.icons])
    if keypad:
        blank = [frame for frame in frames if frame.form != FrameKind.BUTTON and boxes.within(frame.box, keypad)]
        controls += [_key(frame, parts) for frame in blank if frame.box.height == digits[0].height and not frame.lines]
    return controls


def take_icons(parts: Parts) -> list[Control]:
    """Those that stand alone, as on a toolbar."""
    controls = []
    for icon in parts.icons:
        if (state := state_of(icon, parts)) and icon.confidence > NAMED:
            controls.append(Control(state[0], icon.box, confidence=0.0, checked=state[1]))
        elif icon.name or min(icon.box[2:]) >= parts.px(_SMALLEST_ICON):
            controls.append(pictured(icon))
    parts.take(parts.icons)
    for close in [one.box for one in controls if one.name == "Close"]:
        before = [
            one for one in controls if one.box.left < close.left and boxes.same_row(boxes.grown(one.box, 2), close)
        ]
        pair = sorted(before, key=lambda one: one.box.left)[-2:]
        if len(pair) == 2 and pair[0].name == "Minus" and close.left - pair[0].box.left <= parts.px(_WINDOW_BUTTONS):
            for one, name in zip(pair, ("Minimize", "Maximize"), strict=True):
                controls[controls.index(one)] = Control(Role.BUTTON, one.box, name, Naming.ICON, confidence=NAMED)
    return controls


def _key(frame: Framed, parts: Parts) -> Control:
    """Among digits, a cross is no Close button, and a speck is the decimal point."""
    ink = parts.edges.tight(boxes.grown(frame.box, -parts.px(5)))
    control = Control(Role.BUTTON, frame.box, naming=Naming.TEXT, name_box=ink)
    if not boxes.area(ink):
        return Control(Role.BUTTON, frame.box, confidence=0.0)
    if ink.height <= parts.px(4):
        return replace(control, name="-" if ink.width > 1.3 * ink.height else ".")
    if len(frame.icons) == 1 and not frame.lines and frame.icons[0].name in _SIGNS:
        return replace(control, name=_SIGNS[frame.icons[0].name])
    line = parts.ocr.read(parts.pixels, ink)
    if HAN.search(line.text):  # Cut out and enlarged, a sign reads as a Chinese character.
        return replace(control, name=_MISREAD_SIGNS.get(line.text, "*"))
    return replace(control, name=line.text, confidence=line.confidence)
