"""Works out what has become of a recording since it was last imported, and so which ids its tasks get."""

from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from deskwise.producers.importers.files import file_digest
from deskwise.producers.importers.ledger import ImportedItem, ImportLedger, source_of
from deskwise.producers.recording import first_session
from deskwise.schemas.evidence import Withdrawal
from deskwise.schemas.names import derive_id

_ABOVE_ANY_TASK = (2**62, 0)


class Edition:
    """A withdrawn id can never come back, so each edition that replaces another has new ids.

    Another tool's recording gets them from a new `session` with each edit. Deskwise's own keeps its sessions, which
    erasures name, and is known by the first of them, so that a copy or a longer one only adds tasks. It gets new ids
    from a new `cut` when `idle` changes.
    """

    def __init__(self, ledger: ImportLedger, path: Path, *, own: bool, app: str | None, idle: float | None) -> None:
        self._idle = idle
        session = first_session(path) if own else None
        self._source = derive_id("recording", session) if session else source_of(path)
        files = [path] if path.is_file() else filter(_is_part, path.iterdir())
        self._content = derive_id(sorted(map(file_digest, files)), None if own else app, idle)
        self.former = [item for item in ledger.of(self._source) if item.kind == "task"]
        self.change: Literal["new", "revised", "unchanged"] = "new"
        self.session, self.cut, self.replaces = self._content, 0, False
        if self.former:
            earlier, same = self.former[0], any(item.content == self._content for item in self.former)
            self.change = "unchanged" if same else "revised"
            self.session = earlier.steps if same else derive_id(self._content, earlier.steps)
            self.replaces = earlier.idle != idle if own else True
            self.cut = earlier.cut + (own and self.replaces)

    def item(self, task: str, app: str) -> ImportedItem:
        return ImportedItem(
            task, self._source, app, "task", self._content, steps=self.session, idle=self._idle, cut=self.cut
        )

    def withdrawals(self, tasks: Collection[str]) -> list[Withdrawal]:
        """For the former tasks that these replace."""
        replaced = [old for old in self.former if self.replaces and old.id not in tasks]
        return [Withdrawal(id=old.id, app=old.app, at=datetime.now(UTC), rank=_ABOVE_ANY_TASK) for old in replaced]


def _is_part(file: Path) -> bool:
    """Not what a file manager or SQLite leaves in a recording's folder."""
    stray = file.name.startswith(".") or file.name.lower().endswith(("-shm", "thumbs.db", "desktop.ini"))
    return file.is_file() and not stray
