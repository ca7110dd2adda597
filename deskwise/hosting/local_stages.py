"""Each stage as one machine hosts it: a few lines between the journal and the stage's own code."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from deskwise.schemas.activity import Activity, decode_activity
from deskwise.schemas.errors import FormatError
from deskwise.schemas.evidence import decode_evidence, decode_image
from deskwise.schemas.segment import Segment, decode_segment
from deskwise.schemas.topics import Message, Topic, to_message
from deskwise.settings import Settings
from deskwise.stream_processors import segmenter
from deskwise.transport.journal import Journal
from deskwise.transport.log import Stored

if TYPE_CHECKING:
    from deskwise.sinks.sink import Sink
    from deskwise.stream_processors.annotation.annotator import Annotator


class Output(NamedTuple):
    """Committed together with the stage's cursor."""

    messages: list[Message]
    states: dict[str, bytes] | None = None


class Stage(ABC):
    """Reads one topic of the journal. Another process may take the next batch, so state lives in the journal."""

    name: str
    topic: Topic
    batch = 500

    def __init__(self, settings: Settings, journal: Journal) -> None:
        self._settings = settings
        self._journal = journal

    @abstractmethod
    def process(self, records: list[Stored]) -> Output:
        """May be called again with the same records. Raises `FormatError` for a record at fault."""

    def warm_up(self) -> None:  # noqa: B027
        """Loads what the stage needs. What fails here is the set-up's fault, and never a record's."""

    def sweep(self) -> Output | None:
        """Work that time brings about, not a record. Called now and then, once the stage has caught up."""
        return None


class Segmenting(Stage):
    name = "segmenter"
    topic = Topic.ACTIVITY

    def process(self, records: list[Stored]) -> Output:
        states: dict[str, segmenter.StreamState] = {}
        segments: list[Segment] = []
        for record in records:
            event = decode_activity(record.value)
            if event.stream not in states:
                saved = self._journal.state(self.name, event.stream)
                states[event.stream] = segmenter.decode_state(saved) if saved else segmenter.StreamState(event.stream)
                states[event.stream].heard_at = time.time()
            segments += segmenter.advance(states[event.stream], event, record.offset, self._settings)
        return self._output(segments, list(states.values()))

    def sweep(self) -> Output | None:
        states = [segmenter.decode_state(saved) for saved in self._journal.states(self.name).values()]
        silent = [state for state in states if time.time() - state.heard_at >= self._settings.silence]
        expired = [(segment, state) for state in silent for segment in segmenter.expire(state)]
        return self._output([pair[0] for pair in expired], [pair[1] for pair in expired]) if expired else None

    @staticmethod
    def _output(segments: list[Segment], states: list[segmenter.StreamState]) -> Output:
        saved = {state.stream: segmenter.encode_state(state) for state in states}
        return Output([to_message(segment) for segment in segments], saved)


class Annotating(Stage):
    name = "annotator"
    topic = Topic.SEGMENTS
    batch = 1

    @cached_property
    def _annotator(self) -> "Annotator":
        from deskwise.stream_processors.annotation.annotator import Annotator

        annotator = Annotator(self._settings)
        annotator.warm_up()
        return annotator

    def warm_up(self) -> None:
        _ = self._annotator

    def process(self, records: list[Stored]) -> Output:
        messages: list[Message] = []
        for record in records:
            segment = decode_segment(record.value)
            if segment.base.offset <= self._journal.bounds(Topic.ACTIVITY).floor:
                raise FormatError(f"segment {segment.id}: its activity has expired; raise `activity_hours`")
            evidence, images = self._annotator.annotate(segment, segmenter.activity_of(segment, self._around(segment)))
            messages += [*map(to_message, images), to_message(evidence)]
        return Output(messages)

    def _around(self, segment: Segment) -> Iterator[Activity]:
        for record in self._journal.scan(Topic.ACTIVITY, segment.base.offset, segment.last.offset):
            if record.key == segment.stream:
                with suppress(FormatError):  # The segmenter has already made it a dead letter.
                    yield decode_activity(record.value)


class _Sinking(Stage):
    def __init__(self, settings: Settings, journal: Journal, sink: "_LazySink") -> None:
        super().__init__(settings, journal)
        self._lazy = sink

    def warm_up(self) -> None:
        _ = self._lazy.sink


class StoringImages(_Sinking):
    name = "images"
    topic = Topic.IMAGES

    def process(self, records: list[Stored]) -> Output:
        self._lazy.sink.add_images([decode_image(record.value) for record in records])
        return Output([])


class StoringEvidence(_Sinking):
    """The store is written first, then knowledge and cursor together. A replay publishes the current revision again."""

    name = "sink"
    topic = Topic.EVIDENCE

    def process(self, records: list[Stored]) -> Output:
        return Output(self._lazy.sink.apply([decode_evidence(record.value) for record in records]))


class _LazySink:
    """One sink for both of its topics, opened when there is first something to store."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def sink(self) -> "Sink":
        from deskwise.hosting.knowledge import open_sink

        sink = open_sink(self._settings)
        sink.warm_up()
        return sink


def local_stages(settings: Settings, journal: Journal) -> list[Stage]:
    """In the order of the flow, so that one pass takes a task all the way."""
    sink = _LazySink(settings)
    return [
        Segmenting(settings, journal),
        Annotating(settings, journal),
        StoringImages(settings, journal, sink),
        StoringEvidence(settings, journal, sink),
    ]
