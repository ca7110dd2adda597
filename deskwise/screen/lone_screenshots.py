"""Reads as much of a screenshot with no accessibility tree as a budget pays for, so that it can be redacted."""

from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.screen.model import Layer, LayerKind, Screen
from deskwise.screen.observation import Observation
from deskwise.screen.sources.pixels import PixelSource, find_ink

_SMALLEST_SIDE = 16  # pixels; a smaller picture has no room for a line and its ground
_LOWEST_LINE = 12


def read_within(source: PixelSource, pixels: Pixels, characters: int, focus: Point | None = None) -> Screen:
    """The screen of a band that holds about so many characters, around `focus` or else from the top.

    The band is as wide as the picture, so that a value is read together with its caption.
    """
    whole = boxes.extent(pixels)
    lines = find_ink(pixels) if min(whole.width, whole.height) >= _SMALLEST_SIDE else []
    level = focus[1] if focus else 0
    paid, spent = [], 0.0
    for line in sorted(lines, key=lambda line: abs(boxes.centre(line)[1] - level)):
        spent += 2 + 2 * line.width / max(line.height, _LOWEST_LINE)
        if spent > characters:
            break
        paid.append(line)
    if not paid:
        return Screen((Layer(LayerKind.PAGE, whole),))
    band = boxes.grown(boxes.joined(paid), 2)._replace(left=0, width=whole.width)
    return source.read(Observation(pixels, region=None if len(paid) == len(lines) else band))
