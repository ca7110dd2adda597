"""Takes in an archive's revisions, for entries that the store has never had.

An opening makes the entry wait, so that its evidence, however it is batched, makes no revisions of its own. An entry
that the store already has keeps its own history, and only gains the evidence.
"""

from collections import Counter
from collections.abc import Collection, Sequence

from deskwise.schemas.entry import Entry
from deskwise.schemas.evidence import History
from deskwise.sinks.stores.contract import EntryRow, Filed, Store, StoreChanges


def restore(store: Store, history: Sequence[History]) -> list[str]:
    """Returns the entries whose wait is over, which must now be rebuilt. Safe to run again."""
    rows = store.rows({part.entry_id for part in history})
    waiting = [key for key, row in rows.items() if row.awaited]
    pieces = Counter(filed.entry_id for filed in store.evidence_of(waiting)) if waiting else Counter[str]()
    written: dict[str, EntryRow] = {}
    revisions: list[Entry] = []
    for part in history:
        key = part.entry_id
        row = written.get(key) or rows.get(key)
        if part.part == "opening":
            if row is None:
                written[key] = EntryRow(id=key, revision=0, entry=None, order=key, goals=part.goals, awaited=part.at)
        elif row and row.awaited:
            # Evidence that didn't arrive was refused as erased, and the revisions would still quote it.
            entry = part.entry if pieces[key] >= part.pieces else None
            revisions += [entry] if entry else []
            if part.part == "present":
                written[key] = EntryRow(
                    id=key, revision=part.revision, entry=entry, order=key, held=part.held, goals=part.goals
                )
    store.write(StoreChanges(revisions=revisions, rows=list(written.values())))
    return [part.entry_id for part in history if part.part == "present"]


def still_waiting(rows: Collection[EntryRow], fresh: Collection[Filed]) -> set[str]:
    """Evidence that is newer than the archive ends a wait, so that an import that broke off hides no later work."""
    waiting = {row.id: row.awaited for row in rows if row.awaited}
    return waiting.keys() - {
        filed.entry_id for filed in fresh if filed.entry_id in waiting and filed.evidence.at > waiting[filed.entry_id]
    }
