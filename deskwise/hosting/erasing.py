"""The stage that deletes from the store: what is erased, and what has had its time."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, cast

from deskwise.hosting.retention import enforce_retention
from deskwise.hosting.stages import LazySink, Output, Stage, StoringEvidence
from deskwise.schemas.erasure import Erasure, decode_erasure
from deskwise.schemas.topics import Topic, to_message
from deskwise.settings import Settings
from deskwise.sinks.erasure.removal import remove_here, remove_through_sinks
from deskwise.transport.log import Stored

if TYPE_CHECKING:
    from deskwise.transport.kafka.log import KafkaLog

_SINK_SECONDS = 20
"""How long the sinks may stand still before the eraser reports it and starts over."""


class Erasing(Stage):
    name = "eraser"
    topic = Topic.ERASURES
    batch = 2
    """Not 1, at which a worker gives a record up after a few crashes."""

    def __init__(self, settings: Settings, sink: LazySink) -> None:
        super().__init__(settings)
        self._lazy = sink

    def process(self, records: list[Stored]) -> Output:
        finished = []
        for erasure in (decode_erasure(record.value) for record in records):
            if erasure.sequel:
                continue
            # With what an attempt that was cut short had found.
            images = {key for each in self._lazy.erased().erasures if each.id == erasure.id for key in each.images}
            erasure = erasure.model_copy(update={"images": tuple(images)})
            if self._settings.kafka:
                remove_through_sinks(self._lazy.sink.store, self._lazy.log, erasure, self._await_sinks)
            else:
                remove_here(self._lazy.sink, self._lazy.log, erasure)
            finished.append(Erasure(id=erasure.id, at=datetime.now(UTC), sequel=True, finished=True))
        return Output([to_message(each) for each in finished])

    def _await_sinks(self) -> None:
        from deskwise.transport.kafka.groups import await_commits

        await_commits(cast("KafkaLog", self._lazy.log), StoringEvidence.name, StoringEvidence.topic, _SINK_SECONDS)

    def sweep(self) -> Output | None:
        enforce_retention(self._settings, self._lazy)
        return self._have_kafka_compact() if self._settings.kafka else None

    def _have_kafka_compact(self) -> Output | None:
        """Kafka never compacts the file that it is writing, and closes an old one only when a record comes."""
        now, erasures = datetime.now(UTC), self._lazy.erased().erasures
        due = now - timedelta(hours=self._settings.activity_hours + self._settings.kafka_compaction_hours)
        ids = {each.id for each in erasures if each.finished and each.at < due}
        ids -= {each.id for each in erasures if each.compacted}
        if not ids:
            return None
        cast("KafkaLog", self._lazy.log).roll()
        return Output([to_message(Erasure(id=key, at=now, sequel=True, compacted=True)) for key in sorted(ids)])
