"""Tells the words in each run of ink from its icons, and reads both."""

import re
from itertools import pairwise

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.changes import blobs
from deskwise.screen.labels import HAN, fold, is_wordy
from deskwise.screen.sources.pixels.colours import VIVID, chroma, ground_of, is_same
from deskwise.screen.sources.pixels.detector import TextDetector
from deskwise.screen.sources.pixels.edges import Edges
from deskwise.screen.sources.pixels.icons import NAMED, Icon, IconNamer, Look
from deskwise.screen.sources.pixels.lines import LARGEST_ICON, SPECK, TALLEST_LINE, Run, find_pieces, find_runs, parted
from deskwise.screen.sources.pixels.ocr import Line, Ocr
from deskwise.screen.sources.pixels.outlines import TALLEST_CONTROL, find_outlines
from deskwise.screen.sources.pixels.parts import Parts, in_rows
from deskwise.screen.sources.pixels.scale import TEXT_HEIGHT

_READABLE = 0.75  # words read above 0.9, and icons mostly below 0.7
_CLEAR = 0.95  # for a character or two, which an icon can pass for
_WRITING = 0.97  # the `textness` from which even what towers over the letters beside it is one
_NO_WRITING = 0.02  # the most `textness` of an icon that is no larger than the letters beside it
_SMALLEST_TANGLE = 34  # wider than an icon
_LETTERS = ("Bold", "Italic", "Underline", "Strikethrough", "Font colour", "Sum")
_SWITCHES = (Look.SWITCH_OFF, Look.SWITCH_ON)
_SEPARATOR = re.compile(r" ?[›»|｜] ?| > ")  # between the links of a trail or a bar
_RUNS_ON = re.compile(r"([,，、。！？]| [-–—])\n|\n([(（，、]|[-–—] )")
_WIDE_SPACE = 1.55  # of a character's width: a monospaced space, or the room after full-width punctuation


class PartReader:
    def __init__(self) -> None:
        self.ocr = Ocr()
        self.namer = IconNamer()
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
        for run in (run for run in runs if not _is_masked(pixels, run, edges)):
            words, peeled = self._peel(pixels, run, edges)
            icons += peeled
            if words and (line := self._line(pixels, boxes.joined(words), edges)):
                line, unread = _without_unread(line, edges)
                lines.append(line)
                icons += [self.namer.name(pixels, box) for box in unread]
            elif words:
                tangles.append(boxes.joined(words))
                icons += [self.namer.name(pixels, word) for word in words if _may_be_icon(word, edges)]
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
        lines = [part for line in _rejoined(lines, edges) for part in _separated(line)]
        outlines = sorted(
            {_with_selection(pixels, box, lines, edges) for box in outlines}, key=lambda box: (boxes.area(box), box)
        )
        return Parts(pixels, edges, self.ocr, outlines, lines, sorted(icons, key=lambda icon: icon.box.top))

    def _outlined_switches(self, pixels: Pixels, outlines: list[Box], edges: Edges) -> list[Icon]:
        """A switch may be large enough to count as an outline, which is then its track or a part of it."""
        switches = []
        for box in outlines:
            if box.height <= edges.px(30) and 1.1 <= box.width / box.height <= 2.5:
                around = boxes.common(boxes.grown(box, box.height, edges.px(3)), boxes.extent(pixels))
                drawn = blobs(boxes.cut(edges.drawn, around), around.left, around.top)
                whole = next((one for one in drawn if boxes.within(box, one) and one.width < around.width), box)
                if (icon := self.namer.name(pixels, whole)).kind in _SWITCHES and icon.confidence > NAMED:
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
        return line._replace(box=box, places=()) if line.text.isdigit() and line.confidence > _CLEAR else None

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

    def _peel(self, pixels: Pixels, run: Run, edges: Edges) -> tuple[Run, list[Icon]]:
        """Takes the icons off both ends of a run. A toolbar leaves nothing."""
        words, icons = list(run), []
        for end in (0, -1):
            while words:
                halves = parted(words[end], edges, at_start=end == 0)
                outer, *rest = [*halves, *words[1:]] if end == 0 else [*words[:-1], *halves][::-1]
                if not _may_be_icon(outer, edges) or not self._is_icon(
                    pixels, icon := self.namer.name(pixels, outer), rest, edges
                ):
                    break
                icons.append(icon)
                words = sorted(rest)
        return words, icons

    def _is_icon(self, pixels: Pixels, icon: Icon, beside: Run, edges: Edges) -> bool:
        box = icon.box
        if not icon.name and edges.has_caret(box):
            return False
        letters = [word for word in beside if word.height >= edges.px(SPECK)]
        towers = bool(letters) and min(box[2:]) > max(word.height for word in letters) + edges.scale
        towers = towers and box.top < min(word.top for word in letters)
        if icon.textness > (_WRITING if towers else 0.5) or (
            box.width > 1.7 * box.height > edges.px(TEXT_HEIGHT) and not icon.name
        ):
            return icon.kind in _SWITCHES
        if not letters:
            # A digit alone, as on a key, has little to tell it from an icon but its narrowness.
            if (
                box.height <= edges.px(SPECK)
                or 0.85 <= box.width / box.height <= 1.3
                or (icon.name and box.width > box.height)
            ):
                return True
            return not self._is_word(pixels, box)
        text = boxes.joined(letters)
        if box.height < edges.px(SPECK + 2):  # an arrow, unlike a comma or a dash, and unlike a star
            middle = text.top < box.top and bottom(box) < bottom(text)
            return middle and icon.name in ("Drop-down arrow", "Collapse")
        if box.width > box.height and self._is_word(pixels, box):
            return False
        if self._is_part_of_word(pixels, box, min(letters, key=lambda word: abs(word.left - box.left)), edges):
            return False
        rises = box.top < text.top - edges.scale or box.height > text.height + edges.scale
        known = icon.kind not in (Look.OTHER, Look.TEXT, *_LETTERS) and icon.confidence > NAMED
        leads = box.left < text.left and icon.textness < _NO_WRITING and box.width > 0.85 * box.height
        return known or leads or towers or (rises and box.left < text.left)

    def _is_word(self, pixels: Pixels, box: Box) -> bool:
        line = self.ocr.read(pixels, box)
        return line.confidence > _CLEAR and (line.text.isdigit() or sum(map(str.isalnum, line.text)) > 1)

    def _is_part_of_word(self, pixels: Pixels, box: Box, word: Box, edges: Edges) -> bool:
        """Whether it reads, together with the word that it nearly touches, as letters with no space."""
        both = boxes.union(box, word)
        if both.width - box.width - word.width > edges.px(3):
            return False
        line = self.ocr.read(pixels, both)
        inside = [at for at, place in enumerate(line.places) if box.left <= both.left + place * both.width < right(box)]
        around = line.text[max(0, inside[0] - 1) : inside[-1] + 2] if inside else ""
        return around.isalnum() and line.weakest > _READABLE

    def _line(self, pixels: Pixels, box: Box, edges: Edges) -> Line | None:
        if box.height < edges.px(SPECK) or box.width < edges.px(3):
            return None
        line = self.ocr.read(pixels, box)
        if is_wordy(line.text):
            return line if line.confidence >= _READABLE else None
        plausible = line.text.isascii() or HAN.search(line.text) or line.text in "€£¥"
        return (
            line
            if line.text and plausible and line.confidence >= (_READABLE if line.text.isdigit() else 0.85)
            else None
        )


