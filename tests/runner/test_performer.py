"""Whole runs in a made-up program, with the faults that a real one has."""

import pytest

from deskwise.runner.performer import Performer, RunHooks
from deskwise.runner.routine import as_routine
from deskwise.runner.script import write_script
from deskwise.runner.values import bind
from deskwise.schemas.entry import Parameter, Rule, RuleCondition, Step
from deskwise.screen.model import Tone
from tests.runner.made_up import (
    BOOK,
    BOOKING,
    LOTS,
    OPEN_LOTS,
    PARAMETERS,
    PICK_LOT,
    Warehouse,
    entry_of,
    filling,
    leads_to,
)

VALUES = {"Lot": "L-101", "Reason": "Torn"}


def run(program, entry=BOOKING, values=VALUES, others=(), dry=False):
    entry = as_routine(entry)
    script = write_script(entry, bind(entry, list(values.items())))
    return Performer(program, script, lambda: others, RunHooks(), dry=dry).perform()


def with_steps(*steps, parameters=(), **facts):
    return entry_of(OPEN_LOTS, PICK_LOT, *steps, BOOK, start="Home", parameters=(*PARAMETERS, *parameters), **facts)


@pytest.mark.parametrize("lot", ["L-101", "L-109"])
def test_it_picks_the_named_record_in_view_or_not_and_sees_the_confirmation(lot):
    ending = run(program := Warehouse(), values=VALUES | {"Lot": lot})
    assert program.booked == [{"Lot": lot, "Reason": "Torn"}]
    assert (ending.status, ending.committed, ending.verified_by) == ("done", "yes", "verifier")
    assert not {lot, "Torn", "Damp"} & {step.text for step in ending.steps}


@pytest.mark.parametrize(
    ("lots", "reason"),
    [
        ([("L-1010", "Leeds"), ("L-10", "Leeds")], "was not found"),
        ([("L-101", "Leeds"), ("L-101", "Porto")], "is there 2 times"),
        ([*LOTS, ("L-101", "Porto")], "is there 2 times"),
    ],
)
def test_a_record_that_is_missing_or_has_a_twin_stops_it_and_is_not_the_entrys_fault(lots, reason):
    ending = run(program := Warehouse(lots=lots))
    assert (ending.status, ending.committed, ending.failure.kind) == ("failed", "no", "environment")
    assert reason in ending.failure.reason
    assert "L-101" not in ending.failure.reason
    assert program.inputs == ["Lots"]
    assert ending.remaining == ("click {Lot}", "type {Reason} into “Reason”", "click “Book”")


def test_a_field_that_cuts_the_value_short_stops_it_before_the_commit():
    program = Warehouse()
    program.formats["Reason"] = lambda text: text[:3]
    ending = run(program)
    assert (ending.status, ending.committed, program.booked) == ("failed", "no", [])


def test_a_value_that_a_later_step_resets_stops_it_before_the_commit():
    program = Warehouse()
    program.formats["Reference"] = lambda text: program.fields.update(Reason="") or text
    entry = with_steps(*filling("Reason", "Damp"), *filling("Reference", "R1"))
    ending = run(program, entry, VALUES | {"Reference": "R2"})
    assert "“Reason”" in str(ending.stop)
    assert program.booked == []


def refuse(program):
    program.show("Booking", "Der Wert ist zu hoch", Tone.ERROR)
    program.invalid = "Reason"


@pytest.mark.parametrize(
    ("on_book", "status", "committed"),
    [
        (refuse, "failed", "no"),
        (lambda program: program.show("Lots", "Something went wrong", Tone.ERROR), "failed", "unknown"),
        (lambda program: program.show("Sign in"), "failed", "unknown"),
        (lambda program: None, "not confirmed", "unknown"),
        (lambda program: program.show("Lots"), "not confirmed", "unknown"),
        (lambda program: program.show("Lots", "Lot L-101 was not booked as no. 3."), "not confirmed", "unknown"),
        (
            lambda program: program.show("Lots", "Lot L-100 was booked as no. 3.", Tone.SUCCESS),
            "not confirmed",
            "unknown",
        ),
        (lambda program: program.after(60, Warehouse.book), "not confirmed", "unknown"),
        (lambda program: program.after(7, Warehouse.book), "done", "yes"),
    ],
)
def test_only_the_demonstrated_outcome_is_a_success_and_the_commit_is_never_repeated(on_book, status, committed):
    program = Warehouse()
    program.on_book = on_book
    ending = run(program)
    assert (ending.status, ending.committed) == (status, committed)
    assert program.inputs.count("Book") == 1
    assert (ending.verified_by == "verifier") == (status == "done")
    assert ("click “Book”" in ending.remaining) == (committed == "no")


