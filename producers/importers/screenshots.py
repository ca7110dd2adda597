"""Redacts a whole screenshot, as the annotator does its keyframes."""

from typing import NamedTuple

import cv2
import numpy as np

from deskwise.privacy.readings import scrub_reading
from deskwise.schemas.activity import Box
from deskwise.schemas.evidence import Image
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.screen.labels import is_wordy, plain
from deskwise.screen.pictures import as_jpeg
from deskwise.vision.censor import Censor
from deskwise.vision.controls import Screen
from deskwise.vision.ocr import Ocr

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

    def __init__(self, characters: int) -> None:
        """So many `characters` are read in each picture, nearest to the point first. All other text is barred."""
        self._characters = characters
        self._ocr = Ocr()
        self._censor = Censor(self._ocr)

    def clear(self, pixels: Pixels, point: Point | None) -> RedactedPicture:
        whole = boxes.extent(pixels)
        screen = Screen(pixels, whole, self._ocr)
        point = point if point and whole.contains(*point) else None
        self._censor.allowance = self._characters
        cleared = self._censor.clear(pixels, screen.parts, Box(*point, 1, 1) if point else whole, [], [])
        text = screen.control_at(point).text if point else None
        shown = text and is_wordy(text.text) and self._censor.harmless(pixels, screen.parts, text.box)
        return RedactedPicture(cleared, scrub_reading(plain(shown))[:80] if shown else None)
