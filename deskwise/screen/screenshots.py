"""Decodes a picture that comes from outside, within limits."""

import io

import numpy as np
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from deskwise.schemas.errors import InputError
from deskwise.schemas.frames import Pixels

MAX_SCREENSHOT_BYTES = 32_000_000
MAX_PIXELS = 40_000_000
"""Three 4K monitors have 25 million, and one 8K monitor 33."""
_READERS = {b"\x89P": PngImageFile, b"\xff\xd8": JpegImageFile}


def decode_screenshot(data: bytes, name: str = "the screenshot") -> Pixels:
    """Raises `InputError` unless it is a whole PNG or JPEG within the limits."""
    if len(data) > MAX_SCREENSHOT_BYTES:
        raise InputError(f"{name} is over {MAX_SCREENSHOT_BYTES // 10**6} MB; send one screen or one window")
    if not (reader := _READERS.get(data[:2])):
        raise InputError(f"{name} is not a PNG or JPEG picture; save it as one")
    try:
        with reader(io.BytesIO(data)) as file:  # This reads the header alone. A small file can claim a billion pixels.
            if file.width * file.height > MAX_PIXELS:
                raise InputError(f"{name} has over {MAX_PIXELS // 10**6} million pixels; send one screen or one window")
            # Converting would clip 16-bit grey to white.
            picture = file.point(lambda level: level / 256) if file.mode == "I;16" else file
            picture.info.pop("transparency", None)
            return np.ascontiguousarray(np.asarray(picture.convert("RGB"))[:, :, ::-1])
    except (OSError, ValueError, SyntaxError):
        raise InputError(f"{name} is damaged or cut short; take it again") from None
