"""A segment's frames. They stay compressed, and only a few pictures exist at a time."""

from bisect import bisect_right
from dataclasses import dataclass

import cv2
import numpy as np

from deskwise.schemas.activity import Box, Frame
from deskwise.schemas.errors import FormatError
from deskwise.schemas.frames import FrameDecoder, Pixels
from deskwise.screen import boxes
from deskwise.screen.changes import Change, compare
from deskwise.vision.layout import Layout

_PICTURES_KEPT = 5
_SHRINK = 8  # MOG2 costs 22 ms on a whole screen, and what it is to find is far larger than 8 pixels.
_DENSE_SCREEN = 1400  # rows; a smaller screen has no room for an interface at double size
_DOUBLED_TEXT = 21  # the height of a line, which is 11 to 16 pixels at the usual size
_NO_PICTURE: Pixels = np.zeros((1, 1, 3), np.uint8)


@dataclass(slots=True)
class Cel:
    """One picture, as its difference from the one before."""

    at: float
    records: list[Frame]
    """Empty if it is damaged, or follows one that is."""
    drawn: Box
    change: Change
    foreground: int
    """The pixels that have just changed, and that MOG2 doesn't know from a blinking or moving background."""


def _scale_of(pixels: Pixels, window: Box | None) -> int:
    if pixels.shape[0] < _DENSE_SCREEN:
        return 1
    region = (window or boxes.extent(pixels))._replace(width=1400, height=900)
    heights = [line.height for line in Layout(pixels, region).parts.lines if line.width > 2 * line.height]
    return 2 if heights and np.median(heights) >= _DOUBLED_TEXT else 1


class Film:
    """Pictures are numbered from 0. Number -1, before the first, is blank.

    An interface that is drawn at double size is halved, so that all sizes in pixels mean what they do on any screen.
    """

    def __init__(self, window: Box | None = None) -> None:
        self.cels: list[Cel] = []
        self.scale = 0
        """How many of the screen's pixels make one of a picture's, across and down. 0 until the first frame."""
        self._window = window
        self._reader = FrameDecoder()
        self._pending: list[Frame] = []
        self._drawn: list[Box] = []
        self._shown: Pixels = _NO_PICTURE
        self._small: Pixels = _NO_PICTURE
        self._background = cv2.createBackgroundSubtractorMOG2(detectShadows=False)
        self._starts: list[int] = []
        self._pictures: dict[int, tuple[Pixels, Pixels]] = {}
        self._changes: dict[tuple[int, int], Change] = {}

    @property
    def latest(self) -> int:
        return len(self.cels) - 1

    def add(self, frame: Frame) -> None:
        try:
            self._drawn += self._reader.apply(frame)
        except FormatError:
            # A stale picture would name the wrong control, so there is none until the next full frame.
            self._reader.pixels, self._shown, self._pending, self._drawn = None, _NO_PICTURE, [], []
            self.cels.append(Cel(frame.at, [], Box(0, 0, 0, 0), Change(), 0))
            return
        self._pending.append(frame)
        if not frame.more and (pixels := self._reader.pixels) is not None:
            self._develop(frame.at, pixels)

    def _develop(self, at: float, pixels: Pixels) -> None:
        drawn = boxes.joined(self._drawn) if self._drawn else Box(0, 0, 0, 0)
        if full := [index for index, record in enumerate(self._pending) if record.full]:
            self._starts.append(len(self.cels))
            self._pending, drawn = self._pending[full[-1] :], boxes.extent(pixels)
        self.scale = self.scale or _scale_of(pixels, self._window)
        pixels, drawn = self._reduced(pixels), boxes.shrunk(drawn, self.scale)
        change = compare(self._shown, pixels, drawn)
        if self._shown.shape != pixels.shape:
            self._shown = np.empty_like(pixels)
            self._small = np.zeros((-(-pixels.shape[0] // _SHRINK), -(-pixels.shape[1] // _SHRINK)), np.uint8)
            self._background = cv2.createBackgroundSubtractorMOG2(detectShadows=False)
        boxes.cut(self._shown, drawn)[:] = boxes.cut(pixels, drawn)
        foreground = self._foreground(pixels) if change.amount else 0
        self.cels.append(Cel(at, self._pending, drawn, change._replace(parts=change.parts[:24]), foreground))
        self._pending, self._drawn = [], []

    def _reduced(self, pixels: Pixels) -> Pixels:
        if self.scale == 1 or min(pixels.shape[:2]) < 2:
            return pixels
        height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
        return np.asarray(cv2.resize(pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA))

    def _foreground(self, pixels: Pixels) -> int:
        small = np.ascontiguousarray(pixels[::_SHRINK, ::_SHRINK, 1])
        moved = cv2.absdiff(small, self._small) > 4
        self._small = small
        return int(np.count_nonzero(moved & (self._background.apply(small, learningRate=0.05) > 0))) * _SHRINK**2

    def shows(self, index: int) -> bool:
        return index >= 0 and bool(self.cels[index].records)

    def picture(self, index: int) -> Pixels:
        """Not to be written to. Quickest when pictures are asked for in order."""
        if not self.shows(index):
            return _NO_PICTURE
        if (kept := self._pictures.pop(index, None)) is None:
            decoded = self._decode(index)
            kept = (decoded, self._reduced(decoded))
        self._pictures[index] = kept
        if len(self._pictures) > _PICTURES_KEPT:
            del self._pictures[next(iter(self._pictures))]
        return kept[1]

    def _decode(self, index: int) -> Pixels:
        decoder = FrameDecoder()
        start = self._starts[bisect_right(self._starts, index) - 1]
        if nearer := [kept for kept in self._pictures if start <= kept < index]:
            start, decoder.pixels = max(nearer) + 1, self._pictures[max(nearer)][0].copy()
        for cel in self.cels[start : index + 1]:
            for record in cel.records:
                decoder.apply(record)
        return _NO_PICTURE if decoder.pixels is None else decoder.pixels

    def change(self, earlier: int, later: int) -> Change:
        if not (self.shows(earlier) and self.shows(later)) or later <= earlier:
            return Change()
        if (earlier, later) not in self._changes:
            moved = [cel for cel in self.cels[earlier + 1 : later + 1] if cel.change.amount]
            change = moved[0].change if moved else Change()
            if len(moved) > 1:
                change = compare(self.picture(earlier), self.picture(later), boxes.joined(cel.drawn for cel in moved))
            self._changes[earlier, later] = change
        return self._changes[earlier, later]
