"""One line of the audit log."""

from pydantic import Field

from deskwise.schemas.activity import Agreement
from deskwise.schemas.names import derive_id
from deskwise.schemas.wire import Decoder, Moment, Record, Value

Detail = str | int | bool | tuple[str, ...] | None


class Revision(Value):
    id: str
    revision: int | None = None


class AuditEvent(Record):
    """Who did what, to which entries. It never holds a query, a title, or anything else that was seen or typed."""

    id: str = Field(description="An event that is sent twice has one id.")
    at: Moment
    action: str
    actor: str = Field(description="A token's name, a workstation, or `local` for a command run on the data folder.")
    entries: tuple[Revision, ...] = ()
    details: dict[str, Detail] = Field(default_factory=dict)


decode_audit_event: Decoder[AuditEvent] = Decoder("audit", AuditEvent)


def consent_event(consent: Agreement, stream: str, actor: str) -> AuditEvent:
    """A recorder repeats its consent at each start, so the id derives from it."""
    return AuditEvent(
        id=derive_id("consent", stream, consent.model_dump(mode="json")),
        at=consent.revoked_at or consent.at,
        action="consent-revoked" if consent.revoked_at else "consent",
        actor=actor,
        details={"workstation": stream, **consent.model_dump(include={"user", "scope", "notice", "asked"})},
    )
