"""Real desktop work becomes knowledge, through the commands that a user types."""

import json
import re
import shutil
import time
from contextlib import closing

import pytest

from deploy.local_stack.ports import free_port
from deskwise.commands.demo import RECORDING
from deskwise.schemas.activity import decode_activity
from deskwise.schemas.topics import Topic
from deskwise.transport.journal import Journal
from tests.commands import deskwise, deskwise_json, running
from tests.desktop import TASKS, Desktop, Scene, play
from tests.waiting import wait_for

COORDINATES = re.compile(r"\b\d{2,4}\s*,\s*\d{2,4}\b|\b[xy]\s*[=:]\s*\d|\d\s?px\b")


@pytest.fixture(scope="module")
def desktop():
    with Desktop() as desktop:
        yield desktop


def up(desktop, home, *apps, idle=120):
    """A loaded machine can stall a script for seconds, which a short idle threshold would take for the task's end."""
    allow = [word for app in apps for word in ("--allow", app)]
    env = desktop.env | {"DESKWISE_HOME": str(home), "DESKWISE_PORT": str(free_port())}
    return running("up", *allow, "--yes", "--idle", idle, env=env)


def entries(count):
    return wait_for(
        lambda: found if len(found := deskwise_json("list")) >= count else None, f"{count} entries", every=1
    )


def assert_steps(entry, true_steps):
    steps = entry["plan"]["steps"]
    assert [(step["action"], step["text"]) for step in steps] == [(true["action"], true["text"]) for true in true_steps]
    assert [step["target"] for step in steps] == [
        true["target"] or step["target"] for step, true in zip(steps, true_steps, strict=True)
    ]


@pytest.mark.timeout(600)
def test_three_unlabelled_tasks_in_two_applications_become_entries_that_paraphrases_find(desktop, home):
    tasks = [TASKS[name] for name in ("mousepad-replace", "featherpad-sort-lines", "mousepad-uppercase")]
    truths = []
    with up(desktop, home, "mousepad", "featherpad"):
        for task in tasks:
            with Scene(desktop, task) as scene:
                truths.append(play(scene, pace=0.5).steps)
                assert scene.achieved(timeout=30)
                capture_goes_on(home)
            found = entries(len(truths))  # Its window has gone, which ends the task.

        assert [entry["app"] for entry in found] == [task.app for task in tasks]
        for task, entry, true_steps in zip(tasks, found, truths, strict=True):
            assert_steps(entry, true_steps)
            assert not COORDINATES.search(json.dumps([entry["title"], entry["plan"], entry["elements"]]))
            assert deskwise_json("search", task.query)[0]["id"] == entry["id"]
        prompt = deskwise("prompt", tasks[0].query).stdout
    assert "Find and Replace" in prompt
    assert found[0]["elements"][0]["position"] in prompt


def test_a_task_is_learned_when_the_hands_rest(desktop, home):
    with Scene(desktop, TASKS["mousepad-uppercase"]) as scene, up(desktop, home, "mousepad", idle=2):
        play(scene, pace=0.3)
        assert entries(1)[0]["app"] == "mousepad"


def test_a_task_survives_kill_9_and_is_learned_once(desktop, home):
    with Scene(desktop, TASKS["mousepad-line-endings"]) as scene:
        with up(desktop, home, "mousepad") as process:
            played = play(scene, pace=0.5)
            capture_goes_on(home)
            process.kill()
            process.wait()
        with up(desktop, home, "mousepad"):
            entries(1)
    (entry,) = deskwise_json("list")
    assert_steps(entry, played.steps)
    assert (entry["revision"], len(entry["sources"])) == (1, 1)


def capture_goes_on(home):
    now = time.time()
    wait_for(lambda: last_written(home) > now + 1, "a second of capture after the task")


def last_written(home):
    with closing(Journal(home / "journal.db")) as journal:
        (record,) = journal.read(Topic.ACTIVITY, journal.bounds(Topic.ACTIVITY).last - 1, 1)
    return decode_activity(record.value).at


def test_the_demo_needs_no_display_and_leaves_nothing_behind(home):
    shown = deskwise("demo", env={"DISPLAY": ""}).stdout
    assert "Find and Replace" in shown.partition("deskwise prompt")[2]
    assert "Set “Reference” to “Facilities 4450” (5 of 5 demonstrations)" in shown
    assert not home.exists()


def test_a_truncated_recording_gives_what_is_readable_and_importing_twice_changes_nothing(tmp_path):
    cut_short = shutil.copytree(RECORDING, tmp_path / "cut short")
    data = max(cut_short.iterdir(), key=lambda path: path.stat().st_size)
    data.write_bytes(data.read_bytes()[: data.stat().st_size * 2 // 3])
    assert "cut short" in deskwise("import", cut_short).stderr
    assert deskwise_json("list")

    deskwise("import", RECORDING)
    whole = deskwise_json("list")
    assert [len(entry["sources"]) for entry in whole] == [1, 1, 1]
    deskwise("import", RECORDING, cut_short)
    assert deskwise_json("list") == whole


@pytest.mark.parametrize(
    ("arguments", "env", "status", "words"),
    [
        (["up", "--allow", "mousepad", "--yes"], {"DISPLAY": ""}, 1, "DISPLAY"),
        (["import", "nowhere.json"], {}, 2, "nowhere.json"),
        (["list"], {"DESKWISE_IDLE": "soon"}, 2, "DESKWISE_IDLE"),
    ],
)
def test_a_mistake_gives_one_line_with_the_cause_and_the_fix(arguments, env, status, words):
    (line,) = deskwise(*arguments, env=env, status=status).stderr.splitlines()
    assert words in line
    assert ";" in line
