"""A recording folder: activity in one file that is only ever appended to.

`recording.json` names the format's version. `activity.bin` is a row of records, each a marker, then its length and
its CRC-32 as little-endian uint32, then its wire bytes. The marker lets a reader find its feet after damage.
"""

import logging
import mmap
import os
import struct
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson

from deskwise.schemas.activity import Activity, Frame, Snapshot, decode_activity
from deskwise.schemas.errors import FormatError, InputError
from deskwise.schemas.wire import encode

_log = logging.getLogger(__name__)

_FORMAT = "deskwise-recording"
_VERSION = 1
_MANIFEST = "recording.json"
_ACTIVITY = "activity.bin"
_MARKER = b"\xd5DW\x01"
_HEAD = struct.Struct("<4sII")
_MAX_RECORD = 1_000_000
"""Kafka's limit, which the frame codec keeps to."""


def is_recording(folder: Path) -> bool:
    return (folder / _ACTIVITY).is_file()


def _check_version(folder: Path) -> None:
    try:
        manifest = orjson.loads((folder / _MANIFEST).read_text(encoding="utf-8-sig"))
        version = int(manifest["version"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        # Each record carries a version and a checksum of its own, so reading on is safe.
        _log.warning("warning: %s is missing or damaged; reading the recording without it", folder / _MANIFEST)
        return
    if version > _VERSION:
        raise FormatError(f"{folder} is a recording in format {version}, from a later release; upgrade Deskwise")


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


class RecordingWriter:
    """Starts a recording in `folder`, or adds a session to the one that is there."""

    def __init__(self, folder: Path) -> None:
        if is_recording(folder):
            _check_version(folder)
        elif folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file; name a folder for the recording")
        else:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(folder / _MANIFEST, "wb", opener=_open_private) as manifest:
                manifest.write(orjson.dumps({"format": _FORMAT, "version": _VERSION}) + b"\n")
        self._file = open(folder / _ACTIVITY, "ab", buffering=0, opener=_open_private)  # noqa: SIM115

    def write(self, records: Sequence[Activity]) -> None:
        """Writes all of `records` or, raising `OSError`, none."""
        bodies = [encode(record) for record in records]
        data = memoryview(b"".join(_HEAD.pack(_MARKER, len(body), zlib.crc32(body)) + body for body in bodies))
        end = self._file.seek(0, os.SEEK_END)
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError:
            self._file.truncate(end)
            raise

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> "RecordingWriter":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _bodies(data: mmap.mmap | bytes) -> Iterator[bytes | None]:
    """Each record's bytes, or None for a stretch that holds no whole record."""
    at = 0
    while 0 <= at < len(data):
        marker, length, checksum = _HEAD.unpack(data[at : at + _HEAD.size].ljust(_HEAD.size, b"\xff"))
        start = at + _HEAD.size
        body = data[start : start + length] if marker == _MARKER and length <= _MAX_RECORD else b""
        if body and zlib.crc32(body) == checksum:
            yield body
            at = start + length
        else:
            yield None
            at = data.find(_MARKER, at + 1)


def first_session(folder: Path) -> str | None:
    """What a recording has in common with its copies, however long they are. None if no record is readable."""
    with (folder / _ACTIVITY).open("rb") as file:
        body = next(filter(None, _bodies(file.read(2 * _MAX_RECORD))), None)
    try:
        return decode_activity(body).session
    except FormatError:
        return None  # Reading it names the fault.


def read_recording(folder: Path) -> Iterator[Activity]:
    """Yields what is readable, and logs a warning if that is not all.

    After damage, frames and snapshots are left out up to the next full one, since they would be wrong.
    """
    if not is_recording(folder):
        raise InputError(f"{folder} is not a recording (it has no {_ACTIVITY}); make one with `deskwise record --out`")
    _check_version(folder)
    path = folder / _ACTIVITY
    if not path.stat().st_size:
        _log.warning("warning: %s is empty; the recording was truncated or never began", path)
        return
    read, damaged = 0, False
    await_full: set[str] = set()
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for body in _bodies(data):
            if body is None:
                damaged, await_full = True, {"frame", "snapshot"}
                continue
            try:
                record = decode_activity(body)
            except FormatError as error:
                raise FormatError(f"{path}: {error}") from None
            if isinstance(record, Frame | Snapshot) and record.kind in await_full:
                if not record.full:
                    continue
                await_full.remove(record.kind)
            read += 1
            yield record
    if damaged:
        _log.warning("warning: %s is truncated or damaged; read the %d records that are whole", path, read)
