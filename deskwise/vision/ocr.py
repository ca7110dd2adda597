"""Reads lines of interface text, in English, Chinese and the other scripts of RapidOCR's recogniser.

Nothing here is scrubbed: pass what you read through `privacy` before you keep it.
"""

import hashlib
import importlib.util
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from deskwise.schemas.activity import Box
from deskwise.schemas.errors import DeskwiseError
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.changes import blobs
from deskwise.vision.layout import Layout

_HEIGHT = 48  # what the recogniser takes
_STRIDE = 8  # the columns behind each of its outputs
_SQUEEZE = 0.76
"""Time grows with width, and most screen text reads as well when it is narrowed this far."""
_WIDE = 1.1
_DOUBT = 0.8
_NO_TEXT = 0.5
_MAX_WIDTH = 4000
_CACHED_LINES = 20_000


class Line(NamedTuple):
    text: str
    confidence: float
    """From 0 to 1. Icons read as nothing, or as a character or two with little confidence."""
    box: Box


class _Reading(NamedTuple):
    text: str
    confidence: float
    weakest: float
    """The lowest confidence anywhere along the line, also where it read nothing."""


class Ocr:
    """A line costs about 1.5 ms a character on one core, and nothing when its pixels have been read before."""

    def __init__(self) -> None:
        self._cache: dict[bytes, _Reading] = {}

    @cached_property
    def _model(self) -> tuple[Any, list[str]]:
        import onnxruntime

        # RapidOCR's own pipeline pads every line to 320 columns, which triples the cost of a button's label.
        package = importlib.util.find_spec("rapidocr")
        models = sorted(Path(package.origin).parent.glob("models/*_rec_*.onnx")) if package and package.origin else []
        if not models:
            raise DeskwiseError("rapidocr has no text recogniser in its models folder; reinstall rapidocr")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # More threads spin, on a computer that someone is working at.
        options.enable_mem_pattern = False  # Each line has another width.
        session = onnxruntime.InferenceSession(models[-1], options, providers=["CPUExecutionProvider"])
        return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]

    def warm_up(self) -> None:
        """Loads the model, which the first reading would otherwise wait for."""
        self._recognise(np.full((16, 64), 255, np.uint8), _SQUEEZE)

    def read_all(self, pixels: Pixels, region: Box | None = None) -> list[Line]:
        """Every line of a screen or a region of it, from the top. A busy window takes a second or two."""
        lines = (self.read(pixels, box) for box in Layout(pixels, region).parts.lines)
        return [line for line in lines if line.text]

    def read(self, pixels: Pixels, box: Box, *, exact: bool = False) -> Line:
        """The one line that fills `box`. With `exact`, one that leaves any doubt is read again, wider."""
        box = boxes.common(box, boxes.extent(pixels))
        if box.width < 2 or box.height < 2:
            return Line("", 0, box)
        grey = np.asarray(cv2.cvtColor(boxes.cut(pixels, box), cv2.COLOR_BGR2GRAY), np.uint8)
        reading = self._cached(grey, _SQUEEZE)
        if exact and reading.weakest < _DOUBT and reading.confidence > _NO_TEXT:
            # Narrowing drops letters such as `i` and `l`, and never adds any.
            wider = self._cached(grey, _WIDE)
            reading = max(wider, reading, key=lambda one: one.confidence + 0.05 * len(one.text.replace(" ", "")))
        return Line(reading.text, reading.confidence, box)

    def _cached(self, grey: Pixels, squeeze: float) -> _Reading:
        key = hashlib.blake2b(grey.tobytes() + repr((grey.shape, squeeze)).encode(), digest_size=16).digest()
        if key not in self._cache:
            if len(self._cache) >= _CACHED_LINES:
                self._cache.clear()
            self._cache[key] = self._recognise(grey, squeeze)
        return self._cache[key]

    def _recognise(self, grey: Pixels, squeeze: float) -> _Reading:
        session, alphabet = self._model
        ground = int(np.bincount(np.concatenate((grey[0], grey[-1], grey[:, 0], grey[:, -1]))).argmax())
        ink = np.abs(grey.astype(np.float32) - ground)
        ink /= max(float(ink.max()), 1)
        _erase_mnemonic(ink)
        # A line without tall letters would otherwise be enlarged until `o` reads as `O`.
        margin = max(2, round(len(ink) * 0.2), (16 - len(ink)) // 2)
        ink = np.pad(ink, ((margin, margin), (margin + 1, margin + 1)))
        scale = _HEIGHT / len(ink) * squeeze
        width = min(_MAX_WIDTH, max(4, round(ink.shape[1] * scale / _STRIDE)) * _STRIDE)
        page = 1 - 2 * cv2.resize(ink, (width, _HEIGHT), interpolation=cv2.INTER_CUBIC).clip(0, 1)
        scores = session.run(None, {"x": np.repeat(page[None, None], 3, axis=1).astype(np.float32)})[0][0]
        best = scores.argmax(axis=1)
        kept = np.flatnonzero((best != 0) & (best != np.concatenate(([0], best[:-1]))))
        text = "".join(_plain(alphabet[index]) for index in best[kept]).strip()
        sureness = scores[np.arange(len(best)), best]
        return _Reading(text, float(sureness[kept].mean()) if text else 0.0, float(sureness.min()))


def _erase_mnemonic(ink: NDArray[np.float32]) -> None:
    """An underlined `F` reads as `E`. Unlike an underscore, the rule has a letter right over it.

    The lowest stroke of a Chinese character, as in 查, is longer.
    """
    strokes = (ink > 0.35).astype(np.uint8)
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
