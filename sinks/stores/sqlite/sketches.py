"""A rough copy of the searched vectors, which shortlists the nearest in a thirtieth of the time of a full comparison.

Each number is rounded to one of five levels, and each dimension lies in one run of memory. A query adds up only the
dimensions in which it is largest, so it reads a sixth of a copy that is a quarter of the size.
"""

import numpy as np
from numpy.typing import NDArray

from deskwise.sinks.stores.contract import Vectors

_TOP_LEVEL = 2
_DIMENSIONS = 63
"""As many as can be added up in one signed byte, with its lowest value left for slots outside the scope."""

_OUTSIDE = np.int8(-128)

_LEVEL_STEP = 0.85
"""In standard deviations. It loses the least of a normal distribution at five levels."""

_BLOCK = 2000
_SAMPLE_STEP = 7
"""One score in this many is enough to tell how far down a shortlist reaches."""


class Sketches:
    def __init__(self, vectors: Vectors, slots: NDArray[np.intp]) -> None:
        """`slots` are the rows of `vectors` that are in use."""
        sample = vectors[slots[:: len(slots) // _BLOCK + 1]]
        self._mean, self._step = sample.mean(axis=0), (_LEVEL_STEP * sample.std(axis=0)).clip(1e-6)
        self._levels = np.zeros(vectors.shape[::-1], np.int8)
        for start in range(0, slots[-1] + 1, _BLOCK):
            self.put(slice(start, start + _BLOCK), vectors[start : start + _BLOCK])

    def put(self, slots: slice | list[int], vectors: Vectors) -> None:
        levels = np.rint((vectors - self._mean) / self._step).clip(-_TOP_LEVEL, _TOP_LEVEL)
        self._levels[:, slots] = levels.astype(np.int8).T

    def shortlist(self, query: Vectors, inside: NDArray[np.bool_], count: int) -> NDArray[np.intp]:
        """The `count` slots that seem nearest. At least twice as many must be `inside`."""
        scores = np.zeros(len(inside), np.int8)
        for dimension in np.argsort(-abs(query * self._step))[:_DIMENSIONS]:
            (np.add if query[dimension] > 0 else np.subtract)(scores, self._levels[dimension, : len(inside)], scores)
        scores = scores * inside + ~inside * _OUTSIDE
        # A sample sets a bound first, since partitioning all scores would take as long as adding them up.
        sample, place = scores[::_SAMPLE_STEP].astype(np.int32), 2 * count // _SAMPLE_STEP
        near = np.flatnonzero(scores >= int(np.partition(sample, -place)[-place]))
        if len(near) < count:
            near = np.flatnonzero(inside)
        return near[np.argpartition(scores[near].astype(np.int32), -count)[-count:]]
