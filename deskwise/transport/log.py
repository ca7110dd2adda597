"""What the server, the importers and the commands need from a transport."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from deskwise.schemas.topics import Topic, TopicMessage


class Stored(NamedTuple):
    offset: int
    key: str
    value: bytes | None
    partition: int = 0


class Bounds(NamedTuple):
    """A reader whose cursor lies from `floor` to `last` can go on with no gap. Both are -1 for a new topic."""

    floor: int
    last: int


class Log(Protocol):
    """Safe to share between threads. Every call may raise `UnavailableError`."""

    def append(self, messages: Sequence[TopicMessage]) -> None:
        """Returns once all are durable. Their order is kept within a partition."""

    def read(self, topic: Topic, after: int = -1, limit: int = 500) -> list[Stored]:
        """The next records of a one-partition topic past offset `after`; empty at its end. Offsets may skip."""

    def bounds(self, topic: Topic) -> Bounds:
        """Of a one-partition topic."""

    def close(self) -> None: ...


def records_after(log: Log, topic: Topic, after: int = -1) -> Iterator[Stored]:
    """The rest of a one-partition topic, a batch in memory at a time."""
    while batch := log.read(topic, after):
        yield from batch
        after = batch[-1].offset
