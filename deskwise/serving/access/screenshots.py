"""Reads the screenshots that agents send, and redacts those that are kept."""

import base64
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor

import cv2
import numpy as np

from deskwise.schemas.errors import InputError
from deskwise.schemas.evidence import Image
from deskwise.schemas.frames import MAX_PAYLOAD, Pixels
from deskwise.screen import boxes
from deskwise.screen.pictures import as_jpeg
from deskwise.screen.screenshots import count_pixels, decode_screenshot
from deskwise.vision.censor import Censor
from deskwise.vision.layout import Layout
from deskwise.vision.ocr import Ocr

_MIN_SIDE = 16
_MOST_PIXELS = 120_000_000
"""Of one request: a full-HD screen at each of 57 steps, or a 4K one at each of 14."""
_KEPT_SIDE = 1920
_READ_SIDE = 2 * _KEPT_SIDE
"""A larger picture is shrunk before it is read, which bounds its cost. It is still twice as sharp as what is kept."""
_JPEG_QUALITY = 80


def _file_of(text: str, name: str) -> bytes:
    try:
        return base64.b64decode(text.rpartition(",")[2])
    except ValueError:
        raise InputError(f"{name} is not base64; send a PNG or JPEG file in base64") from None


def read_screenshot(text: str, name: str = "screenshot", longest_side: int | None = None) -> Pixels:
    """From base64, or a `data:` URL."""
    return decode_screenshot(_file_of(text, name), name, longest_side)


def check_pixels(screenshots: Mapping[str, str]) -> None:
    """Refuses a request by its pictures' headers, before any is decoded."""
    if sum(count_pixels(_file_of(text, name), name) for name, text in screenshots.items()) > _MOST_PIXELS:
        cause = f"the run's screenshots have over {_MOST_PIXELS // 10**6} million pixels in all"
        raise InputError(f"{cause}; send fewer, or smaller ones")


class ScreenshotRedactor:
    """Its reader is not safe to share, so all its work is done by one worker."""

    def __init__(self, characters: int) -> None:
        """`characters` of each picture are read so that they may show. All other text is barred."""
        self._characters = characters
        self._ocr = Ocr()

    def redact(
        self,
        screenshots: Mapping[str, str],
        withheld: Iterable[str],
        is_erased: Callable[[str], bool],
        worker: Executor,
    ) -> dict[str, Image]:
        """Both go by the name that an error gives a screenshot."""
        censor = Censor(self._ocr, withheld, is_erased)

        def redacted(name: str) -> Image:
            return _keep(self._clear(read_screenshot(screenshots[name], name, _READ_SIDE), censor))

        return {name: worker.submit(redacted, name).result() for name in screenshots}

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
