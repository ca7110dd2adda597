"""Says in words how a control looks and where it is."""

import colorsys

import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes

_HUES = ((15, "red"), (42, "orange"), (68, "yellow"), (165, "green"), (195, "teal"), (255, "blue"), (300, "purple"))
_GREYS = ((0.14, "black"), (0.4, "dark grey"), (0.72, "grey"), (0.975, "light grey"))
_PLACES = (("top left", "top", "top right"), ("left", "middle", "right"), ("bottom left", "bottom", "bottom right"))


def _name(colour: tuple[float, ...]) -> str:
    blue, green, red = (level / 255 for level in colour)
    hue, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    if saturation < 0.2 or saturation * value < 0.12:
        return next((name for limit, name in _GREYS if value < limit), "white")
    return next((name for limit, name in _HUES if hue * 360 < limit), "pink" if hue * 360 < 340 else "red")


def colours(pixels: Pixels, box: Box) -> tuple[str, str | None]:
    """The colour of a box's ground, and of what is drawn on it, if anything is."""
    view = boxes.cut(pixels, box)
    step = 1 + boxes.area(box) // 20_000
    samples = view[::step, ::step].reshape(-1, 3).astype(np.int16)
    if not len(samples):
        return "grey", None
    ground = np.median(samples, axis=0)
    distances = np.abs(samples - ground).sum(axis=1)
    if distances.max() < 90:
        return _name(tuple(ground)), None
    drawn = samples[distances >= 0.7 * distances.max()]
    return _name(tuple(ground)), _name(tuple(np.median(drawn, axis=0)))


def icon_colour(pixels: Pixels, box: Box) -> str:
    """Its strongest hue, which changes less with the theme and under the pointer than its lines do."""
    samples = boxes.cut(pixels, box).reshape(-1, 3)
    vivid = samples[np.ptp(samples, axis=1) > 90]
    if len(vivid) > 0.04 * len(samples):
        return _name(tuple(np.median(vivid, axis=0)))
    return colours(pixels, box)[1] or "grey"


def shape(box: Box) -> str:
    if box.height > 64:
        return "large"
    if box.width < 1.4 * box.height:
        return "small square"
    return "wide" if box.width > 6 * box.height else "rectangular"


def place(box: Box, window: Box) -> str:
    """One of nine parts of the window, like `top left`."""
    x, y = boxes.centre(box)
    column = min(2, max(0, 3 * (x - window.left) // max(window.width, 1)))
    row = min(2, max(0, 3 * (y - window.top) // max(window.height, 1)))
    return _PLACES[row][column]


def ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
