"""How-tos in a CSV file: one in each row, or one step in each row."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from deskwise.producers.importers.applications import UNKNOWN_APP
from deskwise.producers.importers.documents import Written
from deskwise.producers.importers.files import MAX_WHOLE_BYTES, Fault
from deskwise.producers.importers.pages.blocks import Block, BlockKind
from deskwise.producers.importers.pages.html import parse_html
from deskwise.producers.importers.pages.lines import blocks_of
from deskwise.producers.importers.pages.procedures import Procedure, find_procedures
from deskwise.producers.importers.pages.steps import WrittenStep
from deskwise.producers.importers.pages.table_headers import find_header
from deskwise.producers.importers.pages.text import lines_of
from deskwise.producers.importers.pages.writing import write_procedure
from deskwise.producers.small_files import read_text
from deskwise.schemas.errors import InputError

_FIELDS = ("application", "id", "app_version", "ui_language")
_TAG = re.compile(r"(?i)<(?:p|ol|ul|br|div)[ />]")  # Help desks export an article's body as HTML.


def read_table(path: Path, app: str | None) -> Iterator[Written | Fault]:
    text = read_text(path, MAX_WHOLE_BYTES)
    if (header := find_header(text)) is None:
        raise InputError(f"{path} has no header with request and guidance; add one")
    if twice := [name for name in header.columns if name and header.columns.count(name) > 1]:
        raise InputError(f"{path}, line {header.line}: two columns hold the {twice[0]}; remove one")
    rows = csv.reader(
        io.StringIO(text.split("\n", header.line)[-1] if text.count("\n") >= header.line else ""),
        delimiter=header.separator,
        skipinitialspace=True,
        strict=True,
    )
    group: list[dict[str, str]] = []
    first = line = header.line + 1
    try:
        for cells in rows:
            row = {name: cell.strip() for name, cell in zip(header.columns, cells, strict=False) if name}
            if any(map(str.strip, cells[len(header.columns) :])):
                yield Fault(f"{path}, line {line}: it has more cells than the header; put the steps in double quotes")
            elif any(row.values()) and [cell.strip() for cell in cells] != header.cells:
                if group and not _goes_on(group[0], row):
                    yield from _read(path, f"{path}, line {first}", group, app)
                    group = []
                first = first if group else line
                group.append(row)
            line = header.line + rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}; check its quotes and its length") from None
    if group:
        yield from _read(path, f"{path}, line {first}", group, app)


def _goes_on(first: dict[str, str], row: dict[str, str]) -> bool:
    """A further step repeats its task's name or leaves it blank."""
    same = all(row.get(name, "") in ("", first.get(name)) for name in ("request", "application", "id"))
    return same and "\n" not in first.get("guidance", "") and row.get("number") != first.get("number", "")


def _read(path: Path, place: str, rows: list[dict[str, str]], app: str | None) -> Iterator[Written | Fault]:
    title, body = rows[0].get("request", ""), rows[0].get("guidance", "")
    if len(rows) > 1:
        if all(row.get("number", "").isdecimal() for row in rows):
            rows = sorted(rows, key=lambda row: float(row["number"]))
        steps = [WrittenStep(row["guidance"], row.get("effect", "")) for row in rows if row.get("guidance")]
        procedures = [Procedure(title, steps)]
    else:
        blocks = parse_html(place, body).blocks if _TAG.search(body) else blocks_of(lines_of(body, headings=False))
        if not _TAG.search(body) and all(block.kind == BlockKind.PARAGRAPH for block in blocks):
            items = [
                Block(BlockKind.ITEM, children=[Block(BlockKind.PARAGRAPH, " ".join(line.split()))])
                for line in body.split("\n")
            ]
            blocks = [Block(BlockKind.NUMBERED, children=items)]
        procedures = find_procedures(blocks, title, title_is_given=True) or [Procedure(title, [])]
        if procedures[-1].steps and rows[0].get("effect"):
            procedures[-1].steps[-1].effect = rows[0]["effect"]
    fields: dict[str, object] = {name: rows[0][name] for name in _FIELDS if name in rows[0]}
    for number, procedure in enumerate(procedures, 1):
        procedure.cautions += [line for row in rows for line in row.get("caution", "").split("\n") if line.strip()]
        if len(procedures) > 1 and rows[0].get("id"):
            fields["id"] = f"{rows[0]['id']}/{number}"
        yield write_procedure(path, place, procedure, fields, app or UNKNOWN_APP)
