"""The small files that a release wrote beside its databases still say what they said."""

import json
import shutil
from pathlib import Path

import pytest

from deskwise.producers.switches import read_switches
from deskwise.runner.results_file import ResultsFile
from deskwise.runner.rows import read_rows
from deskwise.schemas.entry import Entry

RELEASED = Path(__file__).parent


@pytest.mark.parametrize("file", sorted(RELEASED.glob("*/switches.json")), ids=lambda path: path.parent.name)
def test_an_application_that_was_switched_off_stays_off(file, tmp_path):
    shutil.copy(file, tmp_path)

    switches = read_switches(tmp_path)

    assert (switches.paused, switches.allow(["mousepad", "galculator"])) == (False, ("mousepad",))


@pytest.mark.parametrize("file", sorted(RELEASED.glob("*/rows.results.csv")), ids=lambda path: path.parent.name)
def test_only_the_rows_that_were_never_begun_are_still_to_do(file):
    listed = json.loads(file.with_name("entries.json").read_text(encoding="utf-8"))
    entry = Entry.model_validate(next(one for one in listed if one["title"] == "Create an order"))

    results = ResultsFile(file, entry, read_rows(file.with_name("rows.csv"), entry)).results

    assert [result.is_open for result in results] == [False, False, True]
