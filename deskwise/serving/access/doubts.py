"""Settles a step that the annotator was unsure of, in its entry and wherever else that control is in doubt."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from deskwise.schemas.entry import Entry, Role, Step
from deskwise.schemas.errors import InputError
from deskwise.schemas.names import fold_label
from deskwise.serving.access.callers import ConflictError
from deskwise.serving.access.knowledge_service import KnowledgeService
from deskwise.serving.access.shapes import EntryChange, PlanChange
from deskwise.sinks.stores.contract import Selection

_PAGE = 100


class Settled(NamedTuple):
    applied: bool
    others: int
    """How many other entries took the name."""


def settle(knowledge: KnowledgeService, entry: Entry, at: int, name: str | None, role: Role | None) -> Settled:
    """`entry` is the revision that the person saw. With no `name`, the step is right as it is."""
    applied = knowledge.edit(entry.id, _change(entry, [at], name, role)) is not None
    control, others, after = _control(entry, entry.plan.steps[at]), 0, None
    while name and control:
        rows, after = knowledge.rows(Selection(app=entry.app, with_questions=True), after, _PAGE)
        for other in (row.entry for row in rows if row.entry and row.id != entry.id):
            if places := [
                each.step for each in other.doubts if _control(other, other.plan.steps[each.step]) == control
            ]:
                with suppress(ConflictError):  # Someone is changing it, so its doubt stays for them.
                    knowledge.edit(other.id, _change(other, places, name, role))
                    others += 1
        if after is None:
            break
    return Settled(applied, others)


def _control(entry: Entry, step: Step) -> tuple[object, ...] | None:
    """Equal for one control in two entries. Two icons may have one description, so those must look the same too."""
    label = fold_label(step.target or "")
    crop = next((each.crop for each in entry.elements if fold_label(each.label) == label), None)
    if not label or not (step.named or crop):
        return None
    return step.app or entry.app, step.screen, step.window, step.section, step.role, label, None if step.named else crop


def _change(entry: Entry, places: Collection[int], name: str | None, role: Role | None) -> EntryChange:
    facts: dict[str, object] = {"doubt": None, **({"target": name} if name else {}), **({"role": role} if role else {})}
    steps = tuple(step.model_copy(update=facts) if at in places else step for at, step in enumerate(entry.plan.steps))
    return EntryChange(plan=PlanChange(steps=steps, origins=tuple(range(len(steps)))), revision=entry.revision)


def control_at(knowledge: KnowledgeService, entry: Entry, at: int, x: int, y: int) -> tuple[str, Role]:
    """The name and the role of what is at that place in the step's picture."""
    from deskwise.screen.pictures import pixels_of
    from deskwise.serving.conflicts import screen_in

    pixels = pixels_of(knowledge.image(entry.id, entry.plan.steps[at].image or ""))
    with knowledge.service.prompt_screenshots().turn(knowledge.caller.name) as worker:
        control = worker.submit(screen_in, pixels).result().at((x, y))
    if control is None or not control.is_named:
        raise InputError("no name can be read there; point at the control's caption, or type its name")
    return control.name, control.role
