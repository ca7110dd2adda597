import subprocess
import sys

import psutil
import pytest

from tests.desktop import TASKS, Desktop, Layout, Scene, plain, play, replay_coordinates
from tests.desktop.catalogues import catalogue
from tests.waiting import wait_for


@pytest.fixture(scope="module")
def desktop():
    with Desktop(size=(1280, 800)) as desktop:
        yield desktop


def survivors(runtime_folder):
    """Live processes of the desktop that has this folder."""
    found = psutil.process_iter(["environ", "name"])
    return [p.info["name"] for p in found if (p.info["environ"] or {}).get("XDG_RUNTIME_DIR") == runtime_folder]


def test_playing_with_slips_reaches_the_end_state_and_keeps_noise_out_of_the_steps(desktop):
    with Scene(desktop, TASKS["mousepad-uppercase"]) as scene:
        assert not scene.achieved()
        played = play(scene, pace=0.1, slips=True)
        assert scene.achieved(timeout=60)
    assert [(step["action"], step["target"], step["text"]) for step in played.steps] == [
        ("key", None, "ctrl+a"),
        ("click", "Edit", None),
        ("click", "Convert", None),
        ("click", "To Uppercase", None),
        ("key", None, "ctrl+s"),
    ]
    assert "undone" in {noise["kind"] for noise in played.noise}
    assert not any(noise["at"] < step["at"] < noise["until"] for noise in played.noise for step in played.steps)


def test_a_changed_interface_is_followed_by_label_but_not_by_coordinates(desktop):
    task = TASKS["stockroom-sort-ascending"]
    changed = Layout(reordered=True, renamed={"Sort ascending": "A to Z"})
    with Scene(desktop, task) as scene:
        steps = play(scene, pace=0.1).steps
    with Scene(desktop, task) as scene:
        # One by one, since a replay can't see that a loaded machine is late with a menu.
        for step, move in zip(steps, task.moves, strict=True):
            wait_for(lambda move=move: scene.control(move.name or move.target), step["target"])
            replay_coordinates(desktop, [step], pace=0.1)
        assert scene.achieved(timeout=60)
    with Scene(desktop, task, layout=changed) as scene:
        replay_coordinates(desktop, steps[:2], pace=0.1)
        scene.controls()  # Its answer comes after it has handled the clicks.
        assert not scene.achieved()
    with Scene(desktop, task, layout=changed) as scene:
        assert play(scene, pace=0.1).steps[1]["target"] == "A to Z"
        assert scene.achieved(timeout=60)


def test_a_control_that_is_gone_is_named_in_the_error(desktop):
    with (
        Scene(desktop, TASKS["stockroom-sort-ascending"], layout=Layout(gone=("View",))) as scene,
        pytest.raises(TimeoutError, match=r"menu 'View'.*'Reports'"),
    ):
        play(scene, pace=0.1, patience=0.2)


def test_a_menu_that_opens_on_hover_is_played_and_the_hover_is_a_step(desktop):
    with Scene(desktop, catalogue("small")["depot-hover-menu"]) as scene:
        played = play(scene, pace=0.1)
        assert scene.achieved(timeout=60)
    assert [(step["action"], step["target"]) for step in played.steps] == [
        ("hover", "Reports"),
        ("click", "Export stock"),
    ]


def test_a_second_desktop_has_its_own_windows_and_leaves_nothing_behind(desktop):
    with Desktop(size=(800, 600), language="zh", accessibility=False) as other:
        assert other.launch(["mousepad"]).title.startswith("未命名")
        assert not desktop.windows()
        assert "mousepad" in survivors(other.env["XDG_RUNTIME_DIR"])
    wait_for(lambda: not survivors(other.env["XDG_RUNTIME_DIR"]), "its processes to end")
    assert not other.root.exists()


def test_a_killed_test_run_leaves_no_process_behind():
    program = "from tests.desktop import Desktop\nwith Desktop() as d: print(d.root, flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as run:
        root = run.stdout.readline().strip()
        assert "Xvfb" in survivors(f"{root}/run")
        run.kill()
    wait_for(lambda: not survivors(f"{root}/run"), "its processes to end")


@pytest.mark.parametrize("task", (TASKS | catalogue("small")).values(), ids=lambda task: task.name)
def test_task_is_well_formed(task):
    steps = task.steps()
    assert 2 <= len(steps) <= 12
    assert all(step["target"] == plain(step["target"]) for step in steps if step["target"])
    assert sorted(task.fields(task.values(1)).values()) == sorted(task.values(1).values())
