"""Erasure, the audit log and the workstations, as callers see them."""

from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Protocol

from pydantic import Field

from deskwise.erasure.requests import ErasureReceipt, ForgetRequest
from deskwise.schemas.audit import AuditEvent
from deskwise.schemas.wire import Value
from deskwise.serving.access.workstations import Workstation

if TYPE_CHECKING:
    from deskwise.erasure.coverage import Erased


class AuditPage(Value):
    events: tuple[AuditEvent, ...]
    next: str | None = Field(None, description="Pass it as `after` for the next page.")


class Administration(Protocol):
    """It trusts its caller, so go through a `KnowledgeService`."""

    def erased(self) -> "Erased": ...

    def forget(self, request: ForgetRequest, actor: str) -> ErasureReceipt: ...

    def audit(self, since: datetime | None, after: int) -> Iterator[tuple[int, AuditEvent]]:
        """In the order of the log, each with its offset."""

    def workstations(self) -> list[Workstation]: ...
