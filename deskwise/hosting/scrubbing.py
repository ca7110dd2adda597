"""Finishes an erasure on this machine: in the journal, the segmenter's state, the spool and the caches."""

from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack, closing, suppress

from filelock import BaseFileLock, FileLock

from deskwise.hosting.logs import open_spool
from deskwise.hosting.stages import Segmenting
from deskwise.producers.control import NotRunningError, send
from deskwise.schemas.erasure import Erasure, decode_erasure
from deskwise.schemas.topics import Topic, to_message
from deskwise.settings import Settings
from deskwise.sinks.erasure.erased import Erased, Erasures
from deskwise.sinks.erasure.traces import RawActivity, dead_letters, derived, raw_activity, unsent
from deskwise.stream_processors.segmentation import segmenter
from deskwise.transport.journal import Journal

_CURSOR = "scrubber"


def scrub_caches(settings: Settings, erased: Erased) -> None:
    """What a server or a worker keeps beside the log and the store."""
    if (settings.home / "model.db").exists():
        from deskwise.llm.ledger import UsageLedger

        with closing(UsageLedger(settings.home)) as ledger:
            ledger.forget_replies()
    if (settings.home / "gaps.db").exists():
        from deskwise.serving.access.gaps import GapList

        with closing(GapList(settings)) as gaps:
            gaps.erase(erased)


def scrub_spool(settings: Settings, erased: Erased, spare: str | None = None) -> int:
    """Returns how many records went."""
    if not (settings.home / "spool.db").exists():
        return 0
    with closing(open_spool(settings)) as spool:
        spool.remove(offsets := unsent(spool, erased, spare))
        spool.compact()
    return len(offsets)


def restart_recorder(settings: Settings, sessions: Collection[str] | None = None) -> str | None:
    """Has it write all that it holds, and returns its new session. With `sessions`, only if it is in one of them."""
    with suppress(NotRunningError):
        if sessions is None or send(settings.home, "status").session in sessions:
            return send(settings.home, "restart").session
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
    journal.remove([*raw.offsets, *dead_letters(journal, erased, sessions), *derived(journal, erased)])
