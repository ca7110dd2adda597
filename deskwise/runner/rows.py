"""Reads the file of `run --each`: a header of parameter names, and one run's values in each row."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from deskwise.producers.small_files import read_text
from deskwise.runner.readback import amounts
from deskwise.runner.values import Given, parameters_called, unknown_parameter
from deskwise.schemas.entry import Entry
from deskwise.schemas.errors import InputError

MOST_ROWS = 10_000
"""At some seconds each, more than a desktop does in a day."""
_MOST_BYTES = 20 * 10**6
_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 10
_TOTAL = re.compile(r"(?i)(?:(?:grand |sub)?totals?|sum(?:me)?|gesamt|合计|总计)[:：]?")


class ValueRow(NamedTuple):
    line: int
    """Its row's number in a spreadsheet."""
    given: Given
    """Its cells that aren't empty, by their parameters' names."""


def read_rows(path: Path, entry: Entry) -> list[ValueRow]:
    """The header is the first row that holds only parameter names, so a title may stand above it."""
    text = read_text(path, _MOST_BYTES).replace("\xa0", " ").replace("\u202f", " ")
    separator, start, header = _find_header(path, text, entry)
    names = _names(path, header, entry)
    rows = []
    records = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    try:
        for line, cells in enumerate(records, 1):
            if line > start and any(cells := [cell.strip() for cell in cells]):
                rows.append(_row(f"{path}, row {line}", line, cells, names, header))
            if len(rows) > MOST_ROWS:
                raise InputError(f"{path} has over {MOST_ROWS} rows; split it")
    except csv.Error as error:
        raise InputError(f"{path}, line {records.line_num} is not valid CSV: {error}; correct its quotes") from None
    if not rows:
        raise InputError(f"{path} has no row under its header; add one for each run")
    return rows


def _find_header(path: Path, text: str, entry: Entry) -> tuple[str, int, list[str]]:
    """Its separator, its number and its cells."""
    lines = text.split("\n", _MOST_TITLE_ROWS)[:_MOST_TITLE_ROWS]
    candidates = [
        (separator, number, [cell.strip() for cell in cells])
        for number, line in enumerate(lines, 1)
        for separator in _SEPARATORS
        for cells in csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True)
    ]

    def known(cells: list[str]) -> int:
        return sum(bool(cell and parameters_called(entry, cell)) for cell in cells)

    # Of two that name as many parameters, the one with no other cell; else the earlier.
    best = max(candidates, key=lambda one: (known(one[2]), known(one[2]) - sum(map(bool, one[2]))), default=None)
    if best is None or not known(best[2]):
        names = ",".join(parameter.name for parameter in entry.parameters)
        fix = f"start it with a row like {names}" if names else f"“{entry.title}” has none, so run it without --each"
        raise InputError(f"{path} has no header of parameter names; {fix}")
    return best


def _names(path: Path, header: list[str], entry: Entry) -> list[str]:
    """Each column's parameter, or nothing for a column with no heading."""
    names: list[str] = []
    for heading in header:
        called = [one.name for one in parameters_called(entry, heading)] if heading else [""]
        if not called:
            raise InputError(f"{path}: {unknown_parameter(entry, heading)}; rename or remove that column")
        if (name := next((name for name in called if not name or name not in names), None)) is None:
            raise InputError(f"{path} has two columns for “{heading}”; remove one")
        names.append(name)
    return names


def _row(place: str, line: int, cells: list[str], names: list[str], header: list[str]) -> ValueRow:
    if any(cell for at, cell in enumerate(cells) if at >= len(names) or not names[at]):
        raise InputError(f"{place} has a value in a column with no heading; quote a value that holds the separator")
    if cells[: len(header)] == header:
        raise InputError(f"{place} repeats the header; remove it")
    filled = list(filter(None, cells))
    if not re.search(r"\w", "".join(filled)):
        raise InputError(f"{place} holds only signs, as a row of units or a rule does; remove it")
    if _TOTAL.fullmatch(filled[0]) and len(filled) > 1 and all(map(amounts, filled[1:])):
        raise InputError(f"{place} looks like a total; remove it, or run it by itself with --set")
    return ValueRow(line, [(name, cell) for name, cell in zip(names, cells, strict=False) if cell])
