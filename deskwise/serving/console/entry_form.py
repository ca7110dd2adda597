"""Reads the form in which a person edits an entry."""

from collections.abc import Mapping
from typing import Any, TypeVar

from deskwise.schemas.entry import Element, Entry, Step
from deskwise.schemas.errors import InputError
from deskwise.serving.access.shapes import EntryChange, PlanChange

_STEP_FIELDS = ("action", "target", "text", "description", "effect")
_ELEMENT_FIELDS = ("label", "appearance", "position", "function")

_Part = TypeVar("_Part", Step, Element)


def fields_of(entry: Entry) -> dict[str, str]:
    """The form as it opens. Its last step is an empty one, to add with."""
    fields = {"title": entry.title, "workflow": entry.plan.workflow, "cautions": "\n".join(entry.plan.cautions)}
    for number, step in enumerate([*entry.plan.steps, Step()]):
        fields |= {f"step{number}.{name}": getattr(step, name) or "" for name in _STEP_FIELDS}
        fields[f"step{number}.place"] = str(number + 1)
        fields |= {f"step{number}.role": step.role or "", f"step{number}.need": _need(step)}
    for number, element in enumerate(entry.elements):
        fields |= {f"element{number}.{name}": getattr(element, name) for name in _ELEMENT_FIELDS}
    return fields


def change_of(entry: Entry, form: Mapping[str, str]) -> EntryChange:
    """Only what the person changed, so that all else goes on following new demonstrations."""
    opened = fields_of(entry)
    # A browser drops or rewrites line ends, which is no edit.
    edited = {
        name: form[name].replace("\r\n", "\n").strip()
        for name, text in opened.items()
        if name in form and _unbroken(form[name]) != _unbroken(text)
    }

    def revised(part: _Part, prefix: str, names: tuple[str, ...]) -> _Part:
        changes: dict[str, Any] = {name: edited[prefix + name] for name in names if prefix + name in edited}
        blank = {name: type(part).model_fields[name].default for name, text in changes.items() if not text}
        return part.model_validate({**dict(part), **changes, **blank}) if changes else part

    placed = []
    for number, original in enumerate([*entry.plan.steps, Step()]):
        step = revised(original, f"step{number}.", (*_STEP_FIELDS, "role"))
        if need := edited.get(f"step{number}.need"):
            step = step.model_copy(update={"optional": need == "optional", "irreversible": need == "commit"})
        if (step.action, step.target) != (original.action, original.target):
            step = step.model_copy(update={"image": None})  # It shows another control.
        if f"step{number}.remove" not in form and step != Step():
            place = _place(form.get(f"step{number}.place", "") or str(number + 1))
            # A step moved onto another's number goes past it, in the direction that it was moved.
            placed.append((place, place - (number + 1), _whole(step, number + 1)))
    steps = tuple(step for *_, step in sorted(placed, key=lambda each: each[:2]))
    elements = tuple(
        revised(element, f"element{number}.", _ELEMENT_FIELDS)
        for number, element in enumerate(entry.elements)
        if f"element{number}.remove" not in form
    )
    cautions = edited.get("cautions")
    plan = PlanChange(
        workflow=edited.get("workflow"),
        steps=None if steps == entry.plan.steps else steps,
        cautions=None if cautions is None else tuple(filter(None, map(str.strip, cautions.split("\n")))),
    )
    return EntryChange(
        title=edited.get("title"),
        plan=None if plan == PlanChange() else plan,
        elements=None if elements == entry.elements else elements,
    )


def _need(step: Step) -> str:
    return "commit" if step.irreversible else "optional" if step.optional else "always"


def _unbroken(text: str) -> str:
    return text.replace("\r", "").replace("\n", "")


def _place(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError(f"{text[:20]!r} is no step number; give a whole number") from None


def _whole(step: Step, number: int) -> Step:
    if step.action == "key" and not step.text:
        raise InputError(f"step {number} presses no key; put one, like ctrl+s, under Text")
    if not (step.target or step.text or step.description):
        raise InputError(f"step {number} says nothing; give it a target or a description, or remove it")
    return step
