"""Finds a segment's activity in a partition that many workstations share, reading that partition once."""

from collections import OrderedDict, deque
from itertools import takewhile
from typing import NamedTuple

from aiokafka import ConsumerRecord

from deskwise.schemas.topics import Topic
from deskwise.transport.kafka.log import CLOCK_HEADER, KafkaLog
from deskwise.transport.kafka.reader import stored
from deskwise.transport.log import Stored

_RECORD_BYTES = 350
"""What a cached record costs beside its value."""
_FAR_AHEAD = 200_000
"""Records. A task that starts so far past the cache follows a time in which another worker had the partition."""


class Arrival(NamedTuple):
    record: Stored
    at: float
    """When the broker took it, by the broker's clock."""
    sent_at: float | None
    """The same moment by the sender's clock."""


def _arrival(record: ConsumerRecord) -> Arrival:
    clock = dict(record.headers).get(CLOCK_HEADER) or b""
    return Arrival(stored(record), record.timestamp / 1000, int(clock) if clock.isdigit() and len(clock) < 13 else None)


def _cost(arrival: Arrival) -> int:
    return _RECORD_BYTES + len(arrival.record.value or b"")


class ActivityCache:
    """Keeps, for each stream, all of its records from some offset up to where its partition has been read.

    Segments come in the order in which they end, so reading only ever moves on. What it passes belongs to tasks that
    are still open, and stays until their segments come. For one thread.
    """

    def __init__(self, log: KafkaLog, most_bytes: float) -> None:
        self._log, self._most_bytes = log, most_bytes
        self._next: dict[int, int] = {}
        self._streams: OrderedDict[tuple[int, str], deque[Arrival]] = OrderedDict()
        self.size = 0

    def between(self, partition: int, stream: str, first: int, last: int) -> list[Arrival] | None:
        """The stream's records from offset `first` to `last`, which are both its own. None if they have expired."""
        wanted, position = (partition, stream), self._next.get(partition, first)
        held = self._streams.get(wanted)
        if (first < position and not (held and held[0].record.offset <= first)) or first > position + _FAR_AHEAD:
            for key in [key for key in self._streams if key[0] == partition]:
                self._forget(key)
            position = first
        self._next[partition] = position
        while self._next[partition] <= last and self._read_on(wanted, first):
            pass
        # A stream's later tasks never start before this one does.
        self._trim(wanted, first)
        found = list(takewhile(lambda each: each.record.offset <= last, self._streams.get(wanted, ())))
        return found if found and (found[0].record.offset, found[-1].record.offset) == (first, last) else None

    def _read_on(self, wanted: tuple[int, str], first: int) -> bool:
        partition = wanted[0]
        records = self._log.fetch(Topic.ACTIVITY, partition, self._next[partition])
        for arrival in map(_arrival, records):
            key = partition, arrival.record.key
            self._streams.setdefault(key, deque()).append(arrival)
            self._streams.move_to_end(key)
            self.size += _cost(arrival)
            self._next[partition] = arrival.record.offset + 1
        self._trim(wanted, first)
        while self.size > self._most_bytes and (quietest := next((k for k in self._streams if k != wanted), None)):
            self._forget(quietest)
        return bool(records)

    def _trim(self, key: tuple[int, str], first: int) -> None:
        held = self._streams.get(key)
        while held and held[0].record.offset < first:
            self.size -= _cost(held.popleft())

    def _forget(self, key: tuple[int, str]) -> None:
        self.size -= sum(map(_cost, self._streams.pop(key)))