def test_a_dry_run_fills_in_everything_and_commits_nothing():
    ending = run(program := Warehouse(), dry=True)
    assert (ending.status, ending.committed, ending.remaining) == ("dry run", "no", ("click “Book”",))
    assert (program.fields["Reason"], program.booked) == ("Torn", [])


def test_on_another_screen_with_no_way_it_makes_no_input_and_blames_nothing():
    ending = run(program := Warehouse("Reports", links=("Help",)))
    assert (ending.status, ending.failure.kind, ending.steps, program.inputs) == ("failed", "environment", (), [])


@pytest.mark.parametrize("page", ["Reports", "Lots", "Booking"])
def test_from_another_screen_it_takes_its_own_link_and_never_the_form_that_shows(page):
    program = Warehouse(page)
    program.lot = "L-105"
    assert run(program).status == "done"
    assert program.booked == [{"Lot": "L-101", "Reason": "Torn"}]


def test_it_takes_a_way_that_another_routine_knows():
    program = Warehouse("Reports", links=("Stock",))
    program.show = lambda page, *rest: Warehouse.show(program, {"Stock": "Lots"}.get(page, page), *rest)
    assert run(program).status == "failed"
    other = entry_of(Step(action="click", target="Stock", role="link", screen="Reports", effects=leads_to("Lots")))
    assert run(program, others=[other]).status == "done"


def test_a_control_that_is_gone_from_the_right_screen_counts_against_the_entry():
    ending = run(Warehouse(links=("Home",)))
    assert (ending.verified_by, ending.failure.kind, ending.failure.step) == ("verifier", "knowledge", 0)


def test_a_missing_first_control_is_not_held_against_an_entry_whose_start_is_the_applications_name():
    entry = entry_of(Step(action="click", target="Lots", screen="Northgate"), start="Northgate")
    assert run(Warehouse("Northgate", links=()), entry, {}).failure.kind == "environment"


def test_an_entry_that_names_no_screen_is_not_blamed_for_a_missing_first_control():
    ending = run(Warehouse("Reports", links=()), entry_of(Step(action="click", target="Lots")), {})
    assert ending.failure.kind == "environment"


@pytest.mark.parametrize("enters", ["Reference", None])
def test_a_pasted_value_is_typed_and_the_clipboard_is_left_alone(enters):
    click, _ = filling("Reference", "R1")
    paste = Step(action="key", text="ctrl+v", enters=enters, command=enters)
    entry = with_steps(*filling("Reason", "Damp"), click, paste)
    assert run(program := Warehouse(), entry, VALUES | {"Reference": "R2"}).status == "done"
    assert (program.booked[0]["Reference"], program.clipboard) == ("R2", "hunter2")


@pytest.mark.parametrize(("reason", "extra"), [("Damp", {}), ("Export", {"Customs": True})])
def test_house_rules_give_the_usual_value_and_decide_a_step(reason, extra):
    tick = Step(action="click", target="Customs", role="check box", ticked=True, optional=True)
    entry = with_steps(
        *filling("Reason", "Damp"),
        *filling("Cost centre", "4450"),
        tick,
        parameters=[Parameter(name="Cost centre", kind="text", required=False, usual="4450")],
        rules=[Rule(kind="step", steps=(6,), when=RuleCondition(parameter="Reason", values=("damp",), negated=True))],
    )
    run(program := Warehouse(), entry, VALUES | {"Reason": reason})
    assert program.booked == [{"Lot": "L-101", "Reason": reason, "Cost centre": "4450"} | extra]


def test_a_box_that_is_ticked_already_is_left_alone():
    program = Warehouse()
    program.customs = True
    run(program, with_steps(*filling("Reason", "Damp"), Step(action="click", target="Customs", ticked=True)))
    assert program.booked[0]["Customs"]
    assert "Customs" not in program.inputs


@pytest.mark.parametrize(("tone", "status"), [(Tone.SUCCESS, "done"), (Tone.PLAIN, "not confirmed")])
def test_an_entry_with_few_facts_runs_and_is_done_only_on_a_plain_sign_of_success(tone, status):
    steps = [Step(action="type", target="Reason", text="{Reason}", parameter=True), Step(action="click", target="Book")]
    program = Warehouse("Booking")
    program.on_book = lambda program: program.show("Lots", "Quite so", tone)
    ending = run(program, entry_of(*steps), {"Reason": "Torn"})
    assert (ending.status, ending.verified_by, program.inputs[-2:]) == (status, "self", ["Torn", "Book"])
