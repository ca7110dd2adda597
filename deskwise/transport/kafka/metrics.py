"""What a worker's stages have done, for Prometheus and for its health check."""

import logging
from collections.abc import Sequence

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from deskwise.schemas.topics import Topic, TopicMessage
from deskwise.transport.log import Stored

_log = logging.getLogger(__name__)

_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 30, 120)


class WorkerMetrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.faults: dict[str, str] = {}
        """What each stage, or the broker, is waiting for."""
        self._records = Counter("deskwise_records", "Records that a stage has finished.", ["stage"], registry=own)
        self._dead = Counter("deskwise_dead_letters", "Records that a stage has set aside.", ["stage"], registry=own)
        self._seconds = Histogram(
            "deskwise_stage_seconds",
            "From taking a batch to durable output.",
            ["stage"],
            registry=own,
            buckets=_SECONDS,
        )
        self._up = Gauge("deskwise_stage_up", "0 while a stage waits for a broker or a store.", ["stage"], registry=own)

    def add(self, stage: str) -> None:
        """Starts its series at zero, so that the first dead letter shows as a rise."""
        for series in (self._records, self._dead, self._seconds):
            series.labels(stage)
        self._up.labels(stage).set_function(lambda: stage not in self.faults and "broker" not in self.faults)

    def wrote(self, stage: str, messages: Sequence[TopicMessage]) -> None:
        self._dead.labels(stage).inc(sum(message.topic is Topic.DEAD_LETTERS for message in messages))

    def finished(self, stage: str, records: Sequence[Stored], seconds: float) -> None:
        self._records.labels(stage).inc(len(records))
        self._seconds.labels(stage).observe(seconds)
        self.recovered(stage)

    def failing(self, part: str, error: Exception) -> None:
        """Logs an outage once, however often the part tries again."""
        if self.faults.get(part) != str(error):
            _log.warning("%s waits: %s", part, error)
        self.faults[part] = str(error)

    def recovered(self, part: str) -> None:
        if self.faults.pop(part, None):
            _log.warning("%s works again", part)
