"""Rebuilds a lost store from the evidence and image topics."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain

from deskwise.runtime.kafka.logs import open_kafka
from deskwise.runtime.kafka.rebuilds import RebuildCheck
from deskwise.runtime.kafka.stages import KafkaContext
from deskwise.runtime.stages.base import Stage, outputs
from deskwise.runtime.stages.sink import ImageStage, SinkStage
from deskwise.schemas.errors import DeskwiseError
from deskwise.schemas.topics import Topic
from deskwise.settings import Settings
from deskwise.sinks.batching import batches
from deskwise.sinks.carrying import carry_revisions_on
from deskwise.transport.kafka.groups import members
from deskwise.transport.kafka.log import KafkaLog
from deskwise.transport.log import Stored


def rebuild(settings: Settings, report: Callable[[str], None]) -> Counter[str]:
    """Can be run again after an interruption, and on a store from an old backup. Counts what it read and made."""
    with closing(open_kafka(settings)) as log:
        if count := members(log, "sink"):
            raise DeskwiseError(
                f"a sink is running in {count} worker(s), and would write the same entries; stop it first"
            )
        context, tally = KafkaContext(settings, log), Counter[str]()
        with closing(context.warm_sink) as sink, RebuildCheck(log).rebuilding():
            carry_revisions_on(lambda: chain.from_iterable(log.scan(Topic.KNOWLEDGE)), sink.store)
            for stage in (ImageStage(context), SinkStage(context)):
                report(f"reading {log.cluster.name(stage.topic)}")
                _replay(log, stage, tally)
            # Only now, so that subscribers never see an entry as it was part of the way through its evidence.
            for ids in batches([row.id for row in sink.store.scan_rows()]):
                messages = sink.rebuild(ids)
                log.append(messages)
                tally["entries"] += len({each.key for each in messages if each.value} & set(ids))
    return tally


def _replay(log: KafkaLog, stage: Stage, tally: Counter[str]) -> None:
    for records in _unerased(log, stage.topic):
        tally[stage.name] += len(records)
        for _, output in outputs(stage, records):
            log.append([message for message in output.messages if message.topic is not Topic.KNOWLEDGE])


def _unerased(log: KafkaLog, topic: Topic) -> Iterator[list[Stored]]:
    """As the topic will be once compaction has acted on its tombstones."""
    for partition in range(log.partitions(topic)):
        erased = {each.key: each.offset for batch in log.scan(topic, partition) for each in batch if each.value is None}
        for batch in log.scan(topic, partition):
            if kept := [each for each in batch if each.offset > erased.get(each.key, -1)]:
                yield kept
