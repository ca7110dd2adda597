"""The states of the stages that run in consumer groups, kept in a compacted topic."""

import struct
import threading
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from deskwise.transport.kafka.log import KafkaLog
from deskwise.transport.kafka.reader import stored
from deskwise.transport.kafka.topics import STAGE_STATES
from deskwise.transport.log import Stored

_SOURCE = struct.Struct(">iq")
"""Goes before each state: the partition and the offset of the last record that it covers."""


class _SavedState(NamedTuple):
    partition: int
    offset: int
    value: bytes


class KafkaStates:
    """`States` for a team. Each look-up first reads what other workers have written since the last."""

    def __init__(self, log: KafkaLog) -> None:
        self._log = log
        self._saved: dict[str, _SavedState] = {}
        self._read: dict[int, int] = {}
        self._turn = threading.Lock()
        self.assigned: dict[str, Callable[[], Collection[int]]] = {}
        """For each stage that this worker hosts, its partitions of the stage's topic."""

    def state(self, stage: str, key: str) -> bytes | None:
        saved = self._find(f"{stage}:{key}")
        return saved.value if saved else None

    def states(self, stage: str) -> dict[str, bytes]:
        """Only those of this worker's partitions, so that two workers never sweep one state."""
        ours, prefix = self.assigned[stage](), f"{stage}:"
        with self._turn:
            for partition in range(self._log.partitions(STAGE_STATES)):
                self._catch_up(partition)
            return {
                name.removeprefix(prefix): saved.value
                for name, saved in self._saved.items()
                if name.startswith(prefix) and saved.partition in ours
            }

    def unapplied(self, stage: str, records: list[Stored]) -> list[Stored]:
        """Leaves out those that their key's state already covers, as after a crash between its write and the commit."""
        saved = {key: self._find(f"{stage}:{key}") for key in {record.key for record in records}}
        return [
            record
            for record in records
            if not ((last := saved[record.key]) and last.partition == record.partition and record.offset <= last.offset)
        ]

    def save(self, stage: str, states: Mapping[str, bytes | None], source: tuple[int, int] | None) -> None:
        """`source` is the partition and offset of the last record covered; a sweep has none, and keeps the old one."""
        for key, value in states.items():
            name = f"{stage}:{key}"
            place = source or (self._find(name) or _SavedState(0, -1, b""))[:2]
            self._log.write_state(name, None if value is None else _SOURCE.pack(*place) + value)

    def _find(self, name: str) -> _SavedState | None:
        with self._turn:
            self._catch_up(self._log.partition_of(STAGE_STATES, name))
            return self._saved.get(name)

    def _catch_up(self, partition: int) -> None:
        while batch := self._log.fetch(STAGE_STATES, partition, self._read.get(partition, -1) + 1):
            for record in map(stored, batch):
                if record.value is None:
                    self._saved.pop(record.key, None)
                else:
                    source_partition, offset = _SOURCE.unpack_from(record.value)
                    self._saved[record.key] = _SavedState(source_partition, offset, record.value[_SOURCE.size :])
            self._read[partition] = batch[-1].offset
