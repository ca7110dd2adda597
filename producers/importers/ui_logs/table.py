"""Reads a UI log's rows, one at a time. A bad row is a fault of its own, and takes no other with it."""

import csv
import re
import unicodedata
from collections import deque
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, TextIO

from deskwise.producers.importers.files import Fault
from deskwise.producers.small_files import not_utf8
from deskwise.schemas.errors import InputError

MAX_LOG_BYTES = 2_000_000_000
"""About ten million rows."""
MAX_ROW_CHARACTERS = 131_072
"""The csv module's limit for one cell."""
_LINES_IN_A_ROW = 500
_LINES_BEFORE_HEADER = 20
_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f]")
_YEARS = range(1971, 9000)

Layout = Literal["plain", "uilogger"]
_NEEDED: dict[Layout, tuple[str, ...]] = {
    "plain": ("time", "app", "action", "target", "value"),
    "uilogger": ("timestamp", "targetapp", "eventtype"),
}
_OPTIONAL = ("screen", "person", "userid", "url", "content")


class LogHeader(NamedTuple):
    layout: Layout
    line: int
    separator: str
    names: list[str]


class LogRow(NamedTuple):
    line: int
    at: float
    cells: dict[str, str]


def _open(path: Path) -> TextIO:
    return path.open(encoding="utf-8-sig", errors="surrogateescape", newline="")


def _lines(file: TextIO) -> Iterator[str]:
    """One that is too long is cut just past the limit."""
    while line := file.readline(MAX_ROW_CHARACTERS + 1):
        rest = line
        while len(rest) > MAX_ROW_CHARACTERS and not rest.endswith(("\n", "\r")):
            rest = file.readline(MAX_ROW_CHARACTERS + 1)
        yield line


def read_header(path: Path) -> LogHeader:
    """A spreadsheet may have put a title above it, and semicolons or tabs between its names."""
    if path.stat().st_size > MAX_LOG_BYTES:
        raise InputError(f"{path} is over {MAX_LOG_BYTES // 10**6} MB, the limit for a UI log; split it")
    with _open(path) as file:
        head = [line[:MAX_ROW_CHARACTERS] for line in islice(_lines(file), _LINES_BEFORE_HEADER)]
    if any("\0" in line for line in head[:1]):
        raise not_utf8(path)
    headers = [
        LogHeader(layout, number, separator, list(map(_column, names)))
        for number, line in enumerate(head, 1)
        for separator in ",;\t|"
        for names in csv.reader([line], delimiter=separator, skipinitialspace=True)
        for layout in _NEEDED
    ]
    best = min(headers, key=lambda each: len(_missing(each)) / len(_NEEDED[each.layout]), default=None)
    if best is None or len(_missing(best)) == len(_NEEDED[best.layout]):
        cause = f"it has no header with {', '.join(_NEEDED['plain'])}, or for how-tos with request and guidance"
        raise InputError(f"{path} is no UI log: {cause}; add one")
    if missing := _missing(best):
        raise InputError(f"{path}, line {best.line}: the header lacks {', '.join(missing)}; add that to it")
    if twice := [name for name in (*_NEEDED[best.layout], *_OPTIONAL) if best.names.count(name) > 1]:
        raise InputError(f"{path}, line {best.line}: two columns are called {twice[0]}; remove one")
    return best


def _column(name: str) -> str:
    """`timeStamp`, `Time Stamp` and `time_stamp` are one column, and so are `target.id` and `Target ID`."""
    return re.sub(r"^target(?=[a-z])(?!app$)", "target.", re.sub(r"[^a-z]", "", name.lower()))


def _missing(header: LogHeader) -> list[str]:
    return [name for name in _NEEDED[header.layout] if name not in header.names]


def is_ui_log(path: Path) -> bool:
    try:
        read_header(path)
    except (InputError, OSError):
        return False
    return True


def read_rows(path: Path, header: LogHeader) -> Iterator[LogRow | Fault]:
    time_column = header.names.index(_NEEDED[header.layout][0])
    with _open(path) as file:
        for number, cells in _records(islice(enumerate(_lines(file), 1), header.line, None), header, time_column):
            if isinstance(cells, list) and (not any(map(str.strip, cells)) or _repeats(cells, header)):
                continue
            try:
                yield _row(number, cells, header, time_column)
            except UnicodeError:
                yield Fault(str(not_utf8(f"{path}, line {number}")))
            except ValueError as error:
                yield Fault(f"{path}, line {number}: {error}")


def _repeats(cells: list[str], header: LogHeader) -> bool:
    """Logs that were joined have their header again in the middle."""
    return cells[0][:1] not in "0123456789" and list(map(_column, cells)) == header.names


def _row(number: int, cells: list[str] | str, header: LogHeader, time_column: int) -> LogRow:
    if isinstance(cells, str):
        raise ValueError(cells)
    text = "".join(cells)
    text.encode()
    if not (text.isascii() and text.isprintable()):
        cells = [_CONTROL.sub("", unicodedata.normalize("NFC", cell)).replace("\xa0", " ") for cell in cells]
    if any(map(str.strip, cells[len(header.names) :])):
        raise ValueError(f"it has {len(cells)} cells and the header {len(header.names)}; put its value in quotes")
    at = _moment(cells[time_column] if time_column < len(cells) else "")
    return LogRow(number, at, {name: cell.strip() for name, cell in zip(header.names, cells, strict=False)})


def _moment(text: str) -> float:
    """A time with no zone is taken as UTC."""
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        moment = None
    if moment is None or moment.year not in _YEARS:
        raise ValueError(
            f"the time {text[:40]!r} is not ISO 8601, like 2026-03-01T09:30:00Z; "
            "if a spreadsheet changed it, open the log with that column as text"
        )
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _records(
    lines: Iterator[tuple[int, str]], header: LogHeader, time_column: int
) -> Iterator[tuple[int, list[str] | str]]:
    """Each record's first line, and its cells or what is wrong with it."""
    ahead: deque[tuple[int, str]] = deque()

    def cells_of(text: str) -> list[str]:
        return next(csv.reader([text], delimiter=header.separator, skipinitialspace=True, strict=True), [])

    def is_row(text: str) -> bool:
        try:
            cells = cells_of(text)
            return len(cells) >= len(_NEEDED[header.layout]) and bool(_moment(cells[time_column]))
        except (csv.Error, ValueError, IndexError):
            return False

    def whole(text: str) -> list[str] | str:
        """A quoted cell may go on over several lines, but never over one that is a row by itself."""
        for used in range(_LINES_IN_A_ROW):
            if len(text) > MAX_ROW_CHARACTERS:
                return f"it has over {MAX_ROW_CHARACTERS:,} characters; shorten it"
            try:
                cells = cells_of(text)
            except csv.Error as error:
                ahead.extend(islice(lines, 1) if used == len(ahead) else ())
                if "end of data" not in str(error) or used == len(ahead) or is_row(ahead[used][1]):
                    break
                text += ahead[used][1]
            else:
                for _ in range(used):
                    ahead.popleft()
                return cells
        return 'a quote in it is not closed, or not doubled; write " inside a quoted value as ""'

    while first := ahead.popleft() if ahead else next(lines, None):
        yield first[0], whole(first[1])
