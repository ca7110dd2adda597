"""Help documents in UFO's JSON shape: `application`, `request` and `guidance`. One a file, an array, or one a line."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from deskwise.producers.importers.documents import Written, write_up
from deskwise.producers.importers.files import Fault, json_lines, read_json
from deskwise.schemas.errors import InputError


def read_json_help(path: Path, app: str | None) -> Iterator[Written | Fault]:
    """Whatever its suffix, a file whose first line is a whole object is JSON Lines."""
    first = [isinstance(fields, dict) for _, fields in islice(json_lines(path), 3)]
    if first[:1] == [True] or (any(first) and path.suffix.lower() != ".json"):
        items = json_lines(path)
    elif not first:
        raise InputError(f"{path} is empty; add a document or leave it out")
    elif isinstance(whole := read_json(path), list):
        items = ((f"{path}, document {number}", fields) for number, fields in enumerate(whole, 1))
    else:
        items = iter([(str(path), whole)])
    for place, fields in items:
        yield fields if isinstance(fields, Fault) else write_up(path, place, fields, app)
