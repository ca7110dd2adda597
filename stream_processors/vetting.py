"""Stands before a team's segmenter: refuses activity that isn't its sender's own, and keeps the register current."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from deskwise.schemas.activity import Activity, Notice, Pause, Resume, Start
from deskwise.schemas.audit import AuditEvent, consent_event
from deskwise.schemas.erasure import Erasure, Period
from deskwise.schemas.errors import FormatError
from deskwise.schemas.wire import Record
from deskwise.schemas.workstation import Condition, Declaration, RecorderState, Sighting
from deskwise.transport.log import Stored
from deskwise.transport.register import IMPORTS, Register

_SIGHTING_SECONDS = 60
"""Between two sightings of a stream, which keeps the register small."""
_HEAD_BYTES = 1000
"""A record's kind comes within this many."""
_TELLING = re.compile(rb'"kind":"(?:notice|start|pause|resume)"')
_PAUSES: dict[str, RecorderState] = {"stop": "stopped", "fault": "failing"}


@dataclass
class Vetted:
    passed: list[Stored] = field(default_factory=list)
    """For the segmenter."""
    refused: list[tuple[Stored, FormatError]] = field(default_factory=list)
    findings: list[Record] = field(default_factory=list)
    """For the register, the audit log and the eraser."""


class Vetter:
    def __init__(self, register: Register, read: Callable[[Stored], Activity]) -> None:
        self._register, self._read = register, read
        self._sighted: dict[str, float] = {}

    def vet(self, records: list[Stored]) -> Vetted:
        self._register.prepare_for(records)
        vetted = Vetted()
        heard: dict[str, RecorderState | None] = {}
        for record in records:
            try:
                event = self._checked(record)
            except FormatError as error:
                vetted.refused.append((record, error))
                continue
            heard[record.key] = (event and _state_after(event)) or heard.get(record.key)
            if isinstance(event, Notice):
                vetted.findings += self._act_on(event)
            else:
                vetted.passed.append(record)
        for stream, state in heard.items():
            vetted.findings += self._news_of(stream, state)
        return vetted

    def _checked(self, record: Stored) -> Activity | None:
        """None for plain activity in an open cluster, so that it is decoded only once."""
        if not self._register.is_enforced and not _TELLING.search(record.value or b"", 0, _HEAD_BYTES):
            return None
        event = self._read(record)
        if fault := self._register.fault(record, event):
            raise FormatError(f"activity record: {fault}")
        return event

    def _act_on(self, notice: Notice) -> list[Record]:
        now, enrolment = datetime.now(UTC), self._register.enrolments.get(notice.stream)
        actor = enrolment.name if enrolment else notice.stream
        records: list[Record] = [Declaration(id=notice.stream, version=notice.version, consent=notice.consent)]
        if notice.consent:
            records.append(consent_event(notice.consent, notice.stream, actor))
        if notice.forget:
            period = Period(since=notice.forget[0], until=notice.forget[1], stream=notice.stream)
            details = {"erasure": notice.session, "ground": "last", "workstation": notice.stream}
            records.append(Erasure(id=notice.session, at=now, period=period))
            records.append(AuditEvent(id=notice.session, at=now, action="erasure", actor=actor, details={**details}))
        return records

    def _news_of(self, stream: str, state: RecorderState | None) -> list[Record]:
        now, known, name = time.time(), self._register.enrolments, stream[:200]
        if stream.startswith(IMPORTS) or (known and stream not in known):
            return []
        news: list[Record] = [Condition(id=name, state=state)] if state else []
        if now - self._sighted.get(stream, 0) >= _SIGHTING_SECONDS:
            self._sighted[stream] = now
            news.append(Sighting(id=name, at=datetime.fromtimestamp(now, UTC)))
        return news


def _state_after(event: Activity) -> RecorderState | None:
    if isinstance(event, Pause):
        return _PAUSES.get(event.reason, "paused")
    return "recording" if isinstance(event, Start | Resume) else None
