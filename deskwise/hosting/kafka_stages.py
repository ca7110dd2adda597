"""The stages, joined to Kafka: what they need there beyond what they need on one machine."""

import time
from collections.abc import Iterator, Mapping

from deskwise.hosting.stages import (
    LazySink,
    Output,
    Segmenting,
    Stage,
    States,
    Stretch,
    later_stages,
    outputs,
)
from deskwise.schemas.errors import UnavailableError
from deskwise.schemas.evidence import decode_evidence
from deskwise.schemas.segment import Segment
from deskwise.schemas.topics import Topic, TopicMessage, to_message
from deskwise.settings import Settings
from deskwise.stream_processors.feedback.vetting import Vetter
from deskwise.stream_processors.segmentation.segmenter import decode_state, encode_state, remembers, without_words
from deskwise.transport.kafka.activity import ActivityCache, Arrival
from deskwise.transport.kafka.log import KafkaLog
from deskwise.transport.log import Stored
from deskwise.transport.register import IMPORTS, WorkstationRegister

_CLOCK_SLACK = 120
"""Seconds by which two clocks may differ, a slow send included, before the workstation's counts as wrong."""
_LONGEST_OFFLINE = 90 * 86_400


def true_end(segment: Segment, last: Arrival) -> float:
    """When the task ended, by the broker's clock where the workstation's can't be right.

    Evidence from the future would outrank all that follows it and outlive its deletion; from the past, it would sink.
    An import may be of any age, and its sender's clock is not the one that it was recorded by.
    """
    ended, live = segment.ended_at, not segment.stream.startswith(IMPORTS)
    if live and last.sent_at is not None and abs(last.at - last.sent_at) > _CLOCK_SLACK:
        ended += last.at - last.sent_at
    if ended > last.at + _CLOCK_SLACK or (live and ended < last.at - _LONGEST_OFFLINE):
        return last.at
    return ended


class _KafkaStretches:
    def __init__(self, settings: Settings, log: KafkaLog) -> None:
        self._cache = ActivityCache(log, settings.activity_cache_mb * 1e6)
        self._register = WorkstationRegister(log, secured=bool(settings.kafka_user))

    def of(self, segment: Segment, partition: int) -> Stretch | None:
        found = self._cache.between(partition, segment.stream, segment.base.offset, segment.last.offset)
        self._register.prepare_for([each.record for each in found or ()])
        found = [each for each in found or () if not self._register.fault(each.record)]
        return Stretch([each.record for each in found], true_end(segment, found[-1])) if found else None


class PartitionSegmenting:
    """`Segmenting` over whichever partition's states the Faust agent hands it."""

    def __init__(self, settings: Settings, log: KafkaLog) -> None:
        self._settings = settings
        self._vetter = Vetter(WorkstationRegister(log, secured=bool(settings.kafka_user)).refresh())

    def outputs(self, states: States, records: list[Stored]) -> Iterator[tuple[int, Output]]:
        return outputs(Segmenting(self._settings, states, self._vetter.vet), records)

    def sweep(self, states: States) -> tuple[list[TopicMessage], Mapping[str, bytes | None]]:
        """Also forgets old imports. A workstation's state stays, since its session may go on after any time."""
        messages, changed = Segmenting(self._settings, states).sweep() or Output([])
        expiry = time.time() - self._settings.activity_hours * 3600
        saved = states.states(Segmenting.name)
        old = [state for state in map(decode_state, saved.values()) if state.heard_at < expiry]
        gone = {state.stream: None for state in old if state.stream.startswith(IMPORTS)}
        # Its window's title and its label are raw activity too, so they go when that does.
        blank = {state.stream: encode_state(without_words(state)) for state in old if remembers(state, bool)}
        return messages, {**blank, **gone, **(changed or {})}


class _CompactedEvidence(Stage):
    """Wraps the sink, and sees that the store can always be rebuilt from the evidence topic."""

    def __init__(self, settings: Settings, inner: Stage, sink: LazySink, log: KafkaLog) -> None:
        super().__init__(settings)
        self.name, self.topic, self.batch = inner.name, inner.topic, inner.batch
        self._inner, self._lazy, self._log = inner, sink, log

    def warm_up(self) -> None:
        self._inner.warm_up()

    def sweep(self) -> Output | None:
        return self._inner.sweep()

    def process(self, records: list[Stored]) -> Output:
        store = self._lazy.sink.store
        if store.model() is None and any(each.value for batch in self._log.scan(Topic.KNOWLEDGE) for each in batch):
            # Going on would publish revisions under numbers that subscribers have already seen.
            raise UnavailableError(
                "the store is empty, yet entries were published before; point every sink at the team's store,"
                " or if that is lost, stop the sinks and run `deskwise rebuild`"
            )
        output = self._inner.process(records)
        # Compaction keeps the last record of an id. Where that isn't the one that stands, the one that stands follows.
        last = {record.key: decode_evidence(record.value) for record in records}
        standing, erased = store.evidence(last), self._lazy.erased()
        better = [filed.evidence for key, filed in standing.items() if filed.evidence != last[key]]
        refused = [piece for key, piece in last.items() if key not in standing and erased.admit(piece) is not piece]
        tombstones = [TopicMessage(Topic.EVIDENCE, piece.id, None, piece.app) for piece in refused]
        return Output([*output.messages, *map(to_message, better), *tombstones])


def group_stages(settings: Settings, log: KafkaLog, sink: LazySink) -> list[Stage]:
    """All but the segmenter. Each is for a thread of its own."""
    count = len(later_stages(settings, _KafkaStretches(settings, log), sink))
    # Made anew for each, so that two stages that read activity, each at its own pace, don't share a cache.
    stages = [later_stages(settings, _KafkaStretches(settings, log), sink)[number] for number in range(count)]
    return [_CompactedEvidence(settings, each, sink, log) if each.name == "sink" else each for each in stages]
