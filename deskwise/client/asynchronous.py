"""The client for asyncio."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing, suppress
from typing import Self, Unpack

import httpx

from deskwise.client import calls
from deskwise.client.events import Subscription
from deskwise.schemas.entry import Entry
from deskwise.schemas.errors import UnavailableError
from deskwise.serving.access.shapes import Changes, EntryChange, Gap, Listed, PromptQuery, Receipt, RunReport, Update
from deskwise.serving.prompts.requests import Prompt
from deskwise.serving.retrieval.requests import Hit, SearchRequest


class AsyncClient:
    """`Client`, awaited. `entries` and `watch` are for `async for`."""

    def __init__(
        self, url: str | None = None, token: str | None = None, *, timeout: float = calls.TIMEOUT_SECONDS
    ) -> None:
        self._http = httpx.AsyncClient(**calls.connection(url, token), timeout=timeout)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._http.aclose()

    async def search(self, query: str | SearchRequest, **options: Unpack[calls.SearchOptions]) -> list[Hit]:
        return list((await self._call(calls.search(query, options))).results)

    async def prompt(self, task: str | PromptQuery, **options: Unpack[calls.PromptOptions]) -> Prompt:
        return await self._call(calls.prompt(task, options))

    async def report(self, run: RunReport | Mapping[str, object]) -> Receipt:
        return await self._call(calls.report(run))

    async def add_document(self, document: Mapping[str, object]) -> str:
        return (await self._call(calls.add_document(document))).id

    async def entries(self, *, app: str | None = None, status: Listed = "active") -> AsyncIterator[Entry]:
        after = None
        while True:
            page = await self._call(calls.page(app, status, after))
            for entry in page.entries:
                yield entry
            if not (after := page.next):
                return

    async def entry(self, entry_id: str) -> Entry:
        return await self._call(calls.entry(entry_id))

    async def revisions(self, entry_id: str) -> list[Entry]:
        return list((await self._call(calls.revisions(entry_id))).revisions)

    async def image(self, entry_id: str, image_hash: str) -> bytes:
        response = await self._send(calls.image(entry_id, image_hash).request(self._http))
        calls.check(response)
        return response.content

    async def edit(self, entry_id: str, change: EntryChange | Mapping[str, object]) -> None:
        await self._call(calls.edit(entry_id, change))

    async def delete(self, entry_id: str) -> None:
        await self._call(calls.delete(entry_id))

    async def gaps(self, *, app: str | None = None, limit: int = 20) -> list[Gap]:
        return list((await self._call(calls.gaps(app, limit))).gaps)

    async def changes(self, cursor: str | None = None, *, app: str | None = None, limit: int = 100) -> Changes:
        return await self._call(calls.changes(cursor, app, limit))

    async def watch(self, cursor: str | None = None, *, app: str | None = None) -> AsyncGenerator[Update, None]:
        """Every update after `cursor`, or after the loop over it begins."""
        present = (await self.changes(app=app)).cursor
        subscription = Subscription(app, cursor or present)
        while True:
            with suppress(UnavailableError, httpx.TransportError):  # `pause` tells of it.
                async with aclosing(await self._send(subscription.request(self._http), stream=True)) as response:
                    if not response.is_success:
                        await response.aread()
                        calls.check(response)
                    async for chunk in response.aiter_bytes():
                        for update in subscription.read(chunk):
                            yield update
            await asyncio.sleep(subscription.pause())

    async def _call(self, call: calls.ApiCall[calls.M]) -> calls.M:
        return call.read(await self._send(call.request(self._http)))

    async def _send(self, request: httpx.Request, *, stream: bool = False) -> httpx.Response:
        try:
            return await self._http.send(request, stream=stream)
        except httpx.HTTPError as error:
            raise calls.unreachable(self._http.base_url, error) from None
