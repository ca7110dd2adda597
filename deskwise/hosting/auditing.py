"""Reads the audit log where the settings say that it is."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime

from deskwise.client.oversight import OversightClient
from deskwise.hosting.enrolment import require_not_a_workstation
from deskwise.hosting.logs import open_log
from deskwise.schemas.audit import AuditEvent
from deskwise.settings import Settings
from deskwise.transport.audit import read


def audit_events(settings: Settings, since: datetime | None) -> Iterator[AuditEvent]:
    if settings.url:
        with OversightClient() as client:
            yield from client.audit(since)
    else:
        require_not_a_workstation(settings, "read the audit log")
        with closing(open_log(settings)) as log:
            yield from (event for _, event in read(settings, log, since))
