"""Works out what has become of a recording since it was last imported, and so which ids its tasks get."""

from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from deskwise.producers.importers.files import file_digest
from deskwise.producers.importers.ledger import ImportedItem, ImportLedger, source_of
from deskwise.producers.recording import first_session
from deskwise.schemas.evidence import Withdrawal
from deskwise.schemas.names import derive_id
from deskwise.schemas.segment import part_id

_ABOVE_ANY_TASK = (2**62, 0)


class SentSegment(NamedTuple):
    id: str
    app: str
    inputs: int
    """No more tasks than this can end in it."""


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

    def item(self, segment: SentSegment) -> ImportedItem:
        facts = ImportedItem(segment.id, self._source, segment.app, "task", self._content, str(segment.inputs))
        return facts._replace(steps=self.session, idle=self._idle, cut=self.cut)

    def withdrawals(self, tasks: Collection[str]) -> list[Withdrawal]:
        """For all tasks that the former segments, which these replace, may have given."""
        replaced = [old for old in self.former if self.replaces and old.id not in tasks]
        return [
            Withdrawal(id=part_id(old.id, number), app=old.app, at=datetime.now(UTC), rank=_ABOVE_ANY_TASK)
            for old in replaced
            for number in range(max(1, int(old.title or 1)))
        ]


def _is_part(file: Path) -> bool:
    """Not what a file manager or SQLite leaves in a recording's folder."""
    stray = file.name.startswith(".") or file.name.lower().endswith(("-shm", "thumbs.db", "desktop.ini"))
    return file.is_file() and not stray
