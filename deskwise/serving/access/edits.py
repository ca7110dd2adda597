"""Turns a person's change to an entry into evidence, cleared of secrets."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime, timedelta

from deskwise.privacy.text import is_sensitive_caption, scrub
from deskwise.schemas.corrections import corrected, facts_of
from deskwise.schemas.entry import Element, Entry, Parameter, Plan, Runs, Step, placeholder
from deskwise.schemas.errors import InputError
from deskwise.schemas.evidence import Edit
from deskwise.schemas.parameters import name_in, parameters_of
from deskwise.schemas.sentences import workflow
from deskwise.schemas.texts import rewritten
from deskwise.serving.access.callers import Caller
from deskwise.serving.access.shapes import EntryChange, PlanChange

_BASIC = {"action", "target", "text", "description", "effect", "parameter", "app", "window", "image"}
"""A caller who sends no other field of a step leaves those as they were."""


def moment_after(entries: Iterable[Entry]) -> datetime:
    """Now, or if a workstation's clock runs ahead, just after what it showed, since merging goes by these times."""
    shown = (source.at + timedelta(microseconds=entry.revision) for entry in entries for source in entry.sources)
    return max([datetime.now(UTC), *shown])


def deletion_of(entry: Entry, caller: Caller) -> Edit:
    return _blank(entry, caller).model_copy(update={"deleted": True})


def edit_of(entry: Entry, change: EntryChange, caller: Caller, images: Collection[str]) -> Edit:
    """`images` are those of this entry. Any other is dropped, since naming it here would give access to it."""
    plan = change.plan and _plan(entry, change.plan, caller, images)
    elements = change.elements and tuple(
        _element(each, len((plan or entry.plan).steps), images) for each in change.elements
    )
    fields = {
        "title": change.title and scrub(change.title),
        "plan": plan,
        "elements": elements,
        "status": change.status,
    }
    if all(value is None for value in fields.values()):
        raise InputError("the change is empty; give title, plan, elements or status")
    return _blank(entry, caller).model_copy(update={**fields, "parameters": _parameters(plan, entry) if plan else ()})


def surely_changes(entry: Entry, edit: Edit) -> bool:
    """Elements don't count, since merging adjusts them."""
    pairs = (edit.title, entry.title), (edit.plan, entry.plan), (edit.status, entry.status)
    return edit.deleted or any(new not in (None, old) for new, old in pairs)


def _blank(entry: Entry, caller: Caller) -> Edit:
    at = moment_after([entry])
    return Edit(id=secrets.token_hex(12), app=entry.app, at=at, entry_id=entry.id, contributor=caller.contributor)


def _plan(entry: Entry, change: PlanChange, caller: Caller, images: Collection[str]) -> Plan:
    plan = entry.plan
    for step in change.steps or ():
        caller.require("admin", step.app)
    steps, line = plan.steps, plan.workflow
    if change.steps is not None:
        steps = tuple(_cleared(step, images) for step in corrected(_with_origins(change.steps, plan.steps)))
        if list(map(facts_of, steps)) != list(map(facts_of, plan.steps)):
            line = workflow(steps, entry.app) or line
    return Plan(
        workflow=line if change.workflow in (None, plan.workflow) else scrub(change.workflow or ""),
        steps=steps,
        cautions=plan.cautions if change.cautions is None else tuple(map(scrub, change.cautions)),
    )


def _with_origins(steps: Sequence[Step], before: Sequence[Step]) -> list[tuple[Step | None, Step]]:
    """Each step after the one that it was made from: that with its sentence, its input, or its picture."""
    pairs = []
    for at, step in enumerate(steps):
        likeness = [
            (
                bool(step.description) and old.description == step.description,
                (old.action, old.target, old.text) == (step.action, step.target, step.text),
                step.image is not None and old.image == step.image,
                bool(step.effects) and old.effects == step.effects and place == at,
                -abs(place - at),
                place,
            )
            for place, old in enumerate(before)
        ]
        best = max(likeness, default=None)
        old = before[best[-1]] if best and any(best[:-2]) else None
        if old and step.model_fields_set <= _BASIC:
            step = step.model_copy(update={name: fact for name, fact in old if name not in _BASIC})
        pairs.append((old, step))
    return pairs


def _is_secret(step: Step) -> bool:
    return step.action == "type" and is_sensitive_caption(step.target or "")


def _cleared(step: Step, images: Collection[str]) -> Step:
    if _is_secret(step) and (secret := step.text) and not name_in(secret):
        name, facts = step.enters or step.target or "", {"action": step.action, "target": step.target}
        step = rewritten(step, lambda text: text.replace(secret, placeholder(name)))
        step = step.model_copy(update={**facts, "enters": name, "parameter": True})
    return rewritten(step, scrub).model_copy(update={"image": step.image if step.image in images else None})


def _parameters(plan: Plan, entry: Entry) -> tuple[Parameter, ...]:
    hidden = [Parameter(name=step.enters, kind="secret") for step in plan.steps if step.enters and _is_secret(step)]
    # A usual value follows the rules, so the edit doesn't keep it.
    return parameters_of(plan.steps, [*(each.model_copy(update={"usual": None}) for each in entry.parameters), *hidden])


def _element(element: Element, steps: int, images: Collection[str]) -> Element:
    """A link to a step that is not there is dropped, as when the same change removes that step."""
    places = {"step": element.step, "shown_from": element.shown_from}
    links = {name: index if index is not None and 0 <= index < steps else None for name, index in places.items()}
    crop = element.crop if element.crop in images else None
    return rewritten(element, scrub).model_copy(update={**links, "crop": crop, "runs": Runs()})
