"""Turns a person's change to an entry into evidence, cleared of secrets."""

import secrets
from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from deskwise.privacy.text import is_sensitive_caption, scrub
from deskwise.schemas.entry import Element, Entry, Plan, Runs, Step
from deskwise.schemas.errors import InputError
from deskwise.schemas.evidence import Edit
from deskwise.serving.access.callers import Caller
from deskwise.serving.access.shapes import EntryChange, PlanChange

_Part = TypeVar("_Part", Step, Element)

_PROSE = ("target", "text", "description", "effect", "window", "label", "role", "appearance", "position", "function")


def moment_after(entries: Iterable[Entry]) -> datetime:
    """Now, or if a workstation's clock runs ahead, just after what it showed, since merging goes by these times."""
    shown = (source.at + timedelta(microseconds=entry.revision) for entry in entries for source in entry.sources)
    return max([datetime.now(UTC), *shown])


def deletion_of(entry: Entry, caller: Caller) -> Edit:
    return _blank(entry, caller).model_copy(update={"deleted": True})


def edit_of(entry: Entry, change: EntryChange, caller: Caller, images: Collection[str]) -> Edit:
    """`images` are those of this entry. Any other is dropped, since naming it here would give access to it."""
    plan = change.plan and _plan(entry.plan, change.plan, caller, images)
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
    return _blank(entry, caller).model_copy(update=fields)


def surely_changes(entry: Entry, edit: Edit) -> bool:
    """Elements don't count, since merging adjusts them."""
    pairs = (edit.title, entry.title), (edit.plan, entry.plan), (edit.status, entry.status)
    return edit.deleted or any(new not in (None, old) for new, old in pairs)


def _blank(entry: Entry, caller: Caller) -> Edit:
    at = moment_after([entry])
    return Edit(id=secrets.token_hex(12), app=entry.app, at=at, entry_id=entry.id, contributor=caller.contributor)


def _plan(plan: Plan, change: PlanChange, caller: Caller, images: Collection[str]) -> Plan:
    for step in change.steps or ():
        caller.require("admin", step.app)
    return Plan(
        workflow=plan.workflow if change.workflow is None else scrub(change.workflow),
        steps=plan.steps if change.steps is None else tuple(_step(step, images) for step in change.steps),
        cautions=plan.cautions if change.cautions is None else tuple(map(scrub, change.cautions)),
    )


def _scrubbed(part: _Part) -> _Part:
    return part.model_copy(update={name: scrub(text) for name, text in part if name in _PROSE and text})


def _step(step: Step, images: Collection[str]) -> Step:
    if step.action == "type" and step.text and step.text[0] != "{" and is_sensitive_caption(step.target or ""):
        stand_in = f"{{{step.target}}}"
        prose = {
            name: text.replace(step.text, stand_in) for name in ("description", "effect") if (text := dict(step)[name])
        }
        step = step.model_copy(update={**prose, "text": stand_in, "parameter": True})
    return _scrubbed(step).model_copy(update={"image": step.image if step.image in images else None})


def _element(element: Element, steps: int, images: Collection[str]) -> Element:
    """A link to a step that is not there is dropped, as when the same change removes that step."""
    places = {"step": element.step, "shown_from": element.shown_from}
    links = {name: index if index is not None and 0 <= index < steps else None for name, index in places.items()}
    crop = element.crop if element.crop in images else None
    return _scrubbed(element).model_copy(update={**links, "crop": crop, "runs": Runs()})
