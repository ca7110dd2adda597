"""Keeps a team's stages and servers off a store that is lost or half rebuilt."""

from collections.abc import Iterator
from contextlib import contextmanager

from deskwise.runtime.kafka.states import KafkaStates
from deskwise.runtime.store_check import lacks_published
from deskwise.schemas.errors import StoreLostError
from deskwise.schemas.topics import Topic
from deskwise.sinks.stores.contract import Store
from deskwise.transport.kafka.log import KafkaLog
from deskwise.transport.kafka.topics import STAGE_STATES

_STATE = "rebuild", "unfinished"


class RebuildCheck:
    def __init__(self, log: KafkaLog) -> None:
        self._log = log
        self._states = KafkaStates(log)

    def require_whole(self, store: Store) -> None:
        """Passes for a Kafka user who may not read the topics that tell, such as an agent that only reports."""
        if self._log.sees(Topic.KNOWLEDGE) and lacks_published(store, self._log):
            raise StoreLostError(
                "the store lacks entries that were published before; point `weaviate` at the team's store,"
                " or if that is lost, stop the sinks and run `deskwise rebuild`"
            )
        # Second, since a rebuild notes that it has begun before it writes what the first check looks for.
        if self._log.sees(STAGE_STATES) and self._states.state(*_STATE) is not None:
            raise StoreLostError("the store is only partly rebuilt; wait for `deskwise rebuild`, or run it again")

    @contextmanager
    def rebuilding(self) -> Iterator[None]:
        """If the rebuild fails or is killed, the store stays refused until one finishes."""
        stage, key = _STATE
        self._states.save(stage, {key: b""}, None)
        yield
        self._states.save(stage, {key: None}, None)
