"""A step with all that belongs to it, so that it can be moved from its segment into a task."""

import re
from dataclasses import dataclass, replace

from deskwise.schemas.annotated import AnnotatedSegment
from deskwise.schemas.entry import Element, Parameter, Step
from deskwise.schemas.evidence import Demonstration, Shot
from deskwise.schemas.parameters import names_used

_LOGGED_PAUSE = 60
"""Seconds. A log has no segments, so a gap this long stands for the end of one."""


@dataclass(slots=True, frozen=True)
class TaskValue:
    parameter: Parameter
    caption: str
    """The parameter's name, without the number that made it unique in its segment."""
    text: str | None


@dataclass(slots=True, frozen=True)
class WorkStep:
    step: Step
    """With its `app`."""
    segment: str
    index: int
    at: float
    shot: Shot
    after_pause: bool = False
    logged: bool = False
    values: tuple[TaskValue, ...] = ()
    element: Element | None = None
    fetched_by: "WorkStep | None" = None
    """For a paste: the one step that stands for the trip on which its value was copied."""

    def with_step(self, **facts: object) -> "WorkStep":
        return replace(self, step=self.step.model_copy(update=facts))


def work_of(annotated: AnnotatedSegment, task: Demonstration, last_at: float) -> list[WorkStep]:
    """`task` is the segment's content, and `last_at` the time of the stream's step before it."""
    names = {parameter.name for parameter in task.parameters}
    values = {
        each.name: TaskValue(each, _caption(each.name, names), annotated.values.get(each.name, each.example))
        for each in task.parameters
    }
    elements = {element.step: element for element in task.elements}
    started = task.span.started_at if task.span else task.at.timestamp()
    work: list[WorkStep] = []
    for index, step in enumerate(task.plan.steps):
        shot = task.shots[index] if index < len(task.shots) else Shot()
        at = shot.at or started
        after_pause = at - last_at >= _LOGGED_PAUSE if annotated.logged else index == 0
        used = tuple(values[name] for name in names_used(step) if name in values)
        step = step if step.app else step.model_copy(update={"app": task.app})
        work.append(WorkStep(step, task.id, index, at, shot, after_pause, annotated.logged, used, elements.get(index)))
        last_at = at
    return work


def _caption(name: str, names: set[str]) -> str:
    numbered = re.fullmatch(r"(.+) \d+", name, re.DOTALL)
    return numbered[1] if numbered and numbered[1] in names else name
