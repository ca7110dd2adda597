"""What each file gave when it was last imported. It holds hashes and applications' names, never text or paths."""

import os
from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from deskwise.transport.database import Database

_MIGRATIONS = [
    """
    CREATE TABLE imported (
        id TEXT PRIMARY KEY, source TEXT NOT NULL, app TEXT NOT NULL, kind TEXT NOT NULL,
        content TEXT NOT NULL, title TEXT NOT NULL, steps TEXT NOT NULL
    ) WITHOUT ROWID
    """,
    "ALTER TABLE imported ADD COLUMN idle REAL",
    "ALTER TABLE imported ADD COLUMN cut INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE imported ADD COLUMN file TEXT NOT NULL DEFAULT ''",
]


class ImportedItem(NamedTuple):
    """One piece of evidence."""

    id: str
    source: str
    app: str
    kind: str
    """`named` or `unnamed` for a document with or without an id of its own, `task` for a segment, or `log`."""
    content: str
    title: str = ""
    """For a task, how many inputs its segment has."""
    steps: str = ""
    """For a task, its session."""
    idle: float | None = None
    """For a task, the threshold that its import was given."""
    cut: int = 0
    """For a task, how often its recording has been cut anew."""
    file: str = ""
    """For a document, its file's `identity_of`."""


def source_of(path: Path) -> str:
    return sha256(os.fsencode(path.resolve())).hexdigest()[:24]


def identity_of(path: Path) -> str:
    """Stays the same when a file is moved or renamed on its disk. A copy has another."""
    status = path.stat()
    return f"{status.st_dev}:{status.st_ino}"


class ImportLedger:
    """Changes last only once they are saved, which must follow their delivery."""

    def __init__(self, home: Path) -> None:
        self._database = Database(home / "imports.db", _MIGRATIONS)
        self._items: dict[str, ImportedItem] = {}
        self._by_source: defaultdict[str, dict[str, ImportedItem]] = defaultdict(dict)
        self._changed: set[str] = set()
        with self._database.reading() as db:
            for row in db.execute("SELECT * FROM imported"):
                self.put(ImportedItem(*row))
        self._changed.clear()

    def get(self, id: str) -> ImportedItem | None:
        return self._items.get(id)

    def of(self, source: str) -> list[ImportedItem]:
        return list(self._by_source.get(source, {}).values())

    def put(self, item: ImportedItem) -> None:
        if self._items.get(item.id) != item:
            self.remove(item.id)
            self._items[item.id] = self._by_source[item.source][item.id] = item

    def remove(self, id: str) -> None:
        if old := self._items.pop(id, None):
            del self._by_source[old.source][id]
        self._changed.add(id)

    def save(self) -> None:
        with self._database.writing() as db:
            db.executemany("DELETE FROM imported WHERE id = ?", [(id,) for id in self._changed])
            kept = [self._items[id] for id in self._changed if id in self._items]
            db.executemany("INSERT INTO imported VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", kept)
        self._changed.clear()

    def close(self) -> None:
        self._database.close()
