"""Finishes an erasure on this machine: in the journal, the segmenter's state, the spool and the caches.

A frame is a difference from those before it, and what one task put on the screen still shows in the next. So raw
activity goes a whole session at a time, once its other tasks have been learned. An erased text takes every session.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field

from filelock import BaseFileLock, FileLock

from deskwise.hosting.logs import open_spool
from deskwise.hosting.stages import Segmenting
from deskwise.producers.control import NotRunningError, send
from deskwise.schemas.activity import decode_activity
from deskwise.schemas.dead_letter import decode_dead_letter
from deskwise.schemas.erasure import Erasure, decode_erasure
from deskwise.schemas.errors import FormatError
from deskwise.schemas.topics import DECODERS, Message, Topic, to_message
from deskwise.settings import Settings
from deskwise.sinks.erasure.door import Door
from deskwise.sinks.erasure.erased import Erased, Erasures
from deskwise.stream_processors import segmenter
from deskwise.transport.journal import Journal
from deskwise.transport.log import Stored

_CURSOR = "scrubber"


@dataclass
class RawActivity:
    """The sessions that an erasure touches."""

    ends: dict[str, float] = field(default_factory=dict)
    offsets: list[int] = field(default_factory=list)


def _all(journal: Journal, topic: Topic) -> Iterator[Stored]:
    return journal.scan(topic, 0, journal.bounds(topic).last)


def _passes(door: Door, topic: Topic, record: Stored) -> bool:
    messages = [Message(topic, record.key, record.value)]
    return list(door.admit(messages)) == messages


def raw_activity(journal: Journal, erased: Erased, before: float = float("inf")) -> RawActivity:
    """`before` is the erasure's offset. A session that starts after it came through the door."""
    door, whole = Door(lambda: erased, quiet=True), any(each.text for each in erased.erasures)
    touched: set[str] = set()
    ends: dict[str, float] = {}
    offsets: dict[str, list[int]] = {}
    for record in _all(journal, Topic.ACTIVITY):
        try:
            event = decode_activity(record.value)
            session, ends[event.session] = event.session, max(event.at, ends.get(event.session, 0))
        except FormatError:
            touched.add(session := "")
        offsets.setdefault(session, []).append(record.offset)
        if session not in touched and record.offset < before and (whole or not _passes(door, Topic.ACTIVITY, record)):
            touched.add(session)
    return RawActivity(
        {session: ends[session] for session in touched if session},
        [offset for session in touched for offset in offsets[session]],
    )


def dead_letters(journal: Journal, erased: Erased, sessions: Collection[str]) -> list[int]:
    """The offsets of all but those that can be read, and are seen to be about something else."""
    door, whole = Door(lambda: erased, quiet=True), any(each.text for each in erased.erasures)

    def is_harmless(record: Stored) -> bool:
        try:
            letter = decode_dead_letter(record.value)
            inner = DECODERS[topic := Topic(letter.topic)](letter.payload)
        except (FormatError, ValueError):
            return False
        if topic is Topic.IMAGES or (whole and topic is Topic.ACTIVITY) or getattr(inner, "session", 0) in sessions:
            return False
        inside = Stored(0, letter.key, letter.payload)
        return _passes(door, Topic.DEAD_LETTERS, record) and _passes(door, topic, inside) and not erased.covers(inner)

    return [record.offset for record in _all(journal, Topic.DEAD_LETTERS) if not is_harmless(record)]


def scrub_caches(settings: Settings, erased: Erased) -> None:
    """What a server or a worker keeps beside the log and the store."""
    if (settings.home / "model.db").exists():
        from deskwise.llm.ledger import Ledger

        with closing(Ledger(settings.home)) as ledger:
            ledger.forget_replies()
    if (settings.home / "gaps.db").exists():
        from deskwise.serving.access.gaps import GapList

        with closing(GapList(settings)) as gaps:
            gaps.erase(erased)


