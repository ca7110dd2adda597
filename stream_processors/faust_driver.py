"""Faust's aiokafka driver, changed where its defaults would lose activity or can't keep up with it.

This leans on Faust's inner workings, so pyproject.toml holds Faust to one minor release.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import faust
from aiokafka import AIOKafkaConsumer, ConsumerRecord, errors
from faust.auth import SASLCredentials, SSLCredentials
from faust.tables.recovery import Recovery
from faust.transport.drivers import aiokafka as driver
from faust.types import TP

from deskwise.transport.kafka.cluster import PATIENCE, Cluster
from deskwise.transport.kafka.groups import FETCH_WAIT_MS, NEVER_SECONDS, REBALANCE_SECONDS

_FETCH_BYTES = 2 * 2**20
"""From each partition. On a backlog, each fetch costs two round trips to the broker, whatever its size."""
_UNPACKED_RECORDS = 5000
"""About two such fetches. The rest wait compressed, which bounds memory."""


class _WholeFetches:
    """Makes one event of all that a fetch brought from a partition, with the records as its headers.

    Faust spends far longer on an event than the segmenter does on a record. Its buffer also counts events and not
    bytes, and a fetch has a known size. A changelog's records stay single, since Faust itself applies them.
    """

    changelog: str

    def iterate(self, fetched: Mapping[TP, list[ConsumerRecord]]) -> Iterator[tuple[TP, ConsumerRecord]]:
        for place, records in fetched.items():
            if place.topic == self.changelog:
                yield from ((place, record) for record in records)
            elif records:
                yield place, replace(records[-1], key=None, value=b"", headers={"records": records})


class _Thread(driver.AIOKafkaConsumerThread):  # type: ignore[misc]
    def _create_worker_consumer(self, transport: Any) -> AIOKafkaConsumer:
        consumer = super()._create_worker_consumer(transport)
        consumer._fetch_max_wait_ms = FETCH_WAIT_MS
        return consumer

    async def _commit(self, offsets: Mapping[TP, int]) -> bool:
        """Faust ends the worker when a commit fails. All that it costs is a replay, and the next one may succeed."""
        try:
            async with asyncio.timeout(PATIENCE / 4):
                own = {
                    driver.ensure_aiokafka_TP(place): at for place, at in offsets.items() if place in self.assignment()
                }
                await self._ensure_consumer().commit(own)
        except (errors.KafkaError, OSError):
            return False
        return True

    async def highwaters(self, *places: TP) -> object:
        return await _patiently(super().highwaters, places)

    async def earliest_offsets(self, *places: TP) -> object:
        return await _patiently(super().earliest_offsets, places)


async def _patiently(ask: Callable[..., Awaitable[object]], places: tuple[TP, ...]) -> object:
    while True:
        with suppress(errors.KafkaTimeoutError):
            return await ask(*places)


class _Consumer(driver.Consumer):  # type: ignore[misc]
    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    def _filter_tps_with_pending_acks(self, topics: object = None) -> Iterator[TP]:
        return iter([TP(self.app.source, partition) for partition in self.app.finished])

    def _new_offset(self, place: TP) -> int | None:
        """Only what the agent has made durable. Faust also acknowledges events that failed or that it skipped."""
        self._acked[place].clear()
        self._acked_index[place].clear()
        offset: int | None = self.app.finished.get(place.partition)
        return offset

    async def _commit_offsets(self, offsets: Mapping[TP, int], start_new_transaction: bool = True) -> bool:
        """Faust counts a failed commit as made, and so would not try again until the partition has new records."""
        generation = self.app.consumer_generation_id
        own = {place: at for place, at in offsets.items() if place in self.assignment()}
        made = bool(own and await self._commit(own))
        if made and generation == self.app.consumer_generation_id:
            self._committed_offset.update(own)
        return made

    async def _add_gap(self, place: TP, offset_from: int, offset_to: int) -> None:
        """The offsets between two events are no gap here."""

    def on_buffer_full(self, place: TP) -> None:
        """Delivery waits for room, which holds fetching back without a pause that must be undone."""


class _Transport(driver.Transport):  # type: ignore[misc]
    Consumer = _Consumer


class _Recovery(Recovery):  # type: ignore[misc]
    async def _wait(self, work: object, timeout: object = None) -> None:
        """Without a limit: Faust takes a timeout for a stop, and then stays in the group but never reads again."""
        await super()._wait(work)

    async def on_recovery_completed(self, generation_id: int = 0) -> None:
        await super().on_recovery_completed(generation_id)
        self.app.recovered = generation_id


class App(faust.App):  # type: ignore[misc]
    """An app for one source topic and one table, whose topics exist already and which produces nothing itself."""

    def __init__(self, cluster: Cluster, group: str, source: str, changelog: str) -> None:
        self.source = source
        self.finished: dict[int, int] = {}
        """For each partition, the offset to commit. The agent sets it."""
        self.recovered = -1
        """The last generation whose states and committed offsets are known. Faust lets events flow before that."""
        session = cluster.settings.kafka_session_seconds
        super().__init__(
            group,
            loop=asyncio.get_running_loop(),
            broker=[f"kafka://{server}" for server in cluster.settings.kafka],
            broker_credentials=_credentials(cluster.options),
            broker_client_id="deskwise",
            broker_commit_interval=1,
            broker_session_timeout=session,
            broker_heartbeat_interval=min(1, session / 4),
            broker_rebalance_timeout=REBALANCE_SECONDS,
            broker_max_poll_interval=NEVER_SECONDS,
            broker_max_poll_records=_UNPACKED_RECORDS,
            ConsumerScheduler=type("WholeFetches", (_WholeFetches,), {"changelog": changelog}),
            consumer_max_fetch_size=_FETCH_BYTES,
            key_serializer="raw",
            value_serializer="raw",
            store="memory://",
            stream_buffer_maxsize=2,
            stream_recovery_delay=0,
            table_standby_replicas=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )
        self.tables._recovery = _Recovery(self, self.tables, beacon=self.tables.beacon, loop=self.loop)

    def _new_transport(self) -> _Transport:
        return _Transport(self.conf.broker_consumer, self)

    def flowing(self, generation: int) -> bool:
        """Whether the partitions that were assigned in that generation may be worked on now."""
        return bool(generation == self.recovered == self.consumer_generation_id and self.flow_control.is_active())

    def committed(self, partition: int) -> int:
        return self.consumer._committed_offset[TP(self.source, partition)] or 0

    def _create_directories(self) -> None:
        """It keeps nothing on disk."""


def _credentials(options: Mapping[str, Any]) -> object:
    context = options.get("ssl_context")
    if "sasl_mechanism" in options:
        return SASLCredentials(
            username=options["sasl_plain_username"],
            password=options["sasl_plain_password"],
            mechanism=options["sasl_mechanism"],
            ssl_context=context,
        )
    return SSLCredentials(context) if context else None
