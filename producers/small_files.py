"""Reads a file that a person names, whole and within a limit. It may be a pipe, and `-` is standard input."""

import sys
from contextlib import nullcontext
from pathlib import Path

from deskwise.schemas.errors import InputError


def read_bytes(path: Path, limit: int, fix: str = "split it") -> bytes:
    """`fix` is the advice for a file over `limit` bytes."""
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path and its rights") from None
    if len(data) > limit:
        raise InputError(f"{path} is over {limit // 10**6} MB; {fix}")
    return data


def read_text(path: Path, limit: int, fix: str = "split it") -> str:
    """Every line ends in a plain newline."""
    try:
        text = read_bytes(path, limit, fix).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise not_utf8(path) from None
    if "\0" in text:  # UTF-16 with no byte-order mark
        raise not_utf8(path)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def not_utf8(place: object) -> InputError:
    return InputError(f"{place} is not UTF-8 text; save it as UTF-8")
