"""Tells a store that is lost, or is an old copy, from one that is merely new."""

from deskwise.schemas.entry import decode_entry
from deskwise.schemas.errors import FormatError
from deskwise.schemas.topics import NO_KEY, Topic
from deskwise.sinks.stores.contract import Store
from deskwise.transport.log import Log, Stored, records_after


def lacks_published(store: Store, log: Log) -> bool:
    """The sink stores a revision before it publishes it, and a row outlives its entry. So the last must be there."""
    if (record := _last_published(log)) is None:
        return False
    try:
        revision = decode_entry(record.value).revision if record.value else 0
    except FormatError:
        revision = 0  # A later release's entry still has its row.
    row = store.rows([record.key]).get(record.key)
    return row is None or row.revision < revision


def _last_published(log: Log) -> Stored | None:
    """Looks further and further back, past the tombstones that are only there to close a file."""
    (floor, last), span = log.bounds(Topic.KNOWLEDGE), 1
    while True:
        after = max(floor, last - span)
        if found := [record for record in records_after(log, Topic.KNOWLEDGE, after) if record.key != NO_KEY]:
            return found[-1]
        if after == floor:
            return None
        span *= 8
