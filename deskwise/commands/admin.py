"""Gives the server erasure, the audit log and the register of workstations."""

import threading
import time
from collections.abc import Callable, Iterator
from datetime import datetime

from deskwise.erasure.coverage import Erased, visible_erasures
from deskwise.erasure.requests import ErasureReceipt, ForgetRequest
from deskwise.runtime.backend import Backend
from deskwise.schemas.audit import AuditEvent
from deskwise.schemas.errors import DeskwiseError
from deskwise.serving.access.workstations import Workstation, workstations
from deskwise.transport import audit
from deskwise.transport.log import Log
from deskwise.transport.register import WorkstationRegister

_OUTAGE_SECONDS = 60


class AdminService:
    """The `Administration` of a service."""

    def __init__(self, backend: Backend[Log]) -> None:
        self._settings, self._backend = backend.settings, backend
        self._erasures: Callable[[], Erased] | None = None
        self._failed_at = -float("inf")
        self._register: WorkstationRegister | None = None
        self._listing = threading.Lock()
        self.audit_writer = audit.AuditWriter(backend.settings)

    def erased(self) -> Erased:
        self._erasures = self._erasures or visible_erasures(self._backend.log)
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
        from deskwise.commands.forget import forget

        return forget(self._settings, request, actor)

    def audit(self, since: datetime | None, after: int) -> Iterator[tuple[int, AuditEvent]]:
        self.audit_writer.flush()
        return self._backend.audit_events(since, after)

    def workstations(self) -> list[Workstation]:
        with self._listing:
            self._register = self._register or WorkstationRegister(self._backend.log)
            return workstations(self._register.refresh())

    def close(self) -> None:
        self.audit_writer.close()
