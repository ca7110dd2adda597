"""The picture that a model or an MCP client gets."""

from collections.abc import Iterable

from deskwise.privacy.readings import fold, scrub_reading
from deskwise.runner.live_screen import LiveScreen
from deskwise.schemas.evidence import Image
from deskwise.screen import boxes
from deskwise.screen.pictures import as_png
from deskwise.screen.sources.pixels import PixelSource, find_ink

_NARROWEST_SECRET = 56
"""In pixels, about eight characters. Most lines are narrower, and aren't read unless values are withheld."""
_SHORTEST_WITHHELD = 3
_BAR = 128


def shared_picture(live: LiveScreen, source: PixelSource, withheld: Iterable[str] = ()) -> Image:
    """Allowed windows alone, with secret fields covered, and lines that read as a secret or hold a `withheld` value."""
    pixels = live.screenshot()
    values = [fold(value) for value in withheld if len(fold(value)) >= _SHORTEST_WITHHELD]
    for box in find_ink(pixels, boxes.extent(pixels)):
        if values or box.width >= _NARROWEST_SECRET:
            text = source.read_line(pixels, box).text
            if scrub_reading(text) != text or any(value in fold(text) for value in values):
                boxes.cut(pixels, boxes.grown(box, 1))[:] = _BAR
    return as_png(pixels)
