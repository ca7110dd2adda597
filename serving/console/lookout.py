"""Keeps a page from waiting on a look that may be slow, as at a broker's lag."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Generic, TypeVar

T = TypeVar("T")

_PATIENCE_SECONDS = 0.08
"""Well within the 200 ms in which a page should answer."""


class Lookout(Generic[T]):
    """Looks only when it is asked, and once at a time however many ask."""

    def __init__(self, look: Callable[[], T], keep_seconds: float) -> None:
        self._look, self._keep_seconds = look, keep_seconds
        self._thread = ThreadPoolExecutor(1, "lookout")
        self._turn = threading.Lock()
        self._pending: Future[T] | None = None
        self._before: tuple[Future[T], float] | None = None
        self._ended_at = 0.0

    def latest(self) -> T | None:
        """A new look if that is quick, else the one before if it is recent, else None. Raises what that look raised."""
        with self._turn:
            if self._pending is None or self._pending.done():
                self._before = (self._pending, self._ended_at) if self._pending else None
                self._pending = self._thread.submit(self._timed)
            pending, before = self._pending, self._before
        if wait([pending], _PATIENCE_SECONDS).done:
            return pending.result()
        return before[0].result() if before and time.monotonic() - before[1] < self._keep_seconds else None

    def _timed(self) -> T:
        try:
            return self._look()
        finally:
            self._ended_at = time.monotonic()

    def close(self) -> None:
        self._thread.shutdown()
