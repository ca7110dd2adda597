from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskwise.schemas.entry import Effect, Role
from deskwise.schemas.evidence import Withdrawal
from deskwise.stream_processors.assembly.assembler import (
    MOST_OPEN_STEPS,
    AssemblyState,
    advance,
    decode_state,
    encode_state,
)
from tests.stream_processors.assembly.work import Workstation, click, dialog, fill, key, link, menu, record, tick
from tests.teams import tasks_of

FORM = "New customer"
OPEN = [link("Home", "Customers"), click("Customers", "New customer", Role.BUTTON, "screen shows")]
NAME, CITY = fill(FORM, "Name", "Larch"), fill(FORM, "City", "Leeds")
SAVE = click(FORM, "Save", Role.BUTTON, "screen shows", Effect(kind="message shows", text="Saved"))
CREATE = [*OPEN, NAME, CITY, SAVE]
CREATED = ["Customers", "New customer", "Name", "City", "Save"]
WRAP = menu("Editor", "Document", "Word Wrap", "ticked", ticked=True)


def targets(task):
    return [step.copies or step.target or step.text for step in task.plan.steps]


def cut(*segments):
    desk = Workstation()
    return [targets(task) for task in tasks_of([desk.segment(each) for each in segments])]


@given(st.sets(st.integers(1, 8)))
def test_pauses_anywhere_change_no_task(pauses):
    steps = [*CREATE, *CREATE[1:]]
    ends = [0, *sorted(pauses), len(steps)]
    assert cut(*(steps[a:b] for a, b in pairwise(ends))) == [CREATED, CREATED[1:]]


def test_two_tasks_in_one_segment_each_have_their_own_values():
    first, second = tasks_of([Workstation().segment(CREATE, OPEN[1], fill(FORM, "Name", "Birch"), SAVE)])
    assert [(each.name, each.example) for each in second.parameters] == [("Name", "Birch")]
    assert (first.title, first.start, second.start) == ("Create a customer", "Home", "Customers")
    assert (first.id, first.job, first.plan.steps[-1].irreversible) == ("segment-1", second.job, True)
    assert first.span.ended_at < second.span.started_at


@pytest.mark.parametrize(
    "steps",
    [
        [link("Home", "Orders"), record("Orders", "Order"), link("Order", "Home")],
        [link("Home", "Orders"), fill("Orders", "Search", "larch"), key("Orders", "enter")],
        [click("Orders", "Next"), click("Orders", "Refresh"), click("Orders", "Date", Role.HEADER)],
        [*OPEN, NAME],
        [*OPEN, NAME, click(FORM, "Cancel", Role.BUTTON, "screen shows"), link("Customers", "Home")],
        [*OPEN, NAME, link(FORM, "Reports"), click("Reports", "Show", Role.BUTTON, "screen shows")],
        [
            *menu("List", "Help", "About", "dialog opens"),
            *dialog("About", click("", "Close", "button", "dialog closes")),
        ],
        [
            record("Orders", "Order"),
            click("Order", "Delete", Role.BUTTON, "dialog opens"),
            *dialog("Sure?", click("", "No", Role.BUTTON, "dialog closes")),
        ],
    ],
)
def test_browsing_and_abandoned_work_give_no_task(steps):
    assert cut(steps) == cut(*([step] for step in steps)) == []


def test_browsing_and_an_abandoned_form_are_no_part_of_the_next_task():
    browsing = [link("Home", "Orders"), record("Orders", "Order"), link("Order", "Home")]
    cancelled = [OPEN[1], fill(FORM, "Phone", "1"), click(FORM, "Cancel", Role.BUTTON, "screen shows")]
    left = [OPEN[1], fill(FORM, "Fax", "1"), link(FORM, "Customers")]
    assert cut([*browsing, OPEN[0], *cancelled, *left, *CREATE[1:]]) == [CREATED]


@pytest.mark.parametrize(
    "steps",
    [
        WRAP,
        [click("Calculator", name) for name in "7+8="],
        [key("Editor", "ctrl+a"), key("Editor", "ctrl+b")],
        [
            *menu("Editor", "Edit", "Preferences", "dialog opens"),
            *dialog("Preferences", tick("", "Line numbers"), click("", "Close", Role.BUTTON, "dialog closes")),
        ],
    ],
)
def test_work_that_takes_effect_needs_no_commit(steps):
    assert cut(steps, steps) == [[step.target or step.text for step in steps]] * 2


def test_a_save_after_a_pause_completes_the_work_before_it():
    assert cut(WRAP, [key("Editor", "ctrl+s", "saved")]) == [["Document", "Word Wrap", "ctrl+s"]]


def test_a_question_after_the_commit_belongs_to_the_task():
    asked = [record("Orders", "Order"), click("Order", "Delete", Role.BUTTON, "dialog opens")]
    answer = dialog("Sure?", click("", "Yes", Role.BUTTON, "dialog closes"))
    assert cut(asked, answer) == [["{Order}", "Delete", "Yes"]]


