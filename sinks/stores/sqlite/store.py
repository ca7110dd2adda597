"""A `Store` in one SQLite file. Each write is one transaction."""

import secrets
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from deskwise.schemas.entry import Entry, Status, decode_entry
from deskwise.schemas.evidence import Image, decode_image
from deskwise.schemas.wire import Decoder, encode
from deskwise.sinks.stores.contract import (
    EntryRow,
    Filed,
    Indexed,
    Scope,
    Selection,
    Statistics,
    StoreChanges,
    Vectors,
    decode_filed,
    decode_row,
)
from deskwise.sinks.stores.sqlite import index
from deskwise.sinks.stores.sqlite.held import HeldCards
from deskwise.sinks.stores.sqlite.index import ANY_OF, as_list
from deskwise.sinks.stores.sqlite.matrix import Matrix
from deskwise.sinks.stores.sqlite.tables import MIGRATIONS
from deskwise.transport.database import Database

R = TypeVar("R")

_SCAN_BATCH = 200

_CACHE_KIB = 64_000
"""Holds the keyword index of 100,000 entries, and the inner pages of the tables that a search goes through."""


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, MIGRATIONS)
        with self._database.reading() as db:
            db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        self._turn = FileLock(path.with_suffix(".writing"), mode=0o600)
        self._matrix = Matrix()
        self._held: HeldCards | None = None

    def exclusive(self) -> AbstractContextManager[object]:
        return self._turn

    def write(self, changes: StoreChanges) -> None:
        with self._database.writing() as db:
            db.executemany(
                "INSERT OR IGNORE INTO images VALUES (?, ?)", ((image.hash, encode(image)) for image in changes.images)
            )
            db.executemany(
                "REPLACE INTO evidence VALUES (?, ?, ?, ?, ?, ?)",
                (
                    (each.evidence.id, each.entry_id, encode(each), each.giver, each.place[0], each.recorded_until)
                    for each in changes.evidence
                ),
            )
            db.executemany(
                "REPLACE INTO revisions VALUES (?, ?, ?)",
                ((entry.id, entry.revision, encode(entry)) for entry in changes.revisions),
            )
            for row in changes.rows:
                app, status = (row.entry.app, row.entry.status) if row.entry else (None, None)
                db.execute(
                    "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)",
                    (row.id, row.order, app, status, row.has_questions, encode(row)),
                )
                db.execute("DELETE FROM goals WHERE id = ?", (row.id,))
                db.executemany("INSERT INTO goals VALUES (?, ?)", ((goal, row.id) for goal in row.goals))
            index.update(db, changes.indexed, changes.unindexed)

    def erase(
        self, evidence: Collection[str] = (), revisions: Collection[tuple[str, int]] = (), images: Collection[str] = ()
    ) -> None:
        with self._database.writing() as db:
            db.execute(f"DELETE FROM evidence WHERE id {ANY_OF}", (as_list(evidence),))
            db.execute(f"DELETE FROM images WHERE hash {ANY_OF}", (as_list(images),))
            db.executemany("DELETE FROM revisions WHERE id = ? AND revision = ?", revisions)
            index.rewrite_keywords(db)
        self._database.compact()

    def _select(self, decode: Decoder[R], query: str, *values: object) -> list[R]:
        with self._database.reading() as db:
            found = db.execute(query, values).fetchall()
        return [decode(record) for (record,) in found]

    def evidence(self, ids: Collection[str]) -> dict[str, Filed]:
        found = self._select(decode_filed, f"SELECT record FROM evidence WHERE id {ANY_OF}", as_list(ids))
        return {filed.evidence.id: filed for filed in found}

    def evidence_of(self, entry_ids: Collection[str]) -> list[Filed]:
        return self._select(decode_filed, f"SELECT record FROM evidence WHERE entry_id {ANY_OF}", as_list(entry_ids))

    def given_by(self, contributor: str, before: tuple[int, str] | None = None, limit: int = 100) -> list[Filed]:
        where = "giver = ? AND (second, id) < (?, ?)" if before else "giver = ?"
        query = f"SELECT record FROM evidence WHERE {where} ORDER BY second DESC, id DESC LIMIT ?"
        return self._select(decode_filed, query, contributor, *(before or ()), limit)

    def count_given_by(self, contributor: str) -> int:
        with self._database.reading() as db:
            return int(db.execute("SELECT count(*) FROM evidence WHERE giver = ?", (contributor,)).fetchone()[0])

    def recorded_since(self, moment: float) -> list[Filed]:
        return self._select(decode_filed, "SELECT record FROM evidence WHERE recorded_until >= ?", moment)

    def rows(self, ids: Collection[str]) -> dict[str, EntryRow]:
        found = self._select(decode_row, f"SELECT record FROM entries WHERE id {ANY_OF}", as_list(ids))
        return {row.id: row for row in found}

    def rows_with_goals(self, goals: Collection[str]) -> dict[str, EntryRow]:
        query = f"SELECT record FROM entries WHERE id IN (SELECT id FROM goals WHERE goal {ANY_OF})"
        return {row.id: row for row in self._select(decode_row, query, as_list(goals))}

    def revisions(self, entry_id: str, numbers: Collection[int] | None = None) -> list[Entry]:
        test, given = ("", ()) if numbers is None else (f"AND revision {ANY_OF}", (as_list(numbers),))
        query = f"SELECT record FROM revisions WHERE id = ? {test} ORDER BY revision"
        return self._select(decode_entry, query, entry_id, *given)

    def image(self, hash: str) -> Image | None:
        return next(iter(self._select(decode_image, "SELECT record FROM images WHERE hash = ?", hash)), None)

    def page(
        self, selection: Selection, after: str | None = None, limit: int = 100, *, newest_first: bool = False
    ) -> list[EntryRow]:
        tests = {"status = ?": selection.status, "app = ?": selection.app}
        tests["position < ?" if newest_first else "position > ?"] = after
        given = {test: value for test, value in tests.items() if value is not None}
        # The plus keeps SQLite from choosing an index by this test, which nearly every row passes.
        where = " AND ".join(["+status IS NOT NULL", *given])
        table = "entries"
        if selection.with_questions:
            table, where = "entries INDEXED BY entries_with_pending_cautions", f"pending_cautions AND {where}"
        query = f"SELECT record FROM {table} WHERE {where} ORDER BY position {'DESC' if newest_first else ''} LIMIT ?"
        return self._select(decode_row, query, *given.values(), limit)

    def counts(self) -> dict[tuple[str, Status], int]:
        with self._database.reading() as db:
            found = db.execute("SELECT app, status, count(*) FROM entries WHERE app IS NOT NULL GROUP BY app, status")
            return {(app, status): count for app, status, count in found}

    def _scan(self, decode: Decoder[R], table: str, *key: str) -> Iterator[R]:
        """Goes by key, not by rowid, which a replaced record changes."""
        columns, marks = ", ".join(key), ", ".join("?" * len(key))
        query = f"SELECT record, {columns} FROM {table} WHERE ({columns}) > ({marks}) ORDER BY {columns} LIMIT ?"
        after = [""] * len(key)
        while True:
            with self._database.reading() as db:
                batch = db.execute(query, (*after, _SCAN_BATCH)).fetchall()
            if not batch:
                return
            yield from (decode(row[0]) for row in batch)
            after = batch[-1][1:]

    def scan_evidence(self) -> Iterator[Filed]:
        return self._scan(decode_filed, "evidence", "id")

    def scan_rows(self) -> Iterator[EntryRow]:
        return self._scan(decode_row, "entries", "id")

    def scan_revisions(self) -> Iterator[Entry]:
        return self._scan(decode_entry, "revisions", "id", "revision")

    def scan_images(self) -> Iterator[Image]:
        return self._scan(decode_image, "images", "hash")

    def model(self) -> str | None:
        with self._database.reading() as db:
            name: str | None = db.execute("SELECT model FROM state").fetchone()[0]
        return name

    def set_model(self, name: str) -> None:
        with self._database.writing() as db:
            db.execute("UPDATE state SET model = ?", (name,))

    def value_key(self) -> bytes:
        with self._database.writing() as db:
            db.execute("UPDATE state SET value_key = ? WHERE value_key IS NULL", (secrets.token_bytes(32),))
            return bytes(db.execute("SELECT value_key FROM state").fetchone()[0])

    def clear_index(self) -> None:
        with self._database.writing() as db:
            index.clear(db)

    def hold_index(self) -> None:
        with self._caught_up() as db:
            self._held = self._held or HeldCards()
            self._held.catch_up(db)

    def indexed(self, ids: Collection[str]) -> dict[str, Indexed]:
        if self._held is None:
            with self._database.reading() as db:
                return index.read(db, ids)
        with self._caught_up() as db:
            self._held.catch_up(db)
            held = self._held.read(ids, self._matrix)
            return held | index.read(db, [key for key in ids if key not in held])

    @contextmanager
    def _caught_up(self) -> Iterator[sqlite3.Connection]:
        """One state of the file, with the matrix level with it."""
        with self._database.reading() as db:
            db.execute("BEGIN")
            with db:
                self._matrix.catch_up(db)
                yield db

    def nearest(self, queries: Vectors, scope: Scope, limit: int) -> list[list[str]]:
        with self._caught_up():
            return list(map(self._matrix.ids, self._matrix.nearest(queries, scope, limit)))

    def matching(self, terms: Collection[str], scope: Scope, limit: int) -> list[str]:
        if not terms:
            return []
        with self._caught_up() as db:
            return self._matrix.ids(index.matching(db, terms, self._matrix.within(scope).tobytes(), limit))

    def statistics(self, terms: Collection[str]) -> Statistics:
        with self._database.reading() as db:
            return index.statistics(db, terms)

    def close(self) -> None:
        self._database.close()
