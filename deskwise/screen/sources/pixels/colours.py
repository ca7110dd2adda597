"""The colours of text and of its ground, and what they say."""

import colorsys
from typing import NamedTuple

import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.model import Tone

Colour = tuple[int, int, int]
"""Blue, green and red."""

VIVID = 50
"""Levels between a colour's channels from which it is no grey."""
_TINT = 10  # the same for a pale ground, like a banner's
_SAME = 4
_TONES = ((18, Tone.ERROR), (65, Tone.WARNING), (170, Tone.SUCCESS), (335, Tone.PLAIN), (361, Tone.ERROR))  # by hue
_SHADES = 16  # levels that count as one
_SAMPLES = 12  # along each side


class Paint(NamedTuple):
    """How some text is drawn."""

    ground: Colour
    ink: Colour
    stroke: float
    """The mean width of its strokes in pixels, which is greater in bold type."""

    @property
    def strength(self) -> float:
        """Its share of the contrast that its ground allows."""
        ground = brightness(self.ground)
        return abs(brightness(self.ink) - ground) / max(ground, 255 - ground)

    @property
    def is_link(self) -> bool:
        return chroma(self.ink) > VIVID > chroma(self.ground) and 185 <= _hue(self.ink) <= 290

    @property
    def tone(self) -> Tone:
        colour = self.ink if chroma(self.ink) > VIVID > chroma(self.ground) and not self.is_link else self.ground
        return next(tone for limit, tone in _TONES if _hue(colour) < limit) if chroma(colour) > _TINT else Tone.PLAIN


def brightness(colour: Colour) -> float:
    return 0.114 * colour[0] + 0.587 * colour[1] + 0.299 * colour[2]


def chroma(colour: Colour) -> int:
    return max(colour) - min(colour)


def is_same(one: Colour, other: Colour) -> bool:
    return max(abs(a - b) for a, b in zip(one, other, strict=True)) <= _SAME


def is_red(colour: Colour) -> bool:
    return Paint((255, 255, 255), colour, 0).tone == Tone.ERROR


def _hue(colour: Colour) -> float:
    return 360 * colorsys.rgb_to_hsv(*colour[::-1])[0]


def ground_of(pixels: Pixels, box: Box) -> Colour:
    """The colour that most of a box has. Black if it is off the picture."""
    samples = boxes.cut(pixels, box)[:: 1 + box.height // _SAMPLES, :: 1 + box.width // _SAMPLES].reshape(-1, 3)
    if not len(samples):
        return 0, 0, 0
    shades = samples[:, 1] // _SHADES  # Bold type can cover most of its box, but in many shades.
    commonest = samples[shades == np.bincount(shades).argmax()]
    blue, green, red = np.sort(commonest, axis=0)[len(commonest) // 2].tolist()
    return blue, green, red


def paint_of(pixels: Pixels, box: Box) -> Paint:
    ground = ground_of(pixels, boxes.grown(box, 2 + box.height // 10))
    view = boxes.cut(pixels, box).astype(np.int16)
    ink = np.abs(view - np.array(ground, np.int16)).sum(axis=2)
    if not ink.any():
        return Paint(ground, ground, 0)
    # The mean over the cores of all strokes cancels the coloured fringes of subpixel rendering.
    peaks = np.sort(ink.max(axis=0))
    peak = peaks[-1 - min(2, len(peaks) // 8)] or peaks[-1]  # The strongest columns may be a caret.
    blue, green, red = view[(ink >= 0.8 * peak) & (ink <= peak)].mean(axis=0).astype(int).tolist()
    return Paint(ground, (blue, green, red), 2 * float(ink.sum()) / max(1, int(np.abs(np.diff(ink)).sum())))