def scrub_spool(settings: Settings, erased: Erased, spare: str | None = None) -> int:
    """Unsent tasks can't be learned first, so only what is covered goes; for a text, that may be any frame.

    Notices stay, and so does the session `spare`.
    """
    if not (settings.home / "spool.db").exists():
        return 0
    door, whole = Door(lambda: erased, quiet=True), any(each.text for each in erased.erasures)
    with closing(open_spool(settings)) as spool:
        records = (each for each in _all(spool, Topic.ACTIVITY) if not _is_spared(each, spare))
        offsets = [each.offset for each in records if whole or not _passes(door, Topic.ACTIVITY, each)]
        spool.remove(offsets)
        spool.compact()
    return len(offsets)


def _is_spared(record: Stored, session: str | None) -> bool:
    with suppress(FormatError):
        event = decode_activity(record.value)
        return event.kind == "notice" or event.session == session
    return False


def restart_recorder(settings: Settings, sessions: Collection[str] | None = None) -> str | None:
    """Has it write all that it holds, and returns its new session. With `sessions`, only if it is in one of them."""
    with suppress(NotRunningError):
        if sessions is None or send(settings.home, "status")["session"] in sessions:
            return str(send(settings.home, "restart")["session"])
    return None


def scrub_journal(
    settings: Settings, journal: Journal, catch_up: Callable[[], None], locks: Mapping[str, BaseFileLock]
) -> None:
    """Any host calls it after its stages, so an erasure that was cut short is finished. `locks` stop the stages."""
    if journal.cursor(_CURSOR, Topic.ERASURES) >= journal.bounds(Topic.ERASURES).last:
        return
    with FileLock(settings.home / f"{_CURSOR}.lock", mode=0o600):
        first = journal.cursor(_CURSOR, Topic.ERASURES) + 1
        last = journal.cursor("eraser", Topic.ERASURES)
        read = [(each.offset, decode_erasure(each.value)) for each in journal.scan(Topic.ERASURES, first, last)]
        if heads := {offset: each for offset, each in read if not each.sequel}:
            ids = {each.id for each in heads.values()}
            erased = Erased(each for each in Erasures(journal)().erasures if each.id in ids)
            sessions = {*raw_activity(journal, erased, max(heads)).ends, *erased.sessions}
            restart_recorder(settings, sessions)
            catch_up()
            with locks[Segmenting.name]:
                _close_tasks(journal, sessions, erased, forget=False)
            catch_up()
            with ExitStack() as held:
                for lock in locks.values():
                    held.enter_context(lock)
                _remove(journal, erased, heads[max(heads)], raw_activity(journal, erased, max(heads)))
            scrub_spool(settings, erased)
            scrub_caches(settings, erased)
            journal.compact()
        if read:
            journal.commit(_CURSOR, Topic.ERASURES, last)


def _close_tasks(journal: Journal, sessions: Collection[str], erased: Erased, *, forget: bool) -> None:
    """Ends the tasks that a crashed recorder left open. With `forget`, also drops the window and label remembered."""
    segments, states = [], {}
    for state in map(segmenter.decode_state, journal.states(Segmenting.name).values()):
        if state.session and (state.session.id in sessions or segmenter.remembers(state, erased.holds)):
            segments += segmenter.expire(state)
            state.session = None if forget else state.session
            states[state.stream] = segmenter.encode_state(state)
    cursor = journal.cursor(Segmenting.name, Topic.ACTIVITY)
    journal.commit(Segmenting.name, Topic.ACTIVITY, cursor, [] if forget else [*map(to_message, segments)], states)


def _remove(journal: Journal, erased: Erased, head: Erasure, raw: RawActivity) -> None:
    if raw.ends:
        journal.append([to_message(Erasure(id=head.id, at=head.at, sequel=True, sessions=raw.ends))])
    sessions = {*raw.ends, *erased.sessions}
    _close_tasks(journal, sessions, erased, forget=True)
    door = Door(lambda: erased, quiet=True)
    offsets = raw.offsets + dead_letters(journal, erased, sessions)
    for topic in (Topic.SEGMENTS, Topic.EVIDENCE, Topic.IMAGES, Topic.FEEDBACK):
        offsets += [record.offset for record in _all(journal, topic) if not _passes(door, topic, record)]
    # As in a compacted topic, a subscriber that is behind skips to each entry's present state.
    published = [(record.key, record.offset) for record in _all(journal, Topic.KNOWLEDGE)]
    present = set(dict(published).values())
    journal.remove(offsets + [offset for _, offset in published if offset not in present])
