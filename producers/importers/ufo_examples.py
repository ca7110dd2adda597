"""UFO's demonstration and experience YAML: `exampleN` with `request`, `app_list`, `Tips` and `example.Plan`."""

import re
from collections.abc import Iterator
from pathlib import Path

from deskwise.producers.importers.applications import is_host
from deskwise.producers.importers.documents import Written, write_up
from deskwise.producers.importers.files import MAX_WHOLE_BYTES, Fault, lower_keys
from deskwise.producers.importers.plain_yaml import parse_yaml
from deskwise.producers.small_files import read_text
from deskwise.schemas.errors import InputError

_NUMBER = re.compile(r"(?:^|(?<=\s))(?:[(（](\d{1,3})[)）]|(\d{1,3})[.)、](?!\d))[ \t]*")
_BULLET = re.compile(r"^\s*[-*•]\s+")


def read_examples(path: Path, app: str | None) -> Iterator[Written | Fault]:
    """A help document written in YAML is taken too."""
    wholes = [whole for whole in parse_yaml(path, read_text(path, MAX_WHOLE_BYTES)) if whole]
    if not wholes:
        raise InputError(f"{path} is empty; add an example or leave it out")
    for whole in wholes:
        if isinstance(whole, list):
            examples = [(f"{path}, document {number}", fields) for number, fields in enumerate(whole, 1)]
        elif isinstance(whole, dict) and "request" in (key.strip().lower() for key in whole):
            examples = [(str(path), whole)]
        elif isinstance(whole, dict) and any(isinstance(fields, dict) for fields in whole.values()):
            examples = [(f"{path}, {key[:60]}", fields) for key, fields in whole.items()]
        else:
            raise InputError(f"{path} holds no UFO example with request, app_list and example.Plan; leave it out")
        for place, fields in examples:
            try:
                yield _example(path, place, lower_keys(fields, "an example with request, app_list and example"), app)
            except ValueError as error:
                yield Fault(f"{place}: {error}; correct the example")


def _example(path: Path, place: str, fields: dict[str, object], app: str | None) -> Written | Fault:
    if "guidance" in fields:
        return write_up(path, place, fields, app)
    plan = lower_keys(fields.get("example"), "`example` with a Plan").get("plan")
    if not (steps := _items(plan, "example.Plan")):
        raise ValueError("example.Plan has no steps")
    apps = _items(fields.get("app_list"), "app_list")
    application = next((name for name in apps if not is_host(name)), None) or app or next(iter(apps), None)
    document = {"application": application, "request": fields.get("request"), "guidance": steps}
    return write_up(path, place, document, None, cautions=_items(fields.get("tips"), "Tips"))


def _items(value: object, name: str) -> list[str]:
    """From a list or from one string, without their numbers or bullets."""
    if isinstance(value, str):
        parts = _numbered(value.strip()) or value.splitlines()
    elif isinstance(value, list) and all(isinstance(part, str | None) for part in value):
        parts = [part.strip() for part in value if part]
    elif value is None:
        return []
    else:
        raise ValueError(f"{name} must be text or a list of texts (quote an item that has a colon)")
    bare = (part[number.end() :] if (number := _NUMBER.match(part)) else _BULLET.sub("", part) for part in parts)
    return [part.strip() for part in bare if part.strip()]


def _numbered(text: str) -> list[str]:
    """Cuts at 1, 2, 3 in turn: at the start of a line, or anywhere if the steps share one line."""
    starts: list[int] = []
    one_line = "\n" not in text
    for number in _NUMBER.finditer(text):
        heads_line = text[max(0, number.start() - 8) : number.start()].rstrip(" \t")[-1:] in ("", "\n")
        if int(number[1] or number[2]) == len(starts) + 1 and (heads_line or (one_line and number[1])):
            starts.append(number.start())
    if starts[:1] != [0] or (len(starts) == 1 and not one_line):
        return []
    return [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
