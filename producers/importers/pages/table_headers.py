"""Finds the header of a CSV file of how-tos. Detection needs it too, so it loads no parser."""

import csv
import re
from typing import NamedTuple

from deskwise.producers.importers.pages.steps import column_of

_LINES_ABOVE = 20  # a title, a date and empty rows
_LONGEST_HEADER = 4000
_NAMES = {
    "request": r"request|title|task|name|how ?to|question|subject|procedure name|titel|aufgabe|标题|任务",
    "guidance": r"body|content|answer|text",
    "application": r"app|application|program|anwendung|应用",
    "id": "id",
    "app_version": r"app ?version",
    "ui_language": r"ui ?language",
}


class TableHeader(NamedTuple):
    line: int
    separator: str
    cells: list[str]
    columns: list[str | None]
    """What each holds: a help document's field, or `number`, `effect` or `caution`."""


def _columns(cells: list[str]) -> list[str | None]:
    words = [" ".join(re.sub("[_-]", " ", cell).lower().split()) for cell in cells]
    found = [
        next((name for name in _NAMES if re.fullmatch(_NAMES[name], one)), None) or column_of(one) for one in words
    ]
    if "step" in words and sum(name in ("action", "guidance", "description") for name in found) > 1:
        found[words.index("step")] = "number"
    if "request" not in found and "procedure" in words:
        found[words.index("procedure")] = "request"
    holder = next((name for name in ("action", "guidance") if name in found), "description")
    return ["guidance" if name == holder else None if name in ("guidance", "description") else name for name in found]


def find_header(text: str) -> TableHeader | None:
    for number, line in enumerate(text.split("\n", _LINES_ABOVE)[:_LINES_ABOVE], 1):
        for separator in ",;\t|":
            cells = [
                cell.strip()
                for cell in next(
                    csv.reader([line[:_LONGEST_HEADER].strip("\r")], delimiter=separator, skipinitialspace=True), []
                )
            ]
            if {"request", "guidance"} <= set(columns := _columns(cells)):
                return TableHeader(number, separator, cells, columns)
    return None
