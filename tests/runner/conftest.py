import pytest

from deskwise.runtime.stores import open_sink
from deskwise.schemas.entry import Plan
from deskwise.settings import load_settings
from tests.desktop import CHANGED_DESKTOP, Desktop
from tests.sinks.evidence import shown


@pytest.fixture(scope="module")
def desktop():
    with Desktop(**CHANGED_DESKTOP) as desktop:
        yield desktop


@pytest.fixture
def env(desktop, home):
    return desktop.env | {"DESKWISE_HOME": str(home), "DESKWISE_RUN_PATIENCE": "20"}  # The machine may be loaded.


@pytest.fixture
def teach(home):
    """Stores a task as an agent's trajectory has it: with actions, targets and texts alone."""

    def teach(task):
        steps = [step | {"parameter": step["action"] == "type"} for step in task.steps()]
        for step, move in zip(steps, task.moves, strict=True):
            step["target"] = move.name if move.enters and move.enters.kind == "record" else step["target"]
            step["text"] = step["text"] or move.to or ("{" + step["target"] + "}" if step["parameter"] else None)
        evidence = shown(task.name, task.label, (), app=task.app).model_copy(update={"plan": Plan(steps=steps)})
        sink = open_sink(load_settings())
        sink.apply([evidence])
        sink.close()

    return teach
