"""Arithmetic on regions of the screen, each a list of boxes."""

from collections.abc import Iterable, Sequence

from deskwise.schemas.activity import Box


def overlap(a: Box, b: Box) -> Box | None:
    left, top = max(a[0], b[0]), max(a[1], b[1])
    width, height = min(a[0] + a[2], b[0] + b[2]) - left, min(a[1] + a[3], b[1] + b[3]) - top
    return Box(left, top, width, height) if width > 0 and height > 0 else None


def intersect(region: Iterable[Box], other: Sequence[Box]) -> list[Box]:
    return [both for a in region for b in other if (both := overlap(a, b))]


def subtract(region: Iterable[Box], holes: Iterable[Box]) -> list[Box]:
    rest = list(region)
    for hole in holes:
        boxes, rest = rest, []
        for box in boxes:
            if not (cut := overlap(box, hole)):
                rest.append(box)
            elif cut != box:
                right, bottom = cut.left + cut.width, cut.top + cut.height
                around = (
                    Box(box.left, box.top, box.width, cut.top - box.top),
                    Box(box.left, bottom, box.width, box.top + box.height - bottom),
                    Box(box.left, cut.top, cut.left - box.left, cut.height),
                    Box(right, cut.top, box.left + box.width - right, cut.height),
                )
                rest += [part for part in around if part.width and part.height]
    return rest


def unite(region: Sequence[Box], other: Sequence[Box]) -> list[Box]:
    return [*subtract(region, other), *other]


def bounds(region: Sequence[Box]) -> Box:
    left, top = min(box.left for box in region), min(box.top for box in region)
    right, bottom = max(box.left + box.width for box in region), max(box.top + box.height for box in region)
    return Box(left, top, right - left, bottom - top)


def area(region: Iterable[Box]) -> int:
    return sum(box.width * box.height for box in region)
