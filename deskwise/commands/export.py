"""Writes the store out in one of the export formats."""

from contextlib import closing
from pathlib import Path

from deskwise.exports.archive import write_archive
from deskwise.exports.folder import ExportFolder
from deskwise.exports.guides import write_guides, write_skills
from deskwise.exports.training import write_training
from deskwise.exports.ufo import write_help
from deskwise.runtime.backend import Backend
from deskwise.runtime.choice import open_backend
from deskwise.runtime.stores import open_store
from deskwise.schemas.erasure import decode_erasure
from deskwise.schemas.topics import Topic
from deskwise.settings import Settings
from deskwise.transport import audit
from deskwise.transport.log import Log, records_after

_WRITERS = {"skills": write_skills, "ufo": write_help, "markdown": write_guides}


def export(settings: Settings, format: str, out: Path) -> tuple[int, Path]:
    """Returns how many entries or samples were written, and where."""
    with open_backend(settings) as backend:
        count, path = _write(backend, format, out)
        audit.note(settings, "export", format=format, count=count)
        backend.ship_audit()
    return count, path


def _write(backend: Backend[Log], format: str, out: Path) -> tuple[int, Path]:
    with closing(open_store(backend.settings)) as store:
        if format == "archive":
            path = out / "deskwise-archive.zip" if out.is_dir() else out
            erasures = [decode_erasure(record.value) for record in records_after(backend.log, Topic.ERASURES)]
            return write_archive(store, erasures, path), path
        if format == "training":
            path = out if out.suffix.lower() == ".jsonl" else out / "samples.jsonl"
            with ExportFolder(path.parent, f"training-{path.name}") as folder:
                return write_training(store, folder, path.name), path
        with ExportFolder(out, format) as folder:
            return _WRITERS[format](store, folder), out
