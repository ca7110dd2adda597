"""Turns a command's flags, and a file of queries, into checked requests."""

from pathlib import Path
from typing import TypeVar

import orjson
from pydantic import ValidationError

from deskwise.schemas.errors import InputError
from deskwise.schemas.wire import explain
from deskwise.serving.retrieval.requests import Context, SearchRequest

C = TypeVar("C", bound=Context)

_MAX_FILE_MB = 64
_FLAGS = {"query": "QUERY", "task": "TASK", "k": "-k", "kinds": "--kind"}


def request_of(shape: type[C], **flags: object) -> C:
    try:
        return shape.model_validate(flags)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise InputError(f"bad {explain(error)}; correct {_FLAGS.get(name, '--' + name.replace('_', '-'))}") from None


def context_of(app: str | None) -> Context:
    return request_of(Context, app=app)


def read_queries(path: Path, base: SearchRequest) -> list[SearchRequest]:
    """Checks every line before any is searched. What a line leaves out is taken from `base`."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_MB * 1_000_000 + 1)
        if len(data) > _MAX_FILE_MB * 1_000_000:
            raise InputError(f"{path} is over {_MAX_FILE_MB} MB; split it")
        data = data.decode("utf-8-sig").encode()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8; save it as UTF-8") from None
    lines = enumerate(data.splitlines(), 1)
    return [_parse(f"{path}, line {number}", line, base) for number, line in lines if line.strip()]


def _parse(place: str, line: bytes, base: SearchRequest) -> SearchRequest:
    shape = 'write each line like {"query": "…", "application": "…"}, in UTF-8'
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
