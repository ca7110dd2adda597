"""The stages, joined to the journal."""

from deskwise.hosting.stages import LazySink, Segmenting, Stage, Stretch, later_stages
from deskwise.schemas.segment import Segment
from deskwise.schemas.topics import Topic
from deskwise.settings import Settings
from deskwise.transport.journal import Journal


class _JournalStretches:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def of(self, segment: Segment, partition: int) -> Stretch | None:
        if segment.base.offset <= self._journal.bounds(Topic.ACTIVITY).floor:
            return None
        around = self._journal.scan(Topic.ACTIVITY, segment.base.offset, segment.last.offset)
        return Stretch([record for record in around if record.key == segment.stream], segment.ended_at)


def local_stages(settings: Settings, journal: Journal) -> list[Stage]:
    """In the order of the flow, so that one pass takes a task all the way."""
    sink = LazySink(settings, journal)
    return [Segmenting(settings, journal), *later_stages(settings, _JournalStretches(journal), sink)]
