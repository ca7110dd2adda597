"""Reads the data folder's databases through, to find damage before anything relies on them."""

from contextlib import closing
from itertools import chain
from pathlib import Path

from deskwise.erasure.second_copy import ErasureCopy
from deskwise.schemas.errors import FormatError
from deskwise.schemas.evidence import Image
from deskwise.transport.damage import DATABASES, DamageError
from deskwise.transport.database import check_integrity
from deskwise.transport.journal import Journal


def check_store_file(home: Path) -> None:
    """SQLite checks its own structure, and not what a record holds, so each is also read."""
    from deskwise.sinks.stores.sqlite.store import SqliteStore

    if not (path := home / "store.db").exists():
        return
    check_integrity(path)
    with closing(SqliteStore(path)) as store:
        try:
            for _ in chain(store.scan_evidence(), store.scan_rows(), store.scan_revisions()):
                pass
            if any(Image.of(image.payload, image.media_type).hash != image.hash for image in store.scan_images()):
                raise DamageError(path, "an image differs from its hash")
        except FormatError as error:
            raise DamageError(path, error) from None


def check_other_files(home: Path) -> list[str]:
    """Returns the names of those that exist."""
    names = [name for name in DATABASES if name != "store.db" and (home / name).exists()]
    for name in names:
        check_integrity(home / name)
    if "journal.db" in names:
        with closing(Journal(home / "journal.db")) as journal:
            ErasureCopy(home).level_with(journal)
    return names
