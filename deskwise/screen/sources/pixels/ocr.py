"""Reads one line of interface text, in English, Chinese and the other scripts of RapidOCR's recogniser.

Nothing here is scrubbed: pass what you read through `privacy` before you keep it.
"""

import unicodedata
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.changes import blobs
from deskwise.screen.sources.pixels.cache import PixelCache
from deskwise.screen.sources.pixels.networks import open_network, rapidocr_model

_HEIGHT = 48  # what the recogniser takes
_STRIDE = 8  # the columns behind each of its outputs
_SQUEEZE = 0.76
"""Time grows with width, and most screen text reads as well when it is narrowed this far."""
_WIDE = 1.1
_DOUBT = 0.8
_NO_TEXT = 0.5
_MAX_WIDTH = 4000
_STROKE = 0.35  # of the strongest contrast in a line: what counts as its ink


class Line(NamedTuple):
    text: str
    confidence: float
    """From 0 to 1. Icons read as nothing, or as a character or two with little confidence."""
    box: Box
    places: tuple[float, ...] = ()
    """Where each character is, from 0 at the left of the box to 1 at its right."""
    weakest: float = 1.0
    """The confidence in its most doubtful letter or digit."""


class _Reading(NamedTuple):
    text: str
    confidence: float
    weakest: float
    """The lowest confidence anywhere along the line, also where it read nothing."""
    places: tuple[float, ...] = ()
    weakest_letter: float = 1.0


