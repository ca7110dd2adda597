"""The team's register of workstations, and the check of activity against it."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from deskwise.schemas.activity import Activity, Start
from deskwise.schemas.errors import FormatError, UnavailableError
from deskwise.schemas.topics import Topic
from deskwise.schemas.workstation import Condition, Declaration, Enrolment, Registration, Sighting, decode_registration
from deskwise.transport.log import Log, Stored, records_after
from deskwise.transport.signatures import is_genuine, signer_of, signers_of

IMPORTS = "import-"
_OUTAGE_SECONDS = 30
"""After a failure to read the register, what is known of it serves this long."""


class WorkstationRegister:
    def __init__(self, log: Log, *, secured: bool = True) -> None:
        self._log, self._secured = log, secured
        self._after: int | None = None
        self._failed_at = -float("inf")
        self._turn = threading.Lock()
        self.enrolments: dict[str, Enrolment] = {}
        self.sightings: dict[str, Sighting] = {}
        self.declarations: dict[str, Declaration] = {}
        self.conditions: dict[str, Condition] = {}
        self._first: Enrolment | None = None

    @property
    def is_enforced(self) -> bool:
        """From the first enrolment on, all activity must be signed."""
        return self._first is not None

    def refresh(self) -> "WorkstationRegister":
        with self._turn:
            after = -1 if self._after is None else self._after
            for record in records_after(self._log, Topic.WORKSTATIONS, after):
                after = record.offset
                with suppress(FormatError):  # A workstation that isn't known is refused, so this fails closed.
                    self._take(decode_registration(record.value))
            self._after = after
        return self

    def _take(self, record: Registration) -> None:
        if isinstance(record, Sighting):
            self.sightings[record.id] = record
        elif isinstance(record, Declaration):
            self.declarations[record.id] = record
        elif isinstance(record, Condition):
            self.conditions[record.id] = record
        else:
            self.enrolments[record.id] = record
            if record.kind == "workstation" and (self._first is None or record.at < self._first.at):
                self._first = record

    def prepare_for(self, records: Sequence[Stored]) -> None:
        """Reads the register where these might be judged otherwise. An open cluster with no signer costs no request."""
        signers = signers_of(record.value for record in records)
        if self._after is None or signers - self.enrolments.keys():
            self.refresh()
        elif (self._secured or self.is_enforced) and time.monotonic() - self._failed_at > _OUTAGE_SECONDS:
            try:
                self.refresh()
            except UnavailableError:
                self._failed_at = time.monotonic()

    def fault(self, record: Stored, event: Activity | None = None) -> str | None:
        """Why the record is refused, if it is. It goes by offsets, so a replay is judged as the first time."""
        if self._first is None or _is_within(record, self._first.after):
            return None
        enrolment = self.enrolments.get(signer_of(record.value) or "")
        if enrolment is None or not is_genuine(record.value or b"", enrolment.public_key):
            return "no enrolled workstation signed it; run `deskwise join` where it was recorded"
        own = record.key == enrolment.id if enrolment.kind == "workstation" else record.key.startswith(IMPORTS)
        if enrolment.kind == "workstation" and isinstance(event, Start):
            own = own and event.contributor == enrolment.contributor
        if not own:
            return f"{enrolment.name} signed it in another's name; check that workstation, or revoke it"
        if enrolment.revoked_at and not _is_within(record, enrolment.through):
            return f"{enrolment.name} is revoked; enrol it again, or remove Deskwise from it"
        return None


def _is_within(record: Stored, ends: Sequence[int]) -> bool:
    return record.partition < len(ends) and record.offset <= ends[record.partition]
