"""`deskwise run` on real applications, from entries that hold nothing but actions, targets and texts."""

import base64
import json
import subprocess
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np

from deploy.local_stack.ports import free_port
from deskwise.runtime.stores import open_sink
from deskwise.schemas.entry import Element, Plan, Step
from deskwise.settings import load_settings
from tests.commands import DESKWISE, deskwise, deskwise_json, running
from tests.desktop import CHANGED_LAYOUT, TASKS, Scene, play
from tests.desktop.script import click, menu, type_in
from tests.llm.fake import data_of, fake_model
from tests.producers.rig import Stage
from tests.sinks.evidence import shown
from tests.waiting import wait_for


def command(task, *words):
    return "run", task.label, "--allow", task.app, *words


def test_it_checks_everything_first_then_types_a_secret_and_keeps_it_nowhere(desktop, env, home, teach):
    teach(task := TASKS["stockroom-unlock"])
    with Scene(desktop, task, task.values(1), CHANGED_LAYOUT) as scene:
        password = scene.values["password"]
        values = "--set", "User=purchasing", "--set", f"Password={password}"
        pointer = desktop.pointer()
        assert "Password=VALUE" in deskwise(*command(task, "--yes"), env=env, status=2).stderr
        assert "--yes" in deskwise(*command(task, *values), env=env, status=2).stderr
        hasty = env | {"DESKWISE_RUN_PATIENCE": "1"}
        elsewhere = deskwise("run", task.label, "--allow", "mousepad", *values, "--yes", env=hasty, status=1)
        assert "no allowed window" in elsewhere.stderr
        deskwise("run", f"bake a cake with {password}", "--allow", task.app, *values, env=env, status=1)
        assert [gap["task"] for gap in deskwise_json("gaps")] == ["bake a cake with {…}"]
        assert desktop.pointer() == pointer

        done = deskwise(*command(task, *values, "--yes", "--json"), env=env)
        assert scene.achieved(timeout=30)
    assert json.loads(done.stdout)["verified_by"] == "self"
    assert [entry["runs"]["succeeded"] for entry in deskwise_json("list")] == [1]
    assert password not in done.stdout + done.stderr
    assert not [path for path in home.rglob("*") if path.is_file() and password.encode() in path.read_bytes()]


def test_it_takes_its_entry_from_a_server_and_reports_through_kafka(desktop, env, teach, on_kafka, tmp_path):
    teach(task := TASKS["stockroom-sort-descending"])
    port = free_port()
    with running("worker", "calibrator", "sink"), running("serve", "--port", port), Scene(desktop, task) as scene:
        token = deskwise("token", "add", "agent", "--role", "report").stdout.strip()
        remote = {"DESKWISE_URL": f"http://127.0.0.1:{port}", "DESKWISE_TOKEN": token, "DESKWISE_KAFKA": ""}
        deskwise(*command(task, "--yes"), env=env | remote | {"DESKWISE_HOME": str(tmp_path / "elsewhere")})
        assert scene.achieved(timeout=30)
        wait_for(lambda: deskwise_json("list")[0]["self_reported"]["succeeded"], "the run to count", every=1)


def teach_in_a_page(title, *steps, roles=()):
    elements = [Element(label=s.target, role=role, appearance="grey") for s, role in zip(steps, roles, strict=False)]
    known = {"plan": Plan(steps=steps), "elements": tuple(elements)}
    with closing(open_sink(load_settings())) as sink:
        sink.apply([shown("page", title, (), app="chromium").model_copy(update=known)])


def test_a_bare_box_a_date_and_a_menu_that_a_page_draws_are_worked(desktop, env):
    teach_in_a_page(
        "Remind a team",
        Step(action="click", target="Logistics", effect="“Logistics” is ticked"),
        Step(action="type", target="Due by", text="03/05/2027"),
        Step(action="click", target="Actions", effect="A menu opens"),
        Step(action="click", target="Send reminders", effect="The menu closes"),
        roles=("check box", "field", "menu", "menu item"),
    )
    page = """<title>Teams</title><body style="font:14px sans-serif;margin:40px">
        <table><tr><td width=70><input type=checkbox id=box><td>Logistics</table>
        <p><label>Due by <input type=date id=due></label><p><button onclick="list.hidden=false">Actions</button>
        <div id=list hidden style="border:1px solid;width:160px;padding:8px">
        <p>Export<p onclick="document.title=box.checked+' '+due.value;list.hidden=true">Send reminders</div>
        <p style="position:fixed;top:40px;left:500px">Send reminders"""
    with Stage(desktop) as stage:
        stage.browser(stage.site({"/": page}), "Teams")
        deskwise("run", "Remind a team", "--allow", "chromium", "--yes", env=env)
        desktop.wait_for_window("^true 2027-03-05 - ")


