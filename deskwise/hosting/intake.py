"""Where a recorder's activity goes: to the journal, or through the spool to Kafka."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

from deskwise.hosting.logs import open_journal, open_kafka, open_spool
from deskwise.producers.capture.outbox import Write
from deskwise.schemas.topics import to_message
from deskwise.settings import Settings

_log = logging.getLogger(__name__)


class Intake(NamedTuple):
    write: Write
    check: Callable[[], None]
    """Raises what has ended the sending or the processing."""


@contextmanager
def intake(settings: Settings, stop: threading.Event, *, process: bool) -> Iterator[Intake]:
    """With `process`, the stages run here too; `stop` ends the wait for them to start. Leaving it flushes."""
    with ExitStack() as exits:
        yield _to_kafka(settings, exits, process, stop) if settings.kafka else _to_journal(settings, exits, process)


def _to_journal(settings: Settings, exits: ExitStack, process: bool) -> Intake:
    journal = exits.enter_context(closing(open_journal(settings)))
    following = None
    if process:
        from deskwise.hosting.local import LocalPipeline

        following = exits.enter_context(LocalPipeline(settings, journal).running())

    def check() -> None:
        if following and following.done():
            following.result()

    return Intake(lambda events: journal.append([to_message(event) for event in events]), check)


def _to_kafka(settings: Settings, exits: ExitStack, process: bool, stop: threading.Event) -> Intake:
    from deskwise.hosting.notices import spool_notice
    from deskwise.producers.spool import Spool

    log = exits.enter_context(closing(open_kafka(settings)))
    checks: list[Callable[[], None]] = []
    # A sink with a store of its own would take its share of the team's evidence, and keep it from everyone else.
    if process and settings.weaviate:
        from deskwise.hosting.worker import catch_up, working

        worker = exits.enter_context(working(settings))
        if worker.wait_until_ready(stop):
            exits.callback(catch_up, settings, log)
        checks.append(worker.check)
    elif process:
        _log.warning("`weaviate` is unset, so activity is only sent to Kafka; `deskwise worker` processes it there")
    spool_notice(settings)
    journal = exits.enter_context(closing(open_spool(settings)))
    spool = exits.enter_context(Spool(journal, log.append, settings.spool_mb))

    def check() -> None:
        for each in (spool.check, *checks):
            each()

    return Intake(spool.write, check)
