"""Gives a store that is being rebuilt the revision numbers that subscribers have seen."""

from collections.abc import Callable, Iterable

from deskwise.schemas.entry import decode_entry
from deskwise.sinks.batching import batches
from deskwise.sinks.stores.contract import EntryRow, Store, StoreChanges
from deskwise.transport.log import Stored


def carry_revisions_on(knowledge: Callable[[], Iterable[Stored]], store: Store) -> None:
    """Starts each entry from the last revision that subscribers may have seen, since they ignore those up to it."""
    highest: dict[str, int] = {}
    last: dict[str, int] = {}
    for record in knowledge():
        # A tombstone has no number. But a revision takes an offset, so compaction has dropped none above this one's.
        revision = decode_entry(record.value).revision if record.value else record.offset + 1
        highest[record.key] = max(highest.get(record.key, 0), revision)
        last[record.key] = record.offset
    # Only the last of each, since those before it may quote what has been erased.
    current = (each for each in knowledge() if each.offset == last.get(each.key))
    for records in batches(current):
        known = store.rows({record.key for record in records})
        rows = [
            _carried(record, highest[record.key], known.get(record.key))
            for record in records
            if record.key not in known or known[record.key].revision < highest[record.key]
        ]
        store.write(StoreChanges(revisions=[row.entry for row in rows if row.entry], rows=rows))


def _carried(record: Stored, revision: int, known: EntryRow | None) -> EntryRow:
    """With the entry as subscribers have it, so that one which comes out the same can keep its number."""
    entry = decode_entry(record.value) if record.value else known.entry if known else None
    entry = entry and entry.model_copy(update={"revision": revision})
    return EntryRow(id=record.key, revision=revision, entry=entry, order=record.key, held=bool(known and known.held))
