"""Rebuilds a lost store from the evidence and image topics."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing

from deskwise.hosting.logs import open_kafka
from deskwise.hosting.stages import LazySink, Stage, Stretch, later_stages, outputs
from deskwise.schemas.entry import Entry, decode_entry
from deskwise.schemas.errors import DeskwiseError
from deskwise.schemas.segment import Segment
from deskwise.schemas.topics import Topic
from deskwise.settings import Settings
from deskwise.sinks.sink import batches
from deskwise.sinks.store import Changes, Row, Store
from deskwise.transport.kafka.groups import members
from deskwise.transport.kafka.log import KafkaLog
from deskwise.transport.log import Stored


class _NoActivity:
    def of(self, segment: Segment, partition: int) -> Stretch | None:
        return None


def rebuild(settings: Settings, report: Callable[[str], None]) -> Counter[str]:
    """Can be run again after an interruption, and on a store from an old backup. Counts what it read and made."""
    with closing(open_kafka(settings)) as log:
        if count := members(log, "sink"):
            raise DeskwiseError(
                f"a sink is running in {count} worker(s), and would write the same entries; stop it first"
            )
        lazy, tally = LazySink(settings), Counter[str]()
        with closing(lazy.warm) as sink:
            _carry_revisions_on(log, sink.store)
            stages = {stage.name: stage for stage in later_stages(settings, _NoActivity(), lazy)}
            for stage in (stages["images"], stages["sink"]):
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


def _carry_revisions_on(log: KafkaLog, store: Store) -> None:
    """Starts each entry from the last revision that subscribers may have seen, since they ignore those up to it."""
    for records in (batch for fetched in log.scan(Topic.KNOWLEDGE) for batch in batches(fetched)):
        rows = store.rows({record.key for record in records})
        raised: dict[str, Row] = {}
        for record in records:
            entry = decode_entry(record.value) if record.value else None
            # A tombstone has no number. But every revision took an offset, so none before it was higher than its own.
            revision = entry.revision if entry else record.offset + 1
            known = raised.get(record.key) or rows.get(record.key)
            if known is None or known.revision < revision:
                raised[record.key] = _row(record.key, revision, entry, known)
        store.write(Changes(revisions=[row.entry for row in raised.values() if row.entry], rows=list(raised.values())))


def _row(entry_id: str, revision: int, entry: Entry | None, known: Row | None) -> Row:
    if known and entry is None:
        kept = known.entry and known.entry.model_copy(update={"revision": revision})
        return known.model_copy(
            update={"revision": revision, "entry": kept if kept and kept.status != "active" else None}
        )
    return Row(id=entry_id, revision=revision, entry=entry, order=entry_id, held=bool(known and known.held))
