"""Reads the screenshots that agents send, and redacts those that are kept."""

import base64
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor

import cv2
import numpy as np

from deskwise.schemas.errors import InputError
from deskwise.schemas.evidence import Image
from deskwise.schemas.frames import MAX_PAYLOAD, Pixels
from deskwise.screen.lone_screenshots import read_within
from deskwise.screen.pictures import as_jpeg
from deskwise.screen.redaction import redact
from deskwise.screen.screenshots import count_pixels, decode_screenshot
from deskwise.screen.sources.pixels import PixelSource

_MOST_PIXELS = 120_000_000
"""Of one request: a full-HD screen at each of 57 steps, or a 4K one at each of 14."""
_KEPT_SIDE = 1920
_READ_PIXELS = 3840 * 2160
"""A picture larger than a 4K screen is shrunk to this before it is read, which bounds its time and memory."""
_JPEG_QUALITY = 80


def _file_of(text: str, name: str) -> bytes:
    try:
        return base64.b64decode(text.rpartition(",")[2])
    except ValueError:
        raise InputError(f"{name} is not base64; send a PNG or JPEG file in base64") from None


def read_screenshot(text: str, name: str = "screenshot") -> Pixels:
    """From base64, or a `data:` URL."""
    return decode_screenshot(_file_of(text, name), name, _READ_PIXELS)


def check_pixels(screenshots: Mapping[str, str]) -> None:
    """Refuses a request by its pictures' headers, before any is decoded."""
    if sum(count_pixels(_file_of(text, name), name) for name, text in screenshots.items()) > _MOST_PIXELS:
        cause = f"the run's screenshots have over {_MOST_PIXELS // 10**6} million pixels in all"
        raise InputError(f"{cause}; send fewer, or smaller ones")


class ScreenshotRedactor:
    """Its reader is not safe to share, so all its work is done by one worker."""

    def __init__(self, characters: int, *, hide_data: bool) -> None:
        """`characters` of each picture are read so that they may show. All other text is barred."""
        self._characters, self._hide_data = characters, hide_data
        self._source = PixelSource()

    def redact(
        self,
        screenshots: Mapping[str, str],
        withheld: Iterable[str],
        is_erased: Callable[[str], bool],
        worker: Executor,
    ) -> dict[str, Image]:
        """Both go by the name that an error gives a screenshot."""
        values = tuple(withheld)

        def redacted(name: str) -> Image:
            pixels = read_screenshot(screenshots[name], name)
            screen = read_within(self._source, pixels, self._characters)
            return _keep(redact(pixels, screen, hide_data=self._hide_data, withheld=values, is_erased=is_erased))

        return {name: worker.submit(redacted, name).result() for name in screenshots}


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
