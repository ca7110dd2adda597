"""Takes what an erasure covers out of the store. Safe to run again after a crash at any point."""

import time
from collections.abc import Collection

from deskwise.schemas.erasure import Erasure
from deskwise.schemas.errors import UnavailableError
from deskwise.schemas.evidence import Withdrawal
from deskwise.schemas.topics import Message, Topic, to_message
from deskwise.sinks.erasure.erased import Erased
from deskwise.sinks.erasure.survey import Survey, survey
from deskwise.sinks.sink import Sink, batches
from deskwise.sinks.store import Store
from deskwise.transport.log import Log

_SINK_SECONDS = 20
"""How long a sink may make no progress before the eraser reports it and starts over."""


def remove_here(sink: Sink, log: Log, erasure: Erasure) -> None:
    """On one machine, where the store's lock keeps writers apart. Also takes images that nothing refers to."""
    found = _announce(sink.store, log, erasure)
    log.append(sink.apply(found.withdrawals()))
    if found.evidence:
        found.images |= {image.hash for image in sink.store.scan_images()} - found.wanted
    _purge(sink.store, found)


def remove_through_sinks(store: Store, log: Log, erasure: Erasure) -> None:
    """In a team, only the sink that has an entry's partition may rebuild it. So each piece is withdrawn there."""
    found = _announce(store, log, erasure)
    withdrawals = found.withdrawals()
    log.append([*map(to_message, withdrawals), *_tombstones(found)])
    for batch in batches(withdrawals):
        deadline = time.monotonic() + _SINK_SECONDS
        while not _are_applied(store, batch, erasure):
            if time.monotonic() > deadline:
                raise UnavailableError("an erasure is waiting for the sink; check that `deskwise worker sink` runs")
            time.sleep(0.1)
    _purge(store, found)


def _announce(store: Store, log: Log, erasure: Erasure) -> Survey:
    found = survey(store, erasure)
    for sequel in found.sequels():
        log.append([to_message(sequel)])
    return found


def _tombstones(found: Survey) -> list[Message]:
    """For the copies in Kafka that no withdrawal replaces: images, and revisions that came from an archive."""
    archived = {(key, number, app) for (key, revision), app in found.revisions.items() for number in (0, revision)}
    return [
        *(Message(Topic.IMAGES, key, None) for key in found.images),
        *(Message(Topic.EVIDENCE, f"history:{key}:{number}", None, app) for key, number, app in sorted(archived)),
    ]


def _are_applied(store: Store, withdrawals: Collection[Withdrawal], erasure: Erasure) -> bool:
    """A store without transactions shows the evidence just before the entry, so both are looked at."""
    standing = store.evidence([each.id for each in withdrawals])
    if any(each.id in standing and standing[each.id].seen_at < each.at for each in withdrawals):
        return False
    rows = store.rows({key for filed in standing.values() for key in filed.former_entries})
    erased = Erased([erasure])
    return not any(row.entry and erased.covers(row.entry) for row in rows.values())


def _purge(store: Store, found: Survey) -> None:
    touched = found.removed | found.rebuilt
    revisions = {*found.revisions, *((key, each.revision) for key in touched for each in store.revisions(key))}
    rows = store.rows({key for key, _ in revisions})
    revisions -= {(row.id, row.revision) for row in rows.values() if row.entry}
    standing = store.evidence([filed.evidence.id for filed in found.evidence])
    withdrawn = [key for key, filed in standing.items() if isinstance(filed.evidence, Withdrawal)]
    # Also when nothing was found: the file may still hold a trace of what was replaced earlier.
    store.erase(withdrawn, revisions, found.images)
