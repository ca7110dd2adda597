"""Keeps what was erased out of a log, before any of it is written."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from deskwise.erasure.coverage import Erased, RecordOrigin, images_of
from deskwise.schemas.activity import (
    Activity,
    Event,
    Key,
    Label,
    Notice,
    Pause,
    Pointer,
    Snapshot,
    Start,
    Typing,
    Window,
)
from deskwise.schemas.dead_letter import DeadLetter
from deskwise.schemas.errors import FormatError
from deskwise.schemas.snapshots import without_text
from deskwise.schemas.topics import DECODERS, Topic, TopicMessage, to_message
from deskwise.schemas.wire import Record

_log = logging.getLogger(__name__)

_FILTERED = frozenset(Topic) - {Topic.KNOWLEDGE, Topic.ERASURES, Topic.AUDIT, Topic.WORKSTATIONS}
"""Knowledge needs no filter: the sink makes it of evidence that has passed."""

_SESSIONS_REMEMBERED = 1000


@dataclass(slots=True)
class _SessionFacts:
    contributor: str | None = None
    app: str | None = None


class ErasureFilter:
    """Filters the messages on their way to a log. It must see each session's activity in its order."""

    def __init__(self, erased: Callable[[], Erased], *, quiet: bool = False) -> None:
        self._erased = erased
        self._sessions: dict[str, _SessionFacts] = {}
        self._quiet = quiet

    def admit(self, messages: Sequence[TopicMessage]) -> Sequence[TopicMessage]:
        """Those that may be written. New activity loses an erased text and goes on, so its task is still learned."""
        if not any(message.topic in _FILTERED for message in messages) or not (erased := self._erased()):
            return messages
        admitted: list[TopicMessage] = []
        unwanted: set[str] = set()
        wanted: set[str] = set()
        for message in messages:
            if message.topic not in _FILTERED or message.value is None:
                admitted.append(message)
                continue
            try:
                record = DECODERS[message.topic](message.value)
            except FormatError:
                admitted += [] if erased.holds(message.value.decode(errors="replace")) else [message]
                continue
            kept = self._judge(record, erased)
            (wanted if kept else unwanted).update(images_of(record))
            if kept:
                admitted.append(message if kept is record else to_message(kept))
        unwanted -= wanted
        admitted = [each for each in admitted if not (each.topic is Topic.IMAGES and each.key in unwanted)]
        if len(admitted) < len(messages) and not self._quiet:
            self._quiet = True
            _log.warning("some of this was erased with `deskwise forget`, and is left out")
        return admitted

    def _judge(self, record: Record, erased: Erased) -> Record | None:
        if isinstance(record, Activity):
            return self._judge_activity(record, erased)
        if isinstance(record, DeadLetter) and erased.holds(record.payload.decode(errors="replace")):
            return None
        return erased.admit(record)

    def _judge_activity(self, event: Activity, erased: Erased) -> Event | None:
        if len(self._sessions) > _SESSIONS_REMEMBERED:
            del self._sessions[next(iter(self._sessions))]
        session = self._sessions.setdefault(event.session, _SessionFacts())
        if isinstance(event, Start):
            session.contributor = event.contributor
        elif isinstance(event, Window):
            session.app = event.app
        if isinstance(event, Notice):
            return event
        if event.at <= erased.sessions.get(event.session, -1):
            return None
        recorded = (event.stream, event.at, event.at)
        if erased.selects(RecordOrigin(event.at, [session.app], session.contributor, None, recorded)):
            # What follows must not pass for work in the window before, and a task that is open must still close.
            return _unrecorded(event) if isinstance(event, Window) else event if isinstance(event, Pause) else None
        if isinstance(event, Snapshot) and erased.has_text:
            try:
                return without_text(event, erased.holds)
            except FormatError:
                return None  # It can't be searched, and no reader can use it.
        return _without_text(event, erased) if erased.is_in(event) else event


def _unrecorded(window: Window) -> Window:
    return Window(stream=window.stream, session=window.session, seq=window.seq, at=window.at, app=None)


def _without_text(event: Activity, erased: Erased) -> Event | None:
    if isinstance(event, Window):
        untitled = event.model_copy(update={"title": ""})
        return _unrecorded(event) if erased.is_in(untitled) else untitled
    if isinstance(event, Label):
        return event.model_copy(update={"text": None})
    if isinstance(event, Typing) and erased.holds(event.text or ""):
        # As a secret, so that it isn't read off the screen instead.
        event = event.model_copy(update={"text": None, "secret": True})
    if isinstance(event, Pointer | Key | Typing) and event.element and erased.is_in(event.element):
        event = event.model_copy(update={"element": None})
    return None if erased.is_in(event) else event
