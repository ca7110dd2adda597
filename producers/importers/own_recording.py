"""A recording folder that `deskwise record --out` wrote."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from deskwise.producers.recording import read_recording
from deskwise.schemas.activity import Activity, Pause, Start
from deskwise.schemas.names import derive_id


def read_own_recording(folder: Path, idle: float | None) -> Iterator[Activity]:
    """`idle` replaces the threshold that the recording was made with."""
    sizes = sorted(path.stat().st_size for path in folder.iterdir())
    return _as_import(read_recording(folder), sizes, idle)


def _as_import(activity: Iterable[Activity], fingerprint: object, idle: float | None) -> Iterator[Activity]:
    """Moves the records to a stream of their own, the same for the same import, and sees that the last task closes."""
    stream, last = None, None
    for event in activity:
        stream = stream or "import-" + derive_id(event.session, fingerprint, idle)
        changes = {"stream": stream, "idle": idle} if idle and isinstance(event, Start) else {"stream": stream}
        last = event.model_copy(update=changes)
        yield last
    if last is not None and not (isinstance(last, Pause) and last.reason == "stop"):
        yield Pause(stream=last.stream, session=last.session, seq=last.seq + 1, at=last.at, reason="fault")
