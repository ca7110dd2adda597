"""A subscription's state across connections, with no I/O."""

import logging
import random
from collections.abc import Iterator

import httpx
from pydantic import ValidationError

from deskwise.client.calls import ApiCall
from deskwise.schemas.errors import DeskwiseError
from deskwise.serving.access.shapes import Update

_log = logging.getLogger(__name__)

_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 3


class Subscription:
    def __init__(self, app: str | None, cursor: str) -> None:
        self._app = app
        self._cursor = cursor
        self._rest = b""
        self._failures = 0

    def request(self, http: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        """For a new connection. An event that the last one left unfinished comes again."""
        self._rest = b""
        request = ApiCall("GET", "updates", Update, params={"app": self._app}).request(http)
        request.headers["Last-Event-ID"] = self._cursor
        return request

    def read(self, chunk: bytes) -> Iterator[Update]:
        """Splits bytes, not text, since an entry may hold characters that count as line ends in text."""
        self._failures = 0
        *events, self._rest = (self._rest + chunk).split(b"\n\n")
        for event in events:
            fields = dict(line.partition(b": ")[::2] for line in event.split(b"\n"))
            if b"data" in fields:
                try:
                    yield Update.model_validate_json(fields[b"data"])
                except ValidationError:
                    raise DeskwiseError("the server sent an update that can't be read; upgrade Deskwise") from None
            self._cursor = fields.get(b"id", b"").decode() or self._cursor

    def pause(self) -> float:
        """The seconds before the next try. They vary, so that a restarted server isn't met by all at once."""
        if self._failures == 1:
            _log.warning("the Deskwise server is out of reach; the subscription resumes when it is back")
        self._failures += 1
        return min(_FIRST_PAUSE * 2.0 ** min(self._failures, 10), _LONGEST_PAUSE) * random.uniform(0.5, 1)
