"""Says what a small picture is: a common icon, a check box or its like, a character or two, or none of these.

The network is built by `tools/icons/train.py` from openly licensed icon sets, which `icons.NOTICE` credits.
"""

import json
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.sources.pixels.cache import PixelCache
from deskwise.screen.sources.pixels.networks import open_network

MODEL = Path(__file__).with_name("icons.onnx")
SIDE = 24
NAMED = 0.8
"""The probability from which an icon's name is stated."""
_UNEVEN = 25  # levels by which a ring may vary along itself
_FAINT = 0.18  # of the strongest contrast: compression noise, which must not widen the cutting


class Look(StrEnum):
    """The network's classes that are no icon's name."""

    OTHER = "other"
    TEXT = "text"
    BOX_OFF = "box off"
    BOX_ON = "box on"
    RADIO_OFF = "radio off"
    RADIO_ON = "radio on"
    SWITCH_OFF = "switch off"
    SWITCH_ON = "switch on"


_LOOKS = {look.value for look in Look}


class Icon(NamedTuple):
    box: Box
    kind: str
    """The likeliest class: a `Look`, or an icon's conventional name."""
    confidence: float
    aliases: tuple[str, ...] = ()
    textness: float = 0.0
    """The probability that it is writing."""

    @property
    def name(self) -> str:
        """Empty if the network is unsure, or knows no word for it."""
        return self.kind if self.confidence >= NAMED and self.kind not in _LOOKS else ""


def silhouette(pixels: Pixels, box: Box) -> Pixels:
    """How far each pixel is from the ground around it, cut to the ink and centred: the same in any theme and scale."""
    view = boxes.cut(pixels, boxes.grown(box, 1))
    square = np.zeros((SIDE, SIDE), np.uint8)
    if not view.size:
        return square
    rim = np.sort(np.concatenate((view[0], view[-1], view[:, 0], view[:, -1])), axis=0)
    ink = np.abs(view.astype(np.int16) - rim[len(rim) // 2]).sum(axis=2).astype(np.float32)
    ink *= 255 / max(float(ink.max()), 1)
    tight = Box(*cv2.boundingRect((ink > 255 * _FAINT).astype(np.uint8)))
    if boxes.area(tight):
        factor = (SIDE - 2) / max(tight.width, tight.height)
        width, height = max(1, round(tight.width * factor)), max(1, round(tight.height * factor))
        method = cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR
        place = Box((SIDE - width) // 2, (SIDE - height) // 2, width, height)
        boxes.cut(square, place)[:] = cv2.resize(boxes.cut(ink, tight), (width, height), interpolation=method)
    return square


def _is_dot_in_ring(ink: Pixels) -> bool:
    radius = np.hypot(*(np.indices(ink.shape) - (SIDE - 1) / 2)).astype(int)
    rings = np.bincount(radius.ravel(), ink.ravel()) / np.bincount(radius.ravel())
    gap = int(rings[: SIDE // 2 - 3].argmin())
    is_round = np.abs(ink - rings[radius]).mean() < _UNEVEN
    return bool(is_round and min(rings[0], rings[gap : SIDE // 2].max()) > rings[gap] + _UNEVEN)


class IconNamer:
    """An icon costs about 0.3 ms, and less when its pixels have been seen before."""

    def __init__(self) -> None:
        self._cache = PixelCache[Icon](20_000)

    @cached_property
    def _model(self) -> tuple[Any, list[tuple[str, list[str]]]]:
        network = open_network(MODEL)
        return network, list(json.loads(network.get_modelmeta().custom_metadata_map["classes"]).items())

    def name(self, pixels: Pixels, box: Box) -> Icon:
        """`box` holds the icon's ink and nothing else."""
        view = boxes.cut(pixels, boxes.grown(box, 1))
        return self._cache.get(view, None, lambda: self._classify(pixels, box))._replace(box=box)

    def _classify(self, pixels: Pixels, box: Box) -> Icon:
        network, classes = self._model
        ink = silhouette(pixels, box)
        scores = network.run(None, {"x": ink[None, None].astype(np.float32) / 255})[0][0]
        kind, aliases = classes[int(scores.argmax())]
        if kind == Look.OTHER and _is_dot_in_ring(ink):  # The icon sets have targets and discs, which look the same.
            kind = Look.RADIO_ON
        return Icon(box, kind, float(scores.max()), tuple(aliases), float(scores[list(Look).index(Look.TEXT)]))
