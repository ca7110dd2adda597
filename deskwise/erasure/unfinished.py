"""The tasks of a journal that have not reached the store: what an erasure takes of them, and what it must not cut."""

import time
from collections.abc import Iterator
from contextlib import suppress

from deskwise.erasure.coverage import Erased, RecordOrigin
from deskwise.schemas.activity import decode_activity
from deskwise.schemas.errors import FormatError
from deskwise.schemas.segment import Segment, decode_segment
from deskwise.schemas.topics import Topic
from deskwise.stream_processors.segmentation import segmenter
from deskwise.stream_processors.segmentation.segmenter import StreamState
from deskwise.stream_processors.segmentation.settings import SegmentSettings
from deskwise.transport.journal import Journal
from deskwise.transport.log import records_after

_SILENT_SECONDS = 120
"""A recorder that runs writes every 20 seconds, so after this long it has gone."""
_STALE_LABEL_SECONDS = 3600
"""A label that no work has followed for so long no longer holds an erasure up."""


def _states(journal: Journal) -> dict[str, StreamState]:
    return {stream: segmenter.decode_state(saved) for stream, saved in journal.states("segmenter").items()}


def unfinished_tasks(journal: Journal, settings: SegmentSettings) -> list[Segment]:
    """Those that are open, or wait for the segmenter or the annotator. It only reads."""
    return list({each.id: each for each in _segments(journal, settings)}.values())


def _segments(journal: Journal, settings: SegmentSettings) -> Iterator[Segment]:
    # In the order of the flow, so that a task which moves on meanwhile is met again.
    after = journal.cursor("segmenter", Topic.ACTIVITY)
    states = _states(journal)
    for record in records_after(journal, Topic.ACTIVITY, after):
        with suppress(FormatError):  # The segmenter will set it aside.
            event = decode_activity(record.value)
            state = states.setdefault(event.stream, StreamState(event.stream))
            yield from segmenter.advance(state, event, record.offset, settings)
    for state in states.values():
        yield from segmenter.expire(state)
    for record in records_after(journal, Topic.SEGMENTS, journal.cursor("annotator", Topic.SEGMENTS)):
        with suppress(FormatError):
            yield decode_segment(record.value)


def labelled_session(journal: Journal, erased: Erased) -> str | None:
    """The running session that is amid a labelled task which stays. An erased text waits for no task."""
    now = time.time()
    for state in () if erased.has_text else _states(journal).values():
        session = state.session
        if session is None or session.label is None or now - state.heard_at > _SILENT_SECONDS:
            continue
        at = session.labelled_at
        if session.task is not None:
            session.task.reported = None
            stays = not any(map(erased.covers, segmenter.expire(state)))
        else:
            origin = RecordOrigin(at, (), session.contributor, None, (state.stream, at, at))
            stays = now - at < _STALE_LABEL_SECONDS and not erased.selects(origin)
        if stays:
            return session.id
    return None
