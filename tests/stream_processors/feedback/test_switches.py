import pytest

from deskwise.schemas.entry import Plan, Step
from deskwise.schemas.feedback import Feedback
from deskwise.sinks.filing import entry_id_of
from deskwise.sinks.merging import merge
from deskwise.stream_processors.feedback.calibrator import calibrate
from tests.sinks.evidence import minute, shown, step


def recorded(title, ticked):
    plan = Plan(steps=(step("Document"), Step(action="click", target="Word Wrap", ticked=ticked)))
    return shown(title, title).model_copy(update={"plan": plan})


ON = recorded("Turn on Word Wrap", True)
OFF = recorded("Turn off Word Wrap", False)
UNSEEN = recorded("Turn off Word Wrap", None)


def learned(task, description="", used=None, targets=("Document", "Word Wrap")):
    steps = [{"action": "click", "target": target} for target in targets]
    steps[-1]["description"] = description
    entries = {"e": merge(entry_id_of(used), [used], held=False, retire_after=3).entry} if used else {}
    run = {"run_id": "r", "app": "mousepad", "ui_language": "en", "outcome": "success", "verified_by": "verifier"}
    feedback = Feedback(**run, task=task, steps=steps, used=list(entries), reporter="bot", at=minute(1))
    return calibrate(feedback, entries)[-1]


@pytest.mark.parametrize(
    ("task", "description", "used", "belongs_to"),
    [
        ("Wrap long lines", "", None, ON),
        ("Turn word wrap off in the document", "", None, OFF),
        ("Keep long lines whole", "Uncheck Word Wrap", None, OFF),
        ("Keep long lines whole", "", OFF, OFF),
        ("Disable wrapping", "", ON, OFF),
        ("Enable wrapping", "", OFF, ON),
        ("Keep long lines whole", "Choose “Word Wrap” to untick it", ON, OFF),
        ("Turn off word wrap", "", UNSEEN, UNSEEN),
    ],
)
def test_a_run_merges_with_the_entry_that_leaves_the_box_as_it_did(task, description, used, belongs_to):
    assert entry_id_of(learned(task, description, used)) == entry_id_of(belongs_to)


def test_a_button_that_disables_is_no_box():
    run = learned("Disable the account of Ann", "Click Disable account", targets=("Ann", "Disable account"))
    assert [step.effect for step in run.plan.steps] == [None, None]
