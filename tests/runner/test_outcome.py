"""What counts as a commit's outcome, and as a value read back."""

from dataclasses import replace

import pytest

from deskwise.runner.answers import is_answer
from deskwise.runner.outcome import Aftermath, Seen
from deskwise.runner.readback import Entered, shows
from deskwise.runner.script import ScriptStep
from deskwise.runner.values import RunValues
from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Effect, Role, Step
from deskwise.screen.model import Control, Message, Tone
from tests.runner.made_up import reading_of, table

VALUES = RunValues({"Lot": "L-7", "Quantity": "12"}, {"Lot": "L-1", "Quantity": "5"})


@pytest.mark.parametrize(
    ("value", "shown", "same"),
    [
        ("125.5", "125.50", True),
        ("1250", "1,250.00 €", True),
        ("46.80", "46,80", True),
        ("gb12", "GB12", True),
        ("0301234567", "(030) 123-4567", True),
        ("03/05/2027", "2027-03-05", True),
        ("125", "1.25", False),
        ("12", "-12", False),
        ("1.250", "1250", False),
        ("007", "7", False),
        ("5 kg", "5 g", False),
        ("Larch", "Larch Ltd", False),
        ("03/05/2027", "05/03/2027", False),
    ],
)
def test_a_field_may_format_a_value_but_not_change_it(value, shown, same):
    assert shows(value, shown) == same


def test_a_mask_that_the_demonstration_showed_is_no_other_value():
    assert shows("8025", "80.25", reformats=True)


@pytest.mark.parametrize(
    ("expected", "text", "same"),
    [
        ("Order 17 for {Lot} was saved.", "Order 2041 for L-7 was saved", True),
        ("Lot L-1 was saved", "Lot L-7 was saved", True),
        ("The order “SO-1” was added.", "The order “Birch, 12” was added.", True),
        ("1 order was shipped", "1 orders was shipped", True),
        ("已保存 {Lot}", "已保存 L-7", True),
        ("Lot L-1 was saved", "Lot L-1 was saved", False),
        ("Lot {Lot} was saved", "Lot L-77 was saved", False),
        ("The order was saved", "The order was not saved", False),
        ("The order was added", "The order was changed", False),
        ("1 order was shipped", "0 order was shipped", False),
        ("Status: Approved", "Status: Rejected", False),
    ],
)
def test_an_answer_has_the_same_words_and_this_runs_values(expected, text, same):
    assert is_answer(expected, text, VALUES) == same


def form(value="L-7", messages=(), **window):
    return reading_of(
        [Control(Role.FIELD, Box(9, 9, 99, 20), "Lot", value=value, node=1)], "Booking", messages, **window
    )


def seen(effects, before, after, earlier=None):
    step = ScriptStep(0, Step(action="click", irreversible=True, effects=effects), "click", "depot")
    entered = [Entered("Lot", "L-7", form().screen.layers[0].controls[0], before.place)]
    entered.append(Entered("Quantity", "12", None, (9, None)))
    return Aftermath(step, VALUES, entered, before, after, earlier).seen


CLOSES = Effect(kind="dialog closes")
NEW_ROW = Effect(kind="row appears", text="{Lot}")
OLD = [("L-1", "Leeds", "5")]


@pytest.mark.parametrize(
    ("then", "now", "verdict"),
    [
        (OLD, [*OLD, ("L-7", "Porto", "12")], Seen.PROOF),
        (OLD, OLD, Seen.NOTHING),
        (OLD, [*OLD, ("L-8", "Porto", "12")], Seen.NOTHING),
        (OLD, [*OLD, ("L-7", "Porto", "1")], Seen.NOTHING),
        ([("L-7", "Porto", "12")], [("L-7", "Porto", "12")], Seen.NOTHING),
    ],
)
def test_a_closed_dialog_is_not_enough_where_a_row_was_demonstrated(then, now, verdict):
    lists = [reading_of(table(rows), "Lots") for rows in (now, then)]
    assert seen((NEW_ROW, CLOSES), form(window=2, dialog=True), *lists) == verdict


def test_a_closed_dialog_is_a_sign_where_no_more_was_demonstrated_unless_a_message_comes():
    before, main = form(window=2, dialog=True), reading_of([], "Lots")
    assert seen((CLOSES,), before, main, main) == Seen.SIGN
    assert seen((CLOSES,), before, reading_of([], "Lots", [Message("Locked", Box(0, 0, 9, 9))]), main) == Seen.NOTHING
    assert seen((CLOSES,), before, reading_of([], "Notice", window=3, dialog=True)) == Seen.NOTHING


def test_the_last_runs_confirmation_counts_only_once_the_form_has_been_emptied():
    saved, said = (Effect(kind="message shows", text="Saved"),), [Message("Saved", Box(0, 0, 9, 9), Tone.SUCCESS)]
    before = form(messages=said)
    assert seen(saved, before, before, before) == Seen.NOTHING
    assert seen(saved, before, form("", said), before) == Seen.PROOF


@pytest.mark.parametrize(("lot", "is_another"), [("L-7", False), ("L-70", True), ("“L- 7”", False)])
def test_a_question_must_name_the_given_record(lot, is_another):
    effects = Effect(kind="dialog opens"), Effect(kind="message shows", text="Delete {Lot}?")
    step = ScriptStep(0, Step(action="click", effects=effects), "click", "depot")
    question = reading_of([Control(Role.TEXT, Box(0, 0, 99, 9), f"Delete {lot}?")], window=2, dialog=True)
    assert Aftermath(step, VALUES, [], form(), question).asks_about_another == is_another


def test_a_title_that_loses_its_mark_is_saved():
    before = form(title="*books - HomeBank")
    assert seen((Effect(kind="saved"),), before, form(title="books - HomeBank"), before) == Seen.PROOF
    assert seen((Effect(kind="saved"),), before, before, before) == Seen.NOTHING


@pytest.mark.parametrize(("lit", "verdict"), [({"L-7"}, Seen.PROOF), ({"L-1"}, Seen.NOTHING), (set(), Seen.NOTHING)])
def test_a_task_that_ends_by_picking_a_record_is_done_once_that_one_is_selected(lit, verdict):
    cells = table([*OLD, ("L-7", "Porto", "12")])
    after = [replace(one, selected=bool(one.row and lit & set(one.row.cells))) for one in cells]
    picks = Step(action="click", target="{Lot}", enters="Lot", effects=[Effect(kind="selected")])
    step = ScriptStep(0, picks, "click", "depot")
    assert Aftermath(step, VALUES, (), reading_of(cells, "Lots"), reading_of(after, "Lots")).seen == verdict
