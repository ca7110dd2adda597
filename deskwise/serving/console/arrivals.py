"""The entries that changed last."""

import threading

from deskwise.schemas.topics import Topic
from deskwise.transport.log import Log

_KEPT = 100
_CATCH_UP = 500


class Arrivals:
    """Follows the knowledge topic whenever someone looks. It keeps only ids, so nothing erased lingers here."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._cursor: int | None = None
        self._ids: list[str] = []

    def latest(self, log: Log) -> list[str]:
        """Newest first. It starts afresh at the first look, and after more changes than it cares to read."""
        with self._lock:
            records = [] if self._cursor is None else log.read(Topic.KNOWLEDGE, self._cursor, _CATCH_UP)
            if self._cursor is None or len(records) == _CATCH_UP:
                self._cursor, self._ids = log.bounds(Topic.KNOWLEDGE).last, []
            elif records:
                self._cursor = records[-1].offset
                self._ids = list(dict.fromkeys([*(record.key for record in reversed(records)), *self._ids]))[:_KEPT]
            return self._ids
