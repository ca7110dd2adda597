"""A lost store comes back from Kafka."""

from contextlib import closing

import httpx

from deploy.local_stack.ports import free_port
from deskwise.runtime.stores import open_store
from deskwise.schemas.evidence import Image
from deskwise.schemas.topics import Topic, TopicMessage
from deskwise.settings import load_settings
from tests.commands import deskwise
from tests.sinks.evidence import THREE_TASKS, edited, ran, shown
from tests.team.replay import hosted, records, send, settle, stored_entries, subscriber_view, unnumbered
from tests.waiting import wait_for

FIND, WRAP, SORT = THREE_TASKS


def test_the_last_record_of_an_id_is_the_one_that_stands_so_compaction_loses_nothing(kafka_log):
    by_model = FIND.model_copy(update={"rank": (0, 1), "title": "Look for a word", "titled_by": "model"})
    report = ran("run-1", FIND, "failure")
    send(kafka_log, [by_model, FIND, report, ran("run-1", FIND, "success", by="self")])
    with hosted("sink"):
        settle(kafka_log, "sink")
    compacted = {evidence.id: evidence for evidence in records(kafka_log, Topic.EVIDENCE)}
    assert compacted == {FIND.id: by_model, report.id: report}


def test_a_lost_store_is_rebuilt_and_subscribers_miss_nothing_afterwards(on_stack, kafka_log, monkeypatch):
    picture, erased = Image.of(b"picture", "image/png"), shown("erased", "Tell a secret", ("Secret", "Tell"))
    with hosted("sink"):
        history = [
            [picture, *THREE_TASKS],
            *([edited(task, at, title=f"At {at}") for task in (FIND, WRAP)] for at in (20, 21)),
        ]
        for batch in [*history, [edited(WRAP, 22, deleted=True)]]:
            send(kafka_log, batch)
            settle(kafka_log, "sink")
        assert "stop it first" in deskwise("rebuild", status=1).stderr
    before = stored_entries(load_settings())
    assert sorted(entry["revision"] for entry in before.values()) == [1, 3]
    send(kafka_log, [erased])
    kafka_log.append([TopicMessage(Topic.EVIDENCE, erased.id, None, erased.app)])

    monkeypatch.setenv("DESKWISE_WEAVIATE_PREFIX", on_stack["DESKWISE_WEAVIATE_PREFIX"] + "New")
    with hosted("sink", metrics_port=(port := free_port())):
        wait_for(lambda: "deskwise rebuild" in httpx.get(f"http://127.0.0.1:{port}/healthz").text, "the sink to refuse")
    assert "active entries: 2" in deskwise("rebuild").stdout
    assert stored_entries(load_settings()) == before == subscriber_view()
    with closing(open_store(load_settings())) as store:
        assert store.image(picture.hash) == picture

    send(kafka_log, [edited(FIND, 30, title="Later"), shown("again", WRAP.title, ("Document", "Word Wrap"), at=31)])
    with hosted("sink"):
        settle(kafka_log, "sink")
    after = stored_entries(load_settings())
    assert {"Later", WRAP.title} < {entry["title"] for entry in after.values()}
    assert unnumbered(subscriber_view()) == unnumbered(after)
