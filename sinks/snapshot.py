"""All that a store holds as a stream of records, and back. Without the index, so it suits any store and model."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from deskwise.schemas.entry import Entry
from deskwise.schemas.evidence import Image
from deskwise.schemas.topics import Message
from deskwise.sinks.filing import file
from deskwise.sinks.sink import Sink, batches
from deskwise.sinks.store import Changes, Filed, Row, Store

Held = Image | Entry | Row | Filed


def dump(store: Store) -> Iterator[Held]:
    """Images, revisions, rows, then evidence. For one consistent state, hold `store.exclusive()` meanwhile."""
    yield from store.scan_images()
    yield from store.scan_revisions()
    yield from store.scan_rows()
    yield from store.scan_evidence()


def restore(sink: Sink, records: Iterable[Held]) -> Iterator[Message]:
    """Takes records in the order of `dump`, and yields the knowledge messages to publish. Safe to run again.

    An entry that the store already has keeps its own history, and gains the evidence.
    """
    touched: dict[str, None] = {}
    for _, alike in groupby(records, type):
        for batch in batches(alike):
            with sink.store.exclusive():
                touched |= dict.fromkeys(_add(sink.store, batch))
    for ids in batches(touched):
        yield from sink.rebuild(ids)


def _add(store: Store, batch: list[Held]) -> list[str]:
    """Returns the entries to rebuild."""
    known = store.rows({record.id for record in batch if isinstance(record, Entry | Row)})
    incoming = [record for record in batch if isinstance(record, Filed)]
    standing = store.evidence({filed.evidence.id for filed in incoming})
    evidence = [
        file(standing[key], filed.evidence) if (key := filed.evidence.id) in standing else filed for filed in incoming
    ]
    store.write(
        Changes(
            images=[record for record in batch if isinstance(record, Image)],
            evidence=evidence,
            revisions=[record for record in batch if isinstance(record, Entry) and record.id not in known],
            rows=[record for record in batch if isinstance(record, Row) and record.id not in known],
        )
    )
    rows = [record.id for record in batch if isinstance(record, Row)]
    return rows + [key for filed in evidence for key in (*filed.former_entries, filed.entry_id)]
