"""Remembers what was worked out from some pixels."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable
from threading import Lock
from typing import Generic, TypeVar

import numpy as np

from deskwise.schemas.frames import Pixels

_Result = TypeVar("_Result")


class PixelCache(Generic[_Result]):
    """Keeps the `size` results that were last used, by a digest: it holds no pixels. Threads may share it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._results: OrderedDict[bytes, _Result] = OrderedDict()
        self._lock = Lock()

    def get(self, pixels: Pixels, settings: object, compute: Callable[[], _Result]) -> _Result:
        digest = hashlib.sha256(repr((pixels.shape, settings)).encode())
        digest.update(np.ascontiguousarray(pixels).data)
        key = digest.digest()
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                return self._results[key]
        result = compute()
        with self._lock:
            self._results[key] = result
            if len(self._results) > self._size:
                self._results.popitem(last=False)
        return result
