"""What a picture is made of: lines of text, icons and outlines. The rules that make controls take their parts here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.labels import plain
from deskwise.screen.model import Control, Naming
from deskwise.screen.sources.pixels.colours import VIVID, Paint, chroma, paint_of
from deskwise.screen.sources.pixels.edges import Edges
from deskwise.screen.sources.pixels.icons import Icon
from deskwise.screen.sources.pixels.ocr import Line, Ocr
from deskwise.screen.sources.pixels.outlines import TALLEST_CONTROL, TOUCHING

UNSURE = 0.5
"""The `data_confidence` of words that may be the interface's or a record's."""
FAINT = 0.61  # placeholders are up to #757575 on white, and values from #555555
_FAINTER = 0.85
_SAMPLED_LINES = 24
_DOUBTFUL_LETTER = 0.5
_SHORT_NAME = 24  # characters; a longer name is still known with one of them wrong

_Part = TypeVar("_Part", Line, Icon)


@dataclass
class Parts:
    """`lines` and `icons` are those that no control has taken yet, from the top."""

    pixels: Pixels
    edges: Edges
    ocr: Ocr
    outlines: list[Box]
    """Smallest first."""
    lines: list[Line]
    icons: list[Icon]
    _paints: dict[Box, Paint] = field(default_factory=dict)
    _holders: dict[Box, Box] = field(default_factory=dict)

    @property
    def box(self) -> Box:
        return boxes.extent(self.pixels)

    def px(self, length: float) -> int:
        return self.edges.px(length)

    def paint(self, box: Box) -> Paint:
        if box not in self._paints:
            self._paints[box] = paint_of(self.pixels, box)
        return self._paints[box]

    def is_faint(self, box: Box) -> bool:
        """Whether text is greyed out, also against the screen's other text: some themes write all in grey."""
        paint = self.paint(box)
        return paint.strength < min(FAINT, _FAINTER * self._usual_strength) and chroma(paint.ground) < VIVID

    def __post_init__(self) -> None:
        sample = self.lines[:: 1 + len(self.lines) // _SAMPLED_LINES]
        strengths = sorted(self.paint(line.box).strength for line in sample)
        self._usual_strength = strengths[len(strengths) * 3 // 4] if len(strengths) > 3 else 1.0

    def lines_in(self, box: Box) -> list[Line]:
        return [line for line in self.lines if boxes.within(line.box, box)]

    def icons_in(self, box: Box) -> list[Icon]:
        return [icon for icon in self.icons if boxes.within(icon.box, box)]

    def holder(self, box: Box) -> Box:
        """The smallest outline around a box, or else the whole picture."""
        if box not in self._holders:
            around = (one for one in self.outlines if one != box and boxes.within(box, one))
            self._holders[box] = next((one for one in around if boxes.area(one) > boxes.area(box)), self.box)
        return self._holders[box]

    def pane(self, box: Box) -> Box:
        """The smallest outline around a box that is more than one row high."""
        while (box := self.holder(box)).height <= self.px(TALLEST_CONTROL) and box != self.box:
            pass
        return box

    @cached_property
    def free_standing(self) -> set[Box]:
        """The small outlines that touch no other, as a table's cells and rows do."""
        small = [box for box in self.outlines if box.height <= self.px(TALLEST_CONTROL)]
        return {box for box in small if len(self.lines_in(box)) <= 1 and not self._touches(box, small)}

    def _touches(self, box: Box, others: list[Box]) -> bool:
        near = boxes.grown(box, self.px(TOUCHING) - 1)
        return any(boxes.overlaps(near, one) and not boxes.within(box, one) for one in others)

    def take(self, taken: Iterable[Line | Icon]) -> None:
        gone = {part.box for part in taken}
        self.lines = [line for line in self.lines if line.box not in gone]
        self.icons = [icon for icon in self.icons if icon.box not in gone]

    def take_all_in(self, box: Box) -> None:
        self.take([*self.lines_in(box), *self.icons_in(box)])


def in_rows(parts: Iterable[_Part]) -> list[list[_Part]]:
    """From the top, and each row from the left."""
    rows: list[list[_Part]] = []
    for part in sorted(parts, key=lambda part: boxes.centre(part.box)[1]):
        if rows and boxes.same_row(rows[-1][0].box, part.box):
            rows[-1].append(part)
        else:
            rows.append([part])
    return [sorted(row, key=lambda part: part.box) for row in rows]


def as_one(lines: list[Line]) -> Line:
    text = " ".join(line.text for line in lines)
    box, weakest = boxes.joined(line.box for line in lines), min(line.weakest for line in lines)
    return Line(text, min(line.confidence for line in lines), box, weakest=weakest)


def written(role: Role, line: Line, box: Box | None = None, data_confidence: float = 1.0) -> Control:
    """A control that is named by the words on it."""
    misspelt = line.weakest < _DOUBTFUL_LETTER and len(line.text) <= _SHORT_NAME
    name, confidence = plain(line.text), line.weakest if misspelt else line.confidence
    return Control(role, box or line.box, name, Naming.TEXT, line.box, confidence, data_confidence=data_confidence)


def pictured(icon: Icon, box: Box | None = None) -> Control:
    """A button that shows only an icon."""
    if not icon.name:
        return Control(Role.BUTTON, box or icon.box, confidence=0.0)
    return Control(Role.BUTTON, box or icon.box, icon.name, Naming.ICON, None, icon.confidence, icon.aliases)
