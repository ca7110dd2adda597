"""Reads the file of `deskwise feedback`."""

from pathlib import Path

import orjson
from pydantic import ValidationError

from deskwise.producers.small_files import read_text
from deskwise.schemas.errors import InputError
from deskwise.schemas.wire import explain
from deskwise.serving.access.shapes import RunReport


def read_runs(path: Path, max_mb: int) -> list[RunReport]:
    """One JSON object, an array of them, or one a line; `-` is standard input. Checks all before any is sent."""
    text = read_text(path, max_mb * 10**6, "send fewer runs or screenshots, or raise `max_request_mb`")
    if not (items := _items(path, text)):
        raise InputError(f"{path} holds no run; write one as a JSON object")
    return [_parse(place, fields) for place, fields in items]


def _items(path: Path, text: str) -> list[tuple[str, object]]:
    try:
        whole = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        lines = [(number, line) for number, line in enumerate(text.encode().splitlines(), 1) if line.strip()]
        if lines and not all(line.strip()[:1] == b"{" for _, line in lines):
            raise InputError(f"{path} is not valid JSON: {error}; correct it") from None
        return [(f"{path}, line {number}", _line(f"{path}, line {number}", line)) for number, line in lines]
    if isinstance(whole, list):
        return [(f"{path}, run {number}", fields) for number, fields in enumerate(whole, 1)]
    return [(str(path), whole)]


def _line(place: str, line: bytes) -> object:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise InputError(f"{place} is not valid JSON: {error.msg}; correct it") from None


def _parse(place: str, fields: object) -> RunReport:
    if not isinstance(fields, dict):
        raise InputError(f"{place} is no JSON object; write one with run_id, task, app and outcome")
    try:
        return RunReport.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"{place}: {explain(error)}; correct it") from None
