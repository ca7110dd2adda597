"""Finds the stored images that show a text. Unlike the rest of an erasure, this needs the text itself."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher

import numpy as np

from deskwise.privacy.readings import fold
from deskwise.schemas.errors import FormatError
from deskwise.screen.pictures import pixels_of
from deskwise.screen.sources.pixels import PixelSource
from deskwise.sinks.stores.contract import Store

_LOOKALIKES = str.maketrans("01i5", "olls")
_MISREAD_SHARE = 0.15
"""Of a text's characters. A picture that is erased by mistake costs less than one that is missed."""


def _spelled(text: str) -> str:
    return fold(text).translate(_LOOKALIKES)


def _shows(reading: str, wanted: str) -> bool:
    if wanted in reading:
        return True
    slack = int(len(wanted) * _MISREAD_SHARE)
    matcher = SequenceMatcher(None, b=wanted, autojunk=False)
    for start in range(max(1, len(reading) - len(wanted) + 1)) if slack else ():
        matcher.set_seq1(reading[start : start + len(wanted)])
        if matcher.quick_ratio() >= 1 - _MISREAD_SHARE and matcher.ratio() >= 1 - _MISREAD_SHARE:
            return True
    return False


def images_showing(store: Store, text: str, progress: Callable[[int], None]) -> Iterator[str]:
    """Their hashes. Lines are read as one run, so that a text is also found where it wraps."""
    source, wanted = PixelSource(), _spelled(text)
    for number, image in enumerate(store.scan_images(), 1):
        progress(number)
        try:
            decoded = pixels_of(image.payload)
        except FormatError:
            continue  # It shows nothing.
        # A crop's text touches its edges, where lines aren't looked for.
        pixels = np.pad(decoded, ((8, 8), (8, 8), (0, 0)), mode="edge")
        lines = (line.text for line in source.read_lines(pixels))
        if _shows(_spelled("".join(lines)), wanted):
            yield image.hash
