"""An archive that `deskwise export --format archive` wrote."""

import base64
import zipfile
from collections.abc import Iterator
from pathlib import Path

import orjson

from deskwise.producers.importers.zips import open_zip
from deskwise.schemas import archive
from deskwise.schemas.erasure import Erasure, decode_erasure
from deskwise.schemas.errors import FormatError, InputError
from deskwise.schemas.evidence import Evidence, History, Image, decode_evidence, decode_image

Archived = Erasure | Image | Evidence | History

_MOST_LINE_BYTES = 8_000_000


def is_archive(path: Path) -> bool:
    with open_zip(path) as source:
        return archive.MANIFEST in source.namelist()


def read_archive(path: Path) -> Iterator[Archived]:
    """In the order in which to send it. The whole is checked first, so a damaged archive gives nothing."""
    with open_zip(path) as source:
        for _ in _records(path, source):
            pass
        yield from _records(path, source)


def _records(path: Path, source: zipfile.ZipFile) -> Iterator[Archived]:
    place = archive.MANIFEST
    try:
        with source.open(archive.MANIFEST) as file:
            manifest = archive.decode_manifest(file.readline(_MOST_LINE_BYTES).strip())
        for place in archive.MEMBERS:
            if place not in source.namelist():
                raise FormatError("it is missing")
            count = 0
            with source.open(place) as file:
                while line := file.readline(_MOST_LINE_BYTES):
                    if len(line) == _MOST_LINE_BYTES:
                        raise FormatError(f"a line is over {_MOST_LINE_BYTES // 10**6} MB")
                    count += 1
                    yield _decode(place, line.strip())
            if count != manifest.lines.get(place):
                raise FormatError("records are missing or were added")
    except FormatError as error:
        raise InputError(f"{path}, {place}: {error}; export the archive again") from None


def _decode(member: str, line: bytes) -> Archived:
    if member == archive.ERASURES:
        return decode_erasure(line)
    if member == archive.IMAGES:
        image = decode_image(line)
        try:
            whole = Image.of(base64.b64decode(orjson.loads(line)["data"], validate=True), image.media_type)
        except (KeyError, TypeError, ValueError):
            raise FormatError(f"image {image.hash} has no data") from None
        if whole.hash != image.hash:
            raise FormatError(f"image {image.hash} is damaged")
        return whole
    record = decode_evidence(line)
    if (
        isinstance(record, History)
        and record.entry
        and (record.entry.id, record.entry.revision) != (record.entry_id, record.revision)
    ):
        raise FormatError(f"{record.id} holds another revision than it names")
    return record
