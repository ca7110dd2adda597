"""A recording folder that `deskwise record --out` wrote."""

from collections.abc import Iterator
from pathlib import Path

from deskwise.producers.recording import read_recording
from deskwise.schemas.activity import Activity, Pause, Start
from deskwise.schemas.names import derive_id

_CUT_STRIDE = 2**40
"""More than any session's records. A task's id derives from its first sequence number, so each cut has its own."""


def sessions_of(folder: Path) -> set[str]:
    return {event.session for event in read_recording(folder)}


def read_own_recording(folder: Path, idle: float | None, cut: int) -> Iterator[Activity]:
    """Moves the records to a stream of their own, the same for the same import, and sees that the last task closes.

    `idle` replaces the threshold that the recording was made with.
    """
    sizes = sorted(path.stat().st_size for path in folder.iterdir())
    stream, last = None, None
    for event in read_recording(folder):
        stream = stream or "import-" + derive_id(event.session, sizes, idle, cut)
        changes: dict[str, object] = {"stream": stream, "seq": event.seq + cut * _CUT_STRIDE}
        if idle and isinstance(event, Start):
            changes["idle"] = idle
        yield (last := event.model_copy(update=changes))
    if last is not None and not (isinstance(last, Pause) and last.reason == "stop"):
        yield Pause(stream=last.stream, session=last.session, seq=last.seq + 1, at=last.at, reason="fault")
