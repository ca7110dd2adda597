"""The order in which an erasure is carried out. Each step is safe to do again after a crash at any point.

`forget` does the first two steps, and then waits for the rest:

1. Plan: count what the erasure covers, and find the images that show its text. Nothing changes yet.
2. Record: append the erasure to the log, and on one machine to a second file first. From now on `ErasureFilter` and
   the sink refuse whatever it covers.

The eraser stage, on either backend:

3. Announce: survey the store, and append what was found, so that it stays out even under a new date.
4. Withdraw that evidence through the sink, which rebuilds or removes its entries and tells subscribers.
5. Purge the withdrawals, old revisions and images from the store. The stage then marks the erasure finished.

On one machine, whichever process next hosts the stages:

6. Finish the touched sessions: restart the recorder, close open tasks, and let the stages learn the other tasks.
7. Remove those sessions, their dead letters and all that the stages made of them from the journal.
8. Clear the spool and the caches, and rewrite the journal's file.

In a team, each server and worker clears its own caches when it sees the erasure, and the eraser has Kafka compact
its topics once the raw activity has expired.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock

from deskwise.erasure.coverage import Erased, ErasureReader
from deskwise.erasure.journal import dead_letters, derived, raw_activity
from deskwise.erasure.recorder import close_tasks, erase_from_spool, restart_recorder
from deskwise.erasure.requests import ErasureReceipt, ForgetRequest
from deskwise.erasure.store import purge
from deskwise.erasure.survey import Survey, survey
from deskwise.schemas.erasure import Erasure, decode_erasure
from deskwise.schemas.evidence import Withdrawal
from deskwise.schemas.topics import Topic, to_message
from deskwise.sinks.stores.contract import Store
from deskwise.transport.journal import Journal
from deskwise.transport.log import Log

_CURSOR = "scrubber"
"""The journal's cursor of the last erasure whose steps 6 to 8 are done."""


class ErasurePlan(NamedTuple):
    erasure: Erasure
    receipt: ErasureReceipt
    titles: dict[str, str]
    """Of the entries that it touches, to show before asking. Never stored."""

    @classmethod
    def uncounted(cls, erasure: Erasure) -> "ErasurePlan":
        return cls(erasure, ErasureReceipt(id=erasure.id, at=erasure.at, ground=erasure.ground, dry_run=True), {})


def plan_erasure(
    store: Store,
    request: ForgetRequest,
    count_logged: Callable[[Erased], Mapping[str, int]],
    progress: Callable[[int], None],
) -> ErasurePlan:
    """Step 1. `progress` hears how many images have been read for a text."""
    erasure = request.erasure()
    if request.text:
        from deskwise.erasure.images import images_showing

        erasure = erasure.model_copy(update={"images": tuple(images_showing(store, request.text, progress))})
    found = survey(store, erasure)
    titles = {key: row.entry.title for key, row in store.rows(found.removed | found.rebuilt).items() if row.entry}
    counts = {
        "entries_removed": tuple(sorted(found.removed & titles.keys())),
        "entries_rebuilt": tuple(sorted(found.rebuilt & titles.keys())),
        "evidence": sum(not isinstance(filed.evidence, Withdrawal) for filed in found.evidence),
        "revisions": len(found.revisions),
        "images": len(found.images),
        **count_logged(Erased([erasure, *found.sequels()])),
    }
    return ErasurePlan(erasure, ErasurePlan.uncounted(erasure).receipt.model_copy(update=counts), titles)


def record_erasure(log: Log, erasure: Erasure) -> None:
    """Step 2."""
    log.append([to_message(erasure)])


def erase_from_store(
    store: Store, log: Log, erasure: Erasure, withdraw: Callable[[Survey], None], unreferenced: set[str]
) -> None:
    """Steps 3 to 5. The `unreferenced` images go too, unless evidence that stays refers to them."""
    found = survey(store, erasure)
    for sequel in found.sequels():
        log.append([to_message(sequel)])
    withdraw(found)
    found.images |= unreferenced - found.wanted
    purge(store, found)


def erase_from_journal(
    home: Path,
    journal: Journal,
    catch_up: Callable[[], None],
    locks: Mapping[str, BaseFileLock],
    clear_caches: Callable[[Erased], None],
) -> None:
    """Steps 6 to 8, for each erasure that the eraser has finished. `locks` stop the stages; `catch_up` runs them."""
    if journal.cursor(_CURSOR, Topic.ERASURES) >= journal.bounds(Topic.ERASURES).last:
        return
    with FileLock(home / f"{_CURSOR}.lock", mode=0o600):
        first = journal.cursor(_CURSOR, Topic.ERASURES) + 1
        last = journal.cursor("eraser", Topic.ERASURES)
        read = [(each.offset, decode_erasure(each.value)) for each in journal.scan(Topic.ERASURES, first, last)]
        if heads := {offset: each for offset, each in read if not each.sequel}:
            ids, newest = {each.id for each in heads.values()}, max(heads)
            erased = Erased(each for each in ErasureReader(journal)().erasures if each.id in ids)

            sessions = {*raw_activity(journal, erased, newest).ends, *erased.sessions}
            restart_recorder(home, sessions)
            catch_up()
            with locks["segmenter"]:
                close_tasks(journal, sessions, erased, forget=False)
            catch_up()

            with ExitStack() as held:
                for lock in locks.values():
                    held.enter_context(lock)
                _remove_sessions(journal, erased, heads[newest], newest)

            erase_from_spool(home, erased)
            clear_caches(erased)
            journal.compact()
        if read:
            journal.commit(_CURSOR, Topic.ERASURES, last)


def _remove_sessions(journal: Journal, erased: Erased, head: Erasure, offset: int) -> None:
    raw = raw_activity(journal, erased, offset)
    if raw.ends:
        journal.append([to_message(Erasure(id=head.id, at=head.at, sequel=True, sessions=raw.ends))])
    sessions = {*raw.ends, *erased.sessions}
    close_tasks(journal, sessions, erased, forget=True)
    journal.remove([*raw.offsets, *dead_letters(journal, erased, sessions), *derived(journal, erased)])
