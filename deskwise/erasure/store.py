"""The parts of taking an erasure out of the store. `steps.py` puts them in order."""

from collections.abc import Iterator
from contextlib import suppress

from deskwise.erasure.coverage import Erased, images_of
from deskwise.erasure.survey import Survey
from deskwise.schemas.erasure import Erasure
from deskwise.schemas.errors import FormatError
from deskwise.schemas.evidence import Withdrawal
from deskwise.schemas.topics import DECODERS, Topic, TopicMessage
from deskwise.sinks.stores.contract import Store
from deskwise.transport.log import Log, records_after


def images_not_awaited(store: Store, log: Log, erasure: Erasure) -> set[str]:
    """The stored images that no evidence in the journal is about to refer to."""
    # In this order, since another process may be storing a task: first its images, then its evidence.
    return {image.hash for image in store.scan_images()} - set(_awaited_images(log, Erased([erasure])))


def _awaited_images(log: Log, erased: Erased) -> Iterator[str]:
    """Those of evidence that is still on its way to the store."""
    for topic in (Topic.FEEDBACK, Topic.STEPS, Topic.EVIDENCE):
        for record in records_after(log, topic):
            with suppress(FormatError):
                if not erased.covers(piece := DECODERS[topic](record.value)):
                    yield from images_of(piece)


def tombstones(found: Survey) -> list[TopicMessage]:
    """For the copies in Kafka that no withdrawal replaces: images, and revisions that came from an archive."""
    archived = {(key, number, app) for (key, revision), app in found.revisions.items() for number in (0, revision)}
    return [
        *(TopicMessage(Topic.IMAGES, key, None) for key in found.images),
        *(TopicMessage(Topic.EVIDENCE, f"history:{key}:{number}", None, app) for key, number, app in sorted(archived)),
    ]


def purge(store: Store, found: Survey) -> None:
    """Deletes the withdrawals, the old revisions and the images, once no entry is computed from them."""
    touched = found.removed | found.rebuilt
    revisions = {*found.revisions, *((key, each.revision) for key in touched for each in store.revisions(key))}
    rows = store.rows({key for key, _ in revisions})
    revisions -= {(row.id, row.revision) for row in rows.values() if row.entry}
    standing = store.evidence([filed.evidence.id for filed in found.evidence])
    withdrawn = [key for key, filed in standing.items() if isinstance(filed.evidence, Withdrawal)]
    # Also when nothing was found: the file may still hold a trace of what was replaced earlier.
    store.erase(withdrawn, revisions, found.images)
