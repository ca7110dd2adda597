"""Reads files within limits. Every fault is an `InputError` that names the file."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

import orjson
from defusedxml import DefusedXmlException, ElementTree

from deskwise.producers.small_files import not_utf8, read_text
from deskwise.schemas.errors import InputError

MAX_WHOLE_BYTES = 20_000_000
"""For a file that is parsed in one piece, which takes up to 25 times its size in memory."""
MAX_PROSE_BYTES = 1_000_000
"""For a file that holds one document: ten times the longest text that an entry takes."""
MAX_LINES_BYTES = 200_000_000
"""For JSON Lines, which are read a line at a time."""
MAX_DEPTH = 100


class Fault(NamedTuple):
    """A part of a file that can't be read. The rest of the file goes on."""

    message: str


def _check_size(path: Path, limit: int) -> None:
    if not path.is_file():
        raise InputError(f"{path} is missing, or is no ordinary file; check the path")
    if path.stat().st_size > limit:
        raise InputError(f"{path} is over {limit // 10**6} MB, the limit for its format; split it")


def parse_json(place: object, text: str) -> object:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if "depth" in error.msg or "recursion" in error.msg:
            raise InputError(f"{place} is nested too deeply; flatten it") from None
        spot = f"line {error.lineno}, column {error.colno}" if "\n" in text else f"column {error.colno}"
        raise InputError(f"{place} is not valid JSON: {error.msg} at {spot}; correct it") from None


def read_json(path: Path) -> object:
    return parse_json(path, read_text(path, MAX_WHOLE_BYTES))


def json_lines(path: Path) -> Iterator[tuple[str, object]]:
    """Each line that isn't blank: where it is, and its value or a `Fault`."""
    _check_size(path, MAX_LINES_BYTES)
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_WHOLE_BYTES), ""), 1):
            place = f"{path}, line {number}"
            if len(line) == MAX_WHOLE_BYTES:
                raise InputError(f"{place} is over {MAX_WHOLE_BYTES // 10**6} MB; split it")
            if "\0" in line:
                raise not_utf8(path)
            if line.strip():
                try:
                    line.encode()
                    yield place, parse_json(place, line.strip())
                except UnicodeEncodeError:
                    yield place, Fault(str(not_utf8(place)))
                except InputError as error:
                    yield place, Fault(str(error))


def parse_xml(place: object, data: bytes | str) -> Element:
    """Tags lose their namespace, and tags and attribute names their capitals."""
    try:
        root: Element = ElementTree.fromstring(data.lstrip())
    except DefusedXmlException:
        raise InputError(f"{place} declares XML entities, which are never expanded; remove its DOCTYPE") from None
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"{place} is not valid XML: {error}; correct it, and save it as UTF-8") from None
    level = [root]
    for _ in range(MAX_DEPTH):
        for node in level:
            node.tag = node.tag.rpartition("}")[2].lower()
            node.attrib = {name.lower(): value for name, value in node.attrib.items()}
        if not (level := [child for node in level for child in node]):
            return root
    raise InputError(f"{place} is nested over {MAX_DEPTH} levels deep; flatten it")


def lower_keys(fields: object, what: str) -> dict[str, object]:
    """Raises `ValueError`, for a validator to report. `what` says what was expected."""
    if not isinstance(fields, dict):
        raise ValueError(f"expected {what}")
    plain = {str(key).strip().lower(): value for key, value in fields.items()}
    if len(plain) != len(fields):
        raise ValueError("two keys differ only in case")
    return plain


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
