"""The interface changes, runs fail, the entry sinks, a new demonstration replaces it, and the next run succeeds."""

import json

import pytest

from deploy.local_stack.ports import free_port
from tests.commands import deskwise, deskwise_json, running
from tests.desktop import CHANGED_LAYOUT, TASKS, Desktop, Layout, Scene, play
from tests.waiting import wait_for

TASK = TASKS["stockroom-sort-descending"]
NEW_INTERFACE = Layout(renamed={"Sort descending": "Sort from Z to A"})


@pytest.mark.timeout(600)
def test_knowledge_follows_a_changed_interface(home, tmp_path):
    heard = tmp_path / "updates"

    def updates():
        return [json.loads(line) for line in heard.read_text().split("\n")[:-1]]

    def hears(count):
        return wait_for(lambda: len(updates()) >= count and updates(), f"update {count}")[count - 1]

    def demonstrate(layout):
        with Scene(desktop, TASK, layout=layout) as scene:
            deskwise("label", TASK.label)
            play(scene, pace=1.5)  # With no tree, a menu is read from its frame, so the recorder must get its turn.
            assert scene.achieved(timeout=30)
            deskwise("label", "--end")

    def run(status, patience):
        words = "run", TASK.label, "--set", "Item=Zinc washers", "--allow", "stockroom", "--yes"
        return deskwise(*words, env=env | {"DESKWISE_RUN_PATIENCE": patience}, status=status)

    with Desktop() as desktop, heard.open("w") as subscriber:
        env = desktop.env | {"DESKWISE_HOME": str(home), "DESKWISE_PORT": str(free_port())}
        env |= {"DESKWISE_RETIRE_AFTER": "2"}
        with running("up", "--allow", "stockroom", "--yes", env=env), running("watch", stdout=subscriber):
            demonstrate(Layout())
            old = hears(1)["id"]
            score = deskwise_json("search", TASK.label)[0]["score"]

            with Scene(desktop, TASK, layout=NEW_INTERFACE) as scene:
                assert "“Sort descending” is not in the open menu" in run(1, "8").stderr
                sunk = hears(2)["entry"]
                assert (sunk["id"], sunk["runs"]["failed"]) == (old, 1)
                assert "Sort descending" in sunk["plan"]["cautions"][0]
                assert deskwise_json("search", TASK.label)[0]["score"] < score
                run(1, "8")
                assert (hears(3)["op"], hears(3)["id"]) == ("delete", old)
                assert not scene.records()

            demonstrate(NEW_INTERFACE)
            new = hears(4)["entry"]
            assert [step["target"] for step in new["plan"]["steps"]] == ["View", "Sort from Z to A", "{Item}"]

            with Scene(
                desktop, TASK, layout=Layout(**vars(CHANGED_LAYOUT) | {"renamed": NEW_INTERFACE.renamed})
            ) as scene:
                run(0, "30")
                assert scene.achieved(timeout=30)
            wait_for(lambda: updates()[-1]["entry"]["runs"]["succeeded"], "the success to reach the subscriber")

    # Stopping closed any open task, so a run that had been recorded as a person's work would show here.
    (entry,) = deskwise_json("list")
    assert (entry["id"], entry["runs"], entry["self_reported"]["succeeded"]) == (
        new["id"],
        {"succeeded": 1, "failed": 0},
        0,
    )
    assert [source["kind"] for source in entry["sources"]].count("recording") == 1
    assert entry["plan"]["steps"] == new["plan"]["steps"]
