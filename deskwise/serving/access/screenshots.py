"""Reads the screenshots that agents send, and redacts those that are kept."""

import base64
import threading
from collections.abc import Callable, Iterable, Mapping

import cv2
import numpy as np

from deskwise.schemas.errors import InputError
from deskwise.schemas.evidence import Image
from deskwise.schemas.frames import MAX_PAYLOAD, Pixels
from deskwise.screen import boxes
from deskwise.screen.pictures import as_jpeg
from deskwise.screen.screenshots import decode_screenshot
from deskwise.vision.censor import Censor
from deskwise.vision.layout import Layout
from deskwise.vision.ocr import Ocr

_MIN_SIDE = 16
_KEPT_SIDE = 1920
_JPEG_QUALITY = 80


def read_screenshot(text: str, name: str = "screenshot") -> Pixels:
    """From base64, or a `data:` URL."""
    try:
        data = base64.b64decode(text.rpartition(",")[2])
    except ValueError:
        raise InputError(f"{name} is not base64; send a PNG or JPEG file in base64") from None
    return decode_screenshot(data, name)


class ScreenshotRedactor:
    """Works on one run at a time, which bounds the memory that reports can take."""

    def __init__(self, characters: int) -> None:
        """`characters` of each picture are read so that they may show. All other text is barred."""
        self._characters = characters
        self._ocr = Ocr()
        self._turn = threading.Lock()

    def develop(
        self, screenshots: Mapping[str, str], withheld: Iterable[str], is_erased: Callable[[str], bool] | None = None
    ) -> dict[str, Image]:
        """Both go by the name that an error gives a screenshot."""
        with self._turn:
            censor = Censor(self._ocr, withheld, is_erased)
            return {name: _keep(self._clear(read_screenshot(text, name), censor)) for name, text in screenshots.items()}

    def _clear(self, pixels: Pixels, censor: Censor) -> Pixels:
        if min(pixels.shape[:2]) < _MIN_SIDE:
            return np.zeros_like(pixels)  # Too small to find lines in, so nothing in it is known to be harmless.
        censor.allowance += self._characters
        whole = boxes.extent(pixels)
        return censor.clear(pixels, Layout(pixels).parts, whole, (), ())


def _keep(pixels: Pixels) -> Image:
    height, width = pixels.shape[:2]
    scale = min(1, _KEPT_SIDE / max(height, width))
    while True:
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        small = np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)
        image = as_jpeg(small, _JPEG_QUALITY)
        if len(image.payload) <= MAX_PAYLOAD:
            return image
        scale *= 0.7
