"""Every fault in one stream. WEAVIATE_OUTAGE=30 keeps Weaviate down for that many seconds, not just until it shows."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from deploy.local_stack.kafka import Kafka
from deploy.local_stack.weaviate import Weaviate
from deskwise.producers.spool import Spool
from deskwise.runtime.kafka.logs import open_kafka, open_spool
from deskwise.runtime.kafka.worker import topics_of
from deskwise.schemas.activity import Frame
from deskwise.schemas.topics import Topic, TopicMessage, to_message
from deskwise.settings import load_settings
from deskwise.transport.kafka.groups import lags
from deskwise.transport.retries import standing_letters
from tests.commands import running
from tests.sinks.evidence import written
from tests.team.fixtures import apply, isolated
from tests.team.replay import on_one_machine, send, settle, stored_entries, subscriber_view, unnumbered, workstation
from tests.waiting import wait_for

STAGES = ("segmenter", "annotator", "sink")
PARTS = 9


@pytest.fixture
def servers(tmp_path, monkeypatch):
    kafka, weaviate = Kafka(tmp_path / "kafka"), Weaviate(tmp_path / "weaviate")
    with ExitStack() as exits:
        with ThreadPoolExecutor() as pool:
            list(pool.map(exits.enter_context, (kafka, weaviate)))
        apply(monkeypatch, kafka.env | weaviate.env | isolated() | {"DESKWISE_EMBEDDING_MODEL": "all-MiniLM-L6-v2"})
        yield kafka, weaviate


@pytest.mark.timeout(600)
def test_faults_in_mid_stream_lose_nothing_and_double_nothing(servers, tmp_path):
    kafka, weaviate = servers
    settings, began = load_settings(), time.time() - 3600
    activity = sorted((each for n in range(4) for each in workstation(f"desk-{n}", began + 7 * n)), key=lambda e: e.at)
    documents = [written(f"help-{n}", f"Print page {n}", app=f"app-{n % 3}") for n in range(PARTS * 3)]
    size = -(-len(activity) // PARTS)
    parts = [activity[at : at + size] for at in range(0, len(activity), size)]
    unsent = list(documents)

    with ExitStack() as exits:
        log = exits.enter_context(closing(open_kafka(settings)))
        spool = exits.enter_context(Spool(exits.enter_context(closing(open_spool(settings))), log.append, 100))

        def start(*stages):
            with ThreadPoolExecutor() as pool:
                return dict(
                    zip(
                        stages,
                        pool.map(lambda stage: exits.enter_context(running("worker", stage)), stages),
                        strict=True,
                    )
                )

        def flow(*, offline=False):
            """The next part, with its second half twice, as after an acknowledgement that was lost."""
            part = parts.pop(0)
            spool.write(part + part[len(part) // 2 :])
            if not offline:
                send(log, 2 * [unsent.pop() for _ in range(3)])
                wait_for(lambda: not spool.waiting(), "the spool to be sent")

        def caught_up(*stages):
            try:
                settle(log, *stages)
            finally:
                for stage, worker in workers.items():
                    print(stage, worker.poll(), worker.log())

        workers = start(*STAGES)
        flow()
        for topic in (Topic.ACTIVITY, Topic.SEGMENTS, Topic.EVIDENCE, Topic.IMAGES):
            log.append([TopicMessage(topic, "desk-0", b'{"kind": "frame"')])
        where = {"stream": "desk-1", "session": "desk-1-1", "seq": 10**6, "at": began}
        spool.write([Frame(**where, width=64, height=64, full=False, payload=os.urandom(1_100_000))])

        for stage in STAGES:
            flow()
            lags(log, stage, topics_of(settings, log)[stage])  # Takes about as long as the stage needs to begin.
            workers[stage].kill()
        workers = start(*STAGES)

        with running("worker"):
            flow()
        flow()
        kafka.stop()
        flow(offline=True)
        kafka.start()
        caught_up("segmenter")

        weaviate.stop()
        back_at = time.monotonic() + float(os.environ.get("WEAVIATE_OUTAGE", "0"))
        flow()
        wait_for(lambda: "sink waits: Weaviate" in workers["sink"].log(), "the sink to notice", timeout=120)
        wait_for(lambda: time.monotonic() > back_at, "the outage to end", timeout=120)
        weaviate.start()
        flow()
        send(log, unsent)
        assert not parts

        clean = on_one_machine([to_message(record) for record in (*activity, *documents)], tmp_path / "clean")
        caught_up("segmenter", "annotator", "assembler", "sink", "images")
        assert [worker.poll() for worker in workers.values()] == [None] * 3
        entries = stored_entries(settings)
        assert unnumbered(entries) == unnumbered(clean)
        assert sorted(len(entry["sources"]) for entry in entries.values()) == [1] * len(documents) + [4] * 3
        assert subscriber_view() == entries
        assert sorted(each.letter.stage for each in standing_letters(log)) == sorted([*STAGES, "images"])
