"""The client for programs that don't use asyncio."""

import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, suppress
from typing import Self, Unpack

import httpx

from deskwise.client import calls
from deskwise.client.events import Subscription
from deskwise.schemas.entry import Entry
from deskwise.schemas.errors import UnavailableError
from deskwise.serving.access.shapes import Changes, EntryChange, Gap, Listed, PromptQuery, Receipt, RunReport, Update
from deskwise.serving.prompts.requests import Prompt
from deskwise.serving.retrieval.requests import Hit, SearchRequest


class Client:
    """Safe to share between threads. Every call raises a `DeskwiseError` whose message names cause and fix.

    `url` and `token` default to the settings, and for a server on this machine, to its admin token's file.
    """

    def __init__(
        self, url: str | None = None, token: str | None = None, *, timeout: float = calls.TIMEOUT_SECONDS
    ) -> None:
        self._http = httpx.Client(**calls.connection(url, token), timeout=timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def search(self, query: str | SearchRequest, **options: Unpack[calls.SearchOptions]) -> list[Hit]:
        """Best first; empty if nothing fits."""
        return list(self._call(calls.search(query, options)).results)

    def prompt(self, task: str | PromptQuery, **options: Unpack[calls.PromptOptions]) -> Prompt:
        """The text to give an agent. Name its `used` when you report the run."""
        return self._call(calls.prompt(task, options))

    def report(self, run: RunReport | Mapping[str, object]) -> Receipt:
        """Returns once it is durable. It is safe to send again."""
        return self._call(calls.report(run))

    def add_document(self, document: Mapping[str, object]) -> str:
        """Takes `application`, `request`, `guidance` and maybe `id`. Returns the id that its entry will have."""
        return self._call(calls.add_document(document)).id

    def entries(self, *, app: str | None = None, status: Listed = "active") -> Iterator[Entry]:
        """Oldest first, a page in memory at a time."""
        page = self._call(calls.page(app, status, None))
        yield from page.entries
        while page.next:
            page = self._call(calls.page(app, status, page.next))
            yield from page.entries

    def entry(self, entry_id: str) -> Entry:
        return self._call(calls.entry(entry_id))

    def revisions(self, entry_id: str) -> list[Entry]:
        return list(self._call(calls.revisions(entry_id)).revisions)

    def image(self, entry_id: str, image_hash: str) -> bytes:
        """A step's `image` or an element's `crop`."""
        response = self._send(calls.image(entry_id, image_hash).request(self._http))
        calls.check(response)
        return response.content

    def edit(self, entry_id: str, change: EntryChange | Mapping[str, object]) -> None:
        """Takes any of `title`, `plan`, `elements`, `rules`, `dismissed_rules` and `status`."""
        self._call(calls.edit(entry_id, change))

    def delete(self, entry_id: str) -> None:
        self._call(calls.delete(entry_id))

    def gaps(self, *, app: str | None = None, limit: int = 20) -> list[Gap]:
        """What to demonstrate next."""
        return list(self._call(calls.gaps(app, limit)).gaps)

    def changes(self, cursor: str | None = None, *, app: str | None = None, limit: int = 100) -> Changes:
        """The updates since `cursor`. With none, only the cursor of the present."""
        return self._call(calls.changes(cursor, app, limit))

    def watch(self, cursor: str | None = None, *, app: str | None = None) -> Generator[Update, None, None]:
        """Every update after `cursor`, or after this call. It outlasts outages and restarts with no gap."""
        present = self.changes(app=app).cursor
        return self._follow(Subscription(app, cursor or present))

    def _follow(self, subscription: Subscription) -> Generator[Update, None, None]:
        while True:
            with (
                suppress(UnavailableError, httpx.TransportError),  # `pause` tells of it.
                closing(self._send(subscription.request(self._http), stream=True)) as response,
            ):
                if not response.is_success:
                    response.read()
                    calls.check(response)
                for chunk in response.iter_bytes():
                    yield from subscription.read(chunk)
            time.sleep(subscription.pause())

    def _call(self, call: calls.ApiCall[calls.M]) -> calls.M:
        return call.read(self._send(call.request(self._http)))

    def _send(self, request: httpx.Request, *, stream: bool = False) -> httpx.Response:
        try:
            return self._http.send(request, stream=stream)
        except httpx.HTTPError as error:
            raise calls.unreachable(self._http.base_url, error) from None
