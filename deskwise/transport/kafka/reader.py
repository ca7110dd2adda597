"""Reads one partition at any offset, outside any group."""

import asyncio

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition, errors

from deskwise.transport.kafka.cluster import PATIENCE, Cluster
from deskwise.transport.log import Bounds, Stored


def stored(record: ConsumerRecord) -> Stored:
    return Stored(record.offset, (record.key or b"").decode("utf-8", "replace"), record.value, record.partition)


class Reader:
    """Only for the cluster's loop. It fetches only when asked, and only what is known to be there."""

    def __init__(self, cluster: Cluster, topic: str, partition: int) -> None:
        self._cluster = cluster
        self._place = TopicPartition(topic, partition)
        self._consumer: AIOKafkaConsumer | None = None
        self._turn = asyncio.Lock()
        self._position = -1
        self._end = 0

    async def read(self, first: int, limit: int | None = None) -> list[ConsumerRecord]:
        """The next records from offset `first` on, at most one fetch's worth; empty at the end."""
        async with asyncio.timeout(PATIENCE), self._turn:
            consumer, place = await self._started(), self._place
            if first >= self._end:
                self._end = (await consumer.end_offsets([place]))[place]
                if first >= self._end:
                    return []
            if first != self._position:
                consumer.seek(place, first)
            self._position = -1
            consumer.resume(place)
            try:
                # Offsets that have expired or were compacted away move the position on without a record.
                while not (found := await consumer.getmany(timeout_ms=500, max_records=limit)):
                    if await consumer.position(place) >= self._end:
                        return []
            finally:
                consumer.pause(place)
            records: list[ConsumerRecord] = found[place]
            self._position = records[-1].offset + 1
            self._end = max(self._end, consumer.highwater(place) or 0)
            return records

    async def bounds(self) -> Bounds:
        async with asyncio.timeout(PATIENCE), self._turn:
            consumer, place = await self._started(), self._place
            first = (await consumer.beginning_offsets([place]))[place]
            self._end = (await consumer.end_offsets([place]))[place]
            return Bounds(first - 1, self._end - 1)

    async def close(self) -> None:
        if self._consumer:
            await self._consumer.stop()
            self._consumer = None

    async def _started(self) -> AIOKafkaConsumer:
        if self._consumer is None:
            consumer = await self._cluster.consumer()
            consumer.assign([self._place])
            consumer.seek(self._place, 0)
            consumer.pause(self._place)
            self._consumer = consumer
        if self._place.topic in self._consumer._client.cluster.unauthorized_topics:
            raise errors.TopicAuthorizationFailedError(self._place.topic)
        return self._consumer
