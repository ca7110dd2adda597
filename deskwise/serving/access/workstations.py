"""A team's workstations, as its register shows them."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from deskwise.schemas.activity import Agreement
from deskwise.schemas.wire import Moment, Value
from deskwise.schemas.workstation import RecorderState

if TYPE_CHECKING:
    from deskwise.transport.register import WorkstationRegister

_SILENT = timedelta(minutes=2)
"""A sighting's minute, and several of a recorder's heartbeats."""


class Workstation(Value):
    id: str
    name: str | None = Field(None, description="None for a recorder that isn't enrolled.")
    person: str | None = None
    contributor: str | None = None
    enrolled_at: Moment | None = None
    revoked_at: Moment | None = None
    last_seen: Moment | None = None
    recorder: RecorderState | Literal["offline"] | None = Field(
        None, description="None until it first starts. `offline`: it fell silent without stopping."
    )
    version: str | None = None
    consent: Agreement | None = None


class Workstations(Value):
    workstations: tuple[Workstation, ...]


def workstations(register: "WorkstationRegister") -> list[Workstation]:
    """Those enrolled, oldest first, and then any other recorder that has said who it is."""
    enrolled = sorted((each for each in register.enrolments.values() if each.kind == "workstation"), key=lambda e: e.at)
    return [listed(register, key) for key in dict.fromkeys([*(each.id for each in enrolled), *register.declarations])]


def listed(register: "WorkstationRegister", key: str) -> Workstation:
    facts: dict[str, object] = {"id": key}
    if enrolment := register.enrolments.get(key):
        facts |= enrolment.model_dump(include={"name", "person", "contributor", "revoked_at"})
        facts["enrolled_at"] = enrolment.at
    if sighting := register.sightings.get(key):
        facts["last_seen"] = sighting.at
    if condition := register.conditions.get(key):
        silent = sighting is None or datetime.now(UTC) - sighting.at > _SILENT
        facts["recorder"] = "offline" if silent and condition.state != "stopped" else condition.state
    if declaration := register.declarations.get(key):
        facts |= {"version": declaration.version, "consent": declaration.consent}
    return Workstation.model_validate(facts)
