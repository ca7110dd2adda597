"""Turns a person's change to an entry into evidence, cleared of secrets."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import get_args

from deskwise.privacy.captions import is_sensitive_caption
from deskwise.privacy.text import scrub
from deskwise.schemas.corrections import corrected, facts_of
from deskwise.schemas.entry import Element, Entry, Parameter, Plan, Runs, Step, placeholder
from deskwise.schemas.errors import InputError
from deskwise.schemas.evidence import Edit, PlanPart
from deskwise.schemas.parameters import name_in, parameters_of
from deskwise.schemas.sentences import workflow
from deskwise.schemas.texts import rewritten
from deskwise.schemas.wording import wording_of
from deskwise.serving.access.callers import Caller
from deskwise.serving.access.rule_edits import rule_edits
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
    parts = _parts_named(entry, change.plan) if change.plan else ()
    plan = _plan(entry, change.plan, parts, caller, images) if change.plan and parts else None
    steps = plan.steps if plan and "steps" in parts else entry.plan.steps
    elements = change.elements and tuple(_element(each, len(steps), images) for each in change.elements)
    fields = {
        "title": change.title and scrub(change.title),
        "plan": plan,
        "elements": elements,
        "status": change.status,
    }
    if all(value is None for value in fields.values()) and not (change.rules or change.dismissed_rules):
        raise InputError("the change is empty; give title, plan, elements, rules, dismissed_rules or status")
    implied = {
        **rule_edits(entry, change.rules, change.dismissed_rules),
        "plan_parts": parts,
        "parameters": _parameters(plan, entry) if plan else (),
        "vouches_for": wording_of(entry),
    }
    return _blank(entry, caller).model_copy(update=fields | implied)


def surely_changes(entry: Entry, edit: Edit) -> bool:
    """Elements don't count, since merging adjusts them."""
    now = parts_of(entry)
    if edit.dismissed_rules or {rule.text for rule in edit.rules} - {rule.text for rule in entry.rules}:
        return True
    return edit.deleted or any(new != now[part] for part, new in parts_changed(edit).items() if part != "elements")


def parts_of(entry: Entry) -> dict[str, object]:
    """All that an edit can change, by name."""
    elements = tuple(each.model_copy(update={"runs": Runs()}) for each in entry.elements)
    return {"title": entry.title, **dict(entry.plan), "elements": elements, "status": entry.status}


def parts_changed(edit: Edit) -> dict[str, object]:
    """The new value of each part that it names."""
    plan = {part: getattr(edit.plan, part) for part in get_args(PlanPart) if edit.changes(part)}
    parts = {"title": edit.title, **plan, "elements": edit.elements, "status": edit.status}
    return {part: value for part, value in parts.items() if value is not None}


def _blank(entry: Entry, caller: Caller) -> Edit:
    at = moment_after([entry])
    return Edit(id=secrets.token_hex(12), app=entry.app, at=at, entry_id=entry.id, contributor=caller.contributor)


def _parts_named(entry: Entry, change: PlanChange) -> tuple[PlanPart, ...]:
    """Not the old workflow line that comes back beside new steps, since it must follow them."""
    stale = change.steps is not None and change.workflow == entry.plan.workflow
    named = (part for part in get_args(PlanPart) if getattr(change, part) is not None)
    return tuple(part for part in named if not (stale and part == "workflow"))


def _plan(
    entry: Entry, change: PlanChange, parts: Collection[PlanPart], caller: Caller, images: Collection[str]
) -> Plan:
    """Only what the change names, and with steps, the workflow line that tells them."""
    for step in change.steps or ():
        caller.require("admin", step.app)
    old, steps, line = entry.plan, list[Step](), ""
    if change.steps is not None:
        steps = [_cleared(step, images) for step in corrected(_with_origins(change.steps, old.steps))]
        same = list(map(facts_of, steps)) == list(map(facts_of, old.steps))
        line = old.workflow if same else workflow(steps, entry.app) or old.workflow
    return Plan(
        workflow=scrub(change.workflow or "") if "workflow" in parts else line,
        steps=tuple(steps),
        cautions=tuple(map(scrub, change.cautions or ())),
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
