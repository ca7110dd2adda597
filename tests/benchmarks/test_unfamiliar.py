import pytest

from benchmarks.unfamiliar.scoring import score_task, step_f1
from tests.desktop.catalogues import catalogue
from tests.desktop.script import Task, click, fill, record, suggest

SCRIPT = [
    record(("Reference", "Order"), "{order}"),
    click("Customer", "field"),
    *suggest("Customer", "{customer}"),
    *fill("Quantity", "{quantity}"),
    click("Save", also=("Save this record",)),
]
VALUES = {"order": ("SO-7",), "customer": ("Larch Ltd",), "quantity": ("36",)}
TASK = Task("order", None, "", "", SCRIPT, None, VALUES)
TRUTH = {"task": "order", "steps": TASK.steps(), "parameters": TASK.entered()}
STEPS = [
    ("click", "{Order}", None),
    ("click", "Customer", None),
    ("type", "Customer", "Lar"),
    ("click", "{Customer}", None),
    ("click", "Quantity", None),
    ("type", "Quantity", "36"),
    ("click", "SAVE THIS RECORD", None),
]


def entry(steps=STEPS, title="Change an order", **examples):
    examples = {"Order": "SO-7", "Customer": "Larch Ltd", "Quantity": "36"} | examples
    return {
        "title": title,
        "plan": {"steps": [dict(zip(("action", "target", "text"), step, strict=True)) for step in steps]},
        "parameters": [{"name": name, "example": example} for name, example in examples.items()],
    }


def verdicts(*entries):
    score = score_task(TRUTH, entries)
    return score.every_step_right, score.every_value_settable, score.title_has_no_value


def test_any_acceptable_name_is_right():
    assert verdicts(entry()) == (True, True, True)
    assert step_f1([score_task(TRUTH, [entry()])]) == 1


def test_a_step_named_after_the_record_is_both_stray_and_missed():
    literal = entry([("click", "SO-7", None), *STEPS[1:]])
    assert verdicts(literal) == (False, True, True)
    assert step_f1([score_task(TRUTH, [literal])]) == pytest.approx(6 / 7)


def test_the_letters_typed_to_find_a_suggestion_are_not_its_value():
    assert verdicts(entry(Customer="Lar")) == (True, False, True)


def test_a_value_under_another_caption_is_not_settable():
    assert verdicts(entry(Quantity=None, Price="36")) == (True, False, True)


def test_a_title_may_not_hold_a_whole_value():
    assert verdicts(entry(title="Order for larch ltd")) == (True, True, False)
    assert verdicts(entry(title="Order in Shop 365")) == (True, True, True)


def test_no_entry_and_a_split_task_both_fail():
    assert verdicts() == (False, False, False)
    assert verdicts(entry(STEPS[:3]), entry(STEPS[3:])) == (False, False, True)


@pytest.mark.parametrize("half", ["development", "held_out"])
def test_each_value_of_each_task_is_entered_and_has_an_alternative(half):
    for task in catalogue(half).values():
        entered = task.entered()
        assert sorted(true["value"] for true in entered) == sorted(task.values().values()), task.name
        assert all(true["value"] != true["alternative"] for true in entered), task.name
        assert len(task.fields(task.values())) == len(entered), task.name
