import pytest

from deskwise.schemas.entry import Plan, Step
from deskwise.schemas.evidence import Demonstration
from deskwise.stream_processors.refinement.checks import Facts

SORT = Step(action="click", target="Sort Ascending", description="Choose “Sort Ascending”")
SAVE = Step(action="key", text="ctrl+s", description="Press ctrl+s to save")
ROW = Step(action="double_click", target="Hinge", description="Double-click the “Hinge” row")
FACTS = Facts(
    Demonstration(
        id="a", app="erp", at="2026-01-01T00:00:00Z", ref="a", title="Sort items", plan=Plan(steps=[SORT, SAVE, ROW])
    )
)


@pytest.mark.parametrize(
    ("sentence", "step"),
    [
        ("I click 'Sort Ascending', the row with the arrow, so that the list's order is A to Z.", SORT),
        ("I press Ctrl + S to keep the result.", SAVE),
        ("I double-click Hinge to open it.", ROW),
        ("我点击“Sort Ascending”来排序。", SORT),
    ],
)
def test_a_faithful_narration_is_allowed(sentence, step):
    assert FACTS.allow_narration(sentence, step)


@pytest.mark.parametrize(
    ("sentence", "step"),
    [
        ("I click the File menu.", SORT),
        ("I click Sort Ascending and then “Delete all”.", SORT),
        ("I right-click Sort Ascending.", SORT),
        ("I click Sort Ascending to get a descending list.", SORT),
        ("I click Sort Ascending at (412, 96).", SORT),
        ("I click Sort Ascending at x=412.", SORT),
        ("I click Sort Ascending, as https://help.example/sort says.", SORT),
        ("I press ctrl+s and ctrl+q.", SAVE),
        ("I click ctrl+s.", SAVE),
        ("I click Hinge.", ROW),
        ("", SORT),
        ("I click Sort Ascending in the ", SORT),
        ("Sort Ascending", SORT),
        ("Do not use Sort Ascending.", SORT),
    ],
)
def test_a_narration_that_contradicts_the_input_or_holds_coordinates_is_refused(sentence, step):
    assert not FACTS.allow_narration(sentence, step)


def test_a_title_must_be_about_the_task():
    assert FACTS.allow_summary("Put the items in alphabetical order")
    assert not FACTS.allow_summary("A short imperative title")
    assert not FACTS.allow_summary("Sort items descending")
    assert not FACTS.allow_summary("Sort items steps in desktop software application")
    assert not FACTS.allow_summary("Open the Hinge row")
    assert not FACTS.allow_summary("Step 1: Select the items from the menu,")


def test_a_caution_must_name_a_control_and_forbid_no_step():
    assert FACTS.allow_caution("Sort Ascending reorders the rows, so find Hinge afresh.")
    assert not FACTS.allow_caution("Be careful with the items.")
    assert not FACTS.allow_caution("Don't click Sort Ascending.")
