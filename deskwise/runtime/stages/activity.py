"""The activity that a segment refers to, as a backend hands it to the annotator."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from deskwise.schemas.activity import Activity
from deskwise.schemas.errors import FormatError
from deskwise.schemas.segment import Segment
from deskwise.stream_processors.segmentation import segmenter
from deskwise.stream_processors.segmentation.validation import activity_in
from deskwise.transport.log import Stored


class SegmentActivity(NamedTuple):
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


class ActivitySource(Protocol):
    def of(self, segment: Segment, partition: int) -> SegmentActivity | None:
        """None if the activity has expired."""