class Ocr:
    """A line costs about 1.5 ms a character on one core, and nothing when its pixels have been read before."""

    def __init__(self) -> None:
        self._cache = PixelCache[_Reading](20_000)

    @cached_property
    def _model(self) -> tuple[Any, list[str]]:
        # RapidOCR's own pipeline pads every line to 320 columns, which triples the cost of a button's label.
        network = open_network(rapidocr_model("rec"))
        return network, ["", *network.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]

    def read(self, pixels: Pixels, box: Box) -> Line:
        """The one line that fills `box`, without a caret. One that leaves any doubt is read again, wider."""
        box = boxes.common(box, boxes.extent(pixels))
        if box.width < 2 or box.height < 2:
            return Line("", 0, box)
        view = boxes.cut(pixels, box)
        reading = self._cache.get(view, None, lambda: self._read_any(view))
        return Line(reading.text, reading.confidence, box, reading.places, reading.weakest_letter)

    def _read_any(self, view: Pixels) -> _Reading:
        """Ink is what differs from the ground. Where that fails, it may be light with a dark shadow, or the reverse."""
        grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY)
        ground = np.median(np.concatenate((grey[0], grey[-1], grey[-1], grey[:, 0], grey[:, -1])))
        lighter = grey.astype(np.float32) - np.float32(ground)
        reading = self._read_with_care(_cleaned(np.abs(lighter)))
        weaker, stronger = sorted((lighter.max(), -lighter.min()))
        if reading.weakest >= _DOUBT or weaker < _STROKE * stronger or view.shape[1] < 1.5 * len(view):
            return reading
        others = (self._recognise(_cleaned(ink.clip(0)), _WIDE) for ink in (lighter, -lighter))
        return max((reading, *others), key=lambda one: one.confidence + 0.01 * len(one.text))

    def _read_with_care(self, ink: NDArray[np.float32]) -> _Reading:
        reading = self._recognise(ink, _SQUEEZE)
        if reading.weakest >= _DOUBT or reading.confidence <= _NO_TEXT:
            return reading
        # Narrowing drops letters such as `i` and `l`, and never adds any.
        wider = self._recognise(ink, _WIDE)
        return max(wider, reading, key=lambda one: one.confidence + 0.05 * len(one.text.replace(" ", "")))

    def _recognise(self, ink: NDArray[np.float32], squeeze: float) -> _Reading:
        network, alphabet = self._model
        # A line without tall letters would otherwise be enlarged until `o` reads as `O`.
        margin = max(2, round(len(ink) * 0.2), (16 - len(ink)) // 2)
        padded = np.pad(ink, ((margin, margin), (margin + 1, margin + 1)))
        scale = _HEIGHT / len(padded) * squeeze
        width = min(_MAX_WIDTH, max(4, round(padded.shape[1] * scale / _STRIDE)) * _STRIDE)
        page = 1 - 2 * cv2.resize(padded, (width, _HEIGHT), interpolation=cv2.INTER_CUBIC).clip(0, 1)
        scores = network.run(None, {"x": np.repeat(page[None, None], 3, axis=1).astype(np.float32)})[0][0]
        best = scores.argmax(axis=1)
        sureness = scores[np.arange(len(best)), best]
        kept = np.flatnonzero((best != 0) & (best != np.concatenate(([0], best[:-1]))))
        written = [at for at in kept if not alphabet[best[at]].isspace()]
        if not written:
            return _Reading("", 0.0, 0.0)
        kept = kept[(kept >= written[0]) & (kept <= written[-1])]
        places = ((kept + 0.5) / len(best) * padded.shape[1] - margin - 1) / ink.shape[1]
        text = "".join(_plain(alphabet[index]) for index in best[kept])
        letters = (
            at for at, before, own in zip(kept, f" {text}", text, strict=False) if own.isalnum() and before != "("
        )
        letter = min(
            (float(sureness[at]) for at in letters), default=1.0
        )  # A mnemonic in brackets is no part of a name.
        return _Reading(
            text, float(sureness[kept].mean()), _weakest(scores, best), tuple(places.clip(0, 1).tolist()), letter
        )


def _weakest(scores: NDArray[np.float32], best: NDArray[np.intp]) -> float:
    """Doubt about a space, or about where exactly a character begins, doesn't count."""
    weakest = 1.0
    for at in np.flatnonzero(scores[np.arange(len(best)), best] < _DOUBT):
        rivals = scores[at].copy()
        rivals[[0, -1, *best[max(0, at - 1) : at + 2]]] = 0
        alone = best[at] not in (0, len(rivals) - 1, *best[max(0, at - 1) : at], *best[at + 1 : at + 2])
        weakest = min(weakest, float(scores[at, best[at]]) if alone else 1 - float(rivals.sum()))
    return weakest


def _cleaned(ink: NDArray[np.float32]) -> NDArray[np.float32]:
    """From 0 for the ground to 1, with neither caret nor mnemonic."""
    ink = _without_caret(ink)
    ink /= max(float(ink.max()), 1)
    _erase_mnemonic(ink)
    return ink


def _without_caret(ink: NDArray[np.float32]) -> NDArray[np.float32]:
    """A caret is an even, upright line that reaches above all letters and below their base line."""
    strokes = ink > _STROKE * ink.max()
    rows = np.flatnonzero(strokes.any(axis=1))
    if len(rows) < 12:
        return ink
    tall = ink[rows[0] : rows[-1] + 1]
    caret = np.flatnonzero((tall.min(axis=0) > _STROKE * ink.max()) & (np.ptp(tall, axis=0) < 0.25 * ink.max()))
    if not len(caret) or caret[-1] - caret[0] > len(tall) // 12:
        return ink
    rest = ink.copy()
    rest[:, caret] = 0
    # Faint text, such as a placeholder, shows only once the caret is gone.
    weights = (rest > _STROKE * rest.max()).sum(axis=1)
    letters, body = np.flatnonzero(weights), np.flatnonzero(weights > 0.3 * weights.max())
    if not len(letters):
        return rest
    reaches = letters[0] > rows[0] and body[-1] < rows[-1] - 1
    return rest[letters[0] : letters[-1] + 2] if reaches else ink


def _erase_mnemonic(ink: NDArray[np.float32]) -> None:
    """An underlined `F` reads as `E`. Unlike an underscore, the rule has a letter right over it.

    The lowest stroke of a Chinese character, as in 查, is longer.
    """
    strokes = (ink > _STROKE).astype(np.uint8)
    rules = [
        part for part in blobs(strokes) if part.height == 1 and 2 < part.width < 10 and part.top >= len(ink) - 4 >= 8
    ]
    for rule in rules:
        above = strokes[: rule.top, rule.left : boxes.right(rule)]
        if len(rules) == 1 and above[-3:].any() and above.any(axis=0).mean() > 0.3:
            boxes.cut(ink, rule)[:] = 0


def _plain(character: str) -> str:
    """The recogniser can't tell full-width letters, digits and brackets from plain ones."""
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 and character not in "，；！？" else character[:1]