def _is_masked(pixels: Pixels, run: Run, edges: Edges) -> bool:
    """Large dots in the place of a password would each pass for a radio button."""
    sides = [side for dot in run for side in dot[2:]]
    if len(run) < 3 or max(sides) - min(sides) > 2 or max(sides) > edges.px(11):
        return False
    ground = ground_of(pixels, boxes.grown(boxes.joined(run), max(sides)))
    return not any(is_same(ground_of(pixels, boxes.grown(dot, -dot.width // 3)), ground) for dot in run) and not any(
        edges.ink[boxes.centre(dot)[::-1]] for dot in run
    )


def _may_be_icon(box: Box, edges: Edges) -> bool:
    longer, shorter = max(box.width, box.height), min(box.width, box.height)
    return edges.px(SPECK) <= longer <= 1.5 * edges.px(LARGEST_ICON) and (
        longer <= 2.5 * shorter or (shorter <= edges.px(SPECK) and longer <= edges.px(22))
    )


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


def _without_unread(line: Line, edges: Edges) -> tuple[Line, list[Box]]:
    """Ink before the first character is an icon that touches its label."""
    box = line.box
    lead, advance = line.places[0] * box.width, (1 - line.places[0]) * box.width / (len(line.text) - 0.5)
    cut = round(lead - 0.8 * advance)
    if len(line.text) < 3 or cut < 0.8 * box.height:
        return line, []
    icon, rest = (
        edges.tight(part)
        for part in (box._replace(width=cut), Box(box.left + cut, box.top, box.width - cut, box.height))
    )
    if not boxes.area(icon) or not boxes.area(rest):
        return line, []
    places = tuple((box.left + place * box.width - rest.left) / rest.width for place in line.places)
    return line._replace(box=rest, places=places), [icon]


def _rejoined(lines: list[Line], edges: Edges) -> list[Line]:
    """A wide space is within a sentence if a small letter follows it, or punctuation is beside it."""
    joined: list[Line] = []
    for row in in_rows(lines):
        joined.append(row[0])
        for line in row[1:]:
            last = joined[-1]
            advance = (last.box.width + line.box.width) / (len(last.text) + len(line.text))
            near = line.box.left - right(last.box) <= _WIDE_SPACE * advance
            runs_on = line.text[0].islower() or _RUNS_ON.search(f"{last.text}\n{line.text}")
            if near and runs_on and boxes.same_row(last.box, line.box) and not edges.divided(last.box, line.box):
                space = "" if last.text[-1] in "，、。！？" else " "
                text, box = last.text + space + line.text, boxes.union(last.box, line.box)
                joined[-1] = Line(text, min(last.confidence, line.confidence), box)
            else:
                joined.append(line)
    return joined


def _separated(line: Line) -> list[Line]:
    cuts = [match.span() for match in _SEPARATOR.finditer(line.text)] if line.places else []
    if not cuts:
        return [line]
    box, last = line.box, len(line.text)
    places = [box.left + round(place * box.width) for place in line.places]
    parts = []
    for (_, start), (end, _) in pairwise([(0, 0), *cuts, (last, last)]):
        if start < end:
            left, far = places[start - 1] if start else box.left, places[end] if end < last else right(box)
            parts.append(Line(line.text[start:end], line.confidence, boxes.spanning(left, box.top, far, bottom(box))))
    return parts
