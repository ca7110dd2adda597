"""`run --each`, in the made-up program."""

import csv
from types import SimpleNamespace

import pytest

from deskwise.runner.agent import Agent, Chosen
from deskwise.runner.batch import RowRuns
from deskwise.runner.routine import as_routine
from deskwise.runner.rows import read_rows
from deskwise.runner.settings import RunnerSettings
from deskwise.schemas.errors import InputError
from tests.runner.made_up import BOOKING, Warehouse

ROWS = "Lot,Reason\nL-101,Torn\nL-102,Damp\nL-103,Lost\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "lots.csv").write_text(ROWS)
    return tmp_path / "lots.csv"


def batch(path, shared=(), entry=BOOKING):
    knowledge = SimpleNamespace(report=lambda report: report, entries=lambda app: [])
    return RowRuns(Agent(knowledge, None, RunnerSettings()), Chosen("book", as_routine(entry)), shared, path)


def run(path, program, shared=()):
    list(batch(path, shared).run(program, lambda _: None))
    with path.with_name("lots.results.csv").open(encoding="utf-8-sig") as file:
        return [row["result"] for row in csv.DictReader(file)]


def lots(program):
    return [record["Lot"] for record in program.booked]


def test_each_row_is_done_once_however_often_it_is_run_and_sorted(path):
    assert run(path, program := Warehouse()) == ["done"] * 3
    path.write_text("Reason;Lot\nLost;L-103\nNew;L-104\nTorn;L-101\nDamp;L-102\nDamp;L-102\n")
    assert run(path, program) == ["done"] * 5
    assert lots(program) == ["L-101", "L-102", "L-103", "L-104", "L-102"]
    assert "L-10" not in path.with_name("lots.results.csv").read_text()


def test_every_row_is_checked_before_any_input(path):
    path.write_text(ROWS + "L-104,\n,Damp\n")
    with pytest.raises(InputError, match=r"row 5: .* “Reason”; row 6: .* “Lot”\. Nothing was done"):
        batch(path)
    assert not path.with_name("lots.results.csv").exists()


def test_set_fills_the_cells_that_are_empty(path):
    path.write_text("Lot,Reason\nL-101,\nL-102,Damp\n")
    run(path, program := Warehouse(), [("Reason", "Count")])
    assert [record["Reason"] for record in program.booked] == ["Count", "Damp"]


def test_a_row_that_committed_nothing_is_passed_over_and_tried_again_next_time(path):
    program = Warehouse(lots=[("L-101", "Leeds"), ("L-103", "Leeds")])
    assert run(path, program) == ["done", "failed", "done"]
    program.lots.append(("L-102", "Leeds"))
    assert run(path, program) == ["done"] * 3
    assert lots(program) == ["L-101", "L-103", "L-102"]


def test_after_a_crash_at_a_commit_that_row_is_reported_and_not_redone(path):
    def book_and_crash(program):
        Warehouse.book(program)
        if program.lot == "L-102":
            raise KeyboardInterrupt

    program = Warehouse()
    program.on_book = book_and_crash
    with pytest.raises(KeyboardInterrupt):
        run(path, program)
    with path.with_name("lots.results.csv").open("a") as file:
        file.write("3,do")
    assert run(path, program) == ["done", "unknown", "done"]
    assert lots(program) == ["L-101", "L-102", "L-103"]


def test_it_halts_when_a_rows_outcome_may_yet_show(path):
    program = Warehouse()
    program.on_book = lambda program: None
    assert run(path, program) == ["not confirmed", "pending", "pending"]


def test_a_finished_row_that_was_respelled_is_not_taken_for_a_new_one(path):
    run(path, Warehouse())
    path.write_text(ROWS.replace("Damp", "damp"))
    with pytest.raises(InputError, match="row 3 was run, and has since changed"):
        batch(path)


def test_the_results_of_another_routine_or_a_damaged_file_are_refused(path):
    run(path, Warehouse())
    with pytest.raises(InputError, match="results of entry e1"):
        batch(path, entry=BOOKING.model_copy(update={"id": "e2"}))
    path.with_name("lots.results.csv").write_text("row;result\n2;done\n")
    with pytest.raises(InputError, match="finished rows can't be told"):
        batch(path)


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffLot,Reason\r\nL-1,"Torn, wet"\r\n',
        "sep=;\nlot;REASON;\nL-1;Torn,\xa0wet;\n;;\n",
        "Bookings for May\n\nLot\tReason\n L-1 \tTorn, wet",
    ],
)
def test_a_file_as_spreadsheets_save_it_gives_the_same_rows(path, text):
    path.write_bytes(text.encode())
    assert [row.given for row in read_rows(path, BOOKING)] == [[("Lot", "L-1"), ("Reason", "Torn, wet")]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("L-1,Torn\n", "no header of parameter names; start it with a row like Lot,Reason"),
        ("Lot,Cause\nL-1,Torn\n", "no parameter “Cause”"),
        ("Lot,Lot\nL-1,L-2\n", "two columns"),
        ("Lot,Reason\nL-1,Torn, wet\n", "row 2 has a value in a column with no heading"),
        ('Lot,Reason\nL-1,"Torn\nL-2,Damp\n', "not valid CSV"),
        ("Lot,Reason\nL-1,5\nTotal,5\n", "row 3 looks like a total"),
        ("Lot,Reason\n,€\nL-1,5\n", "row 2 holds only signs"),
        ("Lot,Reason\n", "no row under its header"),
        ("Lot,Reason\n" + "L-1,Torn\n" * 10_001, "over 10000 rows"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_could_be_misread_is_refused(path, text, message):
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        read_rows(path, BOOKING)
