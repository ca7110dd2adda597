"""The search index's tables: slots, cards and keywords. Every function runs inside the caller's transaction."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import orjson

from deskwise.schemas.wire import encode
from deskwise.sinks.stores.contract import Indexed, Statistics, decode_card
from deskwise.sinks.stores.sqlite.matrix import kind_bits

ANY_OF = "IN (SELECT value FROM json_each(?))"
"""Takes `as_list(values)`, however many they are."""


def as_list(values: Collection[object]) -> str:
    return orjson.dumps(list(values)).decode()


def update(db: sqlite3.Connection, indexed: Sequence[Indexed], unindexed: Sequence[str]) -> None:
    if not indexed and not unindexed:
        return
    db.execute("UPDATE state SET change = change + 1")
    (change,) = db.execute("SELECT change FROM state").fetchone()
    gained: Counter[str] = Counter()
    for card, vectors in indexed:
        gained.subtract(_remove(db, card.id, change))
        gained.update(set(card.terms.split()))
        data = vectors.astype("<f4", copy=False)
        db.execute(
            """INSERT INTO slots (id, change, app, kinds, vector) VALUES (:id, :change, :app, :kinds, :vector)
            ON CONFLICT (id) DO UPDATE SET change = :change, app = :app, kinds = :kinds, vector = :vector""",
            {"id": card.id, "change": change, "app": card.app, "kinds": kind_bits(card.kinds), "vector": data[0].data},
        )
        (slot,) = db.execute("SELECT slot FROM slots WHERE id = ?", (card.id,)).fetchone()
        db.execute("INSERT INTO cards VALUES (?, ?, ?)", (slot, encode(card), data[1:].tobytes()))
        db.execute("INSERT INTO keywords (rowid, terms) VALUES (?, ?)", (slot, card.terms))
        db.execute("UPDATE state SET entries = entries + 1, total_terms = total_terms + ?", (len(card.terms.split()),))
    for entry_id in unindexed:
        gained.subtract(_remove(db, entry_id, change))
    db.executemany(
        "INSERT INTO frequencies VALUES (?, ?) ON CONFLICT (term) DO UPDATE SET entries = entries + excluded.entries",
        [item for item in gained.items() if item[1]],
    )
    lost = [term for term, count in gained.items() if count < 0]
    db.execute(f"DELETE FROM frequencies WHERE term {ANY_OF} AND entries = 0", (as_list(lost),))


def _remove(db: sqlite3.Connection, entry_id: str, change: int) -> set[str]:
    """Returns the terms that the entry had."""
    found = db.execute("SELECT slot, record FROM slots JOIN cards USING (slot) WHERE id = ?", (entry_id,)).fetchone()
    if found is None:
        return set()
    slot, terms = found[0], decode_card(found[1]).terms
    db.execute("INSERT INTO keywords (keywords, rowid, terms) VALUES ('delete', ?, ?)", (slot, terms))
    db.execute("DELETE FROM cards WHERE slot = ?", (slot,))
    db.execute("UPDATE slots SET change = ?, app = NULL, kinds = NULL, vector = NULL WHERE slot = ?", (change, slot))
    db.execute("UPDATE state SET entries = entries - 1, total_terms = total_terms - ?", (len(terms.split()),))
    return set(terms.split())


def clear(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM slots")
    db.execute("DELETE FROM cards")
    db.execute("DELETE FROM frequencies")
    db.execute("INSERT INTO keywords (keywords) VALUES ('delete-all')")
    db.execute("UPDATE state SET change = change + 1, cleared_at = change + 1, entries = 0, total_terms = 0")


def rewrite_keywords(db: sqlite3.Connection) -> None:
    """FTS5 only marks a removed term as deleted, so the index is written anew from the cards."""
    db.execute("INSERT INTO keywords (keywords) VALUES ('delete-all')")
    cards = db.execute("SELECT slot, record FROM cards ORDER BY slot")
    db.executemany(
        "INSERT INTO keywords (rowid, terms) VALUES (?, ?)", ((slot, decode_card(card).terms) for slot, card in cards)
    )


def read(db: sqlite3.Connection, ids: Collection[str]) -> dict[str, Indexed]:
    rows = db.execute(
        f"SELECT id, record, vector, other_vectors FROM slots JOIN cards USING (slot) WHERE id {ANY_OF}",
        (as_list(ids),),
    )
    return {
        entry_id: Indexed(decode_card.quickly(card), np.frombuffer(first + others, "<f4").reshape(-1, len(first) // 4))
        for entry_id, card, first, others in rows
    }


def matching(db: sqlite3.Connection, terms: Collection[str], inside: bytes, limit: int) -> list[int]:
    """`inside` has a byte for each slot, which is 1 if the slot may be found."""
    query = " OR ".join('"' + term.replace('"', '""') + '"' for term in terms)
    rows = db.execute(
        """SELECT rowid FROM keywords WHERE keywords MATCH ? AND substr(?, rowid + 1, 1) = x'01'
        ORDER BY bm25(keywords) LIMIT ?""",
        (query, inside, limit),
    )
    return [row[0] for row in rows]


def statistics(db: sqlite3.Connection, terms: Collection[str]) -> Statistics:
    entries, total_terms = db.execute("SELECT entries, total_terms FROM state").fetchone()
    found = dict(db.execute(f"SELECT term, entries FROM frequencies WHERE term {ANY_OF}", (as_list(terms),)))
    return Statistics(entries, total_terms, {term: found.get(term, 0) for term in terms})
