"""Decodes a picture that comes from outside, within limits."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL.Image import Resampling
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from deskwise.schemas.errors import InputError
from deskwise.schemas.frames import Pixels

MAX_SCREENSHOT_BYTES = 32_000_000
MAX_PIXELS = 40_000_000
"""Three 4K monitors have 25 million, and one 8K monitor 33."""
_LONGEST_SIDE = 32_768
"""Eight 4K monitors in a row. A thin strip past this costs far more than its pixels."""
_READERS = {b"\x89P": PngImageFile, b"\xff\xd8": JpegImageFile}


def count_pixels(data: bytes, name: str = "the screenshot") -> int:
    """From its header alone. Raises `InputError` unless it is a PNG or JPEG within the limits."""
    with _opened(data, name) as file:
        return file.width * file.height


def decode_screenshot(data: bytes, name: str = "the screenshot", most_pixels: int = MAX_PIXELS) -> Pixels:
    """Raises `InputError` unless it is a whole PNG or JPEG within the limits. One over `most_pixels` is shrunk."""
    with _opened(data, name) as file:
        # Converting would clip 16-bit grey to white.
        picture = file.point(lambda level: level / 256) if file.mode == "I;16" else file
        picture.info.pop("transparency", None)
        picture = picture if picture.mode == "RGB" else picture.convert("RGB")
        if (scale := (most_pixels / (picture.width * picture.height)) ** 0.5) < 1:
            size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
            picture = picture.resize(size, Resampling.BOX)
        return np.ascontiguousarray(np.asarray(picture)[:, :, ::-1])


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[ImageFile]:
    if len(data) > MAX_SCREENSHOT_BYTES:
        raise InputError(f"{name} is over {MAX_SCREENSHOT_BYTES // 10**6} MB; send one screen or one window")
    if not (reader := _READERS.get(data[:2])):
        raise InputError(f"{name} is not a PNG or JPEG picture; save it as one")
    try:
        with reader(io.BytesIO(data)) as file:  # This reads the header alone. A small file can claim a billion pixels.
            if file.width * file.height > MAX_PIXELS:
                raise InputError(f"{name} has over {MAX_PIXELS // 10**6} million pixels; send one screen or one window")
            if max(file.size) > _LONGEST_SIDE:
                raise InputError(f"{name} is over {_LONGEST_SIDE:,} pixels long; send one screen or one window")
            yield file
    except (OSError, ValueError, SyntaxError):
        raise InputError(f"{name} is damaged or cut short; take it again") from None
