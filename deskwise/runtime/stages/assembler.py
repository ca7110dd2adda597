"""The stage that joins and splits each stream's steps into tasks."""

import time
from functools import cached_property
from typing import TYPE_CHECKING

from deskwise.erasure.coverage import Erased
from deskwise.runtime.stages.base import StageOutput
from deskwise.runtime.stages.context import ContextStage
from deskwise.schemas.annotated import decode_annotated
from deskwise.schemas.errors import FormatError
from deskwise.schemas.topics import Topic, to_message
from deskwise.stream_processors.assembly import assembler
from deskwise.stream_processors.assembly.assembler import AssemblyState
from deskwise.transport.log import Stored

if TYPE_CHECKING:
    from deskwise.runtime.stages.task_evidence import TaskEvidence


class AssemblerStage(ContextStage):
    name = "assembler"
    topic = Topic.STEPS
    batch = 200
    stateful = True

    _erasures_heeded = 0
    _due = 0.0
    """When the next state expires, as far as this process knows."""

    @cached_property
    def _evidence(self) -> "TaskEvidence":
        from deskwise.runtime.stages.task_evidence import TaskEvidence

        store, settings = self._context.sink.store, self._settings
        return TaskEvidence(store, placeholders=settings.keeps_placeholders, value_seconds=self._open_seconds)

    @property
    def _open_seconds(self) -> float:
        """How long open work, which holds entered values, is kept for a stream that has gone quiet."""
        return min(assembler.LONGEST_PAUSE, self._settings.activity_hours * 3600)

    def warm_up(self) -> None:
        _ = self._evidence

    def process(self, records: list[Stored]) -> StageOutput:
        self._context.require_whole_store()
        erased = self._context.erased()
        self._heed(erased)
        states: dict[str, AssemblyState] = {}
        found: list[assembler.Assembled] = []
        for record in records:
            annotated = decode_annotated(record.value)
            if annotated.stream != record.key:
                raise FormatError("annotated segment: its stream is not its key; send it with its stream as the key")
            if (state := states.get(record.key)) is None:
                saved = self._context.states.state(self.name, record.key)
                state = states[record.key] = assembler.decode_state(saved) if saved else AssemblyState()
                state.heard_at = time.time()
                _clear(state, erased)
            if erased.covers(annotated):
                assembler.forget_open_work(state)
            else:
                found += assembler.advance(state, annotated, self._settings.app_groups)
        messages = list(map(to_message, self._evidence.finish(found)))
        self._due = min(self._due, time.time() + self._open_seconds)
        return StageOutput(messages, {stream: assembler.encode_state(state) for stream, state in states.items()})

    def sweep(self) -> StageOutput | None:
        erased, now = self._context.erased(), time.time()
        self._heed(erased)
        if now < self._due:
            return None
        self._due = now + min(self._open_seconds, 600)
        changed: dict[str, bytes | None] = {}
        for stream, saved in self._context.states.states(self.name).items():
            state = assembler.decode_state(saved)
            quiet = now - state.heard_at
            if quiet >= self._open_seconds:
                assembler.forget_open_work(state)
            _clear(state, erased)
            # Once its segments have expired, none can come again.
            kept = None if quiet >= self._settings.activity_hours * 3600 else assembler.encode_state(state)
            changed |= {stream: kept} if kept != saved else {}
        return StageOutput([], changed) if changed else None

    def _heed(self, erased: Erased) -> None:
        if len(erased.erasures) != self._erasures_heeded:
            self._erasures_heeded, self._due = len(erased.erasures), 0
            if "_evidence" in vars(self):
                self._evidence.forget()


def _clear(state: AssemblyState, erased: Erased) -> None:
    if not erased:
        return
    for work in filter(None, (state.open, state.before_provisional)):
        if any(map(erased.covers, work.segments.values())) or (erased.has_text and erased.holds(work.text)):
            assembler.forget_open_work(state)
