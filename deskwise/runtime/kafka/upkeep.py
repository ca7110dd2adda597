"""Keeps one of a team's processes level with the others, in a thread."""

import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from deskwise.erasure.coverage import ErasureReader
from deskwise.runtime.caches import clear_caches
from deskwise.schemas.errors import DeskwiseError
from deskwise.schemas.topics import Topic
from deskwise.settings import Settings
from deskwise.transport import audit
from deskwise.transport.log import Log

_log = logging.getLogger(__name__)

_UPKEEP_SECONDS = 2
_CURSOR = "caches"


@contextmanager
def upkeep(settings: Settings, log: Log) -> Iterator[None]:
    """Sends this machine's audit events on, and clears its caches when another machine erases."""
    stop = threading.Event()
    thread = threading.Thread(target=_keep_up, args=(settings, log, stop), name="upkeep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(_UPKEEP_SECONDS)


def _keep_up(settings: Settings, log: Log, stop: threading.Event) -> None:
    erasures, stopping = ErasureReader(log), False
    with closing(audit.open_audit(settings)) as cursors:
        while not stopping:
            stopping = stop.wait(_UPKEEP_SECONDS)
            try:
                audit.ship(settings, log)
                # Counted, not by offset, which starts again in another cluster.
                if not stopping and len((erased := erasures()).erasures) != cursors.cursor(_CURSOR, Topic.ERASURES) + 1:
                    clear_caches(settings, erased)
                    cursors.commit(_CURSOR, Topic.ERASURES, len(erased.erasures) - 1)
            except (DeskwiseError, OSError) as error:
                _log.info("upkeep waits: %s", error)  # The stages and the health check report an outage.
