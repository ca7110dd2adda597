"""An import's two outputs: records to the log, in batches, and progress to a person."""

import time
from collections.abc import Callable

from deskwise.producers.importers.ledger import ImportLedger
from deskwise.schemas.erasure import Erasure
from deskwise.schemas.topics import Topic, TopicMessage, to_message
from deskwise.schemas.wire import Record
from deskwise.transport.log import Log, records_after

_BATCH_BYTES = 4_000_000
_PROGRESS_SECONDS = 2


class ImportProgress:
    def __init__(self, report: Callable[[str], None]) -> None:
        self.report = report
        self._due = 0.0

    def tell(self, news: str) -> None:
        """Reports the first news, and then some now and then."""
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _PROGRESS_SECONDS
            self.report(news)


class ImportWriter:
    """Writes an import's records to the log in batches, and its ledger after each."""

    def __init__(self, log: Log, ledger: ImportLedger) -> None:
        self._log, self._ledger = log, ledger
        self._batch: list[TopicMessage] = []
        self._size = 0
        self._erasures: set[bytes | None] | None = None

    def send(self, record: Record) -> None:
        message = to_message(record)
        if isinstance(record, Erasure):  # They are kept for ever, so each goes in once.
            if self._erasures is None:
                self._erasures = {known.value for known in records_after(self._log, Topic.ERASURES)}
            if message.value in self._erasures:
                return
        elif self._batch and self._batch[-1].topic is Topic.ERASURES:
            self.flush()  # They must be there before anything that they might refuse.
        self._batch.append(message)
        self._size += len(message.value or b"")
        if self._size > _BATCH_BYTES:
            self.flush()

    def flush(self) -> None:
        """The ledger follows the log, so after a crash it never claims what wasn't delivered."""
        if self._batch:
            self._log.append(self._batch)
        self._batch, self._size = [], 0
        self._ledger.save()
