"""The searched vectors in memory, kept level with the file by reading only what changed."""

import sqlite3
from collections.abc import Iterable
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from deskwise.schemas.entry import SourceKind
from deskwise.sinks.stores.contract import Scope, Vectors
from deskwise.sinks.stores.sqlite.sketches import Sketches

_KIND_BITS = {kind: 1 << place for place, kind in enumerate(get_args(SourceKind))}

_EXACT_ROWS = 5000
"""Up to this many entries in a scope, all are compared in full. Past it, their sketches choose a shortlist."""

_SHORTLIST = 200
_SHORTLIST_PER_RESULT = 20


def kind_bits(kinds: Iterable[SourceKind]) -> int:
    return sum(_KIND_BITS[kind] for kind in set(kinds))


class Matrix:
    """Row n belongs to slot n. The caller keeps threads apart."""

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self._change = 0
        self._size = 0
        self._vectors: Vectors = np.zeros((0, 0), np.float32)
        self._kinds = np.zeros(0, np.uint8)
        self._apps = np.zeros(0, np.int32)
        self._app_numbers: dict[str, int] = {}
        self._ids = np.empty(0, object)
        self._sketches: Sketches | None = None

    def catch_up(self, db: sqlite3.Connection) -> None:
        """`db` must be inside a transaction, so that all reads see one state."""
        change, cleared_at = db.execute("SELECT change, cleared_at FROM state").fetchone()
        if change == self._change:
            return
        if cleared_at > self._change:
            self._reset()
        size = db.execute("SELECT coalesce(max(slot), 0) + 1 FROM slots").fetchone()[0]
        rows = db.execute("SELECT slot, app, kinds, vector, id FROM slots WHERE change > ?", (self._change,))
        while batch := rows.fetchmany(2000):
            self._kinds[[row[0] for row in batch if row[0] < len(self._kinds)]] = 0
            if live := [row for row in batch if row[3] is not None]:
                slots, apps, kinds, blobs, ids = map(list, zip(*live, strict=True))
                vectors = np.frombuffer(b"".join(blobs), "<f4").reshape(len(live), -1)
                self._make_room(size, vectors.shape[1])
                self._vectors[slots] = vectors
                if self._sketches:
                    self._sketches.put(slots, vectors)
                self._kinds[slots], self._ids[slots] = kinds, ids
                self._apps[slots] = [self._app_numbers.setdefault(app, len(self._app_numbers)) for app in apps]
        self._change = change

    def _make_room(self, size: int, width: int) -> None:
        if size > len(self._kinds):
            # Untouched rows of a zeroed array take no memory, so doubling is free until they are used.
            vectors = np.zeros((2 * size, width), np.float32)
            if self._size:
                vectors[: self._size] = self._vectors[: self._size]
            self._vectors, self._sketches = vectors, None
            self._kinds = np.pad(self._kinds, (0, 2 * size - len(self._kinds)))
            self._apps = np.pad(self._apps, (0, 2 * size - len(self._apps)))
            self._ids = np.pad(self._ids, (0, 2 * size - len(self._ids)))
        self._size = size

    def ids(self, slots: list[int]) -> list[str]:
        ids: list[str] = self._ids[slots].tolist()
        return ids

    def vector(self, slot: int) -> Vectors:
        vector: Vectors = self._vectors[slot]
        return vector

    def within(self, scope: Scope) -> NDArray[np.bool_]:
        """For each slot, whether it holds an entry of the scope."""
        kinds = self._kinds[: self._size]
        inside: NDArray[np.bool_] = (kinds & _KIND_BITS[scope.kind] if scope.kind else kinds) != 0
        if scope.app is not None:
            inside &= self._apps[: self._size] == self._app_numbers.get(scope.app, -1)
        return inside

    def nearest(self, queries: Vectors, scope: Scope, limit: int) -> list[list[int]]:
        inside = self.within(scope)
        shortlist = _SHORTLIST + _SHORTLIST_PER_RESULT * limit
        if np.count_nonzero(inside) <= max(_EXACT_ROWS, 2 * shortlist):
            slots = np.flatnonzero(inside)
            vectors = self._vectors[slots]
            return [_best(slots, vectors, query, limit) for query in queries]
        if self._sketches is None:
            self._sketches = Sketches(self._vectors, np.flatnonzero(self.within(Scope())))
        shortlists = [self._sketches.shortlist(query, inside, shortlist) for query in queries]
        return [_best(near, self._vectors[near], query, limit) for near, query in zip(shortlists, queries, strict=True)]


def _best(slots: NDArray[np.intp], vectors: Vectors, query: Vectors, limit: int) -> list[int]:
    if len(slots) <= limit:
        return list(map(int, slots))
    # Not `@`: the threads of BLAS spin on after each product, and take a core from the embedding model.
    similarities = np.einsum("nd,d->n", vectors, query)
    best: list[int] = slots[np.argpartition(similarities, -limit)[-limit:]].tolist()
    return best
