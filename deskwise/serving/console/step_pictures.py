"""The addresses of an entry's keyframes, each with the place of its step's target."""

from collections.abc import Iterable

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Action, Entry
from deskwise.schemas.evidence import HowTo
from deskwise.serving.access.knowledge_service import KnowledgeService
from deskwise.serving.console.pages import link
from deskwise.sinks.stores.contract import Filed

_LATEST_SOURCES = 20


def pictures_of(knowledge: KnowledgeService, entry: Entry) -> list[str | None]:
    """Each step's keyframe. Where its target lies is only in the evidence, mostly in the latest of many."""
    store, wanted = knowledge.service.store, {(step.image, step.action) for step in entry.plan.steps if step.image}
    latest = [source.ref for source in entry.sources if source.kind == "recording"][-_LATEST_SOURCES:]
    targets = _targets(store.evidence(latest).values())
    if wanted - targets.keys():
        targets = _targets(store.evidence_of([entry.id]))
    boxes = (targets.get((step.image, step.action)) for step in entry.plan.steps)
    return [
        step.image and link(f"/entries/{entry.id}/images/{step.image}", **(box._asdict() if box else {}))
        for step, box in zip(entry.plan.steps, boxes, strict=True)
    ]


def _targets(evidence: Iterable[Filed]) -> dict[tuple[str | None, Action | None], Box | None]:
    return {
        (shot.before, step.action): shot.target
        for filed in evidence
        if isinstance(filed.evidence, HowTo)
        for step, shot in zip(filed.evidence.plan.steps, filed.evidence.shots, strict=False)
    }
