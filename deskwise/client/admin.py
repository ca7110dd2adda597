"""The calls of the commands that run a team."""

from collections.abc import Iterator
from datetime import datetime

from deskwise.client.blocking import Client
from deskwise.client.calls import ApiCall
from deskwise.erasure.requests import ErasureReceipt, ForgetRequest
from deskwise.schemas.audit import AuditEvent
from deskwise.serving.access.administration import AuditPage
from deskwise.serving.access.workstations import Workstation, Workstations


class AdminClient(Client):
    def forget(self, request: ForgetRequest) -> ErasureReceipt:
        return self._call(ApiCall("POST", "erasures", ErasureReceipt, request))

    def audit(self, since: datetime | None) -> Iterator[AuditEvent]:
        after: str | None = "-1"
        while after:
            params = {"since": since.isoformat() if since else None, "after": after}
            page = self._call(ApiCall("GET", "audit", AuditPage, params=params))
            yield from page.events
            after = page.next

    def workstations(self) -> list[Workstation]:
        return list(self._call(ApiCall("GET", "workstations", Workstations)).workstations)
