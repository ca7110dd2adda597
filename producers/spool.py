"""The recorder's spool: activity waits on disk, and leaves it only once Kafka has acknowledged it."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import Self

from deskwise.schemas.activity import Activity, Pause, Start
from deskwise.schemas.errors import DeskwiseError, FormatError
from deskwise.schemas.topics import Topic, TopicMessage, to_message
from deskwise.transport.journal import Journal
from deskwise.transport.log import Stored

_log = logging.getLogger(__name__)

_LONGEST_WAIT = 8
"""Seconds between attempts in an outage. They start at a quarter of a second, and double."""
_LAST_SECONDS = 15
"""How long a recorder that is stopping goes on sending. The rest waits for its next start."""


def waiting_in(spool: Journal) -> int:
    return spool.lag("trim", Topic.ACTIVITY)


class Spool:
    """While it is entered, a thread sends what is written, oldest first.

    `send` returns once its messages are durable. What it was given when it failed is sent again, and the segmenter
    drops the duplicates.
    """

    def __init__(self, journal: Journal, send: Callable[[Sequence[TopicMessage]], None], most_mb: float) -> None:
        self._journal, self._send, self._most_mb = journal, send, most_mb
        self._written = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._ship, name="shipper", daemon=True)
        self.fault: str | None = None
        """Why the last attempt failed, if it did."""

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._written.set()
        self._thread.join(_LAST_SECONDS)
        if waiting := self.waiting():
            _log.warning("%d records wait in the spool; they are sent when the recorder next runs", waiting)

    def write(self, events: Sequence[Activity]) -> None:
        """Refuses when the spool is full, which pauses the recorder: nothing that was recorded is ever dropped."""
        if self._journal.size() >= self._most_mb * 1e6 and not any(map(_starts_or_stops, events)) and self.waiting():
            raise DeskwiseError(f"the spool has reached {self._most_mb:g} MB; reach Kafka, or raise `spool_mb`")
        self._journal.append([to_message(event) for event in events])
        self._written.set()

    def waiting(self) -> int:
        return waiting_in(self._journal)

    def check(self) -> None:
        if not self._thread.is_alive():
            raise DeskwiseError("the spool is no longer being sent; see the error above, and start the recorder again")

    def _ship(self) -> None:
        wait = 0.25
        while True:
            last = self._stopping.is_set()
            self._written.clear()
            try:
                while records := self._journal.read(Topic.ACTIVITY):
                    self._deliver(records)
                    if self.fault:
                        _log.warning("Kafka takes activity again, so the spool is being sent")
                    self.fault, wait = None, 0.25
            except DeskwiseError as error:
                if self.fault != str(error):
                    _log.warning("activity waits in the spool, and recording goes on. %s", error)
                self.fault = str(error)
                if last or self._stopping.is_set():
                    return
                self._stopping.wait(wait := min(2 * wait, _LONGEST_WAIT))
            else:
                if last:
                    return
                self._written.wait()

    def _deliver(self, records: list[Stored]) -> None:
        try:
            self._send([TopicMessage(Topic.ACTIVITY, record.key, record.value) for record in records])
        except FormatError as error:
            if len(records) > 1:
                self._deliver(records[: len(records) // 2])
                self._deliver(records[len(records) // 2 :])
                return
            _log.warning("a record was dropped, so that those behind it can be sent: %s", error)
        self._journal.trim(Topic.ACTIVITY, records[-1].offset)


def _starts_or_stops(event: Activity) -> bool:
    """A recorder must be able to start and to stop, however full the spool is."""
    return isinstance(event, Start) or (isinstance(event, Pause) and event.reason == "stop")