def test_a_dialog_over_a_form_commits_nothing():
    line = dialog("Address", fill("", "Street", "Elm"), click("", "OK", Role.BUTTON, "dialog closes"))
    [task] = tasks_of([Workstation().segment(OPEN, NAME, click(FORM, "Address", "button", "dialog opens"), line, SAVE)])
    assert [step.target for step in task.plan.steps if step.irreversible] == ["Save"]
    assert targets(task) == ["Customers", "New customer", "Name", "Address", "Street", "OK", "Save"]


def test_a_value_that_is_corrected_after_a_pause_is_entered_once():
    desk = Workstation()
    [task] = tasks_of([desk.segment(OPEN, NAME, CITY), desk.segment(fill(FORM, "Name", "Birch"), SAVE)])
    assert [(each.name, each.example) for each in task.parameters] == [("City", "Leeds"), ("Name", "Birch")]


def test_a_trip_for_a_value_is_one_step_and_other_work_meanwhile_is_a_task_of_its_own():
    desk = Workstation()
    paste = key(FORM, "ctrl+v", enters="City", command="City")
    segments = [
        desk.segment(OPEN, NAME),
        desk.segment(WRAP, app="mousepad"),
        desk.segment(click("Leads", "C7", Role.CELL), key("Leads", "ctrl+c"), app="calc"),
        desk.segment(click(FORM, "City", Role.FIELD), paste, SAVE),
    ]
    wrapped, created = tasks_of(segments)
    assert (wrapped.app, created.app) == ("mousepad", "erp")
    assert [(step.app, step.description) for step in created.plan.steps[3:6]] == [
        ("calc", "Copy {City} from column C of “Leads” in calc"),
        ("erp", "Click the “City” field"),
        ("erp", "Paste {City} with ctrl+v into “City”"),
    ]


def test_a_labelled_segment_is_one_task_whatever_it_holds():
    [task] = tasks_of([Workstation().segment(CREATE, CREATE[1:], label="Add two")])
    assert (task.title, len(task.plan.steps)) == ("Add two", 9)


def test_a_provisional_segment_gives_way_to_the_whole_one():
    desk = Workstation()
    segments = [desk.segment(OPEN), desk.segment(NAME, SAVE, id="x", provisional=True)]
    assert [targets(task) for task in tasks_of([*segments, desk.segment(NAME, CITY, SAVE, id="x")])] == [CREATED]


POOL = [*CREATE, *WRAP, link(FORM, "Customers"), click(FORM, "Cancel"), key(FORM, "ctrl+c"), key("Editor", "ctrl+s")]
POOL += [key(FORM, "ctrl+v", enters="City", command="City"), record("Customers", "Customer"), tick(FORM, "Active")]
POOL += dialog("Sure?", click("", "Yes", "button", "dialog closes"), click("", "No"), fill("", "Why", "x"))
POOL += [click(FORM, "Delete", "button", "dialog opens"), click("Sheet", "A1", Role.CELL), key(FORM, "enter")]


@given(st.lists(st.tuples(st.lists(st.sampled_from(POOL), min_size=1, max_size=9), st.sampled_from("ab")), max_size=6))
def test_a_restart_or_a_duplicate_at_any_point_changes_nothing_and_no_step_is_in_two_tasks(parts):
    desk = Workstation()
    segments = [desk.segment(steps, app=app) for steps, app in parts]
    kept, restarted = AssemblyState(), AssemblyState()
    for segment in segments:
        given_out = advance(kept, segment)
        assert given_out == advance(restarted, segment)
        restarted = decode_state(encode_state(restarted))
        assert advance(restarted, segment) == []
    times = [shot.at for task in tasks_of(segments) for shot, step in zip(task.shots, task.plan.steps, strict=True)]
    assert len(times) == len(set(times))


def test_the_state_stays_small_however_long_nothing_is_committed():
    desk, state = Workstation(), AssemblyState()
    for number in range(12):
        found = advance(state, desk.segment([fill(FORM, f"Field {number}.{n}", "x") for n in range(100)]))
        assert all(isinstance(each, Withdrawal) for each in found)
    assert sum(map(len, state.open.threads.values())) <= MOST_OPEN_STEPS
    assert len(encode_state(state)) < 500_000


def test_a_screen_that_is_misnamed_for_a_step_loses_no_step():
    assert cut([*OPEN, NAME, fill("Larch", "City", "Leeds"), SAVE]) == [CREATED]


def test_a_dialog_that_is_closed_and_then_saved_is_one_task():
    form = dialog("Add item", fill("", "Memo", "x"), click("", "Close", Role.BUTTON, "dialog closes"))
    opened = [click("Ledger", "Add", Role.BUTTON, "dialog opens"), *form]
    assert (cut(opened), cut(opened, [key("Ledger", "ctrl+s", "saved")])) == ([], [["Add", "Memo", "Close", "ctrl+s"]])
