"""Stands before a team's segmenter: refuses activity that isn't its sender's own, and acts on notices."""

import time
from datetime import UTC, datetime

from deskwise.hosting.stages import Output, Stage, activity_in
from deskwise.schemas.activity import Notice
from deskwise.schemas.audit import AuditEvent, consent_event
from deskwise.schemas.erasure import Erasure, Period
from deskwise.schemas.errors import FormatError
from deskwise.schemas.topics import Message, to_message
from deskwise.schemas.wire import Record
from deskwise.schemas.workstation import Declaration, Sighting
from deskwise.transport.dead_letters import dead_letter
from deskwise.transport.log import Stored
from deskwise.transport.register import IMPORTS, Register

_SIGHTING_SECONDS = 60
_HEAD_BYTES = 1000
"""A record's kind comes within this many."""


class Vetting(Stage):
    def __init__(self, inner: Stage, register: Register, sighted: dict[str, float]) -> None:
        """`sighted` outlives the batch, and keeps each stream's sightings a minute apart."""
        self.name, self.topic = inner.name, inner.topic
        self._inner, self._register, self._sighted = inner, register, sighted

    def process(self, records: list[Stored]) -> Output:
        self._register.prepare_for(records)
        messages: list[Message] = []
        passed: list[Stored] = []
        heard: set[str] = set()
        for record in records:
            try:
                notice = self._vet(record)
            except FormatError as error:
                messages.append(dead_letter(self.name, self.topic, record, error))
                continue
            heard.add(record.key)
            if notice:
                messages += map(to_message, self._act_on(notice))
            else:
                passed.append(record)
        output = self._inner.process(passed) if passed else Output([])
        return Output([*messages, *output.messages, *self._sightings(heard)], output.states)

    def _vet(self, record: Stored) -> Notice | None:
        if not self._register.is_enforced and b'"kind":"notice"' not in (record.value or b"")[:_HEAD_BYTES]:
            return None  # So that an open cluster's activity is decoded only once.
        event = activity_in(record)
        if fault := self._register.fault(record, event):
            raise FormatError(f"activity record: {fault}")
        return event if isinstance(event, Notice) else None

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

    def _sightings(self, streams: set[str]) -> list[Message]:
        now, known = time.time(), self._register.enrolments
        streams = {each for each in streams if not each.startswith(IMPORTS) and (each in known or not known)}
        due = [stream for stream in streams if now - self._sighted.get(stream, 0) >= _SIGHTING_SECONDS]
        self._sighted |= dict.fromkeys(due, now)
        return [to_message(Sighting(id=stream[:200], at=datetime.fromtimestamp(now, UTC))) for stream in due]
