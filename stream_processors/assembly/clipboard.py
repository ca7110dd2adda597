"""Joins a paste to its copy. A trip to fetch a value becomes one step of the task that uses the value."""

import re
from dataclasses import replace

from deskwise.schemas.entry import Role, Step
from deskwise.schemas.parameters import name_in
from deskwise.stream_processors.assembly import meanings
from deskwise.stream_processors.assembly.work import WorkStep

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?\d+")
_SELECTING_KEYS = ("ctrl+a", "home", "end", "shift+home", "shift+end", "up", "down", "left", "right", "tab")


def copies(step: Step) -> bool:
    return (step.action == "key" and step.text in meanings.COPIES) or meanings.name_of(step) == "copy"


def copying(work: list[WorkStep]) -> list[WorkStep]:
    """The steps at the end of `work` that select something and copy it."""
    start = len(work) - 1
    while start and not work[-1].step.copied_from and work[start - 1].step.screen == work[-1].step.screen:
        step = work[start - 1].step
        if step.action == "key" and step.text not in _SELECTING_KEYS:
            break
        if step.action == "type" or step.irreversible or meanings.fills(step) or meanings.takes_effect(step):
            break
        start -= 1
        if step.action != "key" and not meanings.opens_menu(step):
            break
    return work[start:]


def origin_of(copy: list[WorkStep]) -> str:
    """Like `column B of Orders in excel`. It names no record, and never the value."""
    last = copy[-1].step
    if last.copied_from:
        return last.copied_from
    selected = next((each.step for each in copy if each.step.action != "key"), last)
    address = _ADDRESS.fullmatch(selected.target or "") if selected.role == Role.CELL else None
    caption = selected.column or name_in(selected.target)
    if selected.role in (Role.FIELD, Role.TEXT_AREA) and selected.named:
        caption = selected.target
    part = f"“{caption}”" if caption else f"column {address[1]}" if address else None
    has_name = last.screen and not last.screen.endswith(" window")
    place = " of ".join(filter(None, (part, f"“{last.screen}”" if has_name else None)))
    return f"{place} in {last.app}" if place else str(last.app)


def is_trip(copy: list[WorkStep], paste: WorkStep) -> bool:
    """Copying within one document or form is a part of the task like any other."""
    return paste.logged or (copy[-1].step.app, copy[-1].step.screen) != (paste.step.app, paste.step.screen)


def fetched(paste: WorkStep, copy: list[WorkStep], *, first_use: bool) -> WorkStep:
    origin, last = origin_of(copy), copy[-1]
    paste = paste.with_step(copied_from=origin)
    if not first_use or (last.step.app, last.step.screen) == (paste.step.app, paste.step.screen):
        return paste
    facts = last.step.model_dump(include={"app", "screen", "image"})
    step = Step(action="key", text="ctrl+c", copies=paste.step.enters, copied_from=origin, **facts)
    return replace(paste, fetched_by=replace(last, step=step, at=copy[0].at, values=(), element=None))
