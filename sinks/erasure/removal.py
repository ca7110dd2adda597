"""Takes what an erasure covers out of the store. Safe to run again after a crash at any point."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from deskwise.schemas.erasure import Erasure
from deskwise.schemas.errors import FormatError
from deskwise.schemas.evidence import Withdrawal
from deskwise.schemas.topics import DECODERS, Topic, TopicMessage, to_message
from deskwise.sinks.erasure.erased import Erased, images_of
from deskwise.sinks.erasure.survey import Survey, survey
from deskwise.sinks.sink import Sink
from deskwise.sinks.stores.contract import Store
from deskwise.transport.log import Log, records_after


def remove_here(sink: Sink, log: Log, erasure: Erasure) -> None:
    """On one machine, where the store's lock keeps writers apart. Also takes images that nothing refers to."""
    # In this order, since another process may be storing a task: first its images, then its evidence.
    strays = {image.hash for image in sink.store.scan_images()} - set(_awaited_images(log, Erased([erasure])))
    found = _announce(sink.store, log, erasure)
    log.append(sink.apply(found.withdrawals()))
    found.images |= strays - found.wanted
    _purge(sink.store, found)


def remove_through_sinks(store: Store, log: Log, erasure: Erasure, await_sinks: Callable[[], None]) -> None:
    """In a team, only the sink that has an entry's partition may rebuild it. So each piece is withdrawn there."""
    found = _announce(store, log, erasure)
    log.append([*map(to_message, found.withdrawals()), *_tombstones(found)])
    await_sinks()
    _purge(store, found)


def _awaited_images(log: Log, erased: Erased) -> Iterator[str]:
    """Those of evidence that is still on its way to the store."""
    for topic in (Topic.FEEDBACK, Topic.EVIDENCE):
        for record in records_after(log, topic):
            with suppress(FormatError):
                if not erased.covers(piece := DECODERS[topic](record.value)):
                    yield from images_of(piece)


def _announce(store: Store, log: Log, erasure: Erasure) -> Survey:
    found = survey(store, erasure)
    for sequel in found.sequels():
        log.append([to_message(sequel)])
    return found


def _tombstones(found: Survey) -> list[TopicMessage]:
    """For the copies in Kafka that no withdrawal replaces: images, and revisions that came from an archive."""
    archived = {(key, number, app) for (key, revision), app in found.revisions.items() for number in (0, revision)}
    return [
        *(TopicMessage(Topic.IMAGES, key, None) for key in found.images),
        *(TopicMessage(Topic.EVIDENCE, f"history:{key}:{number}", None, app) for key, number, app in sorted(archived)),
    ]


def _purge(store: Store, found: Survey) -> None:
    touched = found.removed | found.rebuilt
    revisions = {*found.revisions, *((key, each.revision) for key in touched for each in store.revisions(key))}
    rows = store.rows({key for key, _ in revisions})
    revisions -= {(row.id, row.revision) for row in rows.values() if row.entry}
    standing = store.evidence([filed.evidence.id for filed in found.evidence])
    withdrawn = [key for key, filed in standing.items() if isinstance(filed.evidence, Withdrawal)]
    # Also when nothing was found: the file may still hold a trace of what was replaced earlier.
    store.erase(withdrawn, revisions, found.images)
