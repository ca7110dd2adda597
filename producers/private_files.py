"""Writes small files that only their user can read."""

import os
import tempfile
from pathlib import Path


def write_private(path: Path, data: bytes, *, durable: bool = False) -> None:
    """A reader sees the old file or the new one, never a part. With `durable`, also after a power cut."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())
    Path(file.name).replace(path)
