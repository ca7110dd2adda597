import orjson
import pytest

from deskwise.schemas.entry import Effect, Parameter, Role
from deskwise.schemas.errors import FormatError
from deskwise.schemas.evidence import decode_evidence
from deskwise.schemas.wire import encode
from deskwise.sinks.filing import entry_id_of

FACT = {"v": 1, "id": "a", "app": "erp", "at": "2026-01-01T00:00:00Z"}


def released(*steps, elements=()):
    fields = {"kind": "demonstration", "ref": "a", "title": "Do it", "plan": {"steps": steps}, "elements": elements}
    return decode_evidence(orjson.dumps({**FACT, **fields}))


def told(action, target, description, effect=None, **more):
    return {"action": action, "target": target, "description": description, "effect": effect, **more}


@pytest.mark.parametrize(
    ("step", "facts"),
    [
        (told("click", "Paid", "Untick the “Paid” check box"), {"ticked": False, "role": Role.CHECK_BOX}),
        (told("click", "Wrap", "Choose “Wrap”", "“Wrap” is ticked"), {"ticked": True, "role": Role.MENU_ITEM}),
        (told("click", "B2", "Click cell B2 with ctrl and shift"), {"modifiers": ("ctrl", "shift"), "role": "cell"}),
        (told("double_click", "Name", "Triple-click the “Name” field"), {"count": 3, "role": Role.FIELD}),
        (told("key", None, "Press enter for “OK”", text="enter"), {"command": "OK", "role": None}),
        (told("drag", "Size", "Drag the “Size” slider right until it reads 12", text="right"), {"value": "12"}),
        (told("click", "Blue icon", "Click the blue icon"), {"named": False}),
        (told("click", "Assets", "Click the small arrow before “Assets”"), {"unfolds": True}),
        (
            told("click", "OK", "Click “OK” in the “Print” dialog", "The “Print” dialog closes", window="Print"),
            {"screen": "Print", "effects": (Effect(kind="dialog closes", subject="Print"),)},
        ),
        (
            told("click", "Save", "Click “Save”", "“Order saved” shows"),
            {"effects": (Effect(kind="message shows", text="Order saved"),)},
        ),
    ],
)
def test_a_fact_is_taken_from_its_sentence(step, facts):
    [typed] = released(step).plan.steps
    assert {name: getattr(typed, name) for name in facts} == facts
    assert (typed.description, typed.effect) == (step["description"], step["effect"])


def test_a_step_that_a_model_reworded_takes_its_role_from_its_element():
    element = {"label": "Save", "role": "button", "step": 0}
    assert released(told("click", "Save", "I keep the order"), elements=[element]).plan.steps[0].role == Role.BUTTON


def test_values_choices_and_rows_become_parameters():
    evidence = released(
        told("click", "Edit", "Click the “Edit” link in the row of “Larch Ltd”"),
        told("type", "Amount", "Type a value such as “12” into the “Amount” field", text="12", parameter=True),
        told("type", "Amount", "Type the value for {Amount} into the “Amount” field", text="{Amount}", parameter=True),
        told("type", "PIN", "Type the secret value, which is not recorded, into it", text="{PIN}", parameter=True),
        told("click", "Shipping", "Open the “Shipping” drop-down list"),
        told("click", "Express", "Choose “Express”"),
    )
    assert evidence.parameters == (
        Parameter(name="Row", kind="record", example="Larch Ltd"),
        Parameter(name="Amount", kind="text", example="12"),
        Parameter(name="Amount 2", kind="text"),
        Parameter(name="PIN", kind="secret"),
        Parameter(name="Shipping", kind="choice", example="Express"),
    )
    steps = evidence.plan.steps
    assert [step.enters for step in steps] == [None, "Amount", "Amount 2", "PIN", None, "Shipping"]
    assert (steps[0].row, steps[2].text, steps[5].role) == ("{Row}", "{Amount 2}", Role.OPTION)
    assert decode_evidence(encode(evidence)) == evidence


def test_a_demonstration_stays_with_the_entry_that_the_release_gave_it():
    evidence = released(
        told("click", "Edit", "Click “Edit” in the row of “Larch Ltd”"),
        told("click", "Paid", "Untick the “Paid” check box", "“Paid” is not ticked"),
    )
    assert entry_id_of(evidence) == "43e08a121eb3d374c7b6c71a"


def test_an_edit_and_an_archived_revision_migrate_too():
    plan = {"steps": [told("type", "Name", "Fill it in", text="Ann", parameter=True)]}
    edit = decode_evidence(orjson.dumps({**FACT, "kind": "edit", "entry_id": "e", "plan": plan}))
    entry = {**FACT, "revision": 1, "status": "active", "title": "T", "plan": plan}
    past = {**FACT, "kind": "history", "part": "past", "entry_id": "e", "revision": 1, "entry": entry}
    assert edit.parameters == decode_evidence(orjson.dumps(past)).entry.parameters
    assert edit.parameters == (Parameter(name="Name", kind="text", example="Ann"),)


@pytest.mark.parametrize("plan", [[1], {"steps": 5}, {"steps": [7]}, {"steps": [{"action": "click", "target": 3}]}])
def test_a_broken_plan_is_a_format_error(plan):
    with pytest.raises(FormatError):
        decode_evidence(orjson.dumps({**FACT, "kind": "edit", "entry_id": "e", "plan": plan}))
