"""Backs one machine up and restores it, both beside a running `up` or `serve`.

A backup is an archive with the data folder's small files beside it. Restoring adds to what is there, through the
journal, so it undoes neither an erasure nor anything else that was accepted since.
"""

import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from deskwise.commands.file_checks import check_other_files, check_store_file
from deskwise.commands.import_files import import_paths
from deskwise.erasure.coverage import ErasureReader
from deskwise.exports.archive import write_archive
from deskwise.producers.importers.ledger import ImportLedger
from deskwise.producers.importers.zips import open_zip
from deskwise.producers.private_files import write_private
from deskwise.runtime.backend import Backend
from deskwise.runtime.caches import clear_caches
from deskwise.runtime.choice import open_backend
from deskwise.runtime.stores import open_store
from deskwise.schemas import archive
from deskwise.schemas.errors import InputError
from deskwise.schemas.topics import Topic, TopicMessage
from deskwise.serving.access.gaps import GapList
from deskwise.serving.access.tokens import Tokens
from deskwise.settings import Settings, load_settings
from deskwise.transport import audit
from deskwise.transport.database import copy_database, merge_database
from deskwise.transport.log import Log, records_after


class _Closable(Protocol):
    def close(self) -> None: ...


_FOLDER = "data/"
"""Where the small files lie in the zip."""
_PLAIN_FILES = ("config.toml", "workstation-id", "admin-token")
_MERGED: dict[str, Callable[[Settings], _Closable]] = {
    "imports.db": lambda settings: ImportLedger(settings.home),
    "tokens.db": Tokens,
    "gaps.db": GapList,
}
"""Databases whose rows are added by their keys, each with what opens it and so brings it to today's format."""
_DATABASES = (*_MERGED, "audit.db")


@contextmanager
def _working_on(settings: Settings) -> Iterator[tuple[Backend[Log], Path]]:
    """Yields the backend of a data folder that is whole, and a private folder for copies."""
    with open_backend(settings) as backend:
        if not backend.one_machine:
            raise InputError(
                "a team's data is in Kafka and Weaviate; back up their volumes, as docs/operations.md says"
            )
        check_other_files(settings.home)
        check_store_file(settings.home)
        with TemporaryDirectory(prefix="deskwise-backup-") as folder:
            yield backend, Path(folder)


def back_up(settings: Settings, path: Path) -> int:
    """Returns how many entries it holds. All that was accepted before the call is processed first."""
    if path.exists():
        raise InputError(f"{path} exists, and may be your last good backup; name a new file")
    if not settings.home.is_dir():
        raise InputError(f"there is no data folder at {settings.home}; set DESKWISE_HOME to the one to back up")
    with _working_on(settings) as (backend, copies), closing(open_store(settings)) as store:
        extras = {_FOLDER + name: settings.home / name for name in _PLAIN_FILES if (settings.home / name).exists()}
        # Before the store, so that the list of imports never names what the backup lacks.
        for name in _DATABASES:
            if (settings.home / name).exists():
                copy_database(settings.home / name, copies / name)
                extras[_FOLDER + name] = copies / name
        backend.process_pending()
        count = write_archive(store, ErasureReader(backend.log)().erasures, path, extras)
    audit.note(settings, "backup", count=count)
    return count


def restore(settings: Settings, path: Path, report: Callable[[str], None]) -> int:
    """Returns how many entries the backup holds. Safe to run again."""
    with _working_on(settings) as (backend, copies):
        _unpack(path, copies)
        for name in _PLAIN_FILES:
            if (copies / name).exists() and not (settings.home / name).exists():
                write_private(settings.home / name, (copies / name).read_bytes())
        settings = load_settings(home=settings.home)  # With its `config.toml`, which may name the embedding model.
        tally = import_paths([path], settings, None, report)
        if tally.faults:
            raise InputError(f"{path} could not be restored, for the reason above; use another backup")
        backed_up = settings.model_copy(update={"home": copies})
        for name, open_database in _MERGED.items():
            if (copies / name).exists():
                open_database(settings).close()
                open_database(backed_up).close()
                merge_database(settings.home / name, copies / name)
        _merge_audit_log(settings, backed_up)
        _revoke_again(backend)
        if erased := ErasureReader(backend.log)():
            clear_caches(settings, erased)
    audit.note(settings, "restore", count=tally.archived_entries)
    return tally.archived_entries


def _unpack(path: Path, folder: Path) -> None:
    if not zipfile.is_zipfile(path):
        raise InputError(f"{path} is missing, cut short or no backup; name a file that `deskwise backup` wrote")
    with open_zip(path) as source:
        if archive.MANIFEST not in source.namelist():
            raise InputError(f"{path} is no backup; name a file that `deskwise backup` wrote")
        if source.testzip():
            raise InputError(f"{path} is damaged; copy it again, or use another backup")
        for name in (*_PLAIN_FILES, *_DATABASES):
            if _FOLDER + name in source.namelist():
                with source.open(_FOLDER + name) as member, (folder / name).open("wb") as copy:
                    shutil.copyfileobj(member, copy)


def _merge_audit_log(settings: Settings, backed_up: Settings) -> None:
    with closing(audit.open_audit(settings)) as ours, closing(audit.open_audit(backed_up)) as theirs:
        known, after = {record.key for record in records_after(ours, Topic.AUDIT)}, -1
        while batch := theirs.read(Topic.AUDIT, after):
            ours.append([TopicMessage(Topic.AUDIT, each.key, each.value) for each in batch if each.key not in known])
            after = batch[-1].offset


def _revoke_again(backend: Backend[Log]) -> None:
    """If `tokens.db` was lost, the backup's copy doesn't know of later revocations. The audit log does."""
    with closing(Tokens(backend.settings)) as tokens:
        for _, event in backend.audit_events(None):
            if event.action == "token-revoked":
                tokens.revoke_made_before(str(event.details.get("name")), event.at)
