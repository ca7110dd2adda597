"""The conflict check, on screenshots of a real application."""

import cv2
import pytest

from deskwise.runtime.stores import open_sink
from deskwise.schemas.entry import Element, Entry, Plan, Step
from deskwise.screen.screenshots import decode_screenshot
from deskwise.serving.conflicts import look_at
from deskwise.settings import load_settings
from tests.commands import deskwise_json
from tests.desktop import TASKS, Desktop, Layout, Scene, play
from tests.sinks.evidence import shown

STAGES = {"Tools": 0, "Unlock prices": 1, "User": 2, "Password": 2, "Unlock": 2}
PLAN = Plan(
    steps=[
        Step(action="click", target=label, window="Unlock prices" * (at == 2) or None) for label, at in STAGES.items()
    ]
)
ELEMENTS = [Element(label=label, role="button", step=n, shown_from=at) for n, (label, at) in enumerate(STAGES.items())]
ENTRY = Entry(id="1", revision=1, status="active", app="stockroom", title="Unlock", plan=PLAN, elements=ELEMENTS)


@pytest.fixture(scope="module")
def screens(tmp_path_factory):
    """The screen before each click, in a version where `Unlock` is called `Open`."""
    folder = tmp_path_factory.mktemp("screens")
    task, layout = TASKS["stockroom-unlock"], Layout(renamed={"Unlock": "Open"})
    with Desktop(size=(1280, 800), theme="dark") as desktop:
        desktop.screenshot(folder / "nothing.png")
        with Scene(desktop, task, layout=layout) as scene:
            play(scene, pace=0.2, before_pointing=lambda move, _: desktop.screenshot(folder / f"{move.target}.png"))
    return folder


def states(path, scale=1):
    pixels = cv2.resize(decode_screenshot(path.read_bytes()), None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    return {finding.label: finding.state for finding in look_at(pixels, lambda _: None)([ENTRY])}


@pytest.mark.parametrize("scale", [1, 2])
def test_elements_of_later_steps_are_no_conflicts(screens, scale):
    assert states(screens / "Tools.png", scale) == dict.fromkeys(STAGES, "later") | {"Tools": "present"}


def test_a_renamed_control_is_a_conflict_once_its_dialog_shows(screens):
    assert "missing" not in states(screens / "Unlock prices.png").values()
    assert states(screens / "Password.png") == dict.fromkeys(STAGES, "present") | {"Unlock": "missing"}


def test_without_the_application_only_its_first_control_is_a_conflict(screens):
    assert states(screens / "nothing.png") == dict.fromkeys(STAGES, "later") | {"Tools": "missing"}


def test_prompt_says_where_elements_are_and_which_conflict(screens):
    sink = open_sink(load_settings())
    sink.apply(
        [shown("1", "Unlock the prices", (), app="stockroom", elements=ELEMENTS).model_copy(update={"plan": PLAN})]
    )
    sink.close()
    prompt = deskwise_json("prompt", "Unlock the prices", "--screenshot", screens / "Password.png")
    assert [conflict["label"] for conflict in prompt["conflicts"]] == ["Unlock"]
    assert '"Tools" is here: top' in prompt["text"]
