"""Takes a picture apart into outlines, lines of text and icons, and reads them."""

from deskwise.privacy.readings import fold
from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.changes import blobs
from deskwise.screen.labels import HAN, is_wordy
from deskwise.screen.sources.pixels.colours import VIVID, chroma, ground_of
from deskwise.screen.sources.pixels.detector import TextDetector
from deskwise.screen.sources.pixels.edges import Edges
from deskwise.screen.sources.pixels.icons import NAMED, Icon, IconNamer
from deskwise.screen.sources.pixels.lines import SPECK, TALLEST_LINE, find_pieces, find_runs
from deskwise.screen.sources.pixels.ocr import Line, Ocr
from deskwise.screen.sources.pixels.outlines import TALLEST_CONTROL, find_outlines
from deskwise.screen.sources.pixels.parts import Parts
from deskwise.screen.sources.pixels.peeling import CLEAR, READABLE, SWITCHES, IconPeeler, is_masked, may_be_icon
from deskwise.screen.sources.pixels.phrases import rejoined, separated, without_unread
from deskwise.screen.sources.pixels.scale import TEXT_HEIGHT

_SHORT = 0.85  # the least confidence in a letter or two
_TALLEST_SWITCH = 30
_SMALLEST_TANGLE = 34  # wider than an icon


class PartReader:
    def __init__(self) -> None:
        self.ocr = Ocr()
        self.namer = IconNamer()
        self._peeler = IconPeeler(self.ocr, self.namer)
        self._detector = TextDetector()

    def read(self, pixels: Pixels, edges: Edges, region: Box | None = None) -> Parts:
        """With `region`, only what touches it, or lies in a control that does."""
        outlines = find_outlines(edges)
        pieces = find_pieces(edges)
        runs = find_runs(pieces, edges)
        tangles = [piece for piece in pieces if piece.height > edges.px(TALLEST_LINE)]
        if region:
            outlines = [box for box in outlines if boxes.overlaps(box, region)]
            tangles = [boxes.common(box, region) for box in tangles if boxes.overlaps(box, region)]
            wanted = [region, *(box for box in outlines if box.height <= edges.px(TALLEST_CONTROL))]
            runs = [run for run in runs if any(boxes.overlaps(boxes.joined(run), box) for box in wanted)]
        lines: list[Line] = []
        icons: list[Icon] = []
        for run in (run for run in runs if not is_masked(pixels, run, edges)):
            words, peeled = self._peeler.peel(pixels, run, edges)
            icons += peeled
            if words and (line := self._line(pixels, boxes.joined(words), edges)):
                line, unread = without_unread(line, edges)
                lines.append(line)
                icons += [self.namer.name(pixels, box) for box in unread]
            elif words:
                tangles.append(boxes.joined(words))
                icons += [self.namer.name(pixels, word) for word in words if may_be_icon(word, edges)]
        for line in self._untangled(pixels, tangles, lines, edges):
            lines = [*(one for one in lines if not boxes.within(one.box, line.box)), line]
            icons = [icon for icon in icons if not boxes.within(icon.box, line.box)]
        for switch in self._outlined_switches(pixels, outlines, edges):
            around = boxes.grown(switch.box, 2)
            outlines = [box for box in outlines if not boxes.within(box, around)]
            icons = [*(icon for icon in icons if not boxes.within(icon.box, around)), switch]
            lines = [line for line in lines if not boxes.within(line.box, around)]
        days = [line for icon in icons if (line := self._ringed_number(pixels, icon, lines))]
        icons = [icon for icon in icons if not any(boxes.within(day.box, icon.box) for day in days)]
        lines = [*(line for line in lines if not any(boxes.within(line.box, day.box) for day in days)), *days]
        lines = [part for line in rejoined(lines, edges) for part in separated(line)]
        outlines = sorted(
            {_with_selection(pixels, box, lines, edges) for box in outlines}, key=lambda box: (boxes.area(box), box)
        )
        return Parts(pixels, edges, self.ocr, outlines, lines, sorted(icons, key=lambda icon: icon.box.top))

    def _outlined_switches(self, pixels: Pixels, outlines: list[Box], edges: Edges) -> list[Icon]:
        """A switch may be large enough to count as an outline, which is then its track or a part of it."""
        switches = []
        for box in outlines:
            if box.height <= edges.px(_TALLEST_SWITCH) and 1.1 <= box.width / box.height <= 2.5:
                around = boxes.common(boxes.grown(box, box.height, edges.px(3)), boxes.extent(pixels))
                drawn = blobs(boxes.cut(edges.drawn, around), around.left, around.top)
                whole = next((one for one in drawn if boxes.within(box, one) and one.width < around.width), box)
                if (icon := self.namer.name(pixels, whole)).kind in SWITCHES and icon.confidence > NAMED:
                    switches.append(icon)
        return switches

    def _ringed_number(self, pixels: Pixels, icon: Icon, lines: list[Line]) -> Line | None:
        """A calendar's day, or a page's number, that is marked with a disc."""
        box = icon.box
        if abs(box.width - box.height) > 2 or box.height < 1.5 * TEXT_HEIGHT:
            return None
        if sum(line.text.isdigit() and boxes.same_row(line.box, box) for line in lines) < 3:
            return None
        line = self.ocr.read(pixels, boxes.grown(box, -box.width // 6, -box.height // 4))
        return line._replace(box=box, places=()) if line.text.isdigit() and line.confidence > CLEAR else None

    def _untangled(self, pixels: Pixels, tangles: list[Box], known: list[Line], edges: Edges) -> list[Line]:
        """The lines in ink that didn't read as one: over a picture, or touching an icon or each other."""
        large = [
            box for box in tangles if box.width >= edges.px(_SMALLEST_TANGLE) and box.height >= edges.px(TEXT_HEIGHT)
        ]
        found = []
        for box in self._detector.find(pixels, large):
            read = [line for line in known if is_wordy(line.text) and boxes.overlaps(boxes.grown(box, -3), line.box)]
            if len(read) > 1 or (read and box.width - read[0].box.width < 2 * box.height):
                continue
            line = self._line(pixels, box, edges)
            if line and is_wordy(line.text) and all(fold(part.text) in fold(line.text) for part in read):
                found.append(line)
        return found

    def _line(self, pixels: Pixels, box: Box, edges: Edges) -> Line | None:
        if box.height < edges.px(SPECK) or box.width < edges.px(3):
            return None
        line = self.ocr.read(pixels, box)
        if is_wordy(line.text):
            return line if line.confidence >= READABLE else None
        plausible = line.text.isascii() or HAN.search(line.text) or line.text in "€£¥"
        least = READABLE if line.text.isdigit() else _SHORT
        return line if line.text and plausible and line.confidence >= least else None


def _with_selection(pixels: Pixels, box: Box, lines: list[Line], edges: Edges) -> Box:
    """Selected text that fills a field's height ends its surface, and has no padding before the rest."""
    if box.height > edges.px(TALLEST_CONTROL) / 2 or box.width < 2 * box.height:
        return box
    for line in lines:
        touches = (
            -1 <= box.left - right(line.box) <= edges.px(3)
            and box.top - 2 <= line.box.top < bottom(line.box) <= bottom(box) + 2
        )
        if touches and chroma(ground_of(pixels, line.box)) > VIVID > chroma(ground_of(pixels, box)):
            return boxes.spanning(line.box.left - edges.px(4), box.top, right(box), bottom(box))
    return box
