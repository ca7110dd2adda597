"""Opens the SQLite files under the data folder, all in one way."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from deskwise.schemas.errors import DeskwiseError, UnavailableError
from deskwise.transport.damage import DamageError

_BUSY_SECONDS = 30


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        cause = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if cause in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise DamageError(path, error) from error
        if cause in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY):
            raise UnavailableError(f"{path}: {error}; check the disk's space and rights") from error
        raise


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    """To a file as it is, whatever its format, and beside any process that has it open."""
    with _explaining(path), closing(sqlite3.connect(path, _BUSY_SECONDS)) as db:
        yield db


def check_integrity(path: Path) -> None:
    """Reads every page, and raises `DamageError` at the first that is wrong."""
    with _connected(path) as db:
        if db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            raise DamageError(path, "it fails SQLite's integrity check")


def copy_database(path: Path, target: Path) -> None:
    """As it is at one moment, without its free pages."""
    with _connected(path) as db:
        db.execute("VACUUM INTO ?", (str(target),))


def merge_database(path: Path, source: Path) -> None:
    """Adds the rows of `source`, a file of the same format, whose keys `path` lacks."""
    with _connected(path) as db:
        db.execute("ATTACH ? AS source", (str(source),))
        with db:
            for (table,) in db.execute("SELECT name FROM main.sqlite_schema WHERE type = 'table'").fetchall():
                db.execute(f'INSERT OR IGNORE INTO main."{table}" SELECT * FROM source."{table}"')


class Database:
    """One SQLite file, private to its user, and safe to share between threads and processes.

    `migrations[n]` is the script that takes the format from version n to n + 1. Released ones never change.
    """

    def __init__(self, path: Path, migrations: Sequence[str]) -> None:
        self.path = path
        self._lock = threading.RLock()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its log files the mode of this one. An existing file is left alone, since closing a second
        # descriptor would drop the locks that this process holds on it.
        if not path.exists():
            path.touch(mode=0o600)
        self._connection = sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        with self.reading() as db:
            # Deleted text is overwritten, so that what was erased is not left in free pages.
            db.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY;")
            if self._version() != len(migrations):
                self._migrate(migrations)

    def _version(self) -> int:
        return int(self._connection.execute("PRAGMA user_version").fetchone()[0])

    def _migrate(self, migrations: Sequence[str]) -> None:
        with FileLock(self.path.with_suffix(".migrating"), mode=0o600):
            version = self._version()
            if version > len(migrations):
                raise DeskwiseError(f"{self.path} is in format {version}, from a later release; upgrade Deskwise")
            self._connection.executescript("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;")
            for number, script in enumerate(migrations[version:], version + 1):
                self._connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT;")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock, _explaining(self.path):
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, durable on exit. A nested one joins the outer."""
        with self.reading() as db:
            if db.in_transaction:
                yield db
                return
            db.execute("BEGIN IMMEDIATE")
            with db:
                yield db

    def compact(self) -> None:
        """Rewrites the file and empties its log, so that no byte of what was deleted or replaced is left."""
        with self.reading() as db:
            # Overwriting on delete misses the copies that page splits leave. By way of the disk, since the file may
            # not fit in memory.
            db.executescript("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY;")
            deadline = time.monotonic() + _BUSY_SECONDS
            while db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                # It doesn't wait its turn behind another connection's checkpoint.
                if time.monotonic() > deadline:
                    raise UnavailableError(f"{self.path}: a reader keeps its log from being emptied; try again")
                time.sleep(0.05)

    def close(self) -> None:
        with self._lock:
            self._connection.close()
