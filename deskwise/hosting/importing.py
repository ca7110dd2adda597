"""Sends files through the pipeline."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from deskwise.hosting.local import LocalPipeline
from deskwise.hosting.logs import open_log
from deskwise.producers.importers.own_recording import read_own_recording
from deskwise.producers.importers.ufo_help import read_help
from deskwise.producers.recording import is_recording
from deskwise.schemas.errors import InputError
from deskwise.schemas.topics import Message, to_message
from deskwise.schemas.wire import Record
from deskwise.settings import Settings
from deskwise.transport.journal import Journal
from deskwise.transport.log import Log

_HELP_SUFFIXES = (".json", ".jsonl")
_BATCH_BYTES = 4_000_000


@dataclass
class Tally:
    recordings: int = 0
    documents: int = 0
    faults: list[str] = field(default_factory=list)


def import_paths(paths: Sequence[Path], settings: Settings, app: str | None, report: Callable[[str], None]) -> Tally:
    """Returns when all is searchable, or with Kafka, delivered. A bad file is reported and doesn't stop the rest."""
    tally = Tally()
    idle = settings.idle if "idle" in settings.model_fields_set else None
    with closing(open_log(settings)) as log:
        for path in _sources(paths):
            try:
                if not path.exists():
                    raise InputError(f"{path}: no such file or folder; check the path")
                if path.is_dir():
                    _send(log, read_own_recording(path, idle))
                    tally.recordings += 1
                elif path.suffix.lower() in _HELP_SUFFIXES:
                    documents = list(read_help(path, app))
                    _send(log, documents)
                    tally.documents += len(documents)
                else:
                    raise InputError(f"{path} is no recording folder or help document; pass one of those")
            except InputError as error:
                tally.faults.append(str(error))
                report(f"deskwise: {error}")
        if isinstance(log, Journal):
            pipeline = LocalPipeline(settings, log)
            pipeline.drain()
            pipeline.refine()
    return tally


def _sources(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir() and not is_recording(path):
            inside = sorted(path.iterdir())
            yield from _sources(item for item in inside if item.is_dir() or item.suffix.lower() in _HELP_SUFFIXES)
        else:
            yield path


def _send(log: Log, records: Iterable[Record]) -> None:
    batch: list[Message] = []
    size = 0
    for record in records:
        batch.append(to_message(record))
        size += len(batch[-1].value or b"")
        if size > _BATCH_BYTES:
            log.append(batch)
            batch, size = [], 0
    log.append(batch)
