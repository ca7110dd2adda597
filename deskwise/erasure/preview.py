"""A first look at an erasure, from the store's indexes. `survey` finds all of it, but reads the whole store."""

from typing import NamedTuple

from deskwise.erasure.coverage import Erased
from deskwise.schemas.entry import Entry
from deskwise.schemas.erasure import Erasure
from deskwise.sinks.stores.contract import Store


class Preview(NamedTuple):
    removed: list[Entry]
    rebuilt: list[Entry]
    evidence: int | None
    """How many pieces it selects. None within one entry, whose pieces may be too many to read."""
    partial: bool
    """The entries are those of the newest pieces only."""


def preview(store: Store, erasure: Erasure, limit: int) -> Preview:
    """For an erasure by period, entry or contributor. It reads `limit` entries at most."""
    erased = Erased([erasure])
    if erasure.entry:
        count, ids = None, [erasure.entry]
    elif erasure.period:
        covered = [filed for filed in store.recorded_since(erasure.period.since) if erased.covers(filed.evidence)]
        covered.sort(key=lambda filed: filed.place, reverse=True)
        count, ids = len(covered), [filed.entry_id for filed in covered[:limit]]
    else:
        assert erasure.contributor and not erasure.app
        newest = store.given_by(erasure.contributor, limit=limit)
        count, ids = store.count_given_by(erasure.contributor), [filed.entry_id for filed in newest]
    found, rows = Preview([], [], count, (count or 0) > limit), store.rows(ids)
    for key in dict.fromkeys(ids):
        if key in rows and (entry := rows[key].entry):
            (found.rebuilt if erased.spares(entry) else found.removed).append(entry)
    return found
