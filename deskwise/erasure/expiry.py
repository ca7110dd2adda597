"""Takes images, and what runs reported, out of the store when their time is up."""

from collections.abc import Callable, Collection

from deskwise.erasure.survey import own_images
from deskwise.schemas.evidence import RunResult
from deskwise.schemas.feedback import RunStep
from deskwise.schemas.topics import to_message
from deskwise.sinks.batching import batches
from deskwise.sinks.stores.contract import Store
from deskwise.transport.log import Log
from deskwise.transport.settings import RetentionSettings

DAY = 86_400
_IMAGE_GRACE = 3600
"""An image that nothing refers to may only be waiting for its evidence, so it must stay so for this long."""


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


def expire(
    store: Store,
    log: Log,
    settings: RetentionSettings,
    strays: dict[str, float],
    now: float,
    drop_logged_images: Callable[[Collection[str]], None],
) -> dict[str, float]:
    """Takes and returns the images that nothing refers to, each with the time since when."""
    verdicts: list[RunResult] = []
    wanted: set[str] = set()
    expired: set[str] = set()
    for filed in store.scan_evidence():
        evidence, days = filed.evidence, (now - filed.seen_at.timestamp()) / DAY
        spent = days > settings.image_days
        if isinstance(evidence, RunResult) and days > settings.feedback_days:
            spent = True
            if evidence.task or evidence.contributor:
                verdicts.append(_verdict(evidence))
        (expired if spent else wanted).update(own_images(evidence))
    for batch in batches(verdicts):
        log.append([to_message(verdict) for verdict in batch])
    unwanted = {image.hash for image in store.scan_images()} - wanted
    if doomed := {key for key in unwanted if key in expired or now - strays.get(key, now) > _IMAGE_GRACE}:
        drop_logged_images(doomed)
        store.erase(images=doomed)
    return {key: strays.get(key, now) for key in unwanted - doomed}
