"""Joins erasure, the audit log and the register to a service, and keeps a team's processes level with them."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime

from deskwise.hosting.logs import visible_erasures
from deskwise.schemas.audit import AuditEvent
from deskwise.schemas.errors import DeskwiseError
from deskwise.schemas.topics import Topic
from deskwise.serving.access.oversight import ErasureReceipt, ForgetRequest
from deskwise.serving.access.workstations import Workstation, workstations
from deskwise.settings import Settings
from deskwise.sinks.erasure.erased import Erased, Erasures
from deskwise.transport import audit
from deskwise.transport.log import Log
from deskwise.transport.register import WorkstationRegister

_log = logging.getLogger(__name__)

_UPKEEP_SECONDS = 2
_OUTAGE_SECONDS = 60
_CURSOR = "caches"


class Overseer:
    """The `Oversight` of a service."""

    def __init__(self, settings: Settings, log: Callable[[], Log]) -> None:
        self._settings, self._log = settings, log
        self._erasures: Callable[[], Erased] | None = None
        self._failed_at = -float("inf")
        self._register: WorkstationRegister | None = None
        self._listing = threading.Lock()
        self.audit_writer = audit.AuditWriter(settings)

    def erased(self) -> Erased:
        self._erasures = self._erasures or visible_erasures(self._log())
        return self._erasures()

    def is_erased(self, text: str) -> bool:
        """True when that can't be known, so that a search goes on through an outage of the broker."""
        if time.monotonic() - self._failed_at > _OUTAGE_SECONDS:
            try:
                return self.erased().holds(text)
            except DeskwiseError:
                self._failed_at = time.monotonic()
        return True

    def forget(self, request: ForgetRequest, actor: str) -> ErasureReceipt:
        from deskwise.hosting.forgetting import forget

        return forget(self._settings, request, actor)

    def audit(self, since: datetime | None, after: int) -> Iterator[tuple[int, AuditEvent]]:
        self.audit_writer.flush()
        return audit.read(self._settings, self._log(), since, after)

    def workstations(self) -> list[Workstation]:
        with self._listing:
            self._register = self._register or WorkstationRegister(self._log())
            return workstations(self._register.refresh())

    def close(self) -> None:
        self.audit_writer.close()


@contextmanager
def upkeep(settings: Settings, log: Log) -> Iterator[None]:
    """In a team: sends this machine's audit events on, and clears its caches when another machine erases."""
    if not settings.kafka:
        yield
        return
    stop = threading.Event()
    thread = threading.Thread(target=_keep_up, args=(settings, log, stop), name="upkeep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(_UPKEEP_SECONDS)


def _keep_up(settings: Settings, log: Log, stop: threading.Event) -> None:
    from deskwise.hosting.scrubbing import scrub_caches

    erasures, stopping = Erasures(log), False
    with closing(audit.open_audit(settings)) as cursors:
        while not stopping:
            stopping = stop.wait(_UPKEEP_SECONDS)
            try:
                audit.ship(settings, log)
                # Counted, not by offset, which starts again in another cluster.
                if not stopping and len((erased := erasures()).erasures) != cursors.cursor(_CURSOR, Topic.ERASURES) + 1:
                    scrub_caches(settings, erased)
                    cursors.commit(_CURSOR, Topic.ERASURES, len(erased.erasures) - 1)
            except (DeskwiseError, OSError) as error:
                _log.info("upkeep waits: %s", error)  # The stages and the health check report an outage.
