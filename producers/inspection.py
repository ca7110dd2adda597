"""Shows all that a recording holds."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mss.tools

from deskwise.producers.private_files import write_private
from deskwise.producers.recording import read_recording
from deskwise.schemas.activity import Frame, Snapshot
from deskwise.schemas.errors import FormatError
from deskwise.schemas.frames import FrameDecoder
from deskwise.schemas.snapshots import new_nodes

_log = logging.getLogger(__name__)


def inspect_recording(folder: Path, pictures: Path | None) -> Iterator[dict[str, Any]]:
    """Each record's fields; a snapshot's include the nodes that it adds or changes.

    With `pictures`, each frame is written there as the whole screen, and names its file.
    """
    decoder = FrameDecoder()
    for number, record in enumerate(read_recording(folder)):
        fields = record.model_dump(mode="json")
        if isinstance(record, Frame):
            fields["bytes"] = len(record.payload)
            if pictures and (png := _draw(decoder, record)):
                fields["file"] = f"{number:06}.png"
                write_private(pictures / fields["file"], png)
        elif isinstance(record, Snapshot):
            fields |= {"bytes": len(record.payload), "nodes": _spell(record)}
        yield fields


def _spell(snapshot: Snapshot) -> list[dict[str, Any]]:
    try:
        nodes = new_nodes(snapshot)
    except FormatError as error:
        _log.warning("warning: %s", error)
        return []
    rows = (node._asdict() | {"box": list(node.box), "states": sorted(node.states)} for node in nodes)
    return [{name: value for name, value in row.items() if value not in (None, "", [])} for row in rows]


def _draw(decoder: FrameDecoder, frame: Frame) -> bytes | None:
    try:
        decoder.apply(frame)
    except FormatError as error:
        _log.warning("warning: %s", error)
        return None
    if frame.more or decoder.pixels is None:
        return None
    return mss.tools.to_png(decoder.pixels[..., ::-1].tobytes(), (frame.width, frame.height), level=1)
