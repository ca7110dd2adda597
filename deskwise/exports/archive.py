"""An archive of everything that a store holds. `sinks.restoring` takes it back in."""

import base64
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

import orjson

from deskwise.exports.folder import private_file
from deskwise.schemas import archive
from deskwise.schemas.erasure import Erasure
from deskwise.schemas.evidence import History, Image
from deskwise.schemas.wire import encode
from deskwise.sinks.stores.contract import EntryRow, Store


def write_archive(
    store: Store, erasures: Sequence[Erasure], path: Path, extras: Mapping[str, Path] | None = None
) -> int:
    """Returns how many entries it holds. A store that can do so makes its sink wait meanwhile, for one state."""
    lines: Counter[str] = Counter(dict.fromkeys(archive.MEMBERS, 0))
    with private_file(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target, store.exclusive():

        def add(name: str, records: Iterable[bytes]) -> None:
            with target.open(name, "w", force_zip64=True) as member:
                for record in records:
                    member.write(record + b"\n")
                    lines[name] += 1

        census = _Census(store)
        add(archive.ERASURES, map(encode, erasures))
        add(archive.EVIDENCE, census.evidence())
        add(archive.OPENINGS, (encode(census.opening(row)) for row in census.rows()))
        add(archive.REVISIONS, (encode(part) for row in census.rows() for part in census.revisions(row)))
        add(archive.IMAGES, map(_image_line, store.scan_images()))
        add(archive.MANIFEST, [encode(archive.Manifest(exported_at=datetime.now(UTC), lines=dict(lines)))])
        for name, extra in (extras or {}).items():
            target.write(extra, name)
    return census.entries


def _image_line(image: Image) -> bytes:
    return orjson.dumps({**image.model_dump(), "data": base64.b64encode(image.payload).decode()})


class _Census:
    """Learns from the evidence what each entry's history must say of it."""

    def __init__(self, store: Store) -> None:
        self.entries = 0
        self._store = store
        self._pieces: Counter[str] = Counter()
        self._apps: dict[str, str] = {}
        self._latest = datetime.fromtimestamp(0, UTC)

    def evidence(self) -> Iterator[bytes]:
        for filed in self._store.scan_evidence():
            self._pieces[filed.entry_id] += 1
            self._apps[filed.entry_id] = filed.evidence.app
            self._latest = max(self._latest, filed.evidence.at)
            yield encode(filed.evidence)

    def rows(self) -> Iterator[EntryRow]:
        return (row for row in self._store.scan_rows() if row.revision)

    def _part(self, row: EntryRow, revision: int, **fields: object) -> History:
        """Under the application of the entry's evidence, so that on Kafka they share a partition and keep in order."""
        app = row.entry.app if row.entry else self._apps.get(row.id, "")
        fact = {"id": f"history:{row.id}:{revision}", "app": app, "at": self._latest}
        return History.model_validate({**fact, "entry_id": row.id, "revision": revision, **fields})

    def opening(self, row: EntryRow) -> History:
        self.entries += row.entry is not None
        return self._part(row, 0, part="opening", goals=row.goals if row.entry and row.entry.status == "active" else ())

    def revisions(self, row: EntryRow) -> Iterator[History]:
        pieces = self._pieces[row.id]
        for entry in self._store.revisions(row.id) if row.revision > 1 else ():
            if entry.revision < row.revision:
                yield self._part(row, entry.revision, part="past", entry=entry, pieces=pieces)
        yield self._part(
            row, row.revision, part="present", entry=row.entry, pieces=pieces, held=row.held, goals=row.goals
        )
