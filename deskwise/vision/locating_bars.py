"""Tells one application's `File` menu from another's.

A keyframe's other titles are mostly barred out, but each bar is as wide as its title was.
"""

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.labels import fold, likeness
from deskwise.vision.layout import INK_CONTRAST
from deskwise.vision.locating import Locator

_SAME_WIDTH = 0.22
"""Of the known title's width, by which another font or a bar's faint ends may change the others' on average."""
_FEWEST_TITLES = 3
_LOWEST_TITLE = 10  # pixels; in smaller text the gaps between titles blur


def _widths(screen: Locator, title: Box) -> list[float]:
    """Of the titles in a bar, the narrowest first, in units of `title`'s."""
    row = boxes.cut(screen.pixels, Box(0, title.top + title.height // 4, screen.pixels.shape[1], title.height // 2))
    grey = cv2.cvtColor(row, cv2.COLOR_BGR2GRAY).astype(np.int16)
    ground = np.median(grey[:, max(0, title.left - 2 * title.width) : boxes.right(title) + 4 * title.width])
    inked = np.flatnonzero((np.abs(grey - ground) > INK_CONTRAST).any(axis=0))
    # The title itself may be highlighted.
    inked = inked[(inked < title.left - title.height) | (inked > boxes.right(title) + title.height)]
    runs = [run for run in np.split(inked, np.flatnonzero(np.diff(inked) > 0.7 * title.height) + 1) if len(run) > 4]
    widths = [1.0]
    for edge, side in (
        (boxes.right(title), [(run[0], run[-1]) for run in runs if run[0] > title.left]),
        (title.left, [(run[-1], run[0]) for run in reversed(runs) if run[0] < title.left]),
    ):
        for near, far in side:
            if abs(near - edge) > 3.5 * title.height or abs(far - near) > 9 * title.height:
                break  # The bar has ended.
            widths.append(abs(far - near) / title.width)
            edge = far
    return sorted(widths)


def _names(screen: Locator, title: Box, app: str) -> bool:
    """Whether the window's title, just over the bar, has the application's name in it."""
    over = [line for line in screen.lines if 0 < title.top - line.top < 4 * title.height and line.width > 30]
    tails = (line._replace(left=max(line.left, boxes.right(line) - 30 * line.height)) for line in over[:6])
    readings = [screen.read(boxes.common(tail, line)) for tail, line in zip(tails, over, strict=False)]
    return any(fold(app) in fold(text) or any(likeness(app, word) > 0.7 for word in text.split()) for text in readings)


def in_another_bar(label: str, title: Box, screen: Locator, keyframe: Locator, app: str) -> bool:
    """True only if the bar differs from the demonstrated one, and its window doesn't name the application either."""
    if title.height < _LOWEST_TITLE:
        return False
    if not (known := keyframe.text(label)) or len(then := _widths(keyframe, known[0].box)) < _FEWEST_TITLES:
        return False
    now = _widths(screen, title)
    alike = len(now) == len(then) and np.abs(np.subtract(now, then)).mean() <= _SAME_WIDTH
    return not alike and not _names(screen, title, app)
