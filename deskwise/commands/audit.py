"""Reads the audit log where the settings say that it is."""

from collections.abc import Iterator
from datetime import datetime

from deskwise.client.admin import AdminClient
from deskwise.runtime.choice import open_backend
from deskwise.runtime.kafka.logs import require_not_a_workstation
from deskwise.schemas.audit import AuditEvent
from deskwise.settings import Settings


def audit_events(settings: Settings, since: datetime | None) -> Iterator[AuditEvent]:
    if settings.url:
        with AdminClient() as client:
            yield from client.audit(since)
    else:
        require_not_a_workstation(settings, "read the audit log")
        with open_backend(settings) as backend:
            yield from (event for _, event in backend.audit_events(since))
