"""Corrects where a line begins and ends, by what it has been read to say."""

import re
from itertools import pairwise

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.sources.pixels.edges import Edges
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.parts import in_rows

_SEPARATOR = re.compile(r" ?[›»|｜] ?| > ")  # between the links of a trail or a bar
_RUNS_ON = re.compile(r"([,，、。！？]| [-–—])\n|\n([(（，、]|[-–—] )")
_WIDE_SPACE = 1.55  # of a character's width: a monospaced space, or the room after full-width punctuation


def without_unread(line: Line, edges: Edges) -> tuple[Line, list[Box]]:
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


def rejoined(lines: list[Line], edges: Edges) -> list[Line]:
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


def separated(line: Line) -> list[Line]:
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
