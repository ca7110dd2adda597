"""Each stage as both hosts see it: a few lines between a topic's records and the stage's own code."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

from deskwise.schemas.activity import Activity
from deskwise.schemas.errors import FormatError
from deskwise.schemas.evidence import decode_evidence, decode_image
from deskwise.schemas.feedback import decode_feedback
from deskwise.schemas.segment import Segment, decode_segment
from deskwise.schemas.topics import Topic, TopicMessage, to_message
from deskwise.settings import Settings
from deskwise.sinks.erasure.erased import Erased, Erasures
from deskwise.stream_processors.feedback.vetting import Remarks, Vet, activity_in, well_formed
from deskwise.stream_processors.segmentation import segmenter
from deskwise.transport.dead_letters import blames_set_up, dead_letter
from deskwise.transport.log import Log, Stored

if TYPE_CHECKING:
    from deskwise.hosting.calibrating import Calibrator
    from deskwise.sinks.sink import Sink
    from deskwise.stream_processors.annotation.annotator import Annotator


class Output(NamedTuple):
    """Durable before the stage's cursor moves."""

    messages: list[TopicMessage]
    states: dict[str, bytes] | None = None


class Stage(ABC):
    """Reads one topic, of the journal or of Kafka. Another process may take the next batch, so it keeps no state."""

    name: str
    topic: Topic
    batch = 500
    slow = False
    """It waits on a model, so nothing else waits for it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @abstractmethod
    def process(self, records: list[Stored]) -> Output:
        """Takes records of one partition, and may get them again. Raises `FormatError` for a record at fault."""

    def warm_up(self) -> None:  # noqa: B027
        """Loads what the stage needs. What fails here is the set-up's fault, and never a record's."""

    def sweep(self) -> Output | None:
        """Work that time brings about, not a record. Called now and then, once the stage has caught up."""
        return None


def outputs(stage: Stage, records: list[Stored]) -> Iterator[tuple[int, Output]]:
    """What to commit, in turn, each with the offset of the last record that it covers.

    Halves a failing batch until the record at fault is alone, and makes that a dead letter.
    """
    try:
        output = stage.process(records)
    except Exception as error:
        if blames_set_up(error):
            raise
        if len(records) > 1:
            yield from outputs(stage, records[: len(records) // 2])
            yield from outputs(stage, records[len(records) // 2 :])
            return
        output = Output([dead_letter(stage.name, stage.topic, records[0], error)])
    yield records[-1].offset, output


class States(Protocol):
    """The states that a stage has committed."""

    def state(self, stage: str, key: str) -> bytes | None: ...

    def states(self, stage: str) -> dict[str, bytes]: ...


class Segmenting(Stage):
    name = "segmenter"
    topic = Topic.ACTIVITY

    def __init__(self, settings: Settings, saved: States, vet: Vet = well_formed) -> None:
        super().__init__(settings)
        self._saved, self._vet = saved, vet

    def process(self, records: list[Stored]) -> Output:
        states: dict[str, segmenter.StreamState] = {}
        messages: list[TopicMessage] = []
        remarks = Remarks()
        for record, event in self._vet(records, remarks):
            if (state := states.get(record.key)) is None:
                saved = self._saved.state(self.name, record.key)
                state = states[record.key] = (
                    segmenter.decode_state(saved) if saved else segmenter.StreamState(record.key)
                )
                state.heard_at = time.time()
            if record.offset > state.offset:
                for segment in segmenter.advance(state, event, record.offset, self._settings):
                    messages.append(to_message(segment))
        # Not raised, since halving the batch would let one broken workstation slow its partition.
        messages += [dead_letter(self.name, self.topic, record, error) for record, error in remarks.refused]
        messages += map(to_message, remarks.findings)
        return Output(messages, {stream: segmenter.encode_state(state) for stream, state in states.items()})

    def sweep(self) -> Output | None:
        messages: list[TopicMessage] = []
        states: dict[str, bytes] = {}
        for state in map(segmenter.decode_state, self._saved.states(self.name).values()):
            if time.time() - state.heard_at >= self._settings.silence and (segments := segmenter.expire(state)):
                messages += map(to_message, segments)
                states[state.stream] = segmenter.encode_state(state)
        return Output(messages, states) if messages else None


class Stretch(NamedTuple):
    """The activity that a segment refers to."""

    records: list[Stored]
    """Those with its stream as their key, from its base to its last record."""
    ended_at: float
    """When the task ended, by the best clock that the host has."""

    def activity(self, segment: Segment) -> Iterator[Activity]:
        return segmenter.activity_of(segment, self._readable())

    def _readable(self) -> Iterator[Activity]:
        for record in self.records:
            try:
                yield activity_in(record)
            except FormatError:
                continue  # The segmenter has already made it a dead letter.


class Stretches(Protocol):
    def of(self, segment: Segment, partition: int) -> Stretch | None:
        """None if the activity has expired."""


class Annotating(Stage):
    name = "annotator"
    topic = Topic.SEGMENTS
    batch = 1

    def __init__(self, settings: Settings, stretches: Stretches, erased: Callable[[], Erased] = Erased) -> None:
        super().__init__(settings)
        self._erased = erased
        self._stretches = stretches

    @cached_property
    def _annotator(self) -> "Annotator":
        from deskwise.stream_processors.annotation.annotator import Annotator

        annotator = Annotator(self._settings)
        annotator.warm_up()
        return annotator

    def warm_up(self) -> None:
        _ = self._annotator

    def process(self, records: list[Stored]) -> Output:
        messages: list[TopicMessage] = []
        for record in records:
            segment = decode_segment(record.value)
            if (stretch := self._stretches.of(segment, record.partition)) is None:
                raise FormatError(f"segment {segment.id}: its activity has expired; raise `activity_hours`")
            evidence, images = self._annotator.annotate(segment, stretch.activity(segment), self._erased().holds)
            evidence = evidence.model_copy(update={"at": datetime.fromtimestamp(stretch.ended_at, UTC)})
            messages += [*map(to_message, images), to_message(evidence)]
        return Output(messages)


class LazySink:
    """One sink for all stages of a process that write the store, opened when there is first something to store."""

    def __init__(self, settings: Settings, log: Log) -> None:
        self._settings = settings
        self.log = log
        self.erased = Erasures(log)

    @cached_property
    def sink(self) -> "Sink":
        from deskwise.hosting.knowledge import open_sink

        return open_sink(self._settings)

    @cached_property
    def warm(self) -> "Sink":
        """With its model loaded."""
        self.sink.warm_up()
        return self.sink

    def close(self) -> None:
        if "sink" in vars(self):
            self.sink.close()


class _Sinking(Stage):
    def __init__(self, settings: Settings, sink: LazySink) -> None:
        super().__init__(settings)
        self._lazy = sink


class Calibrating(_Sinking):
    """It only reads the store."""

    name = "calibrator"
    topic = Topic.FEEDBACK
    batch = 50

    @cached_property
    def _calibrator(self) -> "Calibrator":
        from deskwise.hosting.calibrating import Calibrator

        return Calibrator(self._settings, self._lazy.sink.store)

    def warm_up(self) -> None:
        _ = self._calibrator

    def process(self, records: list[Stored]) -> Output:
        return Output(self._calibrator.process([decode_feedback(record.value) for record in records]))


class StoringImages(_Sinking):
    name = "images"
    topic = Topic.IMAGES

    def warm_up(self) -> None:
        _ = self._lazy.sink

    def process(self, records: list[Stored]) -> Output:
        erased = self._lazy.erased()
        images = (decode_image(record.value) for record in records)
        self._lazy.sink.add_images([image for image in images if not erased.covers(image)])
        return Output([])


class StoringEvidence(_Sinking):
    """The store is written first, then knowledge, then the cursor. A replay publishes the current revision again."""

    name = "sink"
    topic = Topic.EVIDENCE

    def warm_up(self) -> None:
        _ = self._lazy.warm

    def process(self, records: list[Stored]) -> Output:
        erased = self._lazy.erased()
        evidence = [piece for record in records if (piece := erased.admit(decode_evidence(record.value)))]
        messages = self._lazy.sink.apply(evidence)
        # An erasure that came meanwhile may have looked through the store too early, so it is done once more.
        for late in self._lazy.erased().erasures[len(erased.erasures) :]:
            if not late.sequel and any(map(Erased([late]).covers, evidence)):
                messages.append(to_message(late.model_copy(update={"id": f"{late.id}+{records[-1].offset}"})))
        return Output(messages)


def later_stages(settings: Settings, stretches: Stretches, sink: LazySink) -> list[Stage]:
    """All but the segmenter, in the order of the flow. A stage that is listed here runs in both modes."""
    from deskwise.hosting.erasing import Erasing
    from deskwise.hosting.refining import Refining

    return [
        Annotating(settings, stretches, sink.erased),
        Calibrating(settings, sink),
        StoringImages(settings, sink),
        StoringEvidence(settings, sink),
        Erasing(settings, sink),
        *([Refining(settings, sink)] if settings.model_url or settings.omniparser_url else []),
    ]
