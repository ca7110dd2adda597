"""`forget`: turns a request into an erasure, counts what it covers, and sees it carried out."""

import time
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from deskwise.hosting import scrubbing
from deskwise.hosting.knowledge import open_store
from deskwise.hosting.logs import open_journal, open_log
from deskwise.schemas.erasure import Erasure
from deskwise.schemas.errors import DeskwiseError
from deskwise.schemas.evidence import Withdrawal
from deskwise.schemas.topics import to_message
from deskwise.serving.access.callers import NotFoundError
from deskwise.serving.access.oversight import ErasureReceipt, ForgetRequest
from deskwise.settings import Settings
from deskwise.sinks.erasure import traces
from deskwise.sinks.erasure.erased import Erased, Erasures
from deskwise.sinks.erasure.survey import survey
from deskwise.sinks.stores.contract import Store
from deskwise.transport import audit
from deskwise.transport.journal import Journal
from deskwise.transport.log import Log

_WORKER_SECONDS = 45
"""How long a team's workers are waited for; less than a client waits for the server."""
_KAFKA_SLACK = 1.05, timedelta(minutes=30)
"""Kafka deletes whole files, each a 24th of the retention long, and looks for them every few minutes."""


class Plan(NamedTuple):
    erasure: Erasure
    receipt: ErasureReceipt
    titles: dict[str, str]
    """Of the entries that it touches, to show before asking. Never stored."""


def forget(settings: Settings, request: ForgetRequest, actor: str = audit.LOCAL) -> ErasureReceipt:
    """On one machine, returns when done. Safe beside a running `up`, from any thread but the recorder's own."""
    planned = plan(settings, request)
    return planned.receipt if request.dry_run else carry_out(settings, planned, actor)


def _is_for_workstation(settings: Settings, erasure: Erasure) -> bool:
    """A workstation can read nothing of the team's, so it can only ask."""
    return bool(settings.kafka and erasure.period and not erasure.contributor)


def plan(settings: Settings, request: ForgetRequest, progress: Callable[[int], None] = lambda images: None) -> Plan:
    """Changes nothing. `progress` hears how many images have been read for a text."""
    erasure = request.erasure()
    receipt = ErasureReceipt(id=erasure.id, at=erasure.at, ground=erasure.ground, dry_run=True)
    if _is_for_workstation(settings, erasure):
        return Plan(erasure, receipt, {})
    with closing(open_store(settings)) as store:
        if request.entry and not store.rows([request.entry]):
            raise NotFoundError(f"there is no entry {request.entry[:60]!r}; `deskwise list` shows the ids")
        if request.text:
            from deskwise.sinks.erasure.pictures import images_showing

            erasure = erasure.model_copy(update={"images": tuple(images_showing(store, request.text, progress))})
        return _count(settings, store, erasure, receipt)


def _count(settings: Settings, store: Store, erasure: Erasure, receipt: ErasureReceipt) -> Plan:
    found = survey(store, erasure)
    rows = store.rows(found.removed | found.rebuilt)
    titles = {key: row.entry.title for key, row in rows.items() if row.entry}
    counts: dict[str, object] = {
        "entries_removed": tuple(sorted(found.removed & titles.keys())),
        "entries_rebuilt": tuple(sorted(found.rebuilt & titles.keys())),
        "evidence": sum(not isinstance(filed.evidence, Withdrawal) for filed in found.evidence),
        "revisions": len(found.revisions),
        "images": len(found.images),
    }
    if not settings.kafka:
        erased = Erased([erasure, *found.sequels()])
        with closing(open_journal(settings)) as journal:
            raw = traces.raw_activity(journal, erased)
            letters = traces.dead_letters(journal, erased, raw.ends)
        counts |= {"activity": len(raw.offsets), "dead_letters": len(letters)}
    return Plan(erasure, receipt.model_copy(update=counts), titles)


def carry_out(settings: Settings, planned: Plan, actor: str = audit.LOCAL) -> ErasureReceipt:
    erasure, now = planned.erasure, datetime.now(UTC)
    receipt = planned.receipt.model_copy(update={"dry_run": False, "at": now})
    # It reaches up to now, however long the question was left open.
    period = erasure.period and erasure.period.model_copy(update={"until": now.timestamp()})
    erasure = erasure.model_copy(update={"at": now, "period": period})
    if settings.kafka:
        share, more = _KAFKA_SLACK
        hours = settings.activity_hours + settings.kafka_compaction_hours
        receipt = receipt.model_copy(update={"kafka_until": now + timedelta(hours=hours * share) + more})
    if _is_for_workstation(settings, erasure):
        from deskwise.hosting.notices import ask_to_forget

        return receipt.model_copy(update={"activity": ask_to_forget(settings, erasure)})
    with closing(open_log(settings)) as log:
        log.append([to_message(erasure)])
        counts = receipt.model_dump(include={"ground", "evidence", "revisions", "images", "activity", "dead_letters"})
        entries = receipt.entries_removed + receipt.entries_rebuilt
        audit.note(settings, "erasure", actor, entries, erasure=erasure.id, contributor=erasure.contributor, **counts)
        done = _finish_here(settings, log, erasure) if isinstance(log, Journal) else _await_team(settings, log, erasure)
    return receipt.model_copy(update={"done": done})


def _finish_here(settings: Settings, journal: Journal, erasure: Erasure) -> bool:
    from deskwise.hosting.local import LocalPipeline

    try:
        LocalPipeline(settings, journal).drain()
    except DeskwiseError as error:
        raise DeskwiseError(f"erasure {erasure.id} is on record but unfinished: {error}; then run it again") from error
    if not Erasures(journal)().is_finished(erasure.id):
        raise DeskwiseError(f"erasure {erasure.id} failed in the store; see the warning above, and run it again")
    return True


def _await_team(settings: Settings, log: Log, erasure: Erasure) -> bool:
    audit.ship(settings, log)
    erasures, deadline = Erasures(log), time.monotonic() + _WORKER_SECONDS
    while not (done := erasures().is_finished(erasure.id)) and time.monotonic() < deadline:
        time.sleep(0.1)
    scrubbing.scrub_spool(settings, Erased([erasure]))
    scrubbing.scrub_caches(settings, Erased([erasure]))
    return done
