"""Stored images as pixels and back, and the frame that marks a step's target."""

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.errors import FormatError
from deskwise.schemas.evidence import Image
from deskwise.schemas.frames import Pixels

_RED = (40, 30, 225)


def pixels_of(picture: bytes) -> Pixels:
    pixels = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR) if picture else None
    if pixels is None:
        raise FormatError("a stored image is no picture; record or import its task again")
    return np.asarray(pixels)


def as_jpeg(pixels: Pixels, quality: int = 88) -> Image:
    return Image.of(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes(), "image/jpeg")


def as_png(pixels: Pixels) -> Image:
    return Image.of(cv2.imencode(".png", pixels)[1].tobytes(), "image/png")


def marked(picture: bytes, target: Box | None) -> Pixels:
    pixels = pixels_of(picture)
    if target is not None:
        corner = (target.left + target.width + 2, target.top + target.height + 2)
        cv2.rectangle(pixels, (target.left - 3, target.top - 3), corner, _RED, 3)
    return pixels
