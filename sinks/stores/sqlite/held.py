"""Cards and their vectors in a server's memory. A search reads about eighty, which lie all over the file."""

import sqlite3
from collections.abc import Iterable

import numpy as np

from deskwise.sinks.stores.contract import Indexed, decode_card
from deskwise.sinks.stores.sqlite.matrix import Matrix

_MAX_BYTES = 400_000_000
"""About 160,000 entries of ten steps. Any further ones are read from the file."""


class HeldCards:
    """Kept level with the file as the matrix is. The caller keeps threads apart."""

    def __init__(self) -> None:
        self._change = 0
        self._bytes = 0
        self._cards: dict[str, tuple[int, bytes, bytes]] = {}

    def catch_up(self, db: sqlite3.Connection) -> None:
        """`db` must be inside a transaction, so that all reads see one state."""
        change, cleared_at = db.execute("SELECT change, cleared_at FROM state").fetchone()
        if change == self._change:
            return
        if cleared_at > self._change:
            self._bytes, self._cards = 0, {}
        query = "SELECT id, slot, record, other_vectors FROM slots LEFT JOIN cards USING (slot) WHERE change > ?"
        for entry_id, slot, card, others in db.execute(query, (self._change,)):
            if old := self._cards.pop(entry_id, None):
                self._bytes -= len(old[1]) + len(old[2])
            if card is not None and self._bytes < _MAX_BYTES:
                halved = np.frombuffer(others, "<f4").astype(np.float16).tobytes()
                self._cards[entry_id] = slot, card, halved
                self._bytes += len(card) + len(halved)
        self._change = change

    def read(self, ids: Iterable[str], matrix: Matrix) -> dict[str, Indexed]:
        """Those that are held."""
        found = {}
        for entry_id in ids:
            if held := self._cards.get(entry_id):
                slot, card, others = held
                first = matrix.vector(slot)
                vectors = np.concatenate([first, np.frombuffer(others, np.float16)]).reshape(-1, len(first))
                found[entry_id] = Indexed(decode_card.quickly(card), vectors)
        return found
