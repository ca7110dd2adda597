"""Creates the topics, with their partitions, retention and compaction."""

import asyncio
from typing import NamedTuple

from aiokafka import errors
from aiokafka.admin import NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from deskwise.schemas.errors import DeskwiseError
from deskwise.schemas.topics import Topic
from deskwise.transport.kafka.cluster import Cluster
from deskwise.transport.kafka.settings import KafkaSettings

STATES = "segmenter-states"
"""The changelog of the segmenter's table."""
STAGE_STATES = "stage-states"
"""The states of every other stage that keeps any."""

_HOUR = 3_600_000
_FOR_EVER = 100 * 365 * 24 * _HOUR
_SET_ON_THE_TOPIC = 1


class TopicLayout(NamedTuple):
    partitions: int
    config: dict[str, str]


def most_bytes(topic: Topic | str) -> int:
    """The largest key and value together. Frames are split to fit Kafka's usual limit; a long document needs more."""
    return 1_000_000 if topic is Topic.ACTIVITY else 8_000_000


def _deleted_after(hours: float) -> dict[str, object]:
    # Kafka deletes only whole, closed files, so they close well within the retention.
    return {"cleanup.policy": "delete", "retention.ms": int(hours * _HOUR), "segment.ms": int(hours * _HOUR / 24) + 1}


def layouts(settings: KafkaSettings, activity_hours: float) -> dict[Topic | str, TopicLayout]:
    lag = int(settings.kafka_compaction_hours * _HOUR) + 1
    compacted: dict[str, object] = {"cleanup.policy": "compact", "max.compaction.lag.ms": lag}
    small_files: dict[str, object] = {"segment.bytes": 4 * 2**20, "max.message.bytes": 4 * 2**20}
    many = settings.kafka_partitions
    table: dict[Topic | str, tuple[int, dict[str, object]]] = {
        Topic.ACTIVITY: (many, _deleted_after(activity_hours)),
        Topic.SEGMENTS: (many, _deleted_after(activity_hours)),
        Topic.STEPS: (many, _deleted_after(activity_hours)),
        # Small files compact soon, and a worker that takes over a partition reads all that hasn't been.
        # Tombstones stay, since Faust's recovery waits for a record at the last offset.
        STATES: (many, compacted | small_files | {"delete.retention.ms": _FOR_EVER}),
        STAGE_STATES: (many, compacted | {"segment.bytes": 16 * 2**20}),
        # The sink must see a record before compaction can let it replace a better one.
        Topic.EVIDENCE: (many, compacted | {"min.compaction.lag.ms": lag // 2}),
        Topic.IMAGES: (many, compacted),
        # A subscriber that comes back after any time must still hear what was deleted.
        Topic.KNOWLEDGE: (1, compacted | {"delete.retention.ms": _FOR_EVER}),
        # What a report teaches is kept as evidence, so like activity it need only outlast an outage.
        Topic.FEEDBACK: (1, _deleted_after(min(activity_hours, settings.feedback_days * 24))),
        Topic.AUDIT: (1, _deleted_after(settings.audit_days * 24)),
        Topic.WORKSTATIONS: (1, compacted | small_files),
        Topic.ERASURES: (1, {"cleanup.policy": "delete", "retention.ms": -1}),
        Topic.DEAD_LETTERS: (1, _deleted_after(activity_hours)),
    }
    found = {}
    for topic, (partitions, config) in table.items():
        # The broker stamps each record, so a sender's clock can neither get it refused nor make it expire.
        shared = {"message.timestamp.type": "LogAppendTime", "max.message.bytes": most_bytes(topic) + 48_588}
        found[topic] = TopicLayout(partitions, {name: str(value) for name, value in (shared | config).items()})
    return found


async def create_topics(cluster: Cluster, wanted: dict[Topic | str, TopicLayout]) -> dict[Topic | str, int]:
    """Creates those that are missing, if this user may. Returns the partitions of each one that the user can see."""
    async with cluster.admin() as admin:
        # Asks for all topics, since asking by name makes some brokers create that topic with their own defaults.
        async def present() -> dict[Topic | str, int]:
            counts = {each["topic"]: len(each["partitions"]) for each in await admin.describe_topics()}
            return {topic: counts[cluster.name(topic)] for topic in wanted if counts.get(cluster.name(topic))}

        found = await present()
        if not (missing := {cluster.name(topic): topic for topic in wanted if topic not in found}):
            return found
        replicas = min(3, len((await admin.describe_cluster())["brokers"]))
        new = []
        for name, topic in missing.items():
            partitions, config = wanted[topic]
            if topic in (Topic.SEGMENTS, STATES):
                partitions = found.get(Topic.ACTIVITY, partitions)
            config = config | {"min.insync.replicas": str(max(1, replicas - 1))}
            new.append(NewTopic(name, partitions, replicas, topic_configs=config))
        coming = set()
        for name, code, *_ in (await admin.create_topics(new)).topic_errors:
            fault = errors.for_code(code)
            if fault in (errors.NoError, errors.TopicAlreadyExistsError):
                coming.add(missing[name])
            elif fault is not errors.TopicAuthorizationFailedError:
                raise DeskwiseError(f"Kafka refused to create {name} with {fault.__name__}; check the broker's log")
        while not coming <= (found := await present()).keys():
            await asyncio.sleep(0.05)
        return found


async def configure_topics(cluster: Cluster, wanted: dict[Topic | str, TopicLayout]) -> list[str]:
    """Brings existing topics level with the settings, and keeps all else that is set on them.

    Returns the names of those that differ and that this user may not change.
    """
    configs = {cluster.name(topic): layout.config for topic, layout in wanted.items()}
    async with cluster.admin() as admin:
        changes = []
        for answer in await admin.describe_configs(
            [ConfigResource(ConfigResourceType.TOPIC, name) for name in configs]
        ):
            for code, _, _, name, entries in answer.resources:
                own = {entry[0]: entry[1] for entry in entries if entry[3] == _SET_ON_THE_TOPIC}
                if not code and own | configs[name] != own:
                    changes.append(ConfigResource(ConfigResourceType.TOPIC, name, own | configs[name]))
        answers = await admin.alter_configs(changes) if changes else []
    return [name for answer in answers for code, _, _, name in answer.resources if code]
