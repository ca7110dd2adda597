"""Redacts a whole screenshot, as the annotator does its keyframes."""

from typing import NamedTuple

import cv2
import numpy as np

from deskwise.privacy.readings import scrub_reading
from deskwise.schemas.evidence import Image
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.screen.disclosure import Disclosure
from deskwise.screen.labels import is_wordy, plain
from deskwise.screen.lone_screenshots import read_within
from deskwise.screen.model import Screen
from deskwise.screen.pictures import as_jpeg
from deskwise.screen.redaction import redact
from deskwise.screen.sources.pixels import PixelSource

_WIDEST = 1280
"""Of a kept picture. It then fits in one Kafka record, whatever it shows."""


class RedactedPicture(NamedTuple):
    pixels: Pixels
    label: str | None
    """What is written at the point."""


def as_image(pixels: Pixels) -> Image:
    if (scale := _WIDEST / max(pixels.shape)) < 1:
        size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
        pixels = np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)
    return as_jpeg(pixels, 70)


class ImportRedactor:
    """For the pictures of one recording, which share most of their lines."""

    def __init__(self, characters: int, *, hide_data: bool) -> None:
        """So many `characters` are read in each picture, nearest to the point first. All other text is barred."""
        self._characters, self._hide_data = characters, hide_data
        self._source = PixelSource()

    def clear(self, pixels: Pixels, point: Point | None) -> RedactedPicture:
        point = point if point and boxes.extent(pixels).contains(*point) else None
        screen = read_within(self._source, pixels, self._characters, point)
        label = self._label(screen, point) if point else None
        return RedactedPicture(redact(pixels, screen, hide_data=self._hide_data), label)

    def _label(self, screen: Screen, point: Point) -> str | None:
        """The name of the control there, or its text if it has none, provided that the picture may show it."""
        control = screen.at(point)
        for text, may_show in Disclosure(self._hide_data).judge(screen, screen.layer_at(point)):
            words = text.text or ""
            if may_show and text.control is control and words == (control.name or words) and is_wordy(words):
                return scrub_reading(plain(words))[:80]
        return None
