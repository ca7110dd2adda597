"""Server-sent events. One reader follows the log, and each subscriber takes from it at its own pace.

Nothing is queued for a subscriber. One that falls behind, or resumes, reads the log by itself until it has caught up.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from deskwise.schemas.errors import DeskwiseError
from deskwise.serving.access.knowledge_service import KnowledgeService
from deskwise.serving.access.service import Service
from deskwise.serving.access.shapes import Update
from deskwise.serving.access.updates import UpdateBatch, offset_of, read_feed

_log = logging.getLogger(__name__)

_POLL_SECONDS = 0.05
_RETRY_SECONDS = 2
_HEARTBEAT_SECONDS = 10
"""Keeps proxies from closing a quiet stream, and bounds how long a revoked token's stream stays open."""
_SHARED_SECONDS = 2
"""How long a batch is kept for those just behind. It is short, so that nothing erased is served from memory."""
_BATCH = 100


def _event(update: Update) -> str:
    name = "event: reset\n" if update.op == "reset" else ""
    return f"{name}id: {update.cursor}\ndata: {update.model_dump_json()}\n\n"


class Subscriptions:
    """Use it on one event loop only."""

    def __init__(self, service: Service) -> None:
        self.count = 0
        self._service = service
        self._head: int | None = None
        self._shared: dict[int, tuple[UpdateBatch, dict[str, str]]] = {}
        self._stirred = asyncio.Event()
        self._following: asyncio.Task[None] | None = None
        self._closed = False

    def close(self) -> None:
        """Ends every stream."""
        self._closed = True
        self._stir()

    async def start_of(self, cursor: str | None) -> int:
        return await asyncio.to_thread(offset_of, cursor, self._service.log())

    async def stream(
        self, knowledge: KnowledgeService, app: str | None, after: int, admitted: Callable[[], bool]
    ) -> AsyncIterator[str]:
        """`admitted` is asked before anything is sent, since a token may be revoked while its stream is open."""
        self.count += 1
        if self._following is None or self._following.done():
            self._following = asyncio.create_task(self._follow())
        try:
            # An id with no data is no event, but gives the client a place to resume from.
            yield f": ready\nid: {after}\n\n"
            while not self._closed:
                batch, events = await self._next(after)
                if self._closed or not admitted():
                    return
                after = batch.through
                shown = [
                    (update.op != "reset" and events.get(update.cursor)) or _event(update)
                    for update in knowledge.updates_in(batch.feed, app)
                ]
                yield "".join(shown) or f":\nid: {after}\n\n"
        except DeskwiseError as error:
            _log.warning("a subscription ends, and its client will resume: %s", error)
        finally:
            self.count -= 1

    async def _next(self, after: int) -> tuple[UpdateBatch, dict[str, str]]:
        """The batch that follows `after`; an empty one when a heartbeat is due."""
        stirred = self._stirred
        if after in self._shared:
            return self._shared[after]
        if after != self._head and (batch := await self._read(after)).feed:
            return batch, {}
        with suppress(TimeoutError):
            await asyncio.wait_for(stirred.wait(), _HEARTBEAT_SECONDS)
        return self._shared.get(after) or (UpdateBatch(after, after, []), {})

    async def _read(self, after: int) -> UpdateBatch:
        return await asyncio.to_thread(read_feed, self._service.log(), self._service.store, after, _BATCH)

    async def _follow(self) -> None:
        """Runs only while someone listens, so that an idle server doesn't poll."""
        self._head = None
        while self.count and not self._closed:
            try:
                if self._head is None:
                    self._head = await self.start_of(None)
                    self._stir()
                batch = await self._read(self._head)
            except DeskwiseError as error:
                _log.warning("%s; subscribers wait", error)
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            if not batch.feed:
                await asyncio.sleep(_POLL_SECONDS)
                continue
            self._shared[batch.after] = batch, {each.update.cursor: _event(each.update) for each in batch.feed}
            asyncio.get_running_loop().call_later(_SHARED_SECONDS, self._shared.pop, batch.after, None)
            self._head = batch.through
            self._stir()

    def _stir(self) -> None:
        self._stirred.set()
        self._stirred = asyncio.Event()
