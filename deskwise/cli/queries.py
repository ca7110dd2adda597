"""Turns a command's flags, a file of queries and a screenshot into checked requests."""

from pathlib import Path
from typing import TypeVar

import orjson
from pydantic import ValidationError

from deskwise.producers.small_files import read_bytes, read_text
from deskwise.schemas.errors import InputError
from deskwise.schemas.wire import explain
from deskwise.serving.retrieval.requests import Context, SearchRequest

C = TypeVar("C", bound=Context)

_MAX_FILE_BYTES = 64_000_000
_FLAGS = {"query": "QUERY", "task": "TASK", "k": "-k", "kinds": "--kind"}


def request_of(shape: type[C], **flags: object) -> C:
    try:
        return shape.model_validate(flags)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise InputError(f"bad {explain(error)}; correct {_FLAGS.get(name, '--' + name.replace('_', '-'))}") from None


def context_of(app: str | None) -> Context:
    return request_of(Context, app=app)


def read_screenshot(path: Path) -> bytes:
    """Checks it here, where an error can name the file."""
    from deskwise.screen.screenshots import MAX_SCREENSHOT_BYTES, decode_screenshot

    picture = read_bytes(path, MAX_SCREENSHOT_BYTES, "send one screen or one window")
    decode_screenshot(picture, str(path))
    return picture


def read_queries(path: Path, base: SearchRequest) -> list[SearchRequest]:
    """Checks every line before any is searched. What a line leaves out is taken from `base`."""
    lines = enumerate(read_text(path, _MAX_FILE_BYTES).split("\n"), 1)
    return [_parse(f"{path}, line {number}", line, base) for number, line in lines if line.strip()]


def _parse(place: str, line: str, base: SearchRequest) -> SearchRequest:
    shape = 'write each line like {"query": "…", "application": "…"}'
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise InputError(f"{place} is not JSON ({error.msg}); {shape}") from None
    fields = {key.strip().lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
    if "query" not in fields:
        raise InputError(f"{place} has no `query`; {shape}")
    app = fields.get("application") or fields.get("app") or base.app
    try:
        return SearchRequest.model_validate({**dict(base), "query": fields["query"], "app": app})
    except ValidationError as error:
        raise InputError(f"{place}: {explain(error)}; correct it") from None
