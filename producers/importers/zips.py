"""Opens a zip to read its members as streams. Nothing is ever unpacked onto the disk."""

import os
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from deskwise.schemas.errors import InputError

_MOST_DIRECTORY_BYTES = 1_000_000
"""Some ten thousand members. The directory is read whole, and the formats here have a handful."""
_END_MARK = b"PK\x05\x06"
_MOST_RATIO = 300
"""Text shrinks about twentyfold, and a run of one byte a thousandfold."""


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    """Damage that shows only while a member is read is an `InputError` too."""
    _check_directory(path)
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                _check_member(path, member)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError, NotImplementedError):
        raise InputError(f"{path} is a damaged zip file; copy it again") from None


def _check_directory(path: Path) -> None:
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - 66_000))
        tail = file.read()
    end = tail.rfind(_END_MARK)
    if end < 0 or len(tail) < end + 22:
        raise InputError(f"{path} is a zip file that was cut short; copy it again")
    (size,) = struct.unpack_from("<I", tail, end + 12)
    if end >= 76 and tail.startswith(b"PK\x06\x06", end - 76):  # A large file states the size again, in 64 bits.
        (size,) = struct.unpack_from("<Q", tail, end - 36)
    if size > _MOST_DIRECTORY_BYTES:
        raise InputError(f"{path} holds too many files; unpack it and import the folder")


def _check_member(path: Path, member: zipfile.ZipInfo) -> None:
    name = PureWindowsPath(member.filename)
    if name.anchor or ".." in name.parts:
        raise InputError(f"{path} has a path that escapes it, {member.filename[:80]!r}; don't trust this file")
    if member.flag_bits & 1:
        raise InputError(f"{path} is encrypted; zip it again without a password")
    # The other methods have no bound on what one read expands to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{path} is packed with an unusual method; zip it again with Deflate")
    if member.file_size > 20_000_000 + _MOST_RATIO * member.compress_size:
        raise InputError(f"{path} is too large: it would expand over {_MOST_RATIO} times; don't trust this file")
