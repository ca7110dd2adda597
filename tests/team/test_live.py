"""A live recorder, Kafka, a worker and Weaviate, through the commands that a user types."""

from contextlib import closing

from deploy.local_stack.ports import free_port
from deskwise.runtime.kafka.logs import open_spool
from deskwise.schemas.topics import Topic, TopicMessage
from deskwise.settings import load_settings
from tests.commands import deskwise, deskwise_json, running
from tests.desktop import TASKS, Desktop, Scene, play
from tests.team.replay import on_one_machine, raw, records, subscriber_view
from tests.waiting import wait_for


def test_tasks_done_offline_and_online_give_the_entries_that_one_machine_gives(on_stack, kafka_log, tmp_path):
    tasks = [TASKS["mousepad-line-endings"], TASKS["mousepad-uppercase"]]
    truths = []
    with Desktop() as desktop:
        env = desktop.env | on_stack | {"DESKWISE_IDLE": "120", "DESKWISE_PORT": str(free_port())}
        offline = env | {"DESKWISE_KAFKA": f"127.0.0.1:{free_port()}"}
        with (
            Scene(desktop, tasks[0]) as scene,
            running("record", "--allow", "mousepad", "--yes", env=offline) as recorder,
        ):
            truths.append(play(scene, pace=0.4).steps)
            wait_for(lambda: "waits in the spool" in recorder.log())
            assert deskwise_json("status", env=offline)["spooled"] > 0
        with Scene(desktop, tasks[1]) as scene, running("up", "--allow", "mousepad", env=env):
            truths.append(play(scene, pace=0.4).steps)
            deskwise("label", "--end", env=env)
            wait_for(lambda: len(records(kafka_log, Topic.KNOWLEDGE)) >= 2, "both entries", every=0.5)

    entries = deskwise_json("list")
    for entry, steps in zip(entries, truths, strict=True):
        assert [step["action"] for step in entry["plan"]["steps"]] == [step["action"] for step in steps]
    activity = [TopicMessage(Topic.ACTIVITY, record.key, record.value) for record in raw(kafka_log, Topic.ACTIVITY)]
    assert (
        {entry["id"]: entry for entry in entries} == on_one_machine(activity, tmp_path / "alone") == subscriber_view()
    )
    assert deskwise_json("search", tasks[1].query)[0]["id"] == entries[1]["id"]
    with closing(open_spool(load_settings())) as spool:
        assert spool.read(Topic.ACTIVITY) == []
