"""Follows knowledge updates, from a server or straight from the log."""

import logging
import time
from collections.abc import Iterator

from deskwise.client.blocking import Client
from deskwise.schemas.errors import UnavailableError
from deskwise.serving.access.knowledge import Knowledge
from deskwise.serving.access.shapes import Update

_log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
_RETRY_SECONDS = 3


def watch(knowledge: Knowledge, cursor: str | None, app: str | None) -> Iterator[Update]:
    """Every update after `cursor`, or after this call."""
    if isinstance(knowledge, Client):
        return knowledge.watch(cursor, app=app)
    return _poll(knowledge, cursor or knowledge.changes(app=app).cursor, app)


def _poll(knowledge: Knowledge, cursor: str, app: str | None) -> Iterator[Update]:
    while True:
        try:
            changes = knowledge.changes(cursor, app=app)
        except UnavailableError as error:
            _log.warning("%s; trying again in %d s", error, _RETRY_SECONDS)
            time.sleep(_RETRY_SECONDS)
            continue
        yield from changes.updates
        cursor = changes.cursor
        time.sleep(0 if changes.more else _POLL_SECONDS)
