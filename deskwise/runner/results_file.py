"""What became of each row of `run --each`. It is written before each commit, so that no row is ever done twice."""

import csv
import hashlib
import io
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import orjson

from deskwise.producers.private_files import write_private
from deskwise.producers.small_files import read_text
from deskwise.runner.ending import Summary
from deskwise.runner.rows import ValueRow
from deskwise.schemas.entry import Entry
from deskwise.schemas.errors import InputError

PENDING, UNKNOWN = "pending", "unknown"
_MOST_BYTES = 50 * 10**6
_FORMULA_SIGNS = ("=", "+", "-", "@")


class RowResult(NamedTuple):
    """One line of the file. All is text, and none of it is a value."""

    row: str
    result: str = PENDING
    """A run's status, `pending`, or `unknown` for a run that was cut off after it began to commit."""
    committed: str = "no"
    step: str = ""
    reason: str = ""
    run_id: str = ""
    entry: str = ""
    key: str = ""
    """Stands for the row's values, so that rows may be added, removed and sorted between two runs."""

    @property
    def is_open(self) -> bool:
        """Whether it is still to do, and sure to have left no trace."""
        return self.result != "done" and self.committed == "no"


def results_path(rows: Path) -> Path:
    return rows.with_name(f"{rows.stem}.results.csv")


class ResultsFile:
    """A row's new result is appended and synced. The last line for a row counts, and `tidy` leaves only that."""

    def __init__(self, path: Path, entry: Entry, rows: Sequence[ValueRow]) -> None:
        """Reads what an earlier run left, and writes nothing."""
        self.path = path
        old = {result.key: result for result in _read(path)} if path.exists() else {}
        keys = list(_keys(rows, entry))
        self.results = [
            old.get(key, RowResult("", key=key))._replace(row=str(row.line), entry=entry.id)
            for row, key in zip(rows, keys, strict=True)
        ]
        closed = [result for result in old.values() if not result.is_open]
        anew = f"to start anew, delete {path}"
        if other := next((result.entry for result in closed if result.entry != entry.id), None):
            raise InputError(f"{path} holds the results of entry {other}; go on with --entry {other}, or, {anew}")
        current = set(keys)
        self._gone = [result for result in closed if result.key not in current]
        # A spreadsheet may have respelled a date or dropped a zero, which makes a finished row look new.
        if (changed := next((one for one in self._gone if one.row), None)) and current - old.keys():
            fix = f"restore it, or remove the finished rows and, {anew}"
            raise InputError(f"row {changed.row} was run, and has since changed or gone while others are new; {fix}")

    def record(self, at: int, result: str, committed: str, summary: Summary | None = None) -> None:
        now = RowResult(self.results[at].row, result, committed, entry=self.results[at].entry, key=self.results[at].key)
        if summary:
            reason = f"{summary.reason}: {summary.message}" if summary.message else summary.reason
            now = now._replace(step=str(summary.step or ""), reason=" ".join(reason.split()), run_id=summary.run_id)
        try:
            with self.path.open("ab") as file:
                file.write(_as_csv([now]))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise self._unwritable(error) from None
        self.results[at] = now

    def tidy(self) -> None:
        """A finished row that has left the file is kept, with no number, in case it comes back."""
        lines = [RowResult._fields, *self.results, *(result._replace(row="") for result in self._gone)]
        try:
            write_private(self.path, "\ufeff".encode() + _as_csv(lines), durable=True)
        except OSError as error:
            raise self._unwritable(error) from None

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(f"{self.path}: {error.strerror}; close it in other programs, and check its folder's rights")


def _keys(rows: Sequence[ValueRow], entry: Entry) -> Iterable[str]:
    """Equal rows are counted, since each is a run of its own. A secret is left out: its hash could be guessed."""
    secrets = {parameter.name for parameter in entry.parameters if parameter.kind == "secret"}
    counts: Counter[str] = Counter()
    for row in rows:
        digest = hashlib.sha256(orjson.dumps(sorted(one for one in row.given if one[0] not in secrets))).hexdigest()[
            :16
        ]
        counts[digest] += 1
        yield f"k{digest}-{counts[digest]}"


def _as_csv(lines: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if cell.startswith(_FORMULA_SIGNS) else cell for cell in line] for line in lines
    )
    return text.getvalue().encode()


def _read(path: Path) -> list[RowResult]:
    text = read_text(path, _MOST_BYTES)
    # A line that a crash cut short was never acted on, or follows an `unknown` for its row.
    whole, _, last = text.rpartition("\n")
    lines = [cells for cells in csv.reader(io.StringIO(whole)) if cells]
    lines += [cells for cells in csv.reader([last]) if len(cells) == len(RowResult._fields) and cells[-1]]
    if not lines or tuple(lines[0]) != RowResult._fields or any(len(cells) != len(lines[0]) for cells in lines):
        raise InputError(
            f"{path} is not as `run --each` wrote it, so finished rows can't be told; restore or delete it"
        )
    return [RowResult(*cells) for cells in lines[1:]]
