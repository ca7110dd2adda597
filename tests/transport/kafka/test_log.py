"""Kafka as a log: its topics, its limits, and the annotator's cache over it."""

import random
import time
from contextlib import closing

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import RecordsToDelete
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from deploy.local_stack.ports import free_port
from deskwise.runtime.choice import open_backend
from deskwise.runtime.kafka.logs import open_kafka
from deskwise.schemas.errors import FormatError
from deskwise.schemas.topics import Topic, TopicMessage
from deskwise.settings import load_settings
from deskwise.transport.kafka.activity import ActivityCache
from tests.commands import deskwise
from tests.sinks.evidence import shown
from tests.team.replay import raw, send
from tests.waiting import wait_for


@pytest.fixture(params=["journal", "kafka"])
def log(request):
    if request.param == "kafka":
        request.getfixturevalue("on_kafka")
    with open_backend(load_settings()) as backend:
        log = backend.log
        yield log


def test_a_log_gives_back_what_it_took_from_any_cursor(log):
    assert (log.bounds(Topic.KNOWLEDGE), log.read(Topic.KNOWLEDGE)) == ((-1, -1), [])
    sent = [("a", b"1"), ("键", None), *((f"k{number}", random.randbytes(400_000)) for number in range(5))]
    log.append([TopicMessage(Topic.KNOWLEDGE, *pair) for pair in sent])
    read = []
    while batch := log.read(Topic.KNOWLEDGE, read[-1].offset if read else -1, 3):
        assert len(batch) <= 3
        read += batch
    assert [(record.key, record.value) for record in read] == sent
    assert log.bounds(Topic.KNOWLEDGE) == (-1, read[-1].offset)
    assert log.read(Topic.KNOWLEDGE, read[0].offset, 1) == [read[1]]
    assert log.read(Topic.KNOWLEDGE, read[-1].offset + 100) == []


def config(log, topic):
    async def describe():
        async with log.cluster.admin() as admin:
            (answer,) = await admin.describe_configs(
                [ConfigResource(ConfigResourceType.TOPIC, log.cluster.name(topic))]
            )
        return {entry[0]: entry[1] for entry in answer.resources[0][4]}

    return log.cluster.run(describe())


def test_topics_keep_and_compact_as_the_settings_say(kafka_log):
    assert kafka_log.prepare() == []
    assert config(kafka_log, Topic.ACTIVITY)["retention.ms"] == str(72 * 3_600_000)
    assert config(kafka_log, Topic.ERASURES)["retention.ms"] == "-1"
    for topic in (Topic.EVIDENCE, Topic.IMAGES, Topic.KNOWLEDGE):
        assert config(kafka_log, topic)["cleanup.policy"] == "compact"
    assert [kafka_log.partitions(topic) for topic in (Topic.ACTIVITY, Topic.KNOWLEDGE)] == [2, 1]

    with closing(open_kafka(load_settings(activity_hours=1))) as changed:
        changed.prepare()
    wait_for(lambda: config(kafka_log, Topic.ACTIVITY)["retention.ms"] == "3600000")


def test_all_evidence_of_an_application_shares_a_partition_in_order(kafka_log):
    send(kafka_log, [shown(f"task-{number}") for number in range(20)])
    found = raw(kafka_log, Topic.EVIDENCE)
    assert [record.key for record in found] == [f"task-{number}" for number in range(20)]
    assert len({record.partition for record in found}) == 1


def test_a_record_over_the_limit_is_refused_before_anything_is_sent(kafka_log):
    with pytest.raises(FormatError, match="over the 1,000,000"):
        kafka_log.append([TopicMessage(Topic.ACTIVITY, "w", b"x"), TopicMessage(Topic.ACTIVITY, "w", bytes(1_000_000))])
    kafka_log.append([TopicMessage(Topic.ACTIVITY, "w", largest := random.randbytes(999_999))])
    assert [record.value for record in raw(kafka_log, Topic.ACTIVITY)] == [largest]


