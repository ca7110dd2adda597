"""Controls that repeat in each row of a table, and the arrows of a tree."""

import pytest

from deskwise.schemas.activity import Accessible, Box
from deskwise.sinks.filing import entry_id_of
from tests.stream_processors.annotation.sketch import Sketch, Widget

TEAMS = ("Accounting", "Logistics", "Marketing")


def clicked(row, cells=TEAMS, head="Team", button="Edit", **settings):
    sketch = Sketch()
    widgets = sketch.panes[0].widgets
    widgets[head] = Widget("text", Box(150, 100, 200, 28))
    widgets["Reports"] = Widget("text", Box(24, 140 + 40 * row, 100, 28))  # in a side bar
    for at, cell in enumerate(cells):
        widgets[cell] = Widget("text", Box(150, 140 + 40 * at, 200, 28))
        widgets[button.format(at) + " " * at] = Widget("text", Box(500, 140 + 40 * at, 80, 28))
    sketch.show().press((520, 154 + 40 * row))
    widgets["Opened for editing"] = Widget("text", Box(150, 400, 200, 28))
    return sketch.show().annotate(**settings).evidence


def test_a_repeated_link_is_told_with_its_row():
    evidence = clicked(1)

    [step] = evidence.plan.steps
    assert (step.target, step.row, step.description) == ("Edit", "{Team}", "Click “Edit” in the {Team} row")
    assert [(one.name, one.kind, one.example) for one in evidence.parameters] == [("Team", "record", "Logistics")]


def test_the_same_link_in_another_row_is_the_same_task():
    assert entry_id_of(clicked(0)) == entry_id_of(clicked(2))


def test_a_link_that_does_not_repeat_has_no_row():
    assert clicked(1, button="Plan {}").plan.steps[0].row is None


@pytest.mark.parametrize(
    ("head", "cells"),
    [("Password", ("otter", "basalt", "heron")), ("Owner", ("ann@example.com", "robert@example.com", "c@example.com"))],
)
def test_a_row_is_not_named_by_a_secret(head, cells):
    assert cells[1] not in clicked(1, cells, head).model_dump_json()


def test_the_arrow_of_a_trees_row_is_told_from_the_row():
    sketch = Sketch(tree=True, label="Open a queue")
    widgets, row = sketch.panes[0].widgets, Box(60, 140, 200, 20)
    widgets |= {"+": Widget("text", row._replace(left=36)), "Hardware": Widget("text", row)}
    sketch.show().press((51, 150), Accessible(role="tree item", name="Hardware", box=row._replace(left=36)))
    widgets |= {"v": widgets.pop("+"), "Printer jam": Widget("text", Box(76, 160, 200, 20))}

    [step] = sketch.show().annotate().evidence.plan.steps

    assert (step.target, step.description) == ("Hardware", "Click the small arrow before “Hardware”")