def test_a_button_in_every_row_is_clicked_in_its_own_and_in_no_other(desktop, env):
    step = Step(action="click", target="Archive", description="Click “Archive” in the row of “Logistics”")
    teach_in_a_page("Archive a team", step)
    cells = "<tr height=40><td width=200>{0}<td><button onclick=\"document.title+=' {0}'\">Archive</button>"
    page = "<title>Teams</title><table>" + "".join(map(cells.format, ("Accounting", "Logistics", "Marketing")))
    with Stage(desktop) as stage:
        stage.browser(stage.site({"/": page}), "Teams")
        words = "run", "Archive a team", "--allow", "chromium", "--yes"
        deskwise(*words, env=env)
        deskwise(*words, "--set", "Logistics=Marketing", env=env)
        hasty = env | {"DESKWISE_RUN_PATIENCE": "1"}
        deskwise(*words, "--set", "Logistics=Purchasing", env=hasty, status=1)
        desktop.wait_for_window("^Teams Logistics Marketing - ")


def test_what_is_ticked_already_stays_ticked(desktop, env, teach):
    teach(task := TASKS["mousepad-line-numbers"])
    with Scene(desktop, task) as scene:
        scene.task = replace(task, script=menu("View", "Line Numbers"))
        play(scene, pace=0.2)
        deskwise(*command(task, "--yes"), env=env)
        assert scene.achieved(timeout=30)


def test_the_abort_key_stops_it_and_costs_the_entry_nothing(desktop, env, teach):
    task = replace(TASKS["stockroom-report"], script=[click("Nowhere"), type_in(None, "late")])
    teach(task)
    with Scene(desktop, task):
        words = [*DESKWISE, *command(task, "--yes")]
        env |= {"DESKWISE_RUN_PATIENCE": "120"}
        with subprocess.Popen(words, env=env, stderr=subprocess.PIPE, text=True) as run:
            assert any(line.startswith("1/2") for line in run.stderr)
            desktop.key("ctrl+alt+shift+x")
            assert "aborted" in run.stderr.read()
    assert run.returncode == 1
    assert deskwise_json("list")[0]["runs"] == {"succeeded": 0, "failed": 0}


def test_a_model_chooses_the_actions_and_sees_neither_values_nor_other_windows(desktop, env, teach):
    teach(task := TASKS["stockroom-unlock"])
    choices = [{"action": "click", "x": 5, "y": 5}]
    for step in task.steps():
        choices.append(step | {"text": "{" + step["target"] + "}"} if step["action"] == "type" else step)
    choices.append({"action": "done"})
    with (
        Scene(desktop, task, layout=CHANGED_LAYOUT) as scene,
        fake_model(lambda request: choices[len(data_of(request)["done"])]) as model,
    ):
        values = [word for pair in task.fields(scene.values).items() for word in ("--set", "=".join(pair))]
        done = deskwise(*command(task, *values, "--yes", "--json"), env=env | model.env)
        assert scene.achieved(timeout=30)
    last = model.requests[-1]
    assert json.loads(done.stdout)["verified_by"] == "self"
    assert "Unlock prices" in data_of(last)["guidance"]
    assert "no allowed window" in data_of(last)["done"][0]["result"]
    assert scene.values["password"] not in json.dumps(model.requests)
    picture = base64.b64decode(last["messages"][-1]["content"][0]["image_url"]["url"].partition(",")[2])
    pixels = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR)
    assert pixels[:, 400:].any()
    assert not pixels[:, :300].any()


def test_a_drag_onto_a_heading_ends_in_the_list_under_it(desktop, env, teach):
    task = TASKS["stockroom-pick-list"]
    teach(task := replace(task, script=task.script[:1]))
    with Scene(desktop, task, layout=CHANGED_LAYOUT) as scene:
        deskwise(*command(task, "--yes"), env=env)
        assert [record["item"] for record in wait_for(scene.records, "the drop")] == ["Hex bolts"]