def test_a_sender_with_a_wrong_clock_is_stamped_by_the_broker(kafka_log, monkeypatch):
    now = time.time()
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: now + 400 * 86_400)
        kafka_log.append([TopicMessage(Topic.FEEDBACK, "k", b"x")])
    assert kafka_log.fetch(Topic.FEEDBACK, 0, 0)[0].timestamp / 1000 == pytest.approx(now, abs=120)


@pytest.mark.parametrize(
    ("arguments", "env", "status", "words"),
    [
        (["worker"], {}, 2, "DESKWISE_KAFKA"),
        (["worker"], {"DESKWISE_KAFKA": "kafka://host:9092"}, 2, "kafka.example:9092"),
        (["worker"], {"DESKWISE_KAFKA": "CLOSED"}, 1, "nothing answers"),
        (["worker", "sorter"], {"DESKWISE_KAFKA": "CLOSED"}, 2, "segmenter, annotator"),
        (["rebuild"], {"DESKWISE_KAFKA": "CLOSED", "DESKWISE_KAFKA_CA": "nowhere.pem"}, 2, "nowhere.pem"),
    ],
)
def test_a_mistake_gives_one_line_with_the_cause_and_the_fix(arguments, env, status, words):
    env = {name: value.replace("CLOSED", f"127.0.0.1:{free_port()}") for name, value in env.items()}
    (line,) = deskwise(*arguments, env=env, status=status).stderr.splitlines()
    assert words in line
    assert ";" in line


@pytest.fixture
def crowded(monkeypatch, on_kafka):
    """One partition with 30 tasks of 6 workstations, and each task's stream and offsets, in the order of their ends."""
    monkeypatch.setenv("DESKWISE_KAFKA_PARTITIONS", "1")
    chance = random.Random(1)
    streams = [f"w{chance.randrange(6)}" for _ in range(600)]
    own = {stream: [at for at, each in enumerate(streams) if each == stream] for stream in set(streams)}
    tasks = [(stream, found[at : at + 20]) for stream, found in own.items() for at in range(0, len(found), 20)]
    with closing(open_kafka(load_settings())) as log:
        log.append([TopicMessage(Topic.ACTIVITY, stream, chance.randbytes(20_000)) for stream in streams])
        yield log, sorted(tasks, key=lambda task: task[1][-1])


def offsets(cache, stream, task):
    return [each.record.offset for each in cache.between(0, stream, task[0], task[-1])]


def test_a_shared_partition_is_read_once(crowded, monkeypatch):
    log, tasks = crowded
    fetched, fetch = [], log.fetch
    monkeypatch.setattr(log, "fetch", lambda *place: fetched.extend(found := fetch(*place)) or found)
    cache = ActivityCache(log, 100e6)
    for number, (stream, task) in enumerate(tasks):
        assert offsets(cache, stream, task) == task
        if number == 6:  # By now it has gone back for each task that began before the first one did.
            fetched.clear()
    assert len(fetched) == len({record.offset for record in fetched}) > 300
    assert cache.size < 6 * 20 * 21_000


def test_a_small_cache_stays_small_and_is_still_right(crowded):
    log, tasks = crowded
    cache = ActivityCache(log, 1e6)
    for stream, task in tasks[::-3] + tasks[::2]:
        assert offsets(cache, stream, task) == task
        assert cache.size <= 1e6


def test_activity_that_has_expired_is_never_passed_off_as_whole(crowded):
    log, tasks = crowded
    stream, task = tasks[0]

    async def expire():
        async with log.cluster.admin() as admin:
            await admin.delete_records({TopicPartition(log.cluster.name(Topic.ACTIVITY), 0): RecordsToDelete(task[1])})

    log.cluster.run(expire())
    cache = ActivityCache(log, 100e6)
    assert cache.between(0, stream, task[0], task[-1]) is None
    assert offsets(cache, *tasks[-1]) == tasks[-1][1]
