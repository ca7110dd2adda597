"""The audit log. Events go to `audit.db` first; in a team, that is their spool on the way to the audit topic."""

import logging
import secrets
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime

from filelock import FileLock

from deskwise.schemas.audit import AuditEvent, Detail, Revision, decode_audit_event
from deskwise.schemas.errors import DeskwiseError
from deskwise.schemas.topics import Topic, TopicMessage, to_message
from deskwise.transport.journal import Journal
from deskwise.transport.kafka.settings import KafkaSettings
from deskwise.transport.log import Log

_log = logging.getLogger(__name__)

LOCAL = "local"
"""The actor of a command that the data folder's owner runs."""
_SHIPPED = "shipper"
_GATHER_SECONDS = 0.2
"""Accesses gather for this long, so that a search doesn't wait for the disk. A crash can lose that much."""
_MOST_WAITING = 100_000
"""Bounds the memory that events take while the disk is full."""


def open_audit(settings: KafkaSettings) -> Journal:
    return Journal(settings.home / "audit.db")


def _event(action: str, actor: str, entries: Iterable[tuple[str, int | None]], **details: Detail) -> AuditEvent:
    revisions = tuple(Revision(id=key, revision=revision) for key, revision in entries)
    at = datetime.now(UTC)
    return AuditEvent(id=secrets.token_hex(12), at=at, action=action, actor=actor, entries=revisions, details=details)


def note(
    settings: KafkaSettings, action: str, actor: str = LOCAL, entries: Iterable[str] = (), /, **details: Detail
) -> None:
    """Returns once the event is durable. `details` must hold no content."""
    with closing(open_audit(settings)) as audit:
        audit.append([to_message(_event(action, actor, ((key, None) for key in entries), **details))])


class AuditWriter:
    """Writes each access to the audit log in the background."""

    def __init__(self, settings: KafkaSettings) -> None:
        self._settings = settings
        self._waiting: list[AuditEvent] = []
        self._changed = threading.Condition()
        self._flushing = threading.Lock()
        self._closing = self._failing = False
        self._audit: Journal | None = None
        self._thread = threading.Thread(target=self._run, name="audit", daemon=True)
        self._thread.start()

    def note(self, action: str, actor: str, entries: Iterable[tuple[str, int | None]]) -> None:
        with self._changed:
            if len(self._waiting) >= _MOST_WAITING:
                raise DeskwiseError("nothing is served while the audit log can't be written; free some disk space")
            self._waiting.append(_event(action, actor, entries))
            if len(self._waiting) == 1:
                self._changed.notify()

    def flush(self) -> None:
        with self._flushing:
            if not (batch := list(self._waiting)):
                return
            try:
                self._audit = self._audit or open_audit(self._settings)
                self._audit.append([to_message(event) for event in batch])
            except (DeskwiseError, OSError) as error:
                if not self._failing:
                    _log.warning("the audit log can't be written: %s", error)
                self._failing = True
                return
            self._failing = False
            with self._changed:
                del self._waiting[: len(batch)]

    def _run(self) -> None:
        while not self._closing:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closing)
                self._changed.wait_for(lambda: self._closing, _GATHER_SECONDS)
            self.flush()

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join()
        self.flush()
        if self._audit:
            self._audit.close()


def ship(settings: KafkaSettings, log: Log) -> None:
    """Sends this machine's new events to the team's topic."""
    with closing(open_audit(settings)) as audit, FileLock(settings.home / "audit.lock", mode=0o600):
        while batch := audit.read(Topic.AUDIT, audit.cursor(_SHIPPED, Topic.AUDIT)):
            log.append([TopicMessage(Topic.AUDIT, record.key, record.value) for record in batch])
            audit.commit(_SHIPPED, Topic.AUDIT, batch[-1].offset)
            audit.trim(Topic.AUDIT, batch[-1].offset)


def expire(settings: KafkaSettings) -> None:
    with closing(open_audit(settings)) as audit:
        audit.trim(
            Topic.AUDIT, audit.bounds(Topic.AUDIT).last, written_before=time.time() - settings.audit_days * 86400
        )


def read(log: Log, since: datetime | None, after: int = -1) -> Iterator[tuple[int, AuditEvent]]:
    """The events in `log`, each with its offset. One that was delivered twice shows once."""
    recent: dict[str, None] = {}
    floor, last = log.bounds(Topic.AUDIT)
    after = max(after, floor)
    while after < last and (batch := log.read(Topic.AUDIT, after)):
        after = batch[-1].offset
        for record in batch:
            event = decode_audit_event(record.value)
            if event.id not in recent and (since is None or event.at >= since):
                yield record.offset, event
            recent[event.id] = None
        if len(recent) > 2 * _MOST_WAITING:
            recent = dict.fromkeys(list(recent)[-_MOST_WAITING:])
