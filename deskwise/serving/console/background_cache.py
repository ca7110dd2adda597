"""Caches slow figures, such as a broker's lag or a large store's counts, and refreshes them in the background."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Generic, TypeVar

T = TypeVar("T")

_PATIENCE_SECONDS = 0.05
"""Leaves a page most of the 200 ms in which it should answer."""
_REST = 10
"""After a look it rests this many times as long, so that a costly one is made rarely and a cheap one always."""


class BackgroundCache(Generic[T]):
    """Refreshes only when it is read, with one refresh at a time however many read it."""

    def __init__(self, look: Callable[[], T], keep_seconds: float) -> None:
        self._look, self._keep_seconds = look, keep_seconds
        self._thread = ThreadPoolExecutor(1, "background-cache")
        self._turn = threading.Lock()
        self._last: Future[T] | None = None
        self._before: tuple[Future[T], float] | None = None
        self._ended_at = self._rests_until = 0.0

    def latest(self) -> T | None:
        """A new look if that is quick, else the one before if it is recent, else None. Raises what that look raised."""
        with self._turn:
            if self._last is None or (self._last.done() and time.monotonic() >= self._rests_until):
                self._before = (self._last, self._ended_at) if self._last else None
                self._last = self._thread.submit(self._timed)
            last, before = self._last, self._before
        if wait([last], _PATIENCE_SECONDS).done:
            return last.result()
        return before[0].result() if before and time.monotonic() - before[1] < self._keep_seconds else None

    def _timed(self) -> T:
        started = time.monotonic()
        try:
            return self._look()
        finally:
            self._ended_at = time.monotonic()
            self._rests_until = self._ended_at + min(_REST * (self._ended_at - started), self._keep_seconds / _REST)

    def close(self) -> None:
        self._thread.shutdown()
