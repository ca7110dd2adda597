import pytest

from deskwise.runner.keys import chord
from deskwise.runner.outcome import Outcome
from deskwise.runner.script import tell, write_script
from deskwise.runner.stops import StopError
from deskwise.schemas.entry import Element, Entry, Plan, Step
from deskwise.schemas.errors import DeskwiseError, InputError


def entry(*steps, roles=None, title="Order"):
    elements = [Element(label=label, role=role, appearance="grey") for label, role in (roles or {}).items()]
    return Entry(id="1", revision=1, status="active", app="erp", title=title, plan=Plan(steps=steps), elements=elements)


def typed(target, text):
    return Step(action="type", target=target, text=text, parameter=True)


def clicked(target, **fields):
    return Step(action="click", target=target, **fields)


def test_a_value_replaces_the_example_and_other_examples_stay():
    moves = write_script(entry(typed("Quantity", "5"), typed("Note", "rush")), [("quantity:", "=A1=12")])
    assert [move.text for move in moves] == ["=A1=12", "rush"]
    assert moves[0].step.text == "5"
    assert "12" not in tell(moves[0])


def test_a_list_is_set_by_its_caption():
    steps = entry(clicked("Shipping"), clicked("Express"), roles={"Shipping": "drop-down list", "Express": "menu item"})
    assert write_script(steps, [("Shipping", "Economy")])[1].aim.label == "Economy"


def test_a_row_is_set_by_its_example():
    steps = entry(clicked("Edit", row="Logistics"))
    [move] = write_script(steps, [("Logistics", "Marketing")])
    assert (move.aim.label, move.aim.row) == ("Edit", "Marketing")
    assert "Marketing" not in tell(move)


def test_a_field_that_is_typed_into_twice_takes_its_values_in_order():
    twice = entry(typed("Tag", "a"), typed("Tag", "b"))
    assert [move.text for move in write_script(twice, [("Tag", "x"), ("Tag", "y")])] == ["x", "y"]


@pytest.mark.parametrize(
    ("text", "values", "message"),
    [
        ("5", [("Amount", "1")], "no field “Amount”; it has “Quantity”"),
        ("{Quantity}", [], "--set 'Quantity=VALUE'"),
        ("pay with [card]", [], "no value for “Quantity”"),
        (None, [], "no value for “Quantity”"),
        ("5", [("Quantity", "\x1b")], "control character"),
        ("5", [("Quantity", "1"), ("Quantity", "2")], "set 2 times"),
    ],
)
def test_a_fault_in_the_values_is_refused(text, values, message):
    with pytest.raises(InputError, match=message):
        write_script(entry(typed("Quantity", text)), values)


@pytest.mark.parametrize("keys", ["super+r", "ctrl+alt+t", "Alt+Tab", "alt+f2", "hyper+q", ""])
def test_a_key_that_leaves_the_application_or_is_none_is_refused(keys):
    with pytest.raises(DeskwiseError, match="step 1 of"):
        write_script(entry(Step(action="key", text=keys)), [])


@pytest.mark.parametrize(
    ("written", "spelled"), [("Shift+Control+S", "ctrl+shift+s"), ("Return", "enter"), ("ctrl++", "ctrl+plus")]
)
def test_keys_have_one_spelling(written, spelled):
    assert chord(written) == spelled


def test_a_tick_is_presumed_only_where_nothing_speaks_of_switching_off():
    assert write_script(entry(clicked("Ruler"), title="Show the ruler"), [])[0].presumed_tick
    assert write_script(entry(clicked("Ruler"), title="Hide the ruler"), [])[0].presumed_tick is None
    assert write_script(entry(clicked("Ruler", effect="“Ruler” is not ticked")), [])[0].tick is False


@pytest.mark.parametrize(
    ("outcome", "verdict", "kind"),
    [
        (Outcome((), checked=True), "verifier", None),
        (Outcome(()), "self", None),
        (Outcome((), StopError("gone", "knowledge")), "verifier", "knowledge"),
        (Outcome((), StopError("twice", "doubt")), "self", "knowledge"),
        (Outcome((), StopError("locked", "environment")), "self", "environment"),
    ],
)
def test_only_what_the_screen_showed_is_reported_as_verified(outcome, verdict, kind):
    assert (outcome.verified_by, outcome.failure and outcome.failure.kind) == (verdict, kind)


def test_a_slider_that_was_set_to_a_number_is_not_dragged_blindly():
    told = "Drag the “Discount” slider right until it reads 27"
    with pytest.raises(DeskwiseError, match="sets a slider to 27"):
        write_script(entry(Step(action="drag", target="Discount", text="right", description=told)), [])
