"""Check boxes, radio buttons and switches, with their labels and states."""

from dataclasses import replace
from functools import partial

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import right
from deskwise.screen.model import Control, Naming
from deskwise.screen.sources.pixels.colours import VIVID, chroma, ground_of
from deskwise.screen.sources.pixels.icons import Icon, Look
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.parts import Parts, written

_MARKS: dict[str, tuple[Role, bool]] = {
    Look.BOX_OFF: (Role.CHECK_BOX, False),
    Look.BOX_ON: (Role.CHECK_BOX, True),
    Look.RADIO_OFF: (Role.RADIO_BUTTON, False),
    Look.RADIO_ON: (Role.RADIO_BUTTON, True),
    Look.SWITCH_OFF: (Role.CHECK_BOX, False),
    Look.SWITCH_ON: (Role.CHECK_BOX, True),
}
_SIZES = (9, 30)
_LABEL_GAP = 22  # to the label after it
_ROW_REACH = 120  # to the words of its row in a list
_CAPTION_REACH = 600  # a switch stands at the far end of its row


def state_of(icon: Icon, parts: Parts) -> tuple[Role, bool] | None:
    """The role of a mark and whether it is on. None for any other icon."""
    box, mark = icon.box, _MARKS.get(icon.kind)
    if mark is None or not parts.px(_SIZES[0]) <= box.height <= parts.px(_SIZES[1]):
        return None
    if icon.kind not in (Look.SWITCH_OFF, Look.SWITCH_ON) and abs(box.width - box.height) > parts.px(3):
        return None
    inside, around = (
        chroma(ground_of(parts.pixels, boxes.grown(box, by))) for by in (-box.height // 4, box.height // 2)
    )
    swatch = not mark[1] and inside > VIVID > around
    return None if swatch else mark


def take_marks(parts: Parts) -> list[Control]:
    """Those with a label. The others may be a table's, or icons after all."""
    controls = []
    marks = [(icon, state) for icon in parts.icons if (state := state_of(icon, parts))]
    for find in (_label_after, _label_before, partial(_label_after, reach=_ROW_REACH)):
        for icon, (role, checked) in marks:
            if icon in parts.icons and (label := find(icon.box, parts)):
                near = label.box.left > icon.box.left
                control = written(role, label, boxes.union(icon.box, label.box) if near else icon.box)
                controls.append(replace(control, checked=checked, naming=Naming.TEXT if near else Naming.CAPTION))
                controls += [] if near else [written(Role.TEXT, label)]
                parts.take((icon, label))
    return controls


def _label_after(mark: Box, parts: Parts, reach: int = _LABEL_GAP) -> Line | None:
    row = (line for line in parts.lines if boxes.same_row(line.box, mark) and line.box.left >= right(mark) - 1)
    label = min(row, key=lambda line: line.box.left, default=None)
    if label is None or label.box.left - right(mark) > parts.px(reach) or parts.edges.divided(mark, label.box):
        return None
    return label


def _label_before(mark: Box, parts: Parts) -> Line | None:
    row = (line for line in parts.lines if boxes.same_row(line.box, mark) and right(line.box) <= mark.left)
    label = max(row, key=lambda line: line.box.left, default=None)
    if label is None or parts.holder(label.box) != parts.holder(mark) or not any(map(str.isalpha, label.text)):
        return None
    is_switch = mark.width > 1.4 * mark.height
    reach = _CAPTION_REACH if is_switch or label.text.endswith((":", "：", "?")) else _CAPTION_REACH / 4
    return label if mark.left - right(label.box) <= parts.px(reach) else None
