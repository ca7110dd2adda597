"""Runs the work on agents' screenshots in a thread of its own, taking tokens in turn."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from deskwise.serving.access.callers import TokenBusyError

_MOST_REQUESTS = 8
"""Of one token at once. Each holds its body and one of the server's 40 threads while it waits."""


class ScreenshotQueue:
    """One picture at a time, which bounds the memory. A picture waits for at most one of each other token's."""

    def __init__(self, name: str) -> None:
        self._worker = ThreadPoolExecutor(1, name)
        self._requests: Counter[str] = Counter()
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._counting = threading.Lock()

    @contextmanager
    def turn(self, token: str) -> Iterator[Executor]:
        """Entered by one request of a token at a time, which submits a picture only when its last is done."""
        with self._counting:
            if self._requests[token] >= _MOST_REQUESTS:
                cause = f"token {token!r} has {_MOST_REQUESTS} requests with screenshots under way"
                raise TokenBusyError(f"{cause}; send this one when one of those is answered")
            self._requests[token] += 1
            own_turn = self._turns[token]
        try:
            with own_turn:
                yield self._worker
        finally:
            with self._counting:
                self._requests[token] -= 1

    def close(self) -> None:
        self._worker.shutdown(wait=False)
