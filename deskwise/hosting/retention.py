"""Lets images, what runs reported, failed searches and audit events go when their time is up."""

import time
from contextlib import closing, suppress

from pydantic import Field

from deskwise.hosting.stages import LazySink
from deskwise.producers.private_files import write_private
from deskwise.schemas.errors import FormatError
from deskwise.schemas.evidence import RunResult
from deskwise.schemas.feedback import RunStep
from deskwise.schemas.topics import Message, Topic, to_message
from deskwise.schemas.wire import Decoder, Record, encode
from deskwise.settings import Settings
from deskwise.sinks.erasure.survey import own_images
from deskwise.sinks.sink import batches
from deskwise.transport import audit

_DAY = 86_400
_LOOKS = 10
"""In the shortest retention, and at least one a day. A look reads the whole store."""
_IMAGE_GRACE = 3600
"""An image that nothing refers to may only be waiting for its evidence, so it must stay so for this long."""


class _Look(Record):
    at: float
    days: tuple[float, ...]
    """The settings then, so that a shorter one takes effect at once."""
    strays: dict[str, float] = Field(default_factory=dict)
    """Images that nothing referred to, and since when."""


_decode: Decoder[_Look] = Decoder("retention", _Look)


def _days(settings: Settings) -> tuple[float, ...]:
    return settings.image_days, settings.feedback_days, settings.audit_days


def enforce_retention(settings: Settings, lazy: LazySink) -> None:
    """Returns at once unless a look is due."""
    path, now, days = settings.home / "retention.json", time.time(), _days(settings)
    last = None
    with suppress(FileNotFoundError, FormatError):
        last = _decode(path.read_bytes())
    if last is None:
        write_private(path, encode(last := _Look(at=now, days=_days(Settings()))))
    if last.days == days and abs(now - last.at) < min(1, min(days) / _LOOKS) * _DAY:
        return
    strays = _expire_in_store(settings, lazy, last.strays, now)
    audit.expire(settings)
    if (settings.home / "gaps.db").exists():
        from deskwise.serving.access.gaps import GapList

        with closing(GapList(settings)) as gaps:
            gaps.expire()
    write_private(path, encode(_Look(at=now, days=days, strays=strays)))


def _verdict(run: RunResult) -> RunResult:
    """All that its entry is computed from. Without the verdict, an entry that failures had retired would come back."""
    cautions = run.entry_id is not None and run.verified_by != "self"
    bare = {
        "rank": (run.rank[0], run.rank[1] + 1),
        "task": "",
        "contributor": None,
        "steps": tuple(RunStep(action=step.action, target=step.target) for step in run.steps if cautions),
        "failure": run.failure if cautions else run.failure and run.failure.model_copy(update={"reason": ""}),
    }
    return run.model_copy(update=bare)


def _expire_in_store(settings: Settings, lazy: LazySink, strays: dict[str, float], now: float) -> dict[str, float]:
    store = lazy.sink.store
    verdicts: list[RunResult] = []
    wanted: set[str] = set()
    expired: set[str] = set()
    for filed in store.scan_evidence():
        evidence, days = filed.evidence, (now - filed.seen_at.timestamp()) / _DAY
        spent = days > settings.image_days
        if isinstance(evidence, RunResult) and days > settings.feedback_days:
            spent = True
            if evidence.task or evidence.contributor:
                verdicts.append(_verdict(evidence))
        (expired if spent else wanted).update(own_images(evidence))
    for batch in batches(verdicts):
        lazy.log.append([to_message(verdict) for verdict in batch])
    unwanted = {image.hash for image in store.scan_images()} - wanted
    if doomed := {key for key in unwanted if key in expired or now - strays.get(key, now) > _IMAGE_GRACE}:
        if settings.kafka:
            lazy.log.append([Message(Topic.IMAGES, key, None) for key in doomed])
        store.erase(images=doomed)
    return {key: strays.get(key, now) for key in unwanted - doomed}
